//! What a run came to, and whether it should have.

use super::{
    checks::{self, SessionFact},
    coupled::Coupled,
    coupling::Uncompared,
    environment::Played,
    expectations::{self, WorldRecord},
    outcome::Outcome,
    scenario::Case,
    stack::Stack,
    weighing::weigh_samples,
};
use crate::{
    protocols::interfaces::{Stage, Traffic, warning_in},
    runtime::{mp_spdz::Build, program::Outside},
    sim::{
        account::{Phase, SessionTraffic},
        conclusion::{Conclusion, Failure},
        sampling::{Difference, Sampled},
        terms::World,
        violation::{Judgement, Violation},
    },
    uc::{Address, Tag},
};
use std::collections::{BTreeMap, BTreeSet};

/// What happened when a scenario ran, and whether it should have.
pub struct Trial {
    pub(crate) scenario: Case,
    pub(crate) real: WorldRecord,
    pub(crate) ideal: Result<WorldRecord, Uncompared>,
    /// The messages of setup that an honest party got in another form than it should have.
    pub(crate) altered: BTreeSet<Tag>,
    pub(crate) conclusion: Conclusion,
    pub(crate) mp_spdz: Option<Build>,
    /// The later sessions. Their violations and failures are among this one's too.
    pub(crate) later: Vec<Trial>,
    /// Whether an outside program has signed for the honest parties.
    pub(crate) has_signer: bool,
}

impl std::ops::Deref for Trial {
    type Target = Conclusion;

    fn deref(&self) -> &Conclusion {
        &self.conclusion
    }
}

impl Trial {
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

    /// The same, by sender, in key generation, in setup and in signing.
    pub fn session_traffic(&self) -> SessionTraffic {
        let mut phases = ["keygen", "setup", "signing"].map(|name| Phase {
            name,
            senders: BTreeMap::new(),
        });
        for (stage, costs) in self.traffic().stages {
            let phase = match stage {
                Stage::Keygen => 0,
                Stage::Signing => 2,
                _ => 1,
            };
            for (sender, cost) in costs {
                *phases[phase].senders.entry(sender).or_default() += cost;
            }
        }
        SessionTraffic {
            title: self.session_title(),
            phases: phases.into(),
        }
    }

    pub(crate) fn worlds(&self) -> impl Iterator<Item = &WorldRecord> {
        std::iter::once(&self.real).chain(&self.ideal)
    }

    pub(super) fn of_sessions(
        scenario: &Case,
        Coupled {
            stacks,
            real,
            ideal,
        }: Coupled<'_>,
        sampled: Option<Sampled>,
        difference: Option<Difference<SessionFact>>,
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
            difference.as_ref(),
            may_differ_by_chance,
        );
        let mut ideal = ideal.map(Vec::into_iter);
        let mut reports =
            itertools::izip!(&stacks, real, judgements).map(|(stack, real, judgement)| {
                let ideal = ideal
                    .as_mut()
                    .map(|ideal| ideal.next().expect("both worlds have every session"));
                Self::new(
                    &Case {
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
            conclusion: Conclusion {
                sampled,
                explained_by_chance,
                ..first.conclusion
            },
            ..first
        }
        .concluded(stacks[0].outside)
    }

    pub(super) fn new(
        scenario: &Case,
        stack: &Stack<'_>,
        real: Played,
        ideal: Result<Played, Uncompared>,
        judgement: Judgement,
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
                adversary_log: played.adversary_log,
                complaints: played.complaints,
                signatures,
            }
        };
        Self {
            later: Vec::new(),
            conclusion: Conclusion {
                no_ideal_world: ideal.as_ref().err().map(|why| why.in_words()),
                ..Conclusion::new(judgement)
            },
            has_signer: stack.outside.signer.is_some(),
            scenario: scenario.clone(),
            mp_spdz: stack.machinery.take().map(|machinery| {
                let log = real.trace.events().iter().map(|event| &event.entry);
                machinery.build.warned(warning_in(log))
            }),
            altered: real
                .setup_log
                .alterations
                .iter()
                .map(|alteration| alteration.tag)
                .collect(),
            real: record(World::Real, real),
            ideal: ideal.map(|played| record(World::Ideal, played)),
        }
    }

    /// Holds it against its scenario.
    pub(super) fn concluded(mut self, outside: &Outside) -> Self {
        let plan = &self.scenario.plan;
        let is_ours = outside.signer.is_none();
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
            self.conclusion
                .violations
                .extend(later.violations.iter().map(|violation| Violation {
                    detail: placed(&violation.detail),
                    events: [None; 2],
                    ..violation.clone()
                }));
            self.conclusion.gaps.extend(later.gaps.iter().cloned());
            for (&check, count) in &later.instances {
                *self.conclusion.instances.entry(check).or_default() += count;
            }
        }
        self.conclusion.hold_against(&plan.expect, failures);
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
