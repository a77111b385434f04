//! The parameters (N, M, τ).

use crate::crypto::hash::{Digest, Oracle};
use rand_core::Rng;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Set {
    pub parties: usize,
    pub instances: usize,
    /// The instances whose evaluation the verifier checks.
    pub checked: usize,
}

/// The left half of table 4.
pub const SETS: [(&str, Set); 6] = [
    ("n16-m150", Set::new(16, 150, 51)),
    ("n16-m168", Set::new(16, 168, 45)),
    ("n16-m250", Set::new(16, 250, 36)),
    ("n64-m151", Set::new(64, 151, 45)),
    ("n64-m209", Set::new(64, 209, 34)),
    ("n64-m343", Set::new(64, 343, 27)),
];

impl Set {
    pub const fn new(parties: usize, instances: usize, checked: usize) -> Self {
        Self {
            parties,
            instances,
            checked,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        SETS.iter()
            .find(|(known, _)| *known == name)
            .map(|&(_, set)| set)
    }

    /// Each checked instance, with the party that stays hidden in it.
    pub(super) fn hidden(self, challenge: &Digest) -> BTreeMap<usize, usize> {
        let (mut rng, mut hidden) = (
            Oracle::new("hidden parties").with(challenge).rng(),
            BTreeMap::new(),
        );
        // The bias is below 2^-54 of each chance.
        let mut below = |bound: usize| (rng.next_u64() % bound as u64) as usize;
        while hidden.len() < self.checked {
            hidden
                .entry(below(self.instances))
                .or_insert(below(self.parties));
        }
        hidden
    }
}
