//! One point of a sweep as a JSON object, with where it comes from and how its times spread.

use crate::{
    crypto::{dpf::Kernel, pcg::FieldKernel},
    sim::terms::{Object, name_of},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{collections::BTreeMap, fmt};

pub type Record = Object;

/// The keys that say whether the timed work was right.
const VERDICTS: [&str; 2] = ["checked", "signature_valid"];

/// What a reader needs to make the measurement again.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub version: String,
    pub cpu: String,
    pub threads: usize,
    /// The fastest for AES and for the field that the processor has.
    pub kernels: Vec<String>,
    pub command: String,
}

impl Provenance {
    pub fn here(command: String) -> Self {
        let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let entry = |key: &str| {
            let mut entries = about.lines().filter_map(|line| line.split_once(':'));
            entries.find_map(|(name, value)| (name.trim() == key).then(|| value.trim()))
        };
        // A virtual machine may give a whole product line one name.
        let family = entry("cpu family").zip(entry("model"));
        let family = family.map_or(String::new(), |(family, model)| {
            format!(" (family {family}, model {model})")
        });
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            cpu: format!(
                "{}{family}",
                entry("model name").unwrap_or(std::env::consts::ARCH)
            ),
            threads: rayon::current_num_threads(),
            kernels: vec![Kernel::best().name().into(), name_of(&FieldKernel::best())],
            command,
        }
    }

    /// One sentence for each that the records have. A result of an early release has none.
    pub fn of_all(records: &[Record]) -> Vec<String> {
        let each = records
            .iter()
            .filter_map(|record| Self::deserialize(record.get("provenance")?).ok());
        each.map(|provenance| provenance.to_string())
            .unique()
            .collect()
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            version,
            cpu,
            threads,
            kernels,
            command,
        } = self;
        let (plural, kernels) = (if *threads == 1 { "" } else { "s" }, kernels.join(" and "));
        write!(
            f,
            "tbbs {version} on {cpu}, {threads} thread{plural}, {kernels}: {command}"
        )
    }
}

/// Of one time, over the repeats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub median: f64,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    /// `None` of no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let sorted = values.into_iter().sorted_by(f64::total_cmp).collect_vec();
        let (min, max, count) = (*sorted.first()?, *sorted.last()?, sorted.len());
        Some(Self {
            median: f64::midpoint(sorted[(count - 1) / 2], sorted[count / 2]),
            min,
            max,
        })
    }

    /// `None` unless the record has been repeated.
    pub fn in_record(record: &Record, key: &str) -> Option<Self> {
        Self::deserialize(record.get("spread")?.get(key)?).ok()
    }
}

fn is_a_time(key: &str) -> bool {
    ["seconds", "ns_", "ratio_"]
        .iter()
        .any(|start| key.starts_with(start))
}

/// Repeats of one point as one record. Each time is its median, and one wrong result makes it wrong.
/// All else is that of the repeat in the middle.
pub fn merge(mut repeats: Vec<Record>) -> Record {
    let times = |record: &Record| -> Vec<(String, f64)> {
        let times = record.iter().filter(|(key, _)| is_a_time(key));
        times
            .filter_map(|(key, value)| Some((key.clone(), value.as_f64()?)))
            .collect()
    };
    let by_key = repeats.iter().flat_map(times).into_group_map();
    let spreads: BTreeMap<_, _> = by_key
        .into_iter()
        .filter_map(|(key, values)| Some((key, Spread::of(values)?)))
        .collect();
    let is_wrong = |key: &&str| {
        repeats
            .iter()
            .any(|record| record.get(*key) == Some(&Value::Bool(false)))
    };
    let wrong = VERDICTS.into_iter().filter(is_wrong).collect_vec();

    let (count, in_all) = (repeats.len(), |record: &Record| {
        times(record).iter().map(|(_, time)| time).sum::<f64>()
    });
    repeats.sort_by(|one, other| in_all(one).total_cmp(&in_all(other)));
    let mut merged = repeats.swap_remove(count / 2);
    merged.extend(
        spreads
            .iter()
            .map(|(key, spread)| (key.clone(), spread.median.into())),
    );
    merged.extend(wrong.into_iter().map(|key| (key.into(), false.into())));
    merged.extend([
        ("repeats".into(), count.into()),
        ("spread".into(), json!(spreads)),
    ]);
    merged
}

pub fn is_right(record: &Record) -> bool {
    VERDICTS
        .iter()
        .all(|key| record.get(*key) != Some(&Value::Bool(false)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::terms::members;

    #[test]
    fn repeats_give_each_time_its_own_median_and_keep_a_wrong_result() {
        let repeat = |first: f64, second: f64, checked| {
            members(
                json!({ "seconds": first, "ns_b": second, "latency_seconds": 1, "checked": checked }),
            )
        };
        let merged = merge(vec![
            repeat(3.0, 10.0, true),
            repeat(1.0, 20.0, true),
            repeat(2.0, 90.0, false),
        ]);
        assert_eq!(
            (&merged["seconds"], &merged["ns_b"]),
            (&json!(2.0), &json!(20.0))
        );
        assert_eq!(
            Spread::in_record(&merged, "ns_b"),
            Some(Spread {
                median: 20.0,
                min: 10.0,
                max: 90.0
            })
        );
        assert!(!is_right(&merged) && Spread::in_record(&merged, "latency_seconds").is_none());
    }
}
