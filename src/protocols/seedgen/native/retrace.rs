//! Steps 12 to 17 read backwards, for the simulators: what an honest party's tree would be.
//!
//! Given the honest shares of a position, the corrupt party's view fixes every node of the honest tree
//! but the seed on one path. So whatever it has sent, the honest share of the tree is the honest share
//! of the payload at that path's leaf, less a vector that depends on nothing else of the honest party's.

use super::summand::Summand;
use crate::{
    crypto::{
        dpf::{
            Block, LeafSums, Prg, Side,
            kernel::{CHILD_KEYS, LEAF_KEYS},
        },
        hash::Indexed,
        wide,
    },
    protocols::interfaces::RandomOts,
};
use blstrs::Scalar;
use ff::Field;

/// One value from each direction of a round.
#[derive(Clone, Copy, Default)]
pub struct Both<T> {
    pub honest: T,
    pub corrupt: T,
}

impl<T> Both<T> {
    pub fn map<U>(&self, each: impl Fn(&T) -> U) -> Both<U> {
        Both {
            honest: each(&self.honest),
            corrupt: each(&self.corrupt),
        }
    }
}

impl<T: Copy> Both<Vec<T>> {
    pub fn at(&self, index: usize) -> Both<T> {
        self.map(|values| values[index])
    }
}

/// One OT each way, as the corrupt party holds them once both have sent their choices.
#[derive(Clone, Copy)]
pub struct Ot {
    /// Among all of the pair's OTs.
    pub index: usize,
    pub choice: bool,
    pub chosen: Block,
    /// What the honest party gets for the choices 0 and 1.
    pub offered: [Block; 2],
}

impl Ot {
    /// Those of the corrupt party's `ots` that these flips spend, from the one with index `first` on.
    pub fn spent(ots: &RandomOts, first: usize, flips: &Both<Vec<bool>>) -> Vec<Self> {
        let ot = |(index, (&honest, &corrupt)): (usize, (&bool, &bool))| Self {
            index,
            choice: corrupt ^ ots.choices[index],
            chosen: ots.chosen[index],
            offered: [honest, !honest].map(|side| ots.offered[2 * index + usize::from(side)]),
        };
        (first..)
            .zip(flips.honest.iter().zip(&flips.corrupt))
            .map(ot)
            .collect()
    }
}

/// Steps 12 to 14, for one level of one tree.
pub struct Level {
    /// The honest party's share of the position's bit.
    pub share: bool,
    /// It has offered no difference, so the peer's choice counts for nothing.
    pub is_public: bool,
    pub ot: Ot,
    pub selection: Both<Block>,
    pub left: Both<Block>,
    pub right_control: Both<bool>,
}

/// Steps 15 to 17, for one lane of one tree.
pub struct Lane<'a> {
    pub prg: &'a Prg,
    pub ot: Ot,
    /// The oracles that make summands, by their sender, and this lane's index there.
    pub summands: (&'a Both<Indexed>, usize),
    pub signed: Both<Scalar>,
    pub last: Both<Scalar>,
}

/// An honest party's tree.
pub struct Retraced {
    side: Side,
    /// Of the one at `position`, only the control bit is right.
    leaves: Vec<Block>,
    pub position: usize,
}

impl Retraced {
    pub fn new(side: Side, prg: &Prg, levels: impl Iterator<Item = Level>) -> Self {
        let is_side_zero = side == Side::Zero;
        let mut nodes = vec![Block::from(!is_side_zero)];
        let mut path = 0;
        for Level {
            share,
            is_public,
            ot,
            selection,
            left,
            right_control,
        } in levels
        {
            let alpha = share ^ (ot.choice && !is_public);

            // Without its pads, the honest share of the word is base ⊕ α·difference.
            let pads = ot.offered[usize::from(share)]
                ^ selection.corrupt.times(share)
                ^ ot.chosen
                ^ selection.honest.times(ot.choice);
            let selected = left.honest ^ pads;

            // That gives the level's sums, as far as they were opened, and so the hidden node's children.
            let seed = selected & !1;
            let sums = [
                seed.times(alpha) | (selected & 1) ^ Block::from(is_side_zero && !alpha),
                seed.times(!alpha) | Block::from(right_control.honest ^ share),
            ];
            let mut children = CHILD_KEYS.map(|key| prg.hash_seeds(key, &nodes));
            for (children, sum) in children.iter_mut().zip(sums) {
                children[path] ^= children.iter().fold(sum, |rest, child| rest ^ child);
            }

            let word = left.honest ^ left.corrupt;
            let words = [
                word,
                word & !1 | Block::from(right_control.honest ^ right_control.corrupt),
            ];
            let corrected = |(index, node): (usize, &Block)| {
                [0, 1].map(|side| children[side][index] ^ words[side].times(node & 1 == 1))
            };
            nodes = nodes.iter().enumerate().flat_map(corrected).collect();
            path = 2 * path + usize::from(alpha);
        }
        Self {
            side,
            leaves: nodes,
            position: path,
        }
    }

    /// What the corrupt party must hold of this lane, leaf by leaf, if this is its share of the payload.
    pub fn corrupt_share(&self, lane: &Lane<'_>, payload_share: Scalar) -> Vec<Scalar> {
        let Self {
            side,
            leaves,
            position,
        } = self;
        let &Lane {
            prg,
            ot,
            summands: (summands, index),
            signed,
            last,
        } = lane;
        let controls = leaves.iter().filter(|&leaf| leaf & 1 == 1).count() as u64;
        let negative = LeafSums {
            values: Scalar::ZERO,
            controls,
        }
        .sign_is_negative(*side);

        // Without its pads, the honest share of the last correction is ±(β_H − S), with its leaf sum S.
        let chosen = Scalar::from_pad(&summands.corrupt, index, ot.offered[usize::from(negative)])
            + signed.corrupt.times(negative);
        let offered =
            Scalar::from_pad(&summands.honest, index, ot.chosen) + signed.honest.times(ot.choice);
        let unpadded = last.honest + (chosen - offered).double();
        let beta_less_sum = if negative ^ ot.choice {
            -unpadded
        } else {
            unpadded
        };

        // So the hidden leaf is the payload, less the corrupt share of it and all else.
        let [low, middle, high] = LEAF_KEYS.map(|key| prg.hash_seeds(key, leaves));
        let convert = |leaf: usize| {
            side.signed(wide::scalar_from_blocks([
                low[leaf],
                middle[leaf],
                high[leaf],
            ]))
        };
        let mut values: Vec<Scalar> = (0..leaves.len()).map(convert).collect();
        let excess = values.iter().sum::<Scalar>() + payload_share + beta_less_sum;
        values[*position] -= excess;

        let last = side.signed(last.honest + last.corrupt);
        for (value, leaf) in values.iter_mut().zip(leaves) {
            *value = -(*value + last.times(leaf & 1 == 1));
        }
        values
    }
}
