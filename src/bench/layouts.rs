//! The tables and plots of `tbbs bench` and `tbbs measure`.

use super::{
    chart::{Chart, Reading},
    column::{Column, Unit, Unit::*},
    layout::Layout,
    plot::{Axis, Scale},
    record::Record,
    table::Table,
};
use crate::report::text::table;
use itertools::Itertools;

const SETTINGS: [(&str, &str, Unit); 9] = [
    ("n", "parties", Setting),
    ("t", "threshold", Setting),
    ("scheme", "scheme", Setting),
    ("k", "attributes", Setting),
    ("preset", "preset", Setting),
    ("N", "slots", Setting),
    ("c", "c", Setting),
    ("τ", "tau", Setting),
    ("security", "pcg_security", Setting),
];

fn named(columns: &[Column], path: &str) -> Column {
    columns
        .iter()
        .find(|column| column.path == path)
        .expect("it is listed")
        .clone()
}

/// One run's many results fit a terminal only from top to bottom.
fn upright(columns: &[Column], records: &[Record]) -> String {
    let [record] = records else {
        return Table::of(columns, records).text();
    };
    let results = columns.iter().filter(|column| !column.is_a_setting());
    let rows = results
        .map(|column| vec![column.title.clone(), column.cell(record)])
        .collect_vec();
    format!(
        "{}\n{}\n",
        table(&rows, |_, _, cell| cell),
        Table::of(columns, records).notes.join("\n")
    )
}

fn number(record: &Record, key: &str) -> f64 {
    record[key].as_f64().unwrap_or(f64::NAN)
}

pub struct Expansion;

impl Layout for Expansion {
    fn columns(&self) -> Vec<Column> {
        let own = [
            ("AES", "aes", Setting),
            ("field", "field", Setting),
            ("µs a presignature", "ns_per_presignature", Nanoseconds),
            ("AES baseline, µs", "ns_aes_baseline", Nanoseconds),
            ("times the baseline", "ratio_to_aes_baseline", Ratio),
            ("output", "output_bytes", Bytes),
            ("peak memory", "peak_memory_bytes", Bytes),
            ("equation (4)", "checked", Verdict),
        ];
        Column::all(&[&SETTINGS[..], &own].concat())
    }

    fn text(&self, records: &[Record]) -> String {
        upright(&self.columns(), records)
    }

    /// The paper's figures 5 and 6.
    fn svg(&self, records: &[Record]) -> String {
        let columns = self.columns();
        let (chart, time) = (
            Chart::new(&columns, records),
            named(&columns, "ns_per_presignature"),
        );
        // With both swept, the lines by N already have one for each n.
        let has_one_size = records.iter().map(|record| &record["slots"]).all_equal();
        let axes: &[_] = if has_one_size {
            &["parties", "threshold", "c", "tau"]
        } else {
            &["slots"]
        };
        chart.svg(
            "Seed expansion by one party",
            axes.iter().map(|x| chart.curve(x, &time)).collect(),
        )
    }
}

/// What `tbbs bench online --svg` draws.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Online {
    /// Each phase, by t and k: the paper's figure 3
    Phases,
    /// The total beside signing with one key, by k: its figure 4
    Overhead,
    /// The total with the delays of a LAN and a WAN, by t: its figure 8
    Network,
}

const PHASES: [&str; 4] = ["ns_adapt", "ns_sign", "ns_reconstruct", "ns_verify"];

