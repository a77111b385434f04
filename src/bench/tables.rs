//! The results of `tbbs bench`: each is its setting and its measurement in one JSON object.

use super::{
    expansion, online,
    plot::{self, Axis, Panel, Parameters, Scale, Series},
};
use crate::{
    report::text::{bytes, csv, table},
    sim::terms::name_of,
};
use serde_json::{Map, Value};

pub type Record = Map<String, Value>;

fn micros(nanoseconds: f64) -> String {
    format!("{:.2} µs", nanoseconds / 1e3)
}

fn lines(rows: Vec<(&str, String)>) -> String {
    let rows: Vec<_> = rows
        .into_iter()
        .map(|(name, value)| vec![name.into(), value])
        .collect();
    table(&rows, |_, _, cell| cell)
}

pub fn expansion_text(m: &expansion::Measurement) -> String {
    lines(vec![
        (
            "a presignature",
            format!(
                "{} on {} thread(s), median of {}; field arithmetic by {}",
                micros(m.ns_per_presignature),
                m.threads,
                m.repetitions,
                name_of(&m.field)
            ),
        ),
        (
            "AES baseline",
            format!(
                "{} = 5 blocks × {:.0} leaves × {:.3} ns ({})",
                micros(m.ns_aes_baseline),
                m.leaves_per_presignature,
                m.ns_per_aes_block,
                m.aes
            ),
        ),
        ("ratio", format!("{:.2}", m.ratio_to_aes_baseline)),
        (
            "memory",
            format!(
                "{} of output, {} at the peak",
                bytes(m.output_bytes as u64),
                m.peak_memory_bytes.map_or("unknown".into(), bytes)
            ),
        ),
        (
            "equation (4)",
            if m.checked {
                "holds in every slot"
            } else {
                "DOES NOT HOLD"
            }
            .into(),
        ),
    ])
}

pub fn online_text(m: &online::Measurement, attributes: u64) -> String {
    lines(vec![
        ("adapt", micros(m.ns_adapt)),
        ("sign", micros(m.ns_sign)),
        ("reconstruct", micros(m.ns_reconstruct)),
        ("verify", micros(m.ns_verify)),
        (
            "total",
            format!("{} at k = {attributes}", micros(m.ns_total)),
        ),
        (
            "pairing check",
            format!(
                "{}; the total is {:.2} times that",
                micros(m.ns_pairing_check),
                m.ratio_to_pairing_check
            ),
        ),
        (
            "decoding",
            format!(
                "{} more, for the other signers' shares",
                micros(m.ns_decode)
            ),
        ),
        (
            "signatures",
            if m.checked {
                "all verify"
            } else {
                "DO NOT VERIFY"
            }
            .into(),
        ),
    ])
}

fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A column for each key, and a row for each record.
pub fn to_csv(records: &[Record]) -> String {
    let heading = records
        .first()
        .map(|record| record.keys().cloned().collect());
    let rows = records
        .iter()
        .map(|record| record.values().map(word).collect());
    csv(heading.into_iter().chain(rows))
}

/// The keys that set records apart, with their symbols.
const PARAMETERS: [(&str, &str); 10] = [
    ("parties", "n = "),
    ("threshold", "t = "),
    ("slots", "N = "),
    ("attributes", "k = "),
    ("scheme", ""),
    ("preset", ""),
    ("c", "c = "),
    ("tau", "τ = "),
    ("aes", ""),
    ("field", ""),
];

/// Microseconds by one parameter.
struct Curve {
    key: &'static str,
    title: &'static str,
    by: &'static str,
}

/// The paper's figures 5 and 6.
const EXPANSION: [Curve; 2] = [
    Curve {
        key: "ns_per_presignature",
        title: "µs a presignature",
        by: "slots",
    },
    Curve {
        key: "ns_per_presignature",
        title: "µs a presignature",
        by: "parties",
    },
];
/// Its figure 3.
const ONLINE: [Curve; 5] = [
    Curve {
        key: "ns_adapt",
        title: "adapt, µs",
        by: "threshold",
    },
    Curve {
        key: "ns_sign",
        title: "sign, µs",
        by: "attributes",
    },
    Curve {
        key: "ns_reconstruct",
        title: "reconstruct, µs",
        by: "threshold",
    },
    Curve {
        key: "ns_verify",
        title: "verify, µs",
        by: "attributes",
    },
    Curve {
        key: "ns_total",
        title: "total, µs",
        by: "attributes",
    },
];

pub fn expansion_svg(records: &[Record]) -> String {
    // With both swept, the lines by N already have one for each n.
    let has_one_size = records
        .iter()
        .all(|record| record["slots"] == records[0]["slots"]);
    svg(
        "Seed expansion by one party",
        records,
        &EXPANSION[usize::from(has_one_size)..][..1],
    )
}

pub fn online_svg(records: &[Record]) -> String {
    svg("The online phases", records, &ONLINE)
}

fn svg(title: &str, records: &[Record], curves: &[Curve]) -> String {
    // If n = t throughout, they are one parameter.
    let is_n_of_n = records
        .iter()
        .all(|record| record["parties"] == record["threshold"]);
    let parameters = Parameters::new(records.iter().map(|record| {
        let phrase = |&(key, symbol): &(&str, &str)| match key {
            "parties" if is_n_of_n => String::new(),
            "threshold" if is_n_of_n => format!("t = n = {}", record[key]),
            _ => record
                .get(key)
                .map_or(String::new(), |value| format!("{symbol}{}", word(value))),
        };
        PARAMETERS.iter().map(phrase).collect()
    }));
    let panel = |&Curve { key, title, by }: &Curve| {
        let place = PARAMETERS
            .iter()
            .position(|(name, _)| *name == by)
            .unwrap_or(0);
        let along = if place == 0 && is_n_of_n { 1 } else { place };
        let point = |(index, record): (usize, &Record)| {
            let name = Some(parameters.apart(index, &[along])).filter(|name| !name.is_empty());
            let series = Series {
                name: name.unwrap_or("measured".into()),
                is_estimate: false,
            };
            Some((series, record[by].as_u64()?, record[key].as_f64()? / 1e3))
        };
        let x = Axis::new(
            PARAMETERS[place].1.trim_end_matches(" = "),
            if by == "slots" {
                Scale::Log2
            } else {
                Scale::Count
            },
        );
        Panel::new(
            x,
            Axis::new(title, Scale::Linear),
            records.iter().enumerate().filter_map(point),
        )
    };
    let notes = records
        .iter()
        .map(|record| format!("PCG parameters: {}", word(&record["pcg_security"])))
        .collect();
    plot::svg(
        &format!("{title} ({})", parameters.fixed()),
        curves.iter().map(panel).collect(),
        &notes,
    )
}
