//! The comparison as UC defines it: the worlds as distributions, from runs that share nothing.
//!
//! A sample is one real run and one ideal run, each on a seed of its own. The simulators have only
//! their own coins. No sample is ever left out, since the choice of which to keep would bias the rest.

use super::{
    chance::{Advantage, Ledger, Tally},
    terms::{Check, World},
    violation::{Findings, Gap, IN_THE_SAMPLES, Judgement},
};
use crate::uc::{Fault, Limits, Tape};
use std::{collections::BTreeSet, fmt};

/// The most that are taken unless the scenario names a number.
const MOST_BY_DEFAULT: u64 = 256;

/// What the samples have shown.
pub struct Sampled {
    pub samples: u64,
    /// Whether some fact is more likely in one world, beyond chance.
    pub has_difference: bool,
    /// If the adversary has a distinguisher.
    pub advantage: Option<Advantage>,
    /// No fact, and not the distinguisher's bit, has a greater advantage than this.
    pub greatest_advantage: f64,
    /// How many runs the adversary has failed in, and why in the first.
    pub failures: Option<(u64, String)>,
}

impl Sampled {
    pub fn tell_the_worlds_apart(&self) -> bool {
        self.has_difference || self.advantage.is_some_and(|bit| bit.is_significant())
    }

    /// The check that a gap in the samples is a gap in.
    pub fn check(&self) -> Check {
        self.advantage
            .map_or(Check::SameOutcomes, |_| Check::Advantage)
    }

    /// Adds the distinguisher's advantage, and the runs in which the adversary failed.
    pub fn amend(&self, judgement: &mut Judgement) {
        if let Some(advantage) = self.advantage {
            let mut findings = Findings::new(Check::Advantage);
            findings.instances = self.samples as usize;
            if advantage.is_significant() {
                findings.differ(IN_THE_SAMPLES, 0, [None; 2], advantage.to_string());
            }
            judgement.add(findings);
        }
        if let Some((runs, cause)) = &self.failures {
            let reason = format!(
                "The adversary failed in {runs} runs of the samples, which count as they ended. The first error was: {cause}."
            );
            judgement.gaps.insert(Gap::new(self.check(), reason));
        }
    }
}

/// A fact that is more likely in one world, beyond chance.
pub struct Difference<F> {
    pub fact: F,
    pub tally: Tally,
}

impl<F> Difference<F> {
    /// `clause` states the fact.
    pub fn sentence(&self, clause: impl fmt::Display) -> String {
        let Tally {
            samples,
            real_only,
            ideal_only,
            ..
        } = self.tally;
        format!(
            "Of {samples} independent samples, {real_only} have it only in the real world and {ideal_only} only in the ideal one that {clause}."
        )
    }
}

/// What the environment has seen of one run.
pub struct Observation<F> {
    pub facts: BTreeSet<F>,
    /// The distinguisher's, if there is one.
    pub bit: bool,
    /// What the adversary was to do and could not.
    pub complaint: Option<String>,
}

pub struct Sampling {
    /// The scenario's.
    pub tape: Tape,
    /// How many samples the scenario names.
    pub wanted: Option<u64>,
    /// Of one sample.
    pub work: u128,
    pub has_distinguisher: bool,
}

impl Sampling {
    /// The seed of one run.
    pub fn seed(&self, sample: u64, world: World) -> u64 {
        let digest = self
            .tape
            .at("sample")
            .numbered(&(sample, world as u64))
            .bytes();
        u64::from_le_bytes(*digest.first_chunk().expect("a digest is longer"))
    }

    /// Takes as many samples as the scenario names, or else as many as a verdict needs. `observe` plays
    /// one world on a seed.
    pub fn run<F: Ord + Clone>(
        &self,
        mut observe: impl FnMut(World, u64) -> Result<Observation<F>, Fault>,
    ) -> Result<(Sampled, Option<Difference<F>>), Fault> {
        let affordable = Limits::SCENARIO.work() / self.work.max(1);
        let most = (self.wanted).unwrap_or(affordable.min(MOST_BY_DEFAULT.into()) as u64);
        let mut ledger = Ledger::new();
        let mut bits = Tally::default();
        let mut difference = None;
        let mut failures = None;
        while bits.samples < most {
            let mut observe = |world| observe(world, self.seed(bits.samples, world));
            let mut worlds = [observe(World::Real)?, observe(World::Ideal)?];
            for complaint in worlds.iter_mut().filter_map(|world| world.complaint.take()) {
                failures.get_or_insert((0, complaint)).0 += 1;
            }
            bits.count(worlds.each_ref().map(|world| world.bit));
            ledger.count(&worlds.map(|world| world.facts));
            difference = ledger.difference().or(difference);

            let differ = difference.is_some() || bits.advantage().is_significant();
            let agree = || ledger.tallies().chain([bits]).all(Tally::is_unremarkable);
            if self.wanted.is_none() && (differ || agree()) {
                break;
            }
        }
        let advantages = ledger
            .tallies()
            .chain([bits])
            .map(Tally::greatest_advantage);
        let sampled = Sampled {
            samples: bits.samples,
            greatest_advantage: advantages.fold(0.0, f64::max),
            advantage: self.has_distinguisher.then(|| bits.advantage()),
            has_difference: difference.is_some(),
            failures,
        };
        Ok((
            sampled,
            difference.map(|(fact, tally)| Difference { fact, tally }),
        ))
    }
}