/// A network's name, and its round trip in milliseconds for t signers.
type RoundTrip = (&'static str, fn(f64) -> f64);

/// Those of the paper's figure 8, whose first 12 hosts are on one continent.
const ROUND_TRIPS: [RoundTrip; 2] = [
    ("LAN, ms", |_| 0.3),
    ("WAN, ms", |t| if t < 13.0 { 100.0 } else { 150.0 }),
];

impl Layout for Online {
    fn columns(&self) -> Vec<Column> {
        let own = [
            ("adapt, µs", "ns_adapt", Nanoseconds),
            ("sign, µs", "ns_sign", Nanoseconds),
            ("reconstruct, µs", "ns_reconstruct", Nanoseconds),
            ("verify, µs", "ns_verify", Nanoseconds),
            ("total, µs", "ns_total", Nanoseconds),
            ("times a pairing check", "ratio_to_pairing_check", Ratio),
            ("decoding, µs", "ns_decode", Nanoseconds),
            ("signing with one key, µs", "ns_plain_sign", Nanoseconds),
            ("signatures", "checked", Verdict),
        ];
        Column::all(&[&SETTINGS[..], &own].concat())
    }

    fn text(&self, records: &[Record]) -> String {
        upright(&self.columns(), records)
    }

    fn settle(&self, record: &mut Record) {
        let total: f64 = PHASES.iter().map(|phase| number(record, phase)).sum();
        record["ns_plain_total"] =
            (number(record, "ns_plain_sign") + number(record, "ns_verify")).into();
        record["ns_total"] = total.into();
    }

    fn svg(&self, records: &[Record]) -> String {
        let columns = self.columns();
        let (chart, total) = (Chart::new(&columns, records), named(&columns, "ns_total"));
        match self {
            Self::Phases => {
                let axes = [
                    "threshold",
                    "attributes",
                    "threshold",
                    "attributes",
                    "attributes",
                ];
                let phases = PHASES.into_iter().chain(["ns_total"]).zip(axes);
                chart.svg(
                    "The online phases",
                    phases
                        .map(|(phase, x)| chart.curve(x, &named(&columns, phase)))
                        .collect(),
                )
            }
            Self::Overhead => {
                let alone = |source, path, record: &Record| Reading {
                    blind_to: &["parties", "threshold"],
                    ..Reading::of(source, &Column::new("", path, Nanoseconds), record)
                };
                let panel = chart.panel("attributes", Axis::new("µs", Scale::Linear), |record| {
                    vec![
                        Reading::of("threshold signing, and verifying", &total, record),
                        alone(
                            "signing with one key, and verifying",
                            "ns_plain_total",
                            record,
                        ),
                        alone("signing with one key", "ns_plain_sign", record),
                    ]
                });
                chart.svg("Threshold and plain signing", vec![panel])
            }
            Self::Network => {
                let panel = |(title, round_trip): RoundTrip| {
                    chart.panel("threshold", Axis::new(title, Scale::Linear), |record| {
                        let after = |trips: f64, source| {
                            let delayed = |micros: f64| micros / 1e3 + trips * round_trip(number(record, "threshold"));
                            let Reading { value, range, .. } = Reading::of("", &total, record);
                            Reading { value: value.map(delayed), range: range.map(|range| range.map(delayed)), ..Reading::of(source, &total, record) }
                        };
                        vec![
                            after(1.0, "measured, plus the client's round trip"),
                            after(2.0, "modelled: the same work with two more rounds among the signers, as interactive signing has").estimated(),
                        ]
                    })
                };
                chart.svg("Signing on a network", ROUND_TRIPS.map(panel).into())
            }
        }
    }
}

/// `tbbs measure`.
pub struct Statement {
    pub name: String,
    pub settings: Vec<String>,
}

impl Layout for Statement {
    fn columns(&self) -> Vec<Column> {
        let settings = self
            .settings
            .iter()
            .map(|name| Column::new(name, &format!("settings/{name}"), Setting));
        let results = [
            ("most sent by a party", "bytes_sent", Bytes),
            ("sent by all", "bytes_sent", BytesOfAll),
            ("rounds", "rounds", Plain),
            ("seconds", "seconds", Seconds),
            ("outputs", "checked", Verdict),
            ("security", "security", Plain),
        ];
        settings.chain(Column::all(&results)).collect()
    }

    /// A statement's figures are set against its own traffic, so that takes the place of the parties'.
    fn columns_for(&self, records: &[Record]) -> Vec<Column> {
        let titles = records
            .iter()
            .filter_map(|record| record.get("figures")?.as_object())
            .flat_map(|figures| figures.keys())
            .unique();
        let figures = titles
            .map(|title| Column::new(title, &format!("figures/{title}"), Plain))
            .collect_vec();
        let mut columns = self.columns();
        if !figures.is_empty() {
            let own = Column::all(&[
                ("bits", "own/bits", Plain),
                ("by round", "own/bits_by_round", Plain),
                ("messages", "own/messages", Plain),
                ("rounds", "own/rounds", Plain),
            ]);
            columns.retain(|column| column.unit != Bytes && column.path != "rounds");
            columns.splice(
                self.settings.len()..self.settings.len(),
                own.into_iter().chain(figures),
            );
        }
        columns
    }

    fn svg(&self, records: &[Record]) -> String {
        let columns = self.columns();
        let chart = Chart::new(&columns, records);
        let results = ["bytes_sent", "seconds"].map(|path| named(&columns, path));
        // Settings that are equal throughout share an axis.
        let settings = columns.iter().filter(|column| column.is_a_setting());
        let axes = settings.unique_by(|setting| {
            records
                .iter()
                .map(|record| setting.cell(record))
                .collect_vec()
        });
        let panels = axes
            .cartesian_product(&results)
            .map(|(x, y)| chart.curve(&x.path, y));
        chart.svg(&format!("An honest run of {}", self.name), panels.collect())
    }
}
