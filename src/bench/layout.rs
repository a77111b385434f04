//! How one kind of measurement is shown.

use super::{
    column::Column,
    record::Record,
    table::{self, Table},
};

pub trait Layout: Sync {
    /// Its settings, and then its results.
    fn columns(&self) -> Vec<Column>;

    fn svg(&self, records: &[Record]) -> String;

    fn text(&self, records: &[Record]) -> String {
        Table::of(&self.columns(), records).text()
    }

    fn csv(&self, records: &[Record]) -> String {
        table::csv(records)
    }

    /// Works out again what depends on other values, which are now medians.
    fn settle(&self, _record: &mut Record) {}
}
