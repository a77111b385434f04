//! The distributed sum of point functions: one DPF for each point.

use super::params::PcgParams;
use crate::crypto::{
    dpf::{DpfKey, Point, Side, Subtree},
    hash::Oracle,
};
use rand_core::Rng;
use std::sync::Arc;

/// One party's keys for a sum of point functions.
#[derive(Clone)]
pub struct Forest {
    /// The same for every tree.
    pub side: Side,
    /// One key for each point. Copies of a forest share them.
    pub trees: Arc<[DpfKey]>,
}

impl Forest {
    /// DSPF.Gen: side 0's forest and side 1's. `context` names the forest, for its PRGs.
    pub(super) fn generate(
        params: &PcgParams,
        points: impl Iterator<Item = Point>,
        context: Oracle,
        rng: &mut impl Rng,
    ) -> [Self; 2] {
        let keys = points
            .zip(context.prgs())
            .map(|(point, prg)| DpfKey::generate(params.depth(), point, &prg, rng));
        Self::both(keys)
    }

    /// Side 0's and side 1's, from both keys of each tree.
    pub fn both(keys: impl Iterator<Item = [DpfKey; 2]>) -> [Self; 2] {
        let (zero, one): (Vec<_>, Vec<_>) = keys.map(<(_, _)>::from).unzip();
        [(Side::Zero, zero), (Side::One, one)].map(|(side, trees)| Self {
            side,
            trees: trees.into(),
        })
    }
}

/// A tree that shares part of the product of two sparse polynomials.
pub struct Placed<'a> {
    pub tree: &'a DpfKey,
    /// The exponent that the tree's position 0 stands for.
    pub shift: usize,
}

impl<'a> Placed<'a> {
    /// The tree or its halves, each with its shift. A half covers one block of exponents, so it can be
    /// summed with the halves of the trees that start a block earlier or later.
    pub fn pieces(self, params: &PcgParams) -> Vec<(usize, Subtree<'a>)> {
        let whole = self.tree.tree();
        match whole.halves() {
            Some([left, right]) => vec![(self.shift, left), (self.shift + params.block(), right)],
            None => vec![(self.shift, whole)],
        }
    }
}
