//! What a run came to, and whether it should have.

use super::{
    checks::{self, Judgement, Violation},
    environment::Played,
    expectations::{self, WorldRecord},
    scenario::Scenario,
    stack::Stack,
    terms::{Check, Label},
    trace::{Outcome, World},
};
use crate::{
    runtime::mp_spdz::Build,
    uc::{Address, Fault, Tag, Traffic, warning_in},
};
use std::collections::{BTreeMap, BTreeSet};

/// What happened when a scenario ran, and whether it should have.
pub struct Report {
    pub(crate) scenario: Scenario,
    pub(crate) real: WorldRecord,
    pub(crate) ideal: Result<WorldRecord, Uncompared>,
    /// The messages of setup that an honest party got in another form than it should have.
    pub(crate) altered: BTreeSet<Tag>,
    /// For each check that ran, how many things it looked at.
    pub(crate) instances: BTreeMap<Check, usize>,
    pub(crate) violations: Vec<Violation>,
    pub(crate) failures: Vec<String>,
    pub(crate) mp_spdz: Option<Build>,
    /// One for each failure.
    pub(crate) labels: Vec<Label>,
}

/// Why a run has no ideal world, and is judged by its properties alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Uncompared {
    #[error("Blind signing has no theorem and no ideal world")]
    Blind,
    #[error("No simulator covers a change to {0}")]
    Uncovered(Tag),
    #[error("The simulator found no offsets for which the cheat passes")]
    GaveUp,
    #[error("A black box has no simulator and no ideal world")]
    BlackBox,
    #[error("A program crashed, so the worlds are not compared")]
    Crashed,
    #[error("No simulator covers a change between MP-SPDZ's machines")]
    Wire,
}

/// An outside program that the run needed was missing, crashed or timed out.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RunError(pub(super) Fault);

impl Report {
    /// Whether everything was as the scenario expects.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// What was not as expected, in sentences.
    pub fn failures(&self) -> &[String] {
        &self.failures
    }

    /// Whether a failure is labelled `security`. The others depart from the model or the scenario, as
    /// a longer deadline does, and break no property.
    pub fn breaks_security(&self) -> bool {
        self.labels.contains(&Label::Security)
    }

    /// The checks that tripped, whether or not the scenario expects them to.
    pub fn violations(&self) -> Vec<Check> {
        let tripped: BTreeSet<_> = self
            .violations
            .iter()
            .map(|violation| violation.check)
            .collect();
        tripped.into_iter().collect()
    }

    /// Whether the environment can tell the worlds apart.
    pub fn worlds_differ(&self) -> bool {
        self.violations.iter().any(Violation::separates_worlds)
    }

    /// What the step with this index, from 0, came to for `who` in the real world.
    pub fn outcome(&self, step: usize, who: impl Into<Address>) -> Option<Outcome> {
        self.real.trace.steps().get(step)?.outcome(who)
    }

    /// What the parties sent each other in the real world.
    pub(crate) fn traffic(&self) -> Traffic {
        self.real
            .trace
            .traffic(self.scenario.plan.session.committee.all())
    }

    pub(crate) fn worlds(&self) -> impl Iterator<Item = &WorldRecord> {
        std::iter::once(&self.real).chain(&self.ideal)
    }

    pub(super) fn judge(
        scenario: &Scenario,
        stack: &Stack<'_>,
        real: Played,
        ideal: Result<Played, Uncompared>,
    ) -> Self {
        let judgement = checks::run(stack, &real, ideal.as_ref().ok());
        Self::new(scenario, stack, real, ideal, judgement)
    }

    pub(super) fn new(
        scenario: &Scenario,
        stack: &Stack<'_>,
        real: Played,
        ideal: Result<Played, Uncompared>,
        Judgement {
            instances,
            violations,
        }: Judgement,
    ) -> Self {
        let record = |world, played: Played| {
            let expected = scenario
                .plan
                .signs()
                .flat_map(|(_, sign)| sign.expect.values());
            let signatures = (expected.filter_map(|expected| expected.same_as))
                .filter_map(|step| {
                    Some((
                        step,
                        played.trace.steps()[step]
                            .signature()
                            .or_else(|| played.view.as_ref()?.signature(step))?,
                    ))
                })
                .collect();
            WorldRecord {
                world,
                trace: played.trace,
                complaints: played.complaints,
                signatures,
            }
        };
        let mut report = Self {
            scenario: scenario.clone(),
            mp_spdz: stack.machinery.take().map(|machinery| Build {
                warning: warning_in(real.trace.events().iter().map(|event| &event.entry)),
                ..machinery.build
            }),
            altered: real
                .recollection
                .alterations
                .iter()
                .map(|alteration| alteration.tag)
                .collect(),
            real: record(World::Real, real),
            ideal: ideal.map(|played| record(World::Ideal, played)),
            instances,
            violations,
            failures: Vec::new(),
            labels: Vec::new(),
        };
        let worlds: Vec<_> = report.worlds().collect();
        let is_ours = stack.outside.signer.is_none() && !scenario.plan.black_box;
        for failure in expectations::failures(&scenario.plan, &worlds, &report.violations, is_ours)
        {
            report.labels.push(failure.label);
            report.failures.push(failure.sentence);
        }
        report
    }
}
