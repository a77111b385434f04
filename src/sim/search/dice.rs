//! The search's random choices.

use crate::uc::Tape;
use clap::ValueEnum;
use rand_chacha::ChaCha20Rng;
use rand_core::Rng;

pub struct Dice(pub ChaCha20Rng);

impl Dice {
    /// For one candidate of the search with this seed.
    pub fn new(seed: u64, index: u64) -> Self {
        Self(Tape::from_seed(seed).at("search").numbered(&index).rng())
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.0.next_u64() % bound
    }

    pub fn percent(&mut self, chance: u64) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| options[self.below(options.len() as u64) as usize].clone())
    }

    /// Each option has its weight.
    pub fn weighted<T: Clone + Default>(&mut self, options: &[(T, u64)]) -> T {
        if let [(only, _)] = options {
            return only.clone();
        }
        let tickets = options
            .iter()
            .flat_map(|(option, weight)| (0..*weight).map(|_| option.clone()));
        self.pick(&tickets.collect::<Vec<_>>()).unwrap_or_default()
    }

    pub fn variant<T: ValueEnum + Default>(&mut self) -> T {
        self.pick(T::value_variants()).unwrap_or_default()
    }

    /// `count` of the options, in their order.
    pub fn some_of(&mut self, options: &[u64], count: u64) -> Vec<u64> {
        let mut kept = options.to_vec();
        while kept.len() as u64 > count {
            kept.remove(self.below(kept.len() as u64) as usize);
        }
        kept
    }

    /// With this chance, a subset that is not empty.
    pub fn subset(&mut self, chance: u64, options: &[u64]) -> Option<Vec<u64>> {
        let count = 1 + self.below(options.len().max(1) as u64);
        self.percent(chance).then(|| self.some_of(options, count))
    }
}
