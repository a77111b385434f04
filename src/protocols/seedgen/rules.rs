//! The decisions of seed generation that a simulation can replace.

use crate::crypto::{
    codec::bit_at,
    dpf::Block,
    hash::{Indexed, Oracle},
    ot::{
        base::ToPoint,
        extension::{self, Coefficients},
    },
};

#[derive(Clone)]
pub struct SeedRules {
    pub to_point: ToPoint,
    pub ot_coefficients: Coefficients,
    /// Stretches the pad of the OT with this index to this many bits.
    pub stretch: fn(&Indexed, usize, Block, usize) -> Vec<bool>,
    /// Which of its OT's place and its own makes a value's summand differ from the others'.
    pub summand_index: fn(usize, usize) -> usize,
    /// Which of the coin, and the coin with every party's claim, μ and λ are hashed from.
    pub challenge_source: for<'a> fn(&'a Oracle, &'a Oracle) -> &'a Oracle,
}

impl SeedRules {
    pub fn safe() -> Self {
        Self {
            to_point: Oracle::point,
            ot_coefficients: extension::independent_coefficients,
            stretch: independent_bits,
            // So the lanes of a tree, which share an OT, have independent pads.
            summand_index: |_, entry| entry,
            // So a wrong key share cannot be made up for in B.
            challenge_source: |_, with_claims| with_claims,
        }
    }
}

fn independent_bits(hash: &Indexed, index: usize, pad: Block, count: usize) -> Vec<bool> {
    let mut bytes = vec![0; count.div_ceil(8)];
    hash.fill(index, pad, &mut bytes);
    (0..count).map(|place| bit_at(&bytes, place)).collect()
}
