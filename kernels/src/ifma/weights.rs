//! Weighted sums of a DPF's leaves.

use super::{
    is_available, leaves,
    pack::{Factor, Pack, WIDTH},
};
use crate::dpf::{FULL_DEPTH, Leaves};
use blstrs::Scalar;

/// One for each position. A value exists only if the processor has the instructions.
pub struct Weights {
    factors: Vec<Factor>,
    shift: Factor,
}

impl Weights {
    /// `None` without the instructions, or for trees too shallow to fill the lanes.
    pub fn new(weights: &[Scalar]) -> Option<Self> {
        (weights.len() >= 1 << FULL_DEPTH && is_available()).then(|| Self {
            // SAFETY: the processor has just said that it has the instructions.
            factors: unsafe { Factor::all(weights) },
            shift: leaves::shift(),
        })
    }

    /// Of each value times its position's weight.
    pub fn sum(&self, batch: &Leaves<'_>) -> Scalar {
        // SAFETY: `new` has checked the processor's features.
        unsafe { self.sums_by_entry(batch) }.into_iter().sum()
    }

    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    fn sums_by_entry(&self, batch: &Leaves<'_>) -> [Scalar; WIDTH] {
        // 32 products below 2p each.
        let mut sum = Pack::default();
        leaves::for_each(batch, &self.shift, |position, value| {
            sum = sum.plus(value.times(&self.factors[position / WIDTH]));
        });
        sum.to_scalars()
    }
}
