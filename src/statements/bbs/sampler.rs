//! The independent samples of a scenario. They stay within what the simulators cover.

use super::{
    adversary::{Adversary, Ending, InHybridModel},
    checks::{self, SessionFact},
    coupling::Coverage,
    environment,
    scenario::plan::Plan,
    stack::Stack,
};
use crate::{
    runtime::program::Outside,
    sim::{
        sampling::{Difference, Observation, Sampled, Sampling},
        terms::World,
    },
    uc::Fault,
};

/// Whose bit is measured.
pub type Distinguisher<A> = fn(&mut A, &Ending<'_>) -> Result<bool, String>;

pub struct Sampler<'a, A> {
    pub plan: &'a Plan,
    pub outside: &'a Outside,
    pub adversary: &'a dyn Fn() -> A,
    pub distinguisher: Option<Distinguisher<A>>,
}

impl<A: Adversary> Sampler<'_, A> {
    pub fn run(&self) -> Result<(Sampled, Option<Difference<SessionFact>>), Fault> {
        let sampling = Sampling {
            tape: self.plan.tape(),
            wanted: self.plan.samples,
            work: self.plan.estimate().work,
            has_distinguisher: self.distinguisher.is_some(),
        };
        sampling.run(|world, seed| self.observe(world, seed))
    }

    fn observe(&self, world: World, seed: u64) -> Result<Observation<SessionFact>, Fault> {
        let plan = self.plan.reseeded(seed).within_the_simulators();

        let stacks: Vec<_> = (plan.sessions())
            .map(|session| Stack::new(session, self.outside))
            .collect();
        let mut adversary = InHybridModel::new((self.adversary)(), Coverage::of(&plan).alike());
        let sessions = environment::play_sessions(&stacks, world, &mut adversary)?;

        let ending = adversary.restrict(sessions[0].ending(&plan));
        let bit = (self.distinguisher).map_or(Ok(false), |bit| bit(&mut adversary.inner, &ending));
        let mut complaints = sessions.iter().flat_map(|session| &session.complaints);
        Ok(Observation {
            facts: checks::facts(&stacks, world, &sessions),
            complaint: complaints.next().cloned().or(bit.clone().err()),
            bit: bit == Ok(true),
        })
    }
}
