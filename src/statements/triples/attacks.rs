//! Cheats that change a party's inner values, so that all its later messages agree with the lie.

use super::{functionality::order, hybrid::OPENED_RESIDUES};
use crate::{
    crypto::{fields::Encoded, pcg::PcgParams},
    model::Party,
    protocols::{
        seedgen::{LAST_CORRECTIONS, Probe, Probed, checks::Fold, native::tree::SIGNED_SHARES},
        triples::{Tree, Vector, equation::Weights, openings::SQUARES},
    },
    uc::{Packet, PartyId},
};
use Attack::*;
use blstrs::Scalar;
use ff::Field;
use std::cell::{Cell, OnceCell};

#[derive(Clone, Copy, PartialEq)]
pub enum Attack {
    OtherKey,
    OtherKeyLater,
    OtherFirstU,
    OtherSecondU,
    OtherMac,
    OtherV,
    OtherMask,
    ShiftedProduct,
    ShiftedMac,
    OtherOffset,
    NextBlock,
    Compensated,
    WrongOpening,
    Replay,
    Guess,
    ZeroNoise,
    ZeroSignedShares,
    ReadCorrections,
}

pub const ALL: [(Attack, &str, &str); 18] = [
    (
        OtherKey,
        "other-key-share",
        "It feeds the first outer product another key share.",
    ),
    (
        OtherKeyLater,
        "other-key-share-later",
        "It uses another key share in the second batch.",
    ),
    (
        OtherFirstU,
        "other-u-in-first-product",
        "It feeds the first outer product another payload of x.",
    ),
    (
        OtherSecondU,
        "other-u-in-second-product",
        "It feeds the second outer product another payload of x.",
    ),
    (
        OtherMac,
        "other-mac-in-second-product",
        "It feeds the second outer product another share of α·u.",
    ),
    (
        OtherV,
        "other-v-in-second-product",
        "It feeds the second outer product another payload of y.",
    ),
    (
        OtherMask,
        "other-mask-payload",
        "It feeds the first outer product another payload of its masks.",
    ),
    (
        ShiftedProduct,
        "shifted-product",
        "It adds 1 to a payload of x·y, and its own key share to that payload's MAC.",
    ),
    (
        ShiftedMac,
        "shifted-mac",
        "It adds 1 to the MAC of a payload of x·y.",
    ),
    (
        OtherOffset,
        "other-offset",
        "It grows a tree of x at another offset than it has added.",
    ),
    (
        NextBlock,
        "next-block",
        "It moves a term of x, and that term's products, to the next block.",
    ),
    (
        Compensated,
        "compensated-factor",
        "It multiplies by another payload of y, guesses that term's offset, and hides the error in its claims.",
    ),
    (
        WrongOpening,
        "wrong-opening",
        "It opens a wrong square for a bit, and tries to work out the MAC key from the check.",
    ),
    (
        Replay,
        "replayed-corrections",
        "It sends the first batch's last corrections again in the second.",
    ),
    (
        Guess,
        "guess",
        "It lies about one level's left sum, which is a guess that an offset of x is even.",
    ),
    (
        ZeroNoise,
        "zero-noise",
        "All its offsets and payloads are zero.",
    ),
    (
        ZeroSignedShares,
        "zero-signed-shares",
        "It sends zeros as its signed shares, which takes its own values out of the peer's answer.",
    ),
    (
        ReadCorrections,
        "read-the-corrections",
        "It behaves, and tries to work out the MAC key from the last corrections.",
    ),
];

impl Attack {
    pub fn key_share(self, batch: usize, own: Scalar) -> Scalar {
        own + Scalar::from(u64::from(self == OtherKeyLater && batch > 0))
    }
}

pub struct Cheater {
    attack: Attack,
    party: Party,
    params: PcgParams,
    key_share: Scalar,
    /// What one step of the attack has worked out for a later one.
    remembered: Cell<Scalar>,
    first_corrections: OnceCell<Encoded>,
}

impl Cheater {
    pub fn new(attack: Attack, party: &Party, key_share: Scalar) -> Self {
        Self {
            attack,
            party: party.clone(),
            params: order(party.session()).pcg,
            key_share,
            remembered: Cell::default(),
            first_corrections: OnceCell::new(),
        }
    }

