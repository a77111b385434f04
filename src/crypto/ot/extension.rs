//! Any number of random OTs from 16 punctured trees: Roy's SoftSpokenOT with k = 8, and its check.
//!
//! A *column* has a bit for each OT. The chooser has a random column u and 128 columns V_c. The
//! sender, whose 16 digits form Δ, gets W_c = V_c ⊕ Δ_c·u. So row j of W is row j of V, plus Δ if
//! u_j is set, and the hashes of that row with and without Δ are the two pads of OT j.

use super::punctured::{BITS, Seeds, Tree};
use crate::crypto::{
    binary::{self, transpose},
    codec::encode_all,
    dpf::{Block, kernel::control_mask},
    hash::{Digest, Oracle},
};
use rayon::prelude::*;
use zeroize::Zeroizing;

/// The number of columns and of base OTs, and the OTs in one block of a column.
pub const WIDTH: usize = 128;
pub const TREES: usize = WIDTH / BITS;

pub type Column = Zeroizing<Vec<Block>>;

/// The blocks of a column that hold OTs. One spare block follows them, to mask the check.
pub fn blocks(transfers: usize) -> usize {
    transfers.div_ceil(WIDTH)
}

/// Sums of the columns r_x that one tree's seeds expand to.
pub struct Sums {
    /// Over all x.
    pub total: Column,
    /// For each bit b, over the x that have it set.
    pub by_bit: [Column; BITS],
}

impl Sums {
    /// `length` counts the spare block.
    pub fn expand(tree: &Tree, seeds: &Seeds, length: usize) -> Self {
        let hash = tree.oracle.clone().bytes(b"columns").indexed();
        let zeros = || Zeroizing::new(vec![0; length]);
        let mut sums = Self {
            total: zeros(),
            by_bit: std::array::from_fn(|_| zeros()),
        };
        for first in (0..length).step_by(4) {
            let mut r = hash.each(&**seeds, first / 4);
            let store = |column: &mut Column, sum: &[Block]| {
                column[first..]
                    .iter_mut()
                    .zip(sum)
                    .for_each(|(block, sum)| *block = *sum);
            };
            // Folding the upper half onto the lower one takes the top bit out of x.
            for b in (0..BITS).rev() {
                let (without, with_bit) = r[..2 << b].split_at_mut(1 << b);
                let mut sum = [0; 4];
                for (without, with_bit) in without.iter_mut().zip(with_bit) {
                    sum = xor(&sum, with_bit);
                    *without = xor(without, with_bit);
                }
                store(&mut sums.by_bit[b], &sum);
            }
            store(&mut sums.total, &r[0]);
        }
        sums
    }

    /// The chooser's message for this tree: u ⊕ ⨁ r_x. Its columns V are `by_bit`.
    pub fn correction(&self, u: &[Block]) -> impl Iterator<Item = Block> {
        self.total.iter().zip(u).map(|(total, u)| total ^ u)
    }

    /// The sender's columns W for this tree. Where the digit has bit b set, the correction turns the
    /// sum over the x with that bit into the sum over those without. Either way, the junk seed at the
    /// digit itself drops out.
    pub fn corrected(mut self, digit: u8, correction: &[Block]) -> [Column; BITS] {
        for (b, column) in self.by_bit.iter_mut().enumerate() {
            let if_set = control_mask((digit >> b).into());
            for ((block, total), sent) in column.iter_mut().zip(self.total.iter()).zip(correction) {
                *block ^= if_set & (total ^ sent);
            }
        }
        self.by_bit
    }
}

fn xor(one: &[Block; 4], other: &[Block; 4]) -> [Block; 4] {
    [
        one[0] ^ other[0],
        one[1] ^ other[1],
        one[2] ^ other[2],
        one[3] ^ other[3],
    ]
}

/// Expands a challenge's seed to one coefficient χ_j for each block.
pub type Coefficients = fn(&Oracle, usize) -> Vec<Block>;

/// Powers of one value would not do: χ^0 is the spare block's coefficient, so equal errors in the
/// first block and the spare one would cancel.
pub fn independent_coefficients(seed: &Oracle, count: usize) -> Vec<Block> {
    let mut bytes = vec![[0; 16]; count];
    seed.fill(bytes.as_flattened_mut());
    bytes.into_iter().map(Block::from_le_bytes).collect()
}

/// h(column) = Σ χ_j·block_j + the spare block, in GF(2^128).
pub fn fingerprint(chi: &[Block], column: &[Block]) -> Block {
    binary::dot(chi, &column[..chi.len()]) ^ column[chi.len()]
}

pub fn fingerprints(chi: &[Block], columns: &[Column]) -> Zeroizing<Vec<Block>> {
    Zeroizing::new(
        columns
            .par_iter()
            .map(|column| fingerprint(chi, column))
            .collect(),
    )
}

/// What the sender expects each h(V_c) to be: h(W_c) ⊕ Δ_c·h(u). Each column is compared by itself.
pub fn expected_fingerprints(
    chi: &[Block],
    w: &[Column],
    delta: Block,
    h_u: Block,
) -> Zeroizing<Vec<Block>> {
    let mut expected = fingerprints(chi, w);
    for (c, value) in expected.iter_mut().enumerate() {
        *value ^= control_mask(delta >> c) & h_u;
    }
    expected
}

/// `context` names the session, the sender and the chooser.
pub fn hash_fingerprints(context: &Oracle, fingerprints: &[Block]) -> Digest {
    context
        .clone()
        .bytes(b"check")
        .bytes(&encode_all(fingerprints))
        .digest()
}

/// The first `transfers` rows of the 128 columns.
pub fn rows(columns: &[Column], transfers: usize) -> Zeroizing<Vec<Block>> {
    let square = |block| transpose(std::array::from_fn(|c| columns[c][block]));
    Zeroizing::new(
        (0..blocks(transfers))
            .flat_map(square)
            .take(transfers)
            .collect(),
    )
}

/// The pad of each OT for its row plus `delta`. Hashing removes the correlation between an OT's two pads.
pub fn pads(context: &Oracle) -> impl Fn(&[Block], Block) -> Zeroizing<Vec<Block>> + use<> {
    let hash = context.clone().bytes(b"pads").indexed();
    move |rows, delta| {
        let shifted: Column = Zeroizing::new(rows.iter().map(|row| row ^ delta).collect());
        Zeroizing::new(
            hash.each(&shifted, 0)
                .iter()
                .map(|output| output[0])
                .collect(),
        )
    }
}
