//! Running a scenario in both worlds, and running many side by side.

use super::{
    adversary::{Adversary, Listed},
    checks,
    coupling::{Coupling, beyond_the_simulators},
    environment::{
        self, Played,
        black_box::{self, Seeds},
    },
    scenario::{Scenario, plan::Plan},
    stack::Stack,
    terms::{Model, Statement, name_of},
    trace::{Trace, World},
};
pub use super::{
    expectations::WorldRecord,
    parallel::in_parallel,
    report::{Report, RunError, Uncompared},
    stack::Outside,
};
use crate::{
    crypto::bbs::Scheme,
    runtime::outside::{Feature, OutsideProgram, OutsideSigner},
    uc::Fault,
};
use std::sync::{Mutex, PoisonError};

/// A run that needs more memory than this has the process to itself.
const LARGE_RUN: u64 = 128 << 20;

const NEEDS_A_BLACK_BOX: &str = "it tampers by round, so it needs a black box";

impl Scenario {
    /// Runs both worlds against the adversary that the scenario describes. The `mp-spdz` engine
    /// finds its installation through `MP_SPDZ_HOME`.
    pub fn run(&self) -> Result<Report, RunError> {
        self.run_with(|| Listed::new(&self.plan))
    }

    /// Runs both worlds, each against an adversary from `adversary`. That replaces the corrupt
    /// signers' own shares, the steps' actions and the script. The `setup` actions still apply.
    pub fn run_with<A: Adversary>(&self, adversary: impl Fn() -> A) -> Result<Report, RunError> {
        self.run_in(&Outside::default(), adversary)
            .map_err(RunError)
    }

    /// Runs both worlds with `signer` as each honest signer of the real one. The program speaks version 1
    /// of the protocol for outside programs.
    pub fn run_signer(&self, signer: &OutsideProgram) -> Result<Report, RunError> {
        self.run_fitted(&Outside {
            signer: Some(signer.clone()),
            ..Outside::default()
        })
    }

    /// Runs `program` as every party, with its own key generation and protocol. It speaks version 2 of
    /// the protocol for outside programs. There is no ideal world.
    pub fn run_black_box(&self, program: &OutsideProgram) -> Result<Report, RunError> {
        self.run_fitted(&Outside {
            black_box: Some(program.clone()),
            ..Outside::default()
        })
    }

    fn run_fitted(&self, outside: &Outside) -> Result<Report, RunError> {
        self.fitted(outside)
            .map_err(Fault)
            .and_then(|scenario| scenario.run_outside(outside))
            .map_err(RunError)
    }

    /// The scenario as it runs with these programs, or why it cannot.
    pub(crate) fn fitted(&self, outside: &Outside) -> Result<Self, String> {
        match (
            &outside.black_box,
            outside
                .signer
                .as_ref()
                .and_then(|signer| self.refuses(signer)),
        ) {
            (Some(_), _) => self.for_black_box(),
            _ if self.plan.black_box => Err(NEEDS_A_BLACK_BOX.into()),
            (_, Some(reason)) => Err(reason),
            (_, None) => Ok(self.clone()),
        }
    }

    pub(crate) fn run_outside(&self, outside: &Outside) -> Result<Report, Fault> {
        match &outside.black_box {
            Some(program) => self.run_among_black_boxes(outside, program),
            None => self.run_in(outside, || Listed::new(&self.plan)),
        }
    }

    fn run_among_black_boxes(
        &self,
        outside: &Outside,
        program: &OutsideProgram,
    ) -> Result<Report, Fault> {
        let plan = &self.plan;
        let play = |honest| {
            black_box::play(
                plan,
                program,
                &Seeds {
                    honest,
                    corrupt: plan.party_tapes(),
                },
            )
        };
        let run = play(plan.party_tapes())?;
        // A second run says something new only if the last part that was attacked has given a result.
        let trace = &run.played.trace;
        let has_result = match plan
            .all_meddlings()
            .filter_map(|meddling| meddling.at.step)
            .max()
        {
            Some(step) => trace.steps()[step].signature().is_some(),
            None => trace
                .setup_by_party()
                .values()
                .any(|result| result.value.is_ok()),
        };
        let reseeded = (has_result && trace.crashes().next().is_none())
            .then(|| play(plan.tape().at("other seeds")))
            .transpose()?;
        let stack = Stack::new(plan, outside);
        let judgement =
            checks::run_black_box(&stack, &run, reseeded.as_ref().map(|run| &run.played.trace));
        Ok(Report::new(
            self,
            &stack,
            run.played,
            Err(Uncompared::BlackBox),
            judgement,
        )
        .concluded(outside))
    }