    pub fn edit(&self, Packet { tag, content }: &mut Packet) {
        match (self.attack, *tag) {
            (Replay, LAST_CORRECTIONS) => {
                *content = self
                    .first_corrections
                    .get_or_init(|| content.clone())
                    .clone()
            }
            (ZeroSignedShares, SIGNED_SHARES) => content.bytes.fill(0),
            _ => {}
        }
    }

    /// A corrupt party's hashes are in its view. One that is the same in every run shows a leak.
    fn announce(&self, numerator: Scalar, denominator: Scalar) {
        let quotient = numerator * denominator.invert().unwrap_or(Scalar::ZERO);
        self.party
            .hash("what the cheater has found")
            .with(&quotient)
            .digest();
    }
}

impl Probe for Cheater {
    fn probe(&self, _: PartyId, value: &mut Probed<'_>) {
        let (terms, depth) = (self.params.terms(), self.params.depth());
        // Among all lanes, the first of y's and the first of x·y's.
        let (first_y, first_z) = (2 * terms, 4 * terms);
        match (self.attack, value) {
            (
                Compensated,
                Probed::Factors {
                    is_second: true,
                    rows,
                    ..
                },
            ) => rows[0] += Scalar::ONE,
            // Its local products stay true, so the only error is a multiple of the peer's secrets.
            (
                attack,
                Probed::Factors {
                    is_local: false,
                    is_second,
                    rows,
                    entries,
                },
            ) => match (attack, *is_second) {
                (OtherKey, false) | (OtherV, true) => rows[0] += Scalar::ONE,
                (OtherFirstU, false) | (OtherSecondU, true) => entries[0] += Scalar::ONE,
                (OtherMac, true) => entries[terms] += Scalar::ONE,
                (OtherMask, false) => entries[2 * terms] += Scalar::ONE,
                _ => {}
            },
            (ShiftedProduct, Probed::PayloadShares(lanes)) => {
                lanes[first_z] += Scalar::ONE;
                lanes[first_z + 1] += self.key_share;
            }
            (ShiftedMac, Probed::PayloadShares(lanes)) => lanes[first_z + 1] += Scalar::ONE,
            (OtherOffset, Probed::PositionBits(levels)) => levels[depth - 1][0] ^= true,
            (NextBlock, Probed::PositionBits(levels)) => {
                for (bit, tree) in levels[0].iter_mut().zip(Tree::all(&self.params)) {
                    *bit ^= matches!(tree, Tree::X { k: 0 } | Tree::Z { k: 0, .. });
                }
            }
            // It needs μ to move the error from Y to Z, so that V stays as it is.
            (Compensated, Probed::Claims(coin, [_, y, z, _])) => {
                let error = Fold::of_vectors(3, self.params, coin).unit(Vector::Y as usize, 0);
                let [_, of_y, of_z] = Weights::hashed(coin).mu;
                self.remembered
                    .set(error * of_y * of_z.invert().unwrap_or(Scalar::ZERO));
                *y += error;
                *z -= self.remembered.get();
            }
            (Compensated, Probed::FoldedKeys(left_side)) => **left_side += self.remembered.get(),
            (WrongOpening, Probed::Opening(SQUARES, [.., last])) => *last += Scalar::ONE,
            (WrongOpening, Probed::Weights(OPENED_RESIDUES, [sum])) => {
                self.announce(-*sum, self.remembered.get())
            }
            (WrongOpening, Probed::Weights(_, [.., last])) => self.remembered.set(*last),
            (Guess, Probed::LevelSums(level, sums)) if *level == depth - 1 => sums[0][0] ^= 2,
            (ZeroNoise, Probed::Noise(vectors)) => vectors.iter_mut().for_each(|noise| {
                noise.offsets.fill(0);
                noise.payloads.fill(Scalar::ZERO);
            }),
            // If the lanes' leaves cancel, a gap is ±(1 − α) times the tree's payload.
            (ReadCorrections, Probed::LastCorrections(lasts)) => {
                let [x, y, z] = [0, first_y, first_z].map(|lane| lasts[lane] - lasts[lane + 1]);
                self.announce((x * y).square(), z.square());
            }
            _ => {}
        }
    }
}
