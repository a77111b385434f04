//! The two ends of a batch of random OTs.

use crate::crypto::{
    Buffer,
    dpf::{Block, select},
};
use itertools::izip;

/// The sender's end: the pad for 0 and the pad for 1 of each OT.
pub type Offered = Buffer<[Block; 2]>;

/// The receiver's end.
pub struct Chosen {
    pub choices: Buffer<bool>,
    pub pads: Buffer<Block>,
}

impl Chosen {
    /// What these choices get of `offered`.
    pub fn of(offered: &[[Block; 2]], choices: &[bool]) -> Self {
        let pads = izip!(offered, choices).map(|(&pads, &choice)| select(choice.into(), pads));
        Self {
            choices: choices.into(),
            pads: pads.collect(),
        }
    }
}

/// What the receiver sends to turn its `random` choices into the `wanted` ones.
pub fn flips(random: &[bool], wanted: &[bool]) -> Vec<bool> {
    izip!(random, wanted)
        .map(|(random, wanted)| random ^ wanted)
        .collect()
}

/// What the sender makes of that. The flips are public, so they may decide an index.
pub fn flipped(offered: &[[Block; 2]], flips: &[bool]) -> Offered {
    izip!(offered, flips)
        .map(|(pads, &flip)| [flip, !flip].map(|side| pads[usize::from(side)]))
        .collect()
}
