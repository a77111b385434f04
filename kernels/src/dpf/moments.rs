//! Sums over the vectors r_x that 256 seeds expand to, for the small-field VOLE of SoftSpokenOT.

use super::kernel::{Block, Kernel, LANES, LEAF_KEYS, Prg, Row};
use crate::wide;
use blstrs::Scalar;
use std::array::from_fn;

const SEEDS: usize = 256;

/// One entry of two sums.
#[derive(Debug, PartialEq)]
pub struct Moments {
    /// Σ r_x.
    pub plain: Scalar,
    /// Σ x·r_x.
    pub weighted: Scalar,
}

/// Entry by entry. That of r_x is the 384 bits of the leaf seed_x ⊕ entry. They are summed as six
/// limbs and reduced once.
pub fn moments<'a>(
    kernel: Kernel,
    prg: &'a Prg,
    seeds: &[Block; SEEDS],
) -> impl Iterator<Item = Moments> + use<'a> {
    let rows: [Row; SEEDS / LANES] = from_fn(|row| Row(seeds.as_chunks().0[row]));
    (0..).map(move |entry| at(kernel, prg, &rows, entry))
}

fn at(kernel: Kernel, prg: &Prg, rows: &[Row], entry: Block) -> Moments {
    let parts = LEAF_KEYS.map(|key| kernel.moments(prg, key, rows, entry));
    let [plain, weighted] =
        [0, 1].map(|moment| wide::reduce(from_fn(|limb| parts[limb / 2][moment][limb % 2])));
    Moments { plain, weighted }
}
