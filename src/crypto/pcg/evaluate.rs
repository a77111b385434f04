//! The value of a shared sparse product at one point, for the checks on freshly made keys.

use super::{forest::Placed, params::PcgParams};
use crate::crypto::dpf::{Side, Subtree};
use blstrs::Scalar;
use ff::Field;
use itertools::Itertools;
use tbbs_kernels::powers::Powers;

/// A point, with its powers over a tree's domain.
pub struct Probe {
    params: PcgParams,
    point: Scalar,
    powers: Powers,
}

impl Probe {
    pub fn new(params: &PcgParams, point: Scalar) -> Self {
        Self {
            params: *params,
            point,
            powers: Powers::new(point, params.depth()),
        }
    }

    /// This side's share of the trees' polynomial, not reduced modulo X^N + 1, at the point.
    pub fn evaluate<'a>(&self, side: Side, trees: impl Iterator<Item = Placed<'a>>) -> Scalar {
        let by_shift = trees
            .flat_map(|placed| placed.pieces(&self.params))
            .into_group_map();
        let window = |(shift, trees): (usize, Vec<Subtree<'_>>)| {
            self.powers.evaluate(&trees) * self.point.pow_vartime([shift as u64])
        };
        side.signed(by_shift.into_iter().map(window).sum())
    }
}
