//! The kernel for any processor, on the `aes` crate.

use super::{
    prg::{CHILD_KEYS, LEAF_KEYS, Prg},
    row::{Block, LANES, Limbs, Row, RowSum, control_mask},
    table::Kernel,
};
use aes::cipher::BlockCipherEncrypt;

pub const KERNEL: Kernel = Kernel {
    name: "portable",
    hash,
    sweep,
    hash_block,
    split,
    absorb,
    fold,
    moments,
};

/// The crate's own speed, as a yardstick.
pub fn encrypt_in_bulk(prg: &Prg, blocks: &mut [[u8; 16]]) {
    prg.cipher(0)
        .encrypt_blocks(aes::Block::cast_slice_from_core_mut(blocks));
}

pub fn hash_block(prg: &Prg, key: usize, block: Block) -> Block {
    let mut bytes = block.to_le_bytes().into();
    prg.cipher(key).encrypt_block(&mut bytes);
    Block::from_le_bytes(bytes.into()) ^ block
}

fn hash(prg: &Prg, key: usize, rows: &mut [Row]) {
    for row in rows {
        let mut bytes = row.0.map(|block| block.to_le_bytes().into());
        prg.cipher(key).encrypt_blocks(&mut bytes);
        for (block, bytes) in row.0.iter_mut().zip(bytes) {
            *block ^= Block::from_le_bytes(bytes.into());
        }
    }
}

fn sweep(prg: &Prg, key: usize, keep: Block, runs: &mut [[Block; LANES]]) -> Block {
    for run in &mut *runs {
        let mut rows = [Row(run.map(|block| block & keep))];
        hash(prg, key, &mut rows);
        *run = rows[0].0;
    }
    runs.as_flattened().iter().fold(0, |sum, block| sum ^ block)
}

fn hash_seeds(prg: &Prg, key: usize, nodes: &Row) -> [Block; LANES] {
    let mut seeds = [Row(nodes.0.map(|node| node & !1))];
    hash(prg, key, &mut seeds);
    seeds[0].0
}

fn split(prg: &Prg, parents: &Row, correction: &[Block; 2], left: &mut Row, right: &mut Row) {
    for (side, children) in [left, right].into_iter().enumerate() {
        let hashed = hash_seeds(prg, CHILD_KEYS[side], parents);
        children.0 = std::array::from_fn(|lane| {
            hashed[lane] ^ (control_mask(parents.0[lane]) & correction[side])
        });
    }
}

fn absorb(prg: &Prg, leaves: &Row, last: &[Block; 2], sum: &mut RowSum) {
    for (part, key) in LEAF_KEYS.into_iter().enumerate() {
        for (lane, hashed) in hash_seeds(prg, key, leaves).into_iter().enumerate() {
            let correction = control_mask(leaves.0[lane]) & last.get(part).unwrap_or(&0);
            for half in 0..2 {
                let [x, y] = [hashed, correction].map(|block| (block >> (64 * half)) as u64);
                let whole = &mut sum.whole[part][lane][half];
                let upper = &mut sum.upper[part][lane][half];
                *whole = whole.wrapping_add(x).wrapping_add(y);
                *upper = upper.wrapping_add((x >> 32) + (y >> 32));
            }
        }
    }
}

fn fold(prg: &Prg, parents: &Row, totals: &mut [Row; 2]) {
    for (total, key) in totals.iter_mut().zip(CHILD_KEYS) {
        for (total, child) in total.0.iter_mut().zip(hash_seeds(prg, key, parents)) {
            *total ^= child;
        }
    }
}

fn moments(prg: &Prg, key: usize, rows: &[Row], tweak: Block) -> [Limbs; 2] {
    let [mut plain, mut weighted] = [[0; 2]; 2];
    for (row, first) in rows.iter().zip((0..).step_by(LANES)) {
        let mut hashed = [Row(row.0.map(|block| block ^ tweak))];
        hash(prg, key, &mut hashed);
        for (block, x) in hashed[0].0.into_iter().zip(first..) {
            for half in 0..2 {
                let limb = i128::from((block >> (64 * half)) as u64);
                plain[half] += limb;
                weighted[half] += x * limb;
            }
        }
    }
    [plain, weighted]
}
