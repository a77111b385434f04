//! What a party computes alone when two parties grow a DPF together, after Doerner and shelat.
//!
//! The two trees differ in one node per level, so sums over a whole level differ by that node's
//! part alone. Every sum is recomputed from the root: keeping a level would take gigabytes.

use super::{
    kernel::{Block, Kernel, Prg, Row, RowSum},
    key::{DpfKey, Side},
};
use crate::wide;
use blstrs::Scalar;
use zeroize::Zeroize;

/// The XOR of all left and of all right children of the deepest nodes, uncorrected.
pub fn level_sums(kernel: Kernel, key: &DpfKey) -> [Block; 2] {
    let mut totals = [Row::default(); 2];
    for_deepest_rows(kernel, key, &mut |row| {
        kernel.fold(&key.prg, row, &mut totals)
    });
    totals.map(|total| {
        total.0[..1 << key.tree().top_levels()]
            .iter()
            .fold(0, |sum, lane| sum ^ lane)
    })
}

/// Sums over the leaves. With σ = T0 − T1, which is ±1, the last correction is σ·(β − S0 + S1).
#[derive(Clone, Copy, Zeroize)]
pub struct LeafSums {
    /// S, the sum of the converted seeds.
    pub values: Scalar,
    /// T, the number of control bits that are set.
    pub controls: u64,
}

impl LeafSums {
    /// Whether this side's factor of σ = σ0·σ1 is −1. Counts that differ by one show their order
    /// in their values mod 4. σ must stay secret: it tells which side's leaf has the bit.
    pub fn sign_is_negative(&self, side: Side) -> bool {
        (self.controls + u64::from(side == Side::One)) >> 1 & 1 == 1
    }
}

/// For each key of one tree: the first, and its [second lane](DpfKey::second_lane). They share the walk.
pub fn leaf_sums(kernel: Kernel, lanes: &[DpfKey]) -> Vec<LeafSums> {
    let width = 1 << lanes[0].tree().top_levels();
    let mut sums = vec![RowSum::default(); lanes.len()];
    let mut controls = 0;
    for_deepest_rows(kernel, &lanes[0], &mut |row| {
        for (key, sum) in lanes.iter().zip(&mut sums) {
            kernel.absorb(&key.prg, row, &[0; 2], sum);
        }
        controls += row.0[..width]
            .iter()
            .map(|&leaf| leaf as u64 & 1)
            .sum::<u64>();
    });
    let reduced = |sum: &RowSum| {
        let total = (0..width)
            .map(|place| sum.limbs(place))
            .fold([0; 6], |a, b| std::array::from_fn(|i| a[i] + b[i]));
        LeafSums {
            values: wide::reduce(total),
            controls,
        }
    };
    sums.iter().map(reduced).collect()
}

fn for_deepest_rows(kernel: Kernel, key: &DpfKey, visit: &mut impl FnMut(&Row)) {
    fn descend(
        kernel: Kernel,
        prg: &Prg,
        row: &Row,
        below: &[[Block; 2]],
        stack: &mut [Row],
        visit: &mut impl FnMut(&Row),
    ) {
        let ([correction, below @ ..], [left, right, stack @ ..]) = (below, stack) else {
            return visit(row);
        };
        kernel.split(prg, row, correction, left, right);
        descend(kernel, prg, left, below, stack, visit);
        descend(kernel, prg, right, below, stack, visit);
    }
    let below = &key.corrections[key.tree().top_levels()..];
    descend(
        kernel,
        &key.prg,
        &key.tree().top_row(kernel),
        below,
        &mut vec![Row::default(); 2 * below.len()],
        visit,
    );
}
