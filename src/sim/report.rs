//! What a run came to, and whether it should have.

use super::{
    checks::{self, Gap, Judgement, Violation},
    coupled::Coupled,
    coupling::Uncompared,
    environment::Played,
    expectations::{self, Failure, WorldRecord},
    sampling::Sampled,
    scenario::Scenario,
    stack::{Outside, Stack},
    terms::{Check, Label},
    trace::{Outcome, World},
    weighing::weigh_samples,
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
    /// What the checks have left out.
    pub(crate) gaps: BTreeSet<Gap>,
    pub(crate) sampled: Option<Sampled>,
    /// Whether the coupled runs differ in a way that the samples do not bear out.
    pub(crate) explained_by_chance: bool,
    pub(crate) mp_spdz: Option<Build>,
    /// The later sessions. Their violations and failures are among this one's too.
    pub(crate) later: Vec<Report>,
    /// One for each failure.
    pub(crate) labels: Vec<Label>,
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
        (step < self.scenario.plan.steps.len())
            .then(|| self.owner(step).real.trace.steps()[step].outcome(who))?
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

    pub(super) fn of_sessions(
        scenario: &Scenario,
        Coupled {
            stacks,
            real,
            ideal,
        }: Coupled<'_>,
        sampled: Option<Sampled>,
        may_differ_by_chance: bool,
    ) -> Self {
        let judge = |(index, stack)| {
            let ideal = ideal.as_ref().ok().map(|ideal| &ideal[index]);
            checks::run(stack, &real[index], ideal, &real[..index])
        };
        let mut judgements: Vec<_> = stacks.iter().enumerate().map(judge).collect();
        let explained_by_chance = weigh_samples(
            &mut judgements,
            &stacks[0],
            sampled.as_ref(),
            may_differ_by_chance,
        );
        let mut ideal = ideal.map(Vec::into_iter);
        let mut reports =
            itertools::izip!(&stacks, real, judgements).map(|(stack, real, judgement)| {
                let ideal = ideal
                    .as_mut()
                    .map(|ideal| ideal.next().expect("both worlds have every session"));
                Self::new(
                    &Scenario {
                        plan: stack.plan.clone(),
                        ..scenario.clone()
                    },
                    stack,
                    real,
                    ideal.map_err(|why| *why),
                    judgement,
                )
            });
        let first = reports.next().expect("every scenario has a session");
        Self {
            later: reports.collect(),
            sampled,
            explained_by_chance,
            ..first
        }
        .concluded(stacks[0].outside)
    }

    pub(super) fn new(
        scenario: &Scenario,
        stack: &Stack<'_>,
        real: Played,
        ideal: Result<Played, Uncompared>,
        Judgement {
            instances,
            violations,
            gaps,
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
                testimony: played.testimony,
                complaints: played.complaints,
                signatures,
            }
        };
        Self {
            later: Vec::new(),
            gaps,
            sampled: None,
            explained_by_chance: false,
            scenario: scenario.clone(),
            mp_spdz: stack.machinery.take().map(|machinery| {
                let log = real.trace.events().iter().map(|event| &event.entry);
                machinery.build.warned(warning_in(log))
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
        }
    }

    /// Holds it against its scenario.
    pub(super) fn concluded(mut self, outside: &Outside) -> Self {
        let plan = &self.scenario.plan;
        let is_ours = outside.signer.is_none() && !plan.black_box;
        let unmet = |report: &Self| {
            expectations::unmet_in(
                &report.scenario.plan,
                &report.worlds().collect::<Vec<_>>(),
                is_ours,
            )
        };
        let mut failures = unmet(&self);
        for later in &self.later {
            let name = &later.scenario.plan.lineage.name;
            let placed = |sentence: &str| format!("Session `{name}`: {sentence}");
            failures.extend(unmet(later).into_iter().map(|failure| Failure {
                sentence: placed(&failure.sentence),
                ..failure
            }));
            self.violations
                .extend(later.violations.iter().map(|violation| Violation {
                    detail: placed(&violation.detail),
                    events: [None; 2],
                    ..violation.clone()
                }));
            self.gaps.extend(later.gaps.iter().cloned());
            for (&check, count) in &later.instances {
                *self.instances.entry(check).or_default() += count;
            }
        }
        for failure in
            expectations::of_checks(&plan.expect, self.ideal.as_ref().err(), &self.violations)
                .into_iter()
                .chain(failures)
        {
            self.labels.push(failure.label);
            self.failures.push(failure.sentence);
        }
        self
    }

    /// This session's, and the later ones'.
    pub(crate) fn sessions(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.later)
    }

    /// That of the session that the step belongs to.
    pub(crate) fn owner(&self, step: usize) -> &Self {
        self.sessions()
            .nth(self.scenario.plan.owner(step))
            .unwrap_or(self)
    }

    /// Whether some action could not apply.
    pub(crate) fn has_complaints(&self) -> bool {
        self.sessions()
            .any(|session| !session.real.complaints.is_empty())
    }
}
