//! One run of each world, with all its sessions.

use super::{
    adversary::Adversary,
    checks::{self, Facts},
    coupling::{Coupling, beyond_the_simulators},
    environment::{self, Played},
    report::Uncompared,
    scenario::plan::Plan,
    stack::{Outside, Stack},
    trace::World,
};
use crate::uc::Fault;

/// Each list has one entry for each session.
pub struct Sample<'a> {
    pub stacks: Vec<Stack<'a>>,
    pub real: Vec<Played>,
    pub ideal: Result<Vec<Played>, Uncompared>,
}

impl<'a> Sample<'a> {
    pub fn play<A: Adversary>(
        plan: &'a Plan,
        outside: &'a Outside,
        adversary: impl Fn() -> A,
    ) -> Result<Self, Fault> {
        let mut stacks: Vec<_> = plan
            .sessions()
            .map(|plan| Stack::new(plan, outside))
            .collect();
        let mut real = environment::play_sessions(&stacks, World::Real, &mut adversary())?;
        for (stack, real) in stacks.iter_mut().zip(&mut real) {
            real.complaints.extend(stack.missed_flips(&real.trace));
            stack.coupling = Coupling::new(stack.plan, &real.recollection);
        }
        let ideal = match plan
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
        Ok(Self {
            stacks,
            real,
            ideal,
        })
    }

    /// `None` if there is no ideal world.
    pub fn facts(&self) -> Option<[Facts; 2]> {
        let worlds = [
            (World::Real, &self.real),
            (World::Ideal, self.ideal.as_ref().ok()?),
        ];
        Some(worlds.map(|(world, sessions)| checks::facts(&self.stacks, world, sessions)))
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
