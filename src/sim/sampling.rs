//! The comparison as UC defines it: the worlds as distributions, from runs that share nothing.
//!
//! A sample is one real run and one ideal run, each on a seed of its own. The simulators have only
//! their own coins. No sample is ever left out, since the choice of which to keep would bias the rest.

use super::{
    adversary::{Adversary, Ending, InHybridModel},
    chance::{Advantage, Ledger, Tally},
    checks::{self, Facts, SessionFact},
    coupling::Coverage,
    environment,
    scenario::plan::Plan,
    stack::{Outside, Stack},
    trace::World,
};
use crate::uc::{Fault, Limits};

/// The most that are taken unless the scenario names a number.
const MOST_BY_DEFAULT: u64 = 256;

/// Whose bit is measured.
pub type Distinguisher<A> = fn(&mut A, &Ending<'_>) -> Result<bool, String>;

/// What the samples have shown.
pub struct Sampled {
    pub samples: u64,
    /// A fact that is more likely in one world, beyond chance.
    pub difference: Option<(SessionFact, Tally)>,
    /// If the adversary has a distinguisher.
    pub advantage: Option<Advantage>,
    /// No fact, and not the distinguisher's bit, has a greater advantage than this.
    pub greatest_advantage: f64,
    /// How many runs the adversary has failed in, and why in the first.
    pub failures: Option<(u64, String)>,
}

impl Sampled {
    pub fn tell_the_worlds_apart(&self) -> bool {
        self.difference.is_some() || self.advantage.is_some_and(|bit| bit.is_significant())
    }
}

/// What the environment has seen of one run.
struct Observation {
    facts: Facts,
    bit: bool,
    complaint: Option<String>,
}

pub struct Sampler<'a, A> {
    pub plan: &'a Plan,
    pub outside: &'a Outside,
    pub adversary: &'a dyn Fn() -> A,
    pub distinguisher: Option<Distinguisher<A>>,
}

impl<A: Adversary> Sampler<'_, A> {
    /// Takes as many samples as the scenario names, or else as many as a verdict needs.
    pub fn run(&self) -> Result<Sampled, Fault> {
        let affordable = Limits::SCENARIO.work() / self.plan.estimate().work.max(1);
        let most = (self.plan.samples).unwrap_or(affordable.min(MOST_BY_DEFAULT.into()) as u64);

        let mut ledger = Ledger::new();
        let mut bits = Tally::default();
        let mut difference = None;
        let mut failures = None;
        while bits.samples < most {
            let mut worlds = [
                self.observe(World::Real, bits.samples)?,
                self.observe(World::Ideal, bits.samples)?,
            ];
            for complaint in worlds.iter_mut().filter_map(|world| world.complaint.take()) {
                failures.get_or_insert((0, complaint)).0 += 1;
            }
            bits.count(worlds.each_ref().map(|world| world.bit));
            ledger.count(&worlds.map(|world| world.facts));
            difference = ledger.difference().or(difference);

            let differ = difference.is_some() || bits.advantage().is_significant();
            let agree = ledger.tallies().chain([bits]).all(Tally::is_unremarkable);
            if self.plan.samples.is_none() && (differ || agree) {
                break;
            }
        }
        let advantages = ledger
            .tallies()
            .chain([bits])
            .map(Tally::greatest_advantage);
        Ok(Sampled {
            samples: bits.samples,
            greatest_advantage: advantages.fold(0.0, f64::max),
            advantage: self.distinguisher.map(|_| bits.advantage()),
            difference,
            failures,
        })
    }

    fn observe(&self, world: World, sample: u64) -> Result<Observation, Fault> {
        let tape = self.plan.tape().at("sample");
        let seed = tape.numbered(&(sample, world as u64)).bytes();
        let seed = u64::from_le_bytes(*seed.first_chunk().expect("a digest is longer"));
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
