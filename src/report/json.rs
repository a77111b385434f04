//! `tbbs run --json`. It holds no times, so equal input gives equal bytes.

use super::entry::{Entry, EntryResult, Verdict, count, is_complete};
use crate::sim::{
    account::Report,
    terms::{members, name_of},
};
use serde_json::{Map, Value, json};

pub fn document(entries: &[Entry]) -> Value {
    let summary: Map<_, _> = [
        Verdict::Pass,
        Verdict::Fail,
        Verdict::Error,
        Verdict::Skipped,
    ]
    .iter()
    .map(|verdict| (name_of(verdict), count(entries, *verdict).into()))
    .collect();
    json!({
        "version": 1,
        "complete": is_complete(entries),
        "summary": summary,
        "scenarios": entries.iter().map(entry).collect::<Vec<_>>(),
    })
}

fn entry(entry: &Entry) -> Value {
    let mut map = members(json!({
        "name": entry.name,
        "file": entry.file,
        "verdict": entry.verdict(),
        "failures": [],
        "violations": [],
    }));
    map.extend(members(match &entry.result {
        EntryResult::Ran(report) => report.json_value(),
        EntryResult::Skipped(reason) => json!({ "reason": reason }),
        EntryResult::BadFile(error) => {
            json!({ "failures": entry.causes(), "error": error.to_string(), "line": error.line() })
        }
        EntryResult::Unfinished(_) => {
            json!({ "failures": entry.causes(), "error": entry.causes().concat() })
        }
        EntryResult::Fault(fault) => {
            json!({ "failures": entry.causes(), "error": fault.to_string() })
        }
    }));
    if entry.verdict() == Verdict::Fail {
        map.insert("reproduce".into(), entry.command.clone().into());
    }
    map.into()
}

impl Report {
    /// This scenario's entry of `tbbs run --json`, without `file`.
    pub fn to_json(&self) -> String {
        self.json_value().to_string()
    }

    fn json_value(&self) -> Value {
        let (setting, conclusion) = (self.0.setting(), self.conclusion());
        let sampled = conclusion.sampled.as_ref();
        let common = json!({
        "name": setting.name,
        "description": setting.description,
        "seed": setting.seed,
        "verdict": if conclusion.passed() { Verdict::Pass } else { Verdict::Fail },
        "failures": conclusion.failures,
        "labels": conclusion.labels,
        "label": conclusion.label(),
        "violations": conclusion.violations(),
        "worlds": conclusion.worlds_word(),
        "comparison": {
            "coupled": conclusion.is_coupled && conclusion.no_ideal_world.is_none(),
            "samples": sampled.map_or(0, |sampled| sampled.samples),
            "greatest_advantage": sampled.map(|sampled| sampled.greatest_advantage),
            "summary": conclusion.strength(),
        },
        "advantage": sampled.and_then(|sampled| sampled.advantage),
        "explained_by_chance": conclusion.explained_by_chance,
        "checks": conclusion.instances.keys().collect::<Vec<_>>(),
        "instances": conclusion.instances,
        "evidence": conclusion.violations,
        "unchecked": conclusion.gaps,
        "parties": setting.committee.size(),
        "threshold": setting.committee.threshold(),
        "corrupt": setting.corrupt,
        "statement": setting.statement,
        });
        members(common)
            .into_iter()
            .chain(self.0.details())
            .collect()
    }
}
