//! The sizes of a batch.

use crate::crypto::{Buffer, dpf::random_block, ggm};
use rand_core::Rng;
use zeroize::Zeroizing;

/// A code of rate 1/2, and how much noise it gets.
#[derive(Clone, Copy)]
pub struct Params {
    /// n.
    pub outputs: usize,
    /// The code takes twice as many entries. It may have more outputs than are used.
    pub half: usize,
    pub trees: usize,
    /// Quasi-cyclic, and not expand-convolute.
    pub is_cyclic: bool,
}

impl Params {
    pub const MOST: usize = 1 << 24;

    /// A linear test has bias (1 − 2δ)^t, where δ is the least relative weight that an attacker can find
    /// in the code. With t = 256 that is below 2^−128 if δ ≥ 0.15, which is a conjecture.
    pub fn new(outputs: usize) -> Self {
        let half = outputs.max(1 << 14).next_multiple_of(128);
        // More noise does no harm, and a few more trees may each do with a level less.
        let shallower = (2 * half).div_ceil((half / 128).next_power_of_two() / 2);
        Self {
            outputs,
            half,
            trees: if shallower <= 320 { shallower } else { 256 },
            is_cyclic: false,
        }
    }

    /// The rows of the paper's table 1. Each length is the next prime of which 2 is a primitive root.
    pub const PAPER: [Self; 4] = [
        Self::cyclic(10_000, 10_037, 126),
        Self::cyclic(100_000, 100_003, 120),
        Self::cyclic(1_000_000, 1_000_003, 118),
        Self::cyclic(10_000_000, 10_000_139, 116),
    ];

    const fn cyclic(outputs: usize, half: usize, trees: usize) -> Self {
        Self {
            outputs,
            half,
            trees,
            is_cyclic: true,
        }
    }

    /// Insecure, with trees of 16 leaves.
    pub fn toy(outputs: usize) -> Self {
        let half = outputs.max(32).next_multiple_of(8);
        Self {
            outputs,
            half,
            trees: half / 8,
            is_cyclic: false,
        }
    }

    pub fn shape(&self) -> Shape {
        Shape {
            trees: self.trees,
            length: 2 * self.half,
        }
    }
}

/// The vector e has one nonzero entry for each tree. Leaf i of tree j is its entry i·t + j.
#[derive(Clone, Copy)]
pub struct Shape {
    /// t.
    pub trees: usize,
    pub length: usize,
}

impl Shape {
    /// How many of a tree's leaves are entries of e. All are grown, summed and checked.
    pub fn used_leaves(&self, tree: usize) -> usize {
        (self.length - tree).div_ceil(self.trees)
    }

    pub fn depth(&self) -> usize {
        self.used_leaves(0).next_power_of_two().ilog2() as usize
    }

    /// The OTs that the trees take.
    pub fn transfers(&self) -> usize {
        self.trees * self.depth()
    }

    pub fn random_positions(&self, rng: &mut impl Rng) -> Buffer<usize> {
        let below =
            |limit: usize, fraction: u128| (((fraction >> 32) * limit as u128) >> 96) as usize;
        (0..self.trees)
            .map(|tree| below(self.used_leaves(tree), random_block(rng)))
            .collect()
    }

    /// The receiver's choices in the OTs.
    pub fn choices(&self, positions: &[usize]) -> Zeroizing<Vec<bool>> {
        let mut choices = Zeroizing::new(Vec::with_capacity(self.transfers()));
        choices.extend(
            positions
                .iter()
                .flat_map(|&position| ggm::choices(position, self.depth())),
        );
        choices
    }

    /// The vector with `entry`(j) at the position of each tree j. Every place is written alike.
    pub fn noise<T: Copy + Default>(
        &self,
        positions: &[usize],
        entry: impl Fn(usize, bool) -> T,
    ) -> Buffer<T> {
        let mut noise = Buffer::zeroed(self.length);
        for (leaf, row) in noise.chunks_mut(self.trees).enumerate() {
            for (tree, (place, &position)) in row.iter_mut().zip(positions).enumerate() {
                *place = entry(tree, position == leaf);
            }
        }
        noise
    }
}
