//! Keeping users' text text in every output, and fitting it to columns.

use std::io::IsTerminal;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// With every character that could move the cursor, recolour or reorder a line spelt out.
pub fn plain(text: &str) -> String {
    let active = |c: char| {
        c.is_control()
            || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars()
        .map(|c| {
            if active(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// As [`plain`], for text whose line breaks are ours.
pub fn plain_lines(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
}

/// For XML and SVG, as content or as an attribute.
pub fn xml(text: &str) -> String {
    [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
        ("'", "&apos;"),
    ]
    .into_iter()
    .fold(plain(text), |text, (from, to)| text.replace(from, to))
}

/// One CSV field. A spreadsheet would run text that starts like a formula, also after spaces.
pub fn csv(text: &str) -> String {
    let text = format!(
        "{}{}",
        if text.trim_start().starts_with(['=', '+', '-', '@']) {
            "'"
        } else {
            ""
        },
        plain(text)
    );
    if text.contains([',', '"', ';']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Plain lines of at most `width` columns, those after the first indented by `hang`.
pub fn wrap(text: &str, width: usize, hang: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut fresh = true;
    for word in plain(text).split(' ') {
        if !fresh && line.width() + 1 + word.width() > width {
            lines.push(std::mem::replace(&mut line, " ".repeat(hang)));
        } else if !fresh {
            line.push(' ');
        }
        for c in word.chars() {
            if line.width() + c.width().unwrap_or(0) > width {
                lines.push(std::mem::replace(&mut line, " ".repeat(hang)));
            }
            line.push(c);
        }
        fresh = false;
    }
    lines.push(line);
    lines
}

/// Rows of plain cells in aligned columns. `paint` may colour a cell once it is padded.
pub fn table(rows: &[Vec<String>], paint: impl Fn(usize, usize, String) -> String) -> String {
    let rows: Vec<Vec<String>> = rows
        .iter()
        .map(|row| row.iter().map(|cell| plain(cell)).collect())
        .collect();
    // One long cell does not push every other row's columns aside.
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| Some(row.get(column)?.width()))
            .filter(|&width| width <= 44)
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
        .map(width)
        .collect();
    let line = |(index, row): (usize, &Vec<String>)| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            paint(
                index,
                column,
                if column + 1 < row.len() {
                    pad(cell, widths[column])
                } else {
                    cell.clone()
                },
            )
        });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().enumerate().map(line).collect()
}

/// Decimal units, as the paper has them.
pub fn bytes(count: u64) -> String {
    let (unit, size) = [("GB", 1e9), ("MB", 1e6), ("kB", 1e3)]
        .into_iter()
        .find(|(_, size)| count as f64 >= *size)
        .unwrap_or(("B", 1.0));
    let value = count as f64 / size;
    format!(
        "{value:.*} {unit}",
        usize::from(size > 1.0 && value < 1000.0)
    )
}

/// Whether standard output takes colour.
#[derive(Clone, Copy)]
pub struct Palette(bool);

#[derive(Clone, Copy)]
pub enum Ink {
    Bold = 1,
    Faint = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

impl Palette {
    pub fn for_stdout() -> Self {
        let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        Self(std::io::stdout().is_terminal() && !refused)
    }

    pub fn paint(self, ink: Ink, text: &str) -> String {
        if self.0 {
            format!("\x1b[{}m{text}\x1b[0m", ink as u8)
        } else {
            text.into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_counts_columns_and_loses_nothing() {
        let text = "短い words and a 非常に長い非常に長い非常に長い one";
        let lines = wrap(text, 12, 2);
        assert!(lines.iter().all(|line| line.width() <= 12), "{lines:?}");
        assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
    }

    #[test]
    fn csv_fields_are_neither_formulas_nor_two_fields() {
        assert_eq!(csv("=1+1"), "'=1+1");
        assert_eq!(csv(" \u{a0}@A1"), "' \u{a0}@A1");
        assert_eq!(csv("a,\"b\"\n"), "\"a,\"\"b\"\"\\n\"");
    }
}
