//! A scenario, run and judged.

use super::{
    checks::{self, SECRECY_SAMPLES, expectations},
    program::Extra,
    run::{
        record::{Happening, Record},
        world::{Programs, play},
    },
    scenario::{
        action::{Action, Effect},
        file::BlackBoxFile,
        plan::{Plan, Step},
    },
};
use crate::{
    runtime::program::{Outside, OutsideProgram},
    sim::{
        conclusion::{Conclusion, Failure, NoIdealWorld},
        terms::{Check, name_of},
        violation::Violation,
    },
    uc::Fault,
};

pub const NEEDS_A_BLACK_BOX: &str =
    "it is written for a program under test, so it needs a black box";
const UNKNOWN_STEP: &str = "it has a step that is not among the program's `phases`";
const NO_IDEAL_WORLD: &str = "A black box has no simulator and no ideal world";

pub struct Trial {
    pub name: String,
    /// The commands of the honest parties' program, and of the corrupt parties' if that is another.
    pub program: String,
    pub corrupt_program: Option<String>,
    pub file: BlackBoxFile,
    pub plan: Plan,
    pub record: Record,
    pub conclusion: Conclusion,
    /// The violations that the user knows of, each with their reason.
    pub accepted: Vec<(Violation, String)>,
    /// Sentences that a reader must not overlook, and that fail nothing.
    pub notes: Vec<String>,
}

pub fn programs(outside: &Outside) -> Result<Programs<'_>, Fault> {
    Ok(Programs {
        honest: outside
            .black_box
            .as_ref()
            .ok_or(Fault(NEEDS_A_BLACK_BOX.into()))?,
        corrupt: outside.corrupt_with.as_ref(),
    })
}

impl Plan {
    /// One run, with no checks.
    pub fn play(&self, outside: &Outside) -> Result<Record, Fault> {
        play(self, programs(outside)?, &self.tape().at("party"))
    }
}

impl Trial {
    /// Judges the run by its checks. [`Self::concluded`] holds it against its scenario.
    pub fn run(
        name: &str,
        file: &BlackBoxFile,
        plan: &Plan,
        outside: &Outside,
    ) -> Result<Self, Fault> {
        let programs = programs(outside)?;
        let record = plan.play(outside)?;
        let has_secrets = record
            .events
            .iter()
            .any(|event| matches!(event.what, Happening::Secret { .. }));
        let further_runs = match plan.samples_secrets && has_secrets {
            true => SECRECY_SAMPLES - 1,
            false => is_worth_reseeding(plan, &record).into(),
        };
        let reseeded = (0..further_runs).map(|index| {
            play(
                plan,
                programs,
                &plan.tape().at("other seeds").numbered(&index),
            )
        });
        let mut judgement = checks::judge(plan, &record, &reseeded.collect::<Result<Vec<_>, _>>()?);
        programs
            .honest
            .test_its_seed(|| Some(is_same(&record, &plan.play(outside).ok()?)));

        // A check that the scenario expects to trip is not a finding.
        let is_expected = |violation: &Violation| {
            plan.expect
                .violations
                .iter()
                .flatten()
                .any(|check| *check == violation.check)
        };
        let mut accepted = Vec::new();
        judgement.violations.retain(|violation| {
            let known = || {
                outside.accepted.reason_for(
                    &name_of(&violation.check),
                    &violation.code,
                    &violation.detail,
                )
            };
            let reason = (!is_expected(violation)).then(known).flatten();
            reason
                .map(|reason| accepted.push((violation.clone(), reason.into())))
                .is_none()
        });
        let mut conclusion = Conclusion::new(judgement);
        conclusion.no_ideal_world = Some(NoIdealWorld {
            why: NO_IDEAL_WORLD.into(),
            in_general: NO_IDEAL_WORLD.into(),
        });
        Ok(Self {
            name: name.into(),
            program: programs.honest.command(),
            corrupt_program: programs.corrupt.map(OutsideProgram::command),
            file: file.clone(),
            plan: plan.clone(),
            record,
            conclusion,
            accepted,
            notes: Vec::new(),
        })
    }

