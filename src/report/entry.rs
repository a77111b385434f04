//! One file of a `tbbs run`, and what came of it.

use super::text;
use crate::{
    input::problem::ScenarioError,
    sim::{
        account::Report,
        terms::{Label, name_of},
    },
    uc::Fault,
};
use serde::Serialize;
use std::time::Duration;

/// One file of a `tbbs run`.
pub struct Entry {
    pub file: String,
    pub name: String,
    /// The command that runs it again by itself.
    pub command: String,
    pub result: EntryResult,
    pub time: Duration,
}

pub enum EntryResult {
    Ran(Report),
    Skipped(String),
    BadFile(ScenarioError),
    Fault(Fault),
    /// Stands for this many files, so that no report of an interrupted run can pass for a whole one.
    Unfinished(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Fail,
    Error,
    Skipped,
}

impl Entry {
    pub fn unfinished(count: usize) -> Self {
        Self {
            file: String::new(),
            name: "incomplete".into(),
            command: "tbbs run".into(),
            result: EntryResult::Unfinished(count),
            time: Duration::ZERO,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match &self.result {
            EntryResult::Ran(report) if report.passed() => Verdict::Pass,
            EntryResult::Ran(_) => Verdict::Fail,
            EntryResult::Skipped(_) => Verdict::Skipped,
            EntryResult::BadFile(_) | EntryResult::Fault(_) | EntryResult::Unfinished(_) => {
                Verdict::Error
            }
        }
    }

    pub fn report(&self) -> Option<&Report> {
        if let EntryResult::Ran(report) = &self.result {
            Some(report)
        } else {
            None
        }
    }

    /// That of its worst failure.
    pub fn label(&self) -> Option<Label> {
        self.report()?.conclusion().label()
    }

    /// Why it did not pass.
    pub fn causes(&self) -> Vec<String> {
        match &self.result {
            EntryResult::Ran(report) => report.labelled_failures(),
            EntryResult::Skipped(reason) => vec![text::plain(reason)],
            EntryResult::BadFile(error) => vec![text::plain(&error.to_string())],
            EntryResult::Fault(fault) => vec![fault.to_string()],
            EntryResult::Unfinished(count) => vec![format!(
                "The run was interrupted, with {count} of its files still to do."
            )],
        }
    }
}

impl Report {
    pub(super) fn labelled_failures(&self) -> Vec<String> {
        let failures = self.conclusion().labels.iter().zip(self.failures());
        failures
            .map(|(label, failure)| format!("[{}] {}", name_of(label), text::plain(failure)))
            .collect()
    }
}

pub fn count(entries: &[Entry], verdict: Verdict) -> usize {
    entries
        .iter()
        .filter(|entry| entry.verdict() == verdict)
        .count()
}

pub fn is_complete(entries: &[Entry]) -> bool {
    !entries
        .iter()
        .any(|entry| matches!(entry.result, EntryResult::Unfinished(_)))
}
