//! One run of each world on the same coins, with all its sessions. It is the run that a report shows.

use super::{
    adversary::Adversary,
    coupling::{Coupling, Coverage, Uncompared},
    environment::{self, Played},
    sampler::Distinguisher,
    scenario::plan::Plan,
    stack::Stack,
    terms::Engine,
};
use crate::{
    protocols::interfaces::Stage, runtime::program::Outside, sim::terms::World, uc::Fault,
};

/// Each list has one entry for each session.
pub struct Coupled<'a> {
    pub stacks: Vec<Stack<'a>>,
    pub real: Vec<Played>,
    pub ideal: Result<Vec<Played>, Uncompared>,
}

impl<'a> Coupled<'a> {
    pub fn play<A: Adversary>(
        plan: &'a Plan,
        outside: &'a Outside,
        adversary: impl Fn() -> A,
        distinguisher: Option<Distinguisher<A>>,
    ) -> Result<Self, Fault> {
        // One bit says nothing. It is asked for so that the report has its notes and its errors.
        let play = |stacks: &[Stack<'_>], world| {
            let mut adversary = adversary();
            let mut sessions = environment::play_sessions(stacks, world, &mut adversary)?;
            if let Some(distinguish) = distinguisher {
                let bit = distinguish(&mut adversary, &sessions[0].ending(plan));
                sessions[0].conclude(adversary.notes(), bit);
            }
            Ok::<_, Fault>(sessions)
        };
        let mut stacks: Vec<_> = plan
            .sessions()
            .map(|plan| Stack::new(plan, outside))
            .collect();
        let mut real = play(&stacks, World::Real)?;
        for (stack, real) in stacks.iter_mut().zip(&mut real) {
            real.complaints.extend(stack.missed_flips(&real.trace));
            stack.coupling = Coupling::new(stack.plan, &real.setup_log);
        }
        let ideal = match plan
            .sessions()
            .zip(&real)
            .find_map(|(plan, real)| uncompared(plan, real))
        {
            Some(why) => Err(why),
            None => {
                let ideal = play(&stacks, World::Ideal)?;
                if stacks.iter().any(|stack| stack.gave_up.get()) {
                    Err(Uncompared::GaveUp)
                } else {
                    Ok(ideal)
                }
            }
        };
        Ok(Self {
            stacks,
            real,
            ideal,
        })
    }

    /// Whether the adversary has failed to do something that it was to do.
    pub fn has_complaints(&self) -> bool {
        let mut runs = self.real.iter().chain(self.ideal.iter().flatten());
        runs.any(|run| !run.complaints.is_empty())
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
        let tag = Coverage::of(plan).first_gap(&real.setup_log)?;
        let has_simulator = tag.stage() == Stage::Pairing && plan.engine == Engine::Native;
        Some(if has_simulator {
            Uncompared::Declined
        } else {
            Uncompared::Uncovered(tag)
        })
    }
}
