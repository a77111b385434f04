//! Records as a table with one row a run: for a terminal, as Markdown, as LaTeX, or as CSV.

use super::{
    column::Column,
    record::{Provenance, Record},
};
use crate::report::text::{self, latex, plain};
use itertools::Itertools;
use serde_json::Value;

pub struct Table {
    /// The titles first.
    rows: Vec<Vec<String>>,
    /// Sentences under it.
    pub notes: Vec<String>,
}

impl Table {
    /// A setting that all runs share is a note, and a column with no value is left out.
    pub fn of(columns: &[Column], records: &[Record]) -> Self {
        let cells = |column: &Column| {
            records
                .iter()
                .map(|record| column.cell(record))
                .collect_vec()
        };
        let filled = columns
            .iter()
            .filter(|column| cells(column).iter().any(|cell| !cell.is_empty()));
        let (shared, shown): (Vec<_>, Vec<_>) =
            filled.partition(|column| column.is_a_setting() && cells(column).iter().all_equal());

        let shared = shared
            .iter()
            .map(|column| column.phrase(&records[0]))
            .join(", ");
        let repeats = records
            .iter()
            .filter_map(|record| record.get("repeats"))
            .unique()
            .join(" or ");
        let notes = [
            (!shared.is_empty()).then(|| format!("With {shared}.")),
            (!repeats.is_empty()).then(|| format!("A time is the median of {repeats} repeats, with the least and the most in brackets.")),
        ];
        let titles = shown.iter().map(|column| column.title.clone()).collect();
        let rows = records
            .iter()
            .map(|record| shown.iter().map(|column| column.cell(record)).collect());
        Self {
            rows: [titles].into_iter().chain(rows).collect(),
            notes: notes
                .into_iter()
                .flatten()
                .chain(Provenance::of_all(records))
                .collect(),
        }
    }

    pub fn text(&self) -> String {
        let notes: String = self.notes.iter().map(|note| plain(note) + "\n").collect();
        format!("{}\n{notes}", text::table(&self.rows, |_, _, cell| cell))
    }

    pub fn markdown(&self) -> String {
        let escaped = |text: &String| -> String {
            let escape = |c: char| {
                r"\`*_[]<>|&~#$!"
                    .contains(c)
                    .then_some('\\')
                    .into_iter()
                    .chain([c])
            };
            plain(text).chars().flat_map(escape).collect()
        };
        let mut lines = self
            .rows
            .iter()
            .map(|row| format!("| {} |\n", row.iter().map(escaped).join(" | ")))
            .collect_vec();
        lines.insert(1, format!("{}|\n", "|--:".repeat(self.rows[0].len())));
        lines.extend(
            self.notes
                .iter()
                .map(|note| format!("\n{}\n", escaped(note))),
        );
        lines.concat()
    }

    /// A bare `tabular`, for the author's own `table` and caption. The notes are comments.
    pub fn latex(&self) -> String {
        // The braces keep `\\` from taking a `[` or a `*` that starts the next row.
        let line = |row: &Vec<String>| {
            format!(
                "{{}}{} \\\\\n",
                row.iter().map(|cell| latex(cell)).join(" & ")
            )
        };
        let notes: String = self
            .notes
            .iter()
            .map(|note| format!("% {}\n", plain(note)))
            .collect();
        format!(
            "{notes}\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
            "r".repeat(self.rows[0].len()),
            line(&self.rows[0]),
            self.rows[1..].iter().map(line).join("")
        )
    }
}

/// Every value under its path, such as `spread.seconds.min`.
fn leaves(path: &str, value: &Value) -> Vec<(String, String)> {
    let word = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    match value {
        Value::Object(members) => members
            .iter()
            .flat_map(|(key, value)| leaves(&format!("{path}.{key}"), value))
            .collect(),
        Value::Array(list) => vec![(path.into(), list.iter().map(word).join(" "))],
        other => vec![(path.into(), word(other))],
    }
}

/// A column for each value that any record has, at full precision.
pub fn csv(records: &[Record]) -> String {
    let flat = |record: &Record| {
        record
            .iter()
            .flat_map(|(key, value)| leaves(key, value))
            .collect_vec()
    };
    let records = records.iter().map(flat).collect_vec();
    let titles = records
        .iter()
        .flatten()
        .map(|(path, _)| path.clone())
        .unique()
        .collect_vec();
    let row = |record: &Vec<(String, String)>| {
        let cell = |title| {
            record
                .iter()
                .find(|(path, _)| path == title)
                .map(|(_, cell)| cell.clone())
        };
        titles
            .iter()
            .map(|title| cell(title).unwrap_or_default())
            .collect()
    };
    text::csv([titles.clone()].into_iter().chain(records.iter().map(row)))
}
