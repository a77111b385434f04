//! The tweakable hash of Guo, Katz, Wang and Yu: H(i, x) = π(π(x) ⊕ i) ⊕ π(x), where π is AES.

use crate::dpf::{Block, Kernel, Prg};

/// Sets pad i to H(i, row i ⊕ `delta`).
pub fn pads(prg: &Prg, rows: &[Block], delta: Block, pads: &mut [Block]) {
    // The kernel gives π(x) ⊕ x.
    let hash = |blocks: &mut [Block]| Kernel::best().sweep(prg, 0, !0, blocks);
    for (pad, row) in pads.iter_mut().zip(rows) {
        *pad = row ^ delta;
    }
    hash(pads);
    for ((pad, row), index) in pads.iter_mut().zip(rows).zip(0u64..) {
        *pad ^= row ^ delta ^ Block::from(index);
    }
    hash(pads);
    for (pad, index) in pads.iter_mut().zip(0u64..) {
        *pad ^= Block::from(index);
    }
}
