//! What a check reports.

use super::terms::{Check, Label};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// One way in which a check tripped.
#[derive(Clone, Debug, Serialize)]
pub struct Violation {
    pub check: Check,
    /// Equal for violations of the same kind, whatever the parties and steps.
    pub code: String,
    /// A sentence.
    pub detail: String,
    pub round: u64,
    pub label: Label,
    /// The event to look at in the real and in the ideal trace.
    #[serde(skip)]
    pub events: [Option<usize>; 2],
}

pub const SIMULATOR_FAILED: &str = "simulator-failed";
/// The code of a difference that no one run shows.
pub const IN_THE_SAMPLES: &str = "samples";

impl Violation {
    /// Whether it says no more than that the two runs differ in something that the samples count.
    pub fn compares_facts(&self) -> bool {
        matches!(self.check, Check::SameOutcomes | Check::SameMessages)
            || (self.check, self.code.as_str()) == (Check::SameSetup, "fit")
    }

    /// Whether the environment can tell the worlds apart by this.
    pub fn separates_worlds(&self) -> bool {
        self.check.compares_worlds() || self.code == SIMULATOR_FAILED
    }
}

/// Something that a check has left out in this run, although it is its job.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Gap {
    pub check: Check,
    /// A sentence.
    pub reason: String,
}

impl Gap {
    pub fn new(check: Check, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { check, reason }
    }
}

/// What one check has found so far.
pub struct Findings {
    check: Check,
    /// The things that it looked at, each of which could have tripped it.
    pub instances: usize,
    pub violations: Vec<Violation>,
    pub gaps: Vec<Gap>,
}

impl Findings {
    pub fn new(check: Check) -> Self {
        Self {
            check,
            instances: 0,
            violations: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// No check is cut short without this. `reason` is a sentence.
    pub fn leave_out(&mut self, reason: impl Into<String>) {
        self.gaps.push(Gap::new(self.check, reason));
    }

    /// Gives the latest violation another label than its check's.
    pub fn relabel(&mut self, label: Label) {
        if let Some(latest) = self.violations.last_mut() {
            latest.label = label;
        }
    }

    /// The worlds differ. `detail` is a sentence.
    pub fn differ(&mut self, code: &str, round: u64, events: [Option<usize>; 2], detail: String) {
        self.violations.push(Violation {
            check: self.check,
            code: code.into(),
            detail,
            round,
            events,
            // These two also trip on a longer deadline or an extra message.
            label: match self.check {
                Check::SameOutcomes | Check::SameTranscript => Label::Policy,
                _ => Label::Security,
            },
        });
    }
}

/// What the checks made of a run.
#[derive(Default)]
pub struct Judgement {
    /// For each check that ran, how many things it looked at. With none, it shows nothing.
    pub instances: BTreeMap<Check, usize>,
    /// The first of each kind, in the order of the rounds.
    pub violations: Vec<Violation>,
    pub gaps: BTreeSet<Gap>,
}

impl Judgement {
    pub fn add(&mut self, findings: Findings) {
        *self.instances.entry(findings.check).or_default() += findings.instances;
        self.violations.extend(findings.violations);
        self.gaps.extend(findings.gaps);
    }

    /// Keeps the first violation of each kind, in the order of the rounds.
    pub fn sort(&mut self) {
        self.violations
            .sort_by_key(|violation| (violation.round, violation.check));
        let mut kinds = BTreeSet::new();
        self.violations.retain(|violation| {
            kinds.insert((violation.check, violation.code.clone(), violation.label))
        });
    }
}
