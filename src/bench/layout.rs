//! How one kind of measurement is shown.

use super::{
    column::Column,
    record::Record,
    table::{self, Table},
};

pub trait Layout: Sync {
    /// Its settings, and then its results.
    fn columns(&self) -> Vec<Column>;

    /// Those of a table, which may depend on what has been measured.
    fn columns_for(&self, _records: &[Record]) -> Vec<Column> {
        self.columns()
    }

    fn svg(&self, records: &[Record]) -> String;

    fn text(&self, records: &[Record]) -> String {
        Table::of(&self.columns_for(records), records).text()
    }

    fn csv(&self, records: &[Record]) -> String {
        table::csv(records)
    }

    /// Works out again what depends on other values, which are now medians.
    fn settle(&self, _record: &mut Record) {}
}
