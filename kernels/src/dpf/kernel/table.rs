//! The functions that every kernel has, behind a safe interface.

use super::{
    prg::Prg,
    row::{Block, LANES, Limbs, Row, RowSum},
};

/// One implementation of the inner loops. All of them give the same bytes.
///
/// A value exists only if the processor has the instructions that its functions use.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub(super) name: &'static str,
    pub(super) hash: unsafe fn(&Prg, usize, &mut [Row]),
    pub(super) sweep: unsafe fn(&Prg, usize, Block, &mut [[Block; LANES]]) -> Block,
    pub(super) hash_block: unsafe fn(&Prg, usize, Block) -> Block,
    pub(super) split: unsafe fn(&Prg, &Row, &[Block; 2], &mut Row, &mut Row),
    pub(super) absorb: unsafe fn(&Prg, &Row, &[Block; 2], &mut RowSum),
    pub(super) fold: unsafe fn(&Prg, &Row, &mut [Row; 2]),
    pub(super) moments: unsafe fn(&Prg, usize, &[Row], Block) -> [Limbs; 2],
}

impl Kernel {
    /// The name that `--aes` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Replaces every block s by H_key(s).
    pub fn hash(&self, prg: &Prg, key: usize, rows: &mut [Row]) {
        // SAFETY: `available` checked the processor's features before it made this kernel.
        unsafe { (self.hash)(prg, key, rows) }
    }

    /// Replaces every block s by H_key(s & `keep`), and returns the XOR of the results.
    pub fn sweep(&self, prg: &Prg, key: usize, keep: Block, blocks: &mut [Block]) -> Block {
        // SAFETY: as in `hash`.
        let sweep = |runs: &mut [[Block; LANES]]| unsafe { (self.sweep)(prg, key, keep, runs) };
        let (runs, rest) = blocks.as_chunks_mut();
        if !rest.is_empty() {
            let mut padded = [[0; LANES]];
            padded[0][..rest.len()].copy_from_slice(rest);
            sweep(&mut padded);
            rest.copy_from_slice(&padded[0][..rest.len()]);
        }
        rest.iter().fold(sweep(runs), |sum, block| sum ^ block)
    }

    /// H_key of one block.
    pub fn hash_block(&self, prg: &Prg, key: usize, block: Block) -> Block {
        // SAFETY: as in `hash`.
        unsafe { (self.hash_block)(prg, key, block) }
    }

    /// Computes each parent's children, corrected where the parent's control bit is set.
    #[inline]
    pub fn split(
        &self,
        prg: &Prg,
        parents: &Row,
        correction: &[Block; 2],
        left: &mut Row,
        right: &mut Row,
    ) {
        // SAFETY: as in `hash`.
        unsafe { (self.split)(prg, parents, correction, left, right) }
    }

    /// XORs each parent's uncorrected children into its lane of the left and of the right total.
    #[inline]
    pub fn fold(&self, prg: &Prg, parents: &Row, totals: &mut [Row; 2]) {
        // SAFETY: as in `hash`.
        unsafe { (self.fold)(prg, parents, totals) }
    }

    /// Σ h_x and Σ x·h_x, where h_x is H_key(block x ⊕ `tweak`).
    pub fn moments(&self, prg: &Prg, key: usize, rows: &[Row], tweak: Block) -> [Limbs; 2] {
        // SAFETY: as in `hash`.
        unsafe { (self.moments)(prg, key, rows, tweak) }
    }

    /// Adds each leaf's 384 bits to its lane, and `last` too where its control bit is set.
    #[inline]
    pub fn absorb(&self, prg: &Prg, leaves: &Row, last: &[Block; 2], sum: &mut RowSum) {
        // SAFETY: as in `hash`.
        unsafe { (self.absorb)(prg, leaves, last, sum) }
    }
}
