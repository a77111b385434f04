//! One quantity of a record, as tables and plots show it.

use super::record::{Record, Spread};
use crate::report::text::bytes;
use itertools::Itertools;
use serde_json::Value;

/// A longer list does not fit a cell.
const MOST_TERMS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// What was asked for, and not a result.
    Setting,
    /// Likewise, in seconds. It is shown in milliseconds.
    Latency,
    /// Likewise, in bits a second. It is shown in Mbit/s.
    Bandwidth,
    Plain,
    Ratio,
    /// A number, or the largest of the parties' numbers.
    Bytes,
    /// The sum of the parties' numbers.
    BytesOfAll,
    Seconds,
    /// It is shown in microseconds.
    Nanoseconds,
    Verdict,
}

#[derive(Clone)]
pub struct Column {
    pub title: String,
    /// A key of the record, or two with a slash between them.
    pub path: String,
    pub unit: Unit,
}

impl Column {
    pub fn new(title: &str, path: &str, unit: Unit) -> Self {
        Self {
            title: title.into(),
            path: path.into(),
            unit,
        }
    }

    pub fn all(columns: &[(&str, &str, Unit)]) -> Vec<Self> {
        columns
            .iter()
            .map(|&(title, path, unit)| Self::new(title, path, unit))
            .collect()
    }

    pub fn is_a_setting(&self) -> bool {
        matches!(self.unit, Unit::Setting | Unit::Latency | Unit::Bandwidth)
    }

    fn value<'a>(&self, record: &'a Record) -> Option<&'a Value> {
        match self.path.split_once('/') {
            Some((outer, inner)) => record.get(outer)?.get(inner),
            None => record.get(&self.path),
        }
    }

    fn scaled(&self, number: f64) -> f64 {
        match self.unit {
            Unit::Latency => (number * 1e6).round() / 1e3,
            Unit::Bandwidth => number / 1e6,
            Unit::Nanoseconds => number / 1e3,
            _ => number,
        }
    }

    /// In the unit that is shown.
    pub fn number(&self, record: &Record) -> Option<f64> {
        let number = match self.value(record)? {
            Value::Object(by_party) => {
                let fold = if self.unit == Unit::BytesOfAll {
                    std::ops::Add::add
                } else {
                    f64::max
                };
                by_party.values().filter_map(Value::as_f64).reduce(fold)
            }
            value => value.as_f64(),
        };
        number.map(|number| self.scaled(number))
    }

    /// The least and the most of the repeats.
    pub fn range(&self, record: &Record) -> Option<[f64; 2]> {
        Spread::in_record(record, &self.path)
            .map(|spread| [spread.min, spread.max].map(|end| self.scaled(end)))
    }

    fn shown(&self, number: f64) -> String {
        match self.unit {
            Unit::Bytes | Unit::BytesOfAll => bytes(number as u64),
            Unit::Seconds if number < 1.0 => format!("{number:.4}"),
            Unit::Seconds | Unit::Nanoseconds | Unit::Ratio => format!("{number:.2}"),
            _ => number.to_string(),
        }
    }

    /// Such as `1.20 (1.18 to 1.25)`. It is empty if the record has no such value.
    pub fn cell(&self, record: &Record) -> String {
        match (self.number(record), self.range(record), self.value(record)) {
            (Some(number), Some([min, max]), _) => format!(
                "{} ({} to {})",
                self.shown(number),
                self.shown(min),
                self.shown(max)
            ),
            (Some(number), ..) => self.shown(number),
            (.., Some(Value::Bool(is_right))) => if *is_right { "right" } else { "WRONG" }.into(),
            (.., Some(Value::String(text))) => text.clone(),
            (.., Some(Value::Array(terms))) if terms.len() <= MOST_TERMS => {
                terms.iter().join(" + ")
            }
            _ => String::new(),
        }
    }

    /// A setting in words, such as `N = 64` or `regular`.
    pub fn phrase(&self, record: &Record) -> String {
        match self.number(record) {
            Some(_) => format!("{} = {}", self.title, self.cell(record)),
            None => self.cell(record),
        }
    }
}
