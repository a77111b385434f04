//! The table and the plots of `tbbs seedgen`.

use super::{run::Run, tables::to_csv};
use crate::bench::{
    chart::{Chart, Reading},
    column::{Column, Unit::*},
    layout::Layout,
    plot::{Axis, Panel, Point, Scale, Series},
    record::{Provenance, Record},
};
use crate::report::text::plain;
use itertools::Itertools;

/// What `--svg` draws.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Figure {
    /// Bytes sent, by N and by n
    Traffic,
    /// Presignatures and seeds, by n: the paper's figure 7
    Storage,
    /// Bytes sent in all, by the number of signatures
    BreakEven,
    /// Modelled and measured seconds, by N, n, latency and bandwidth
    Time,
}

const LATENCY: &str = "latency_seconds";
const BANDWIDTH: &str = "bandwidth_bits_per_second";

fn typed(record: &Record) -> Run {
    serde_json::from_value(record.clone().into()).expect("it was made from a run")
}

fn size(source: String, path: &str, record: &Record) -> Reading {
    Reading {
        blind_to: &["engine", "protocol", "ot", "transport", LATENCY, BANDWIDTH],
        ..Reading::of(source, &Column::new("", path, Bytes), record)
    }
}

/// A formula knows neither the engine, nor the kind of noise, nor the network.
fn formula(what: &str, path: &str, record: &Record) -> Reading {
    Reading {
        blind_to: &[
            "engine",
            "protocol",
            "ot",
            "transport",
            LATENCY,
            BANDWIDTH,
            "preset",
        ],
        ..size(format!("The paper's formula: {what}"), path, record).estimated()
    }
}

fn traffic(record: &Record) -> Vec<Reading> {
    let run = typed(record);
    let (basis, path) = if run.measured {
        ("measured", "bytes_sent")
    } else {
        ("predicted", "predicted_bytes")
    };
    vec![
        formula(
            &format!("estimated, uniform noise; {}", run.estimate_security),
            "estimate_bytes",
            record,
        ),
        size(
            format!("{}: {basis}; {}", run.backend_name(), run.security),
            path,
            record,
        ),
    ]
}

fn seconds(record: &Record) -> Vec<Reading> {
    let run = typed(record);
    let reading = |what: &str, path| Reading {
        blind_to: &["engine", "protocol", "ot"],
        ..Reading::of(
            format!("{}: {what}", run.backend_name()),
            &Column::new("", path, Seconds),
            record,
        )
    };
    let modelled = match run.measured {
        true => reading("modelled", "seconds_modelled"),
        false => reading(
            "predicted, without the computation",
            "predicted_network_seconds",
        ),
    };
    // A simulation is not slowed, so its own time says nothing of a network.
    let has_met_its_network = run.is_delayed() || run.network().is_none();
    let measured =
        has_met_its_network.then(|| reading("measured on one host", "seconds_generation"));
    [modelled.estimated()].into_iter().chain(measured).collect()
}

fn break_even(chart: &Chart<'_>) -> Panel {
    let mut points = Vec::new();
    for (index, record) in chart.records.iter().enumerate() {
        let run = typed(record);
        let mut line = |series: Series, setup: f64, each: u64| {
            let counts =
                (0..=64).map(|step| (run.slots as f64).powf(f64::from(step) / 64.0).round());
            points.extend(counts.map(|count| Point {
                series: series.clone(),
                run: index,
                x: count,
                y: setup + count * each as f64,
                range: None,
            }));
        };
        for reading in traffic(record) {
            if let Some(setup) = reading.value {
                line(
                    chart.series(record, &reading, &[]),
                    setup,
                    run.bytes_per_signature.unwrap_or(0),
                );
            }
        }
        for rival in run.break_even.iter().map(|break_even| &break_even.against) {
            let series = Series {
                source: format!("{}: interactive", rival.name),
                variant: format!("{}-of-{}", run.threshold, run.parties),
                is_estimate: false,
            };
            line(series, rival.setup_bytes as f64, rival.bytes_per_signature);
        }
    }
    Panel::new(
        Axis::new("signatures", Scale::Log10),
        Axis::new("sent in all", Scale::Bytes),
        points,
    )
}

impl Layout for Figure {
    fn columns(&self) -> Vec<Column> {
        Column::all(&[
            ("engine", "engine", Setting),
            ("protocol", "protocol", Setting),
            ("OT", "ot", Setting),
            ("transport", "transport", Setting),
            ("n", "parties", Setting),
            ("t", "threshold", Setting),
            ("scheme", "scheme", Setting),
            ("preset", "preset", Setting),
            ("N", "slots", Setting),
            ("c", "c", Setting),
            ("τ", "tau", Setting),
            ("latency, ms", LATENCY, Latency),
            ("Mbit/s", BANDWIDTH, Bandwidth),
            ("security, bits", "security_bits", Plain),
            ("the paper's estimate", "estimate_bytes", Bytes),
            ("predicted", "predicted_bytes", Bytes),
            ("predicted trips", "predicted_rounds", Plain),
            ("sent", "bytes_sent", Bytes),
            ("trips", "rounds", Plain),
            ("generation, s", "seconds_generation", Seconds),
            ("expansion, s", "seconds_expansion", Seconds),
            ("messages, s", "predicted_network_seconds", Seconds),
            ("modelled, s", "seconds_modelled", Seconds),
        ])
    }

    fn text(&self, records: &[Record]) -> String {
        let provenance = Provenance::of_all(records)
            .into_iter()
            .map(|sentence| plain(&sentence) + "\n");
        records
            .iter()
            .map(|record| typed(record).text())
            .chain(provenance)
            .join("\n")
    }

    fn csv(&self, records: &[Record]) -> String {
        to_csv(&records.iter().map(typed).collect_vec())
    }

    fn svg(&self, records: &[Record]) -> String {
        let chart = Chart::new(&self.columns(), records);
        let against = |axes: &[&str], y: Axis, readings: fn(&Record) -> Vec<Reading>| {
            axes.iter()
                .map(|x| chart.panel(x, y.clone(), readings))
                .collect()
        };
        let stored = |(what, ours, theirs): (&str, &str, &str)| {
            chart.panel("parties", Axis::new(what, Scale::Bytes), |record| {
                vec![
                    formula("estimated", theirs, record),
                    size("tbbs: computed".into(), ours, record),
                ]
            })
        };
        let (title, panels) = match self {
            Self::Traffic => (
                "Bytes sent by a party in key and seed generation",
                against(
                    &["slots", "parties"],
                    Axis::new("sent", Scale::Bytes),
                    traffic,
                ),
            ),
            Self::Storage => (
                "What a party stores",
                [
                    ("presignatures", "storage_bytes", "estimate_storage_bytes"),
                    ("seeds", "seed_bytes", "estimate_seed_bytes"),
                ]
                .map(stored)
                .into(),
            ),
            Self::BreakEven => (
                "Bytes sent by a party, setup included",
                vec![break_even(&chart)],
            ),
            Self::Time => (
                "Time of key and seed generation",
                against(
                    &["slots", "parties", LATENCY, BANDWIDTH],
                    Axis::new("seconds", Scale::Linear),
                    seconds,
                ),
            ),
        };
        chart.svg(title, panels)
    }
}
