//! The one way to a party's inner values. A corrupt party changes them, and so lies consistently.
//! A simulator or a leak test reads them. An honest party has no probe, and pays nothing.

use super::batch::PairInput;
use crate::{
    crypto::{
        dpf::{Block, LeafSums, Prg},
        hash::Oracle,
        ot::{digits::Vector, extension::Column, punctured::Seeds},
        pcg::Noise,
    },
    protocols::interfaces::RandomOts,
    uc::{PartyId, Tag},
};
use blstrs::{G1Projective, Scalar};
use std::rc::Rc;

pub trait Probe {
    /// Called once the value has been computed, and before it is used. For a value that holds toward
    /// all peers, `peer` is the party itself.
    fn probe(&self, peer: PartyId, value: &mut Probed<'_>);
}

impl<F: Fn(PartyId, &mut Probed<'_>)> Probe for F {
    fn probe(&self, peer: PartyId, value: &mut Probed<'_>) {
        self(peer, value);
    }
}

/// Each sees what those before it have left.
pub type Probes = Vec<Rc<dyn Probe>>;

/// The steps are those of docs/seed-generation.md.
#[cfg_attr(
    not(test),
    expect(dead_code, reason = "some are only for the tests' cheats")
)]
pub enum Probed<'a> {
    Input(&'a mut PairInput),
    /// Step 1: the digits of Δ.
    OtDigits(&'a mut [u8]),
    /// Step 1: both keys of each base OT that it sends.
    BaseKeys(&'a mut [[Block; 2]]),
    /// Step 1: computes one value of the oracle Point.
    HashedPoint(&'a dyn Fn() -> G1Projective),
    /// A PRG that must not be one of its others: that of a punctured tree, or of a group of DPFs.
    Prg(&'a Prg),
    /// Steps 2 and 6: the seeds of one punctured tree that it has built.
    TreeSeeds(&'a Seeds),
    /// Step 2: u and the 128 columns V, once the corrections are made.
    OtColumns {
        u: &'a mut [Block],
        v: &'a mut [Column],
    },
    /// Step 4: the coefficients with which it checks its peer.
    OtCoefficients(&'a [Block]),
    /// After step 4.
    RandomOts(&'a RandomOts),
    /// The pads that it has chosen in the OTs that it now spends.
    SpentOts(&'a [Block]),
    /// Step 5: the digits of its rows, the spare one last.
    Rows(&'a mut [u8]),
    /// Step 6: for each digit, its share v.
    DigitShares(&'a mut [Vector]),
    /// Steps 8, 9 and 18: named coefficients that its peer must not foresee.
    Weights(&'static str, &'a [Scalar]),
    /// After step 9: its share of each tree's payload.
    PayloadShares(&'a mut [Scalar]),
    /// After step 11: for each level from the top, its share of each tree's position bit.
    PositionBits(&'a mut [Vec<bool>]),
    /// Step 13: a level, and each tree's sums of its left and its right nodes there.
    LevelSums(usize, &'a mut [[Block; 2]]),
    LeafSums(&'a mut [LeafSums]),
    /// Step 18: its A and B, with the coin in view.
    FoldedNoise {
        coin: &'a Oracle,
        a: &'a mut Scalar,
        b: &'a mut Scalar,
    },
    /// Step 18: its Z, or for triples its L.
    FoldedKeys(&'a mut Scalar),

    // The rest are for triples alone.
    /// Its noise for x, y and its masks.
    Noise(&'a mut [Noise; 3]),
    /// What it feeds an outer product, or if `is_local`, what it multiplies by itself.
    Factors {
        is_second: bool,
        is_local: bool,
        rows: &'a mut [Scalar],
        entries: &'a mut [Scalar],
    },
    /// After step 17, for each lane of each tree.
    LastCorrections(&'a [Scalar]),
    /// Step 18: its X, Y, Z and R, with the coin in view.
    Claims(&'a Oracle, &'a mut [Scalar; 4]),
    /// Its shares of what this message opens.
    Opening(Tag, &'a mut [Scalar]),
}
