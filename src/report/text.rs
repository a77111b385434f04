//! Keeping users' text text in every output, and fitting it to columns.

use textwrap::WordSplitter;
use unicode_width::UnicodeWidthStr;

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

/// The signs of our own words that pdfLaTeX does not read.
const SYMBOLS: [(char, &str); 9] = [
    ('α', r"\alpha"),
    ('δ', r"\delta"),
    ('μ', r"\mu"),
    ('π', r"\pi"),
    ('ρ', r"\rho"),
    ('σ', r"\sigma"),
    ('τ', r"\tau"),
    ('→', r"\to"),
    ('−', "-"),
];

/// For LaTeX, outside mathematics.
pub fn latex(text: &str) -> String {
    let escaped = |c: char| match (c, SYMBOLS.iter().find(|(symbol, _)| *symbol == c)) {
        (_, Some((_, name))) => format!("${name}$"),
        ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => format!("\\{c}"),
        ('\\' | '^' | '~' | '<' | '>' | '|' | '"', _) => {
            format!("\\texttt{{\\char{}}}", u32::from(c))
        }

        _ => c.into(),
    };
    plain(text).chars().map(escaped).collect()
}

/// Rows as CSV.
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // A spreadsheet would run text that starts like a formula, also after spaces.
    let inert = |cell: &String| match cell.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{}", plain(cell)),
        false => plain(cell),
    };
    let mut bytes = Vec::new();
    // This has fields with a semicolon quoted, at which some spreadsheets split too.
    let mut writer = csv::WriterBuilder::new()
        .comment(Some(b';'))
        .flexible(true)
        .from_writer(&mut bytes);
    for row in rows {
        writer
            .write_record(row.iter().map(inert))
            .expect("a Vec takes any row");
    }
    drop(writer);
    String::from_utf8_lossy(&bytes).into()
}

pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Plain lines of at most `width` columns, those after the first indented by `hang`.
pub fn wrap(text: &str, width: usize, hang: usize) -> Vec<String> {
    let indent = " ".repeat(hang);
    let options = textwrap::Options::new(width)
        .subsequent_indent(&indent)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&plain(text), options)
        .into_iter()
        .map(String::from)
        .collect()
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
        Self(anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never)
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
        let row = ["=1+1", " \u{a0}@A1", "a,\"b\"\n", "a;b"].map(String::from);
        assert_eq!(
            csv([row.into()]),
            "'=1+1,' \u{a0}@A1,\"a,\"\"b\"\"\\n\",\"a;b\"\n"
        );
    }
}
