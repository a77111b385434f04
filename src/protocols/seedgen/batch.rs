//! The order of a pair's DPFs, and one party's inputs to them.
//!
//! Side 0's a comes first, times each of side 1's factors in turn: its key share, the terms of its
//! e, and the terms of its s. Then the same with the sides swapped.

use crate::{
    crypto::{
        dpf::{DpfKey, Point, Side},
        pcg::{Forest, Noise, ole::OleKey, vole::VoleKey},
    },
    protocols::interfaces::{CrossKeys, PairKeys, PartyNoise},
};
use blstrs::Scalar;
use zeroize::Zeroizing;

/// Which two terms a tree multiplies.
pub struct Meeting {
    /// Whether the a is this party's, and so the factor its peer's.
    pub own_a: bool,
    /// The term of a.
    pub k: usize,
    /// The factor.
    pub l: usize,
}

#[derive(Clone)]
pub struct PairInput {
    pub side: Side,
    /// The terms of this party's a.
    pub vector: Noise,
    /// The key share as a term at offset 0, then the terms of e and of s.
    pub factors: Noise,
}

impl PairInput {
    pub fn new(side: Side, noise: &PartyNoise, key_share: Scalar) -> Self {
        let mut factors = Noise {
            offsets: vec![0],
            payloads: vec![key_share],
        };
        for factor in &noise.factors {
            factors.offsets.extend(&factor.offsets);
            factors.payloads.extend(&factor.payloads);
        }
        Self {
            side,
            vector: noise.a.clone(),
            factors,
        }
    }

    pub fn trees(&self) -> usize {
        2 * self.vector.offsets.len() * self.factors.offsets.len()
    }

    /// Where the batch has tree `tree` of the OLE of `owner`'s a and the other side's e.
    pub fn ole_index(trees: usize, terms: usize, owner: Side, tree: usize) -> usize {
        usize::from(owner == Side::One) * trees / 2 + terms + tree
    }

    pub fn meeting(&self, tree: usize) -> Meeting {
        let terms = self.vector.offsets.len();
        let half = self.trees() / 2;
        Meeting {
            own_a: (tree < half) == (self.side == Side::Zero),
            k: tree % terms,
            l: tree % half / terms,
        }
    }

    /// This party's summand of each tree's position and its factor of the payload, in order.
    pub fn points(&self) -> Vec<Point> {
        let point = |tree| {
            let Meeting { own_a, k, l } = self.meeting(tree);
            let noise = if own_a { &self.vector } else { &self.factors };
            let term = if own_a { k } else { l };
            Point {
                position: noise.offsets[term],
                payload: noise.payloads[term],
            }
        };
        (0..self.trees()).map(point).collect()
    }

    /// Sorts the finished batch into VOLE and OLE keys.
    pub fn sort(&self, trees: Vec<DpfKey>, prf: Zeroizing<[u8; 32]>) -> PairKeys {
        let terms = self.vector.offsets.len();
        let mut trees = trees.into_iter();
        let mut forest = |count| Forest {
            side: self.side,
            trees: trees.by_ref().take(count).collect(),
        };
        let [first, second] = [(); 2].map(|()| CrossKeys {
            vole: VoleKey(forest(terms)),
            oles: (0..(self.factors.offsets.len() - 1) / terms)
                .map(|_| OleKey(forest(terms * terms)))
                .collect(),
        });
        let (ours, theirs) = if self.side == Side::Zero {
            (first, second)
        } else {
            (second, first)
        };
        PairKeys {
            ours,
            theirs,
            prf: Some(prf),
        }
    }
}
