//! The decisions of the triple generator that a simulation can replace.

use super::{equation::Weights, trees::Tree};
use crate::crypto::hash::Oracle;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct TripleRules {
    /// The purpose of the oracle that keys the leaves of the MAC lanes.
    pub mac_leaves: &'static str,
    /// Whether a tree's path goes left at the top, whatever the peer chooses.
    pub has_public_top: fn(Tree) -> bool,
    /// From the coin, and the coin with both parties' claims.
    pub weights: fn(&Oracle, &Oracle) -> Weights,
    /// Which triples to drop, given how many have been spent from the front and how many there are.
    pub dropped: fn(usize, usize) -> Range<usize>,
}

impl TripleRules {
    pub const SAFE: Self = Self {
        mac_leaves: "MAC leaves",
        // Only a sum of two offsets needs a second block. Any other term could be moved there unseen.
        has_public_top: |tree| !matches!(tree, Tree::Z { .. }),
        // So an error in one lane cannot be made up for in the claim of another.
        weights: |_, with_claims| Weights::hashed(with_claims),
        dropped: |spent, _| 0..spent,
    };
}
