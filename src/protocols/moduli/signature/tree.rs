//! Trees of seeds and of hashes, over any number of leaves.

use crate::crypto::hash::{Digest, Indexed, Oracle};
use std::collections::BTreeMap;

pub type Seed = u128;

/// A node, as the leaves below it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    start: usize,
    end: usize,
}

pub type Nodes<T> = BTreeMap<Span, T>;

impl Span {
    pub fn root(leaves: usize) -> Self {
        Self {
            start: 0,
            end: leaves,
        }
    }

    pub fn leaf(index: usize) -> Self {
        Self {
            start: index,
            end: index + 1,
        }
    }

    /// No two nodes with children have the same.
    fn middle(self) -> usize {
        self.start.midpoint(self.end)
    }

    fn halves(self) -> Option<[Self; 2]> {
        let middle = self.middle();
        (middle > self.start).then_some([
            Self {
                end: middle,
                ..self
            },
            Self {
                start: middle,
                ..self
            },
        ])
    }

    /// The largest subtrees that have no hidden leaf, from left to right.
    pub fn without(self, hidden: &[usize]) -> Vec<Self> {
        if hidden
            .iter()
            .any(|leaf| (self.start..self.end).contains(leaf))
        {
            self.halves()
                .into_iter()
                .flatten()
                .flat_map(|half| half.without(hidden))
                .collect()
        } else {
            vec![self]
        }
    }

    /// This node's hash in a Merkle tree. `known` must cover every leaf.
    pub fn hash(self, oracle: &Oracle, known: &Nodes<Digest>) -> Digest {
        known.get(&self).copied().unwrap_or_else(|| {
            let [left, right] = self
                .halves()
                .expect("every leaf is covered")
                .map(|half| half.hash(oracle, known));
            oracle
                .clone()
                .with(&(self.middle() as u64))
                .with(&left)
                .with(&right)
                .digest()
        })
    }
}

/// These seeds, and all below them.
pub fn grown(oracle: &Indexed, mut seeds: Nodes<Seed>) -> Nodes<Seed> {
    let mut parents: Vec<Span> = seeds.keys().copied().collect();
    while let Some(parent) = parents.pop() {
        if let Some(halves) = parent.halves() {
            let mut children = [[0; 16]; 2];
            oracle.fill(parent.middle(), seeds[&parent], children.as_flattened_mut());
            seeds.extend(halves.into_iter().zip(children.map(Seed::from_le_bytes)));
            parents.extend(halves);
        }
    }
    seeds
}