    pub fn concluded(mut self, outside: &Outside, may_miss: bool) -> Result<Self, Fault> {
        if may_miss {
            let causes = std::mem::take(&mut self.record.misses).into_iter();
            self.notes.extend(causes.map(|(index, cause)| {
                format!("{} hit nothing: {cause}", self.plan.actions[index].title())
            }));
        }
        self.excuse_misses(outside)?;
        let mut unmet = expectations::unmet(&self.plan, &self.record);
        unmet.extend(
            self.has_an_unknown_step()
                .then(|| Failure::policy(UNKNOWN_STEP)),
        );
        let in_this_run = unmet.iter().map(|failure| failure.within("this run"));
        self.conclusion
            .hold_against(&self.plan.expect, in_this_run.collect());
        Ok(self)
    }

    /// An action that hits nothing fails its scenario, unless it does hit something by itself. Then another
    /// action has stopped the parties first, as it should once a fault is mended.
    fn excuse_misses(&mut self, outside: &Outside) -> Result<(), Fault> {
        let actions = &self.plan.actions;
        let has_company = actions
            .iter()
            .filter(|action| !matches!(action.effect, Effect::Agree))
            .count()
            > 1;
        for index in Vec::from_iter(self.record.misses.keys().copied().filter(|_| has_company)) {
            let alone = Plan {
                actions: vec![actions[index].clone()],
                script: None,
                ..self.plan.clone()
            };
            if alone.play(outside)?.misses.is_empty() {
                self.record.misses.remove(&index);
                self.notes.push(format!(
                    "{} hit nothing, since another action had stopped the parties",
                    actions[index].title()
                ));
            }
        }
        Ok(())
    }

    /// Why the run says nothing about the program, if it does not.
    pub fn why_idle(&self) -> Option<&'static str> {
        let Self { plan, record, .. } = self;
        let is_attacked_in_vain = |action: &Action| record.phase_of(action.step).is_none();
        let finds_nothing =
            !self.notes.is_empty() && !record.is_attacked() && self.conclusion.passed();
        let lacks_secrets =
            plan.samples_secrets && !self.conclusion.instances.contains_key(&Check::Secrecy);
        let reasons = [
            (self.has_an_unknown_step(), UNKNOWN_STEP),
            (
                plan.actions.iter().any(is_attacked_in_vain),
                "it tampers with signing, and the program does not sign",
            ),
            (
                record.has_refused_a_setting,
                "the program does not run with the setting of its `misconfigure`",
            ),
            (finds_nothing, "its attack finds nothing to change"),
            (lacks_secrets, "the program declares no secret"),
        ];
        reasons
            .into_iter()
            .find_map(|(applies, reason)| applies.then_some(reason))
    }

    /// A program that only generates keys can still run the setup of a scenario that signs.
    fn has_an_unknown_step(&self) -> bool {
        let profile = &self.record.profile;
        self.plan.steps.iter().any(|step| match step {
            Step::Request(request) => {
                request.task.statement().is_none() && !profile.can(&request.task)
            }
            Step::Restart(_) => !profile.has(Extra::Restart),
            Step::Verify { .. } | Step::Tick(_) => false,
        })
    }
}

/// A second run says something new only if the last part that was attacked has given a result.
fn is_worth_reseeding(plan: &Plan, record: &Record) -> bool {
    let last = plan.actions.iter().filter_map(|action| action.step).max();
    let has_result = record
        .phase_of(last)
        .is_some_and(|phase| record.endings(phase).any(|ended| ended.ending.is_success()));
    has_result && !record.has_crash()
}

fn is_same(one: &Record, other: &Record) -> bool {
    let bytes = |record| Record::messages(record).map(|(_, message)| &message.bytes);
    bytes(one).eq(bytes(other)) && one.public_key() == other.public_key()
}