    fn run_in<A: Adversary>(
        &self,
        outside: &Outside,
        adversary: impl Fn() -> A,
    ) -> Result<Report, Fault> {
        if self.plan.black_box {
            return Err(Fault(NEEDS_A_BLACK_BOX.into()));
        }
        let mut stacks: Vec<_> = self
            .plan
            .sessions()
            .map(|plan| Stack::new(plan, outside))
            .collect();
        let mut real = environment::play_sessions(&stacks, World::Real, &mut adversary())?;
        for (stack, real) in stacks.iter_mut().zip(&mut real) {
            real.complaints.extend(stack.missed_flips(&real.trace));
            stack.coupling = Coupling::new(stack.plan, &real.recollection);
        }
        let ideal = match self
            .plan
            .sessions()
            .zip(&real)
            .find_map(|(plan, real)| uncompared(plan, real))
        {
            Some(why) => Err(why),
            None => {
                let ideal = environment::play_sessions(&stacks, World::Ideal, &mut adversary())?;
                if stacks.iter().any(|stack| stack.gave_up.get()) {
                    Err(Uncompared::GaveUp)
                } else {
                    Ok(ideal)
                }
            }
        };
        Ok(Report::of_sessions(self, &stacks, real, ideal))
    }

    /// The real world's setup, with the corrupt parties behaving.
    pub(crate) fn honest_setup(&self, outside: &Outside) -> Result<Trace, Fault> {
        let plan = self.plan.behaving();
        let played = environment::play(
            &Stack::new(&plan, outside),
            World::Real,
            &mut Listed::new(&plan),
        )?;
        Ok(played.trace)
    }

    /// Why an outside signer cannot stand in for the honest parties here, if it cannot.
    fn refuses(&self, signer: &OutsideProgram) -> Option<String> {
        let plan = &self.plan;
        let obstacles = [
            (
                plan.statement == Statement::Preprocessing,
                "the `preprocessing` statement has no signers",
            ),
            (
                plan.statement.is_setup_only(),
                "the statement ends with setup, and has no signers",
            ),
            (
                plan.model == Model::Printed,
                "an outside signer is judged against the `repaired` model",
            ),
            (
                plan.flaw.is_some(),
                "a flaw cannot be planted in an outside signer",
            ),
            (
                plan.sessions().any(Plan::is_blind),
                "the signer protocol has no blind requests",
            ),
        ];
        let suite = &plan.session.suite;
        let features = [
            (suite.scheme() == Scheme::IetfShake, Feature::IetfShake),
            (suite.attributes() == 0, Feature::NoAttributes),
            (plan.sessions().any(Plan::has_client), Feature::Client),
        ];
        let lacking = |(is_needed, feature)| {
            let lacks = is_needed && !OutsideSigner::declares(signer, &plan.session, feature);
            lacks.then(|| {
                format!(
                    "the signer does not declare the feature `{}`",
                    name_of(&feature)
                )
            })
        };
        let obstacle = obstacles
            .into_iter()
            .find_map(|(applies, reason)| applies.then(|| reason.into()));
        obstacle.or_else(|| features.into_iter().find_map(lacking))
    }

    /// Runs as one of several at once, within one limit on memory.
    pub(crate) fn run_among_others(&self, outside: &Outside) -> Result<Report, Fault> {
        static LARGE: Mutex<()> = Mutex::new(());
        let _alone = (self.plan.memory() > LARGE_RUN)
            .then(|| LARGE.lock().unwrap_or_else(PoisonError::into_inner));
        self.run_outside(outside)
    }
}

/// Why this session's real run has no ideal one, if it has none.
fn uncompared(plan: &Plan, real: &Played) -> Option<Uncompared> {
    if plan.is_blind() {
        Some(Uncompared::Blind)
    } else if real.trace.crashes().next().is_some() {
        Some(Uncompared::Crashed)
    } else if !plan.flips.is_empty() {
        Some(Uncompared::Wire)
    } else {
        beyond_the_simulators(plan, &real.recollection).map(Uncompared::Uncovered)
    }
}
