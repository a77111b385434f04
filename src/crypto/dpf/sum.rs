//! Full-domain evaluation of many DPFs at once, with one field reduction per position.
//!
//! The lanes of a row are the 32 subtrees at depth five, so going down a level moves nothing
//! between lanes. The walk is depth first, and its memory does not grow with the domain.

use super::{
    kernel::{Block, Kernel, Row, RowSum},
    key::DpfKey,
};
use crate::crypto::wide;
use blstrs::Scalar;

/// The last levels are walked one tree at a time, so that rows and sums stay in the L1 cache.
const TAIL: usize = 3;

/// The sums at some positions, not yet reduced. Entry k of lane ℓ belongs to position `first + ℓ·stride + k`.
pub struct Leaves<'a> {
    pub sums: &'a [RowSum],
    pub lanes: usize,
    pub first: usize,
    pub stride: usize,
}

impl Leaves<'_> {
    /// Calls `emit` with each position and its value.
    pub fn reduce(&self, mut emit: impl FnMut(usize, Scalar)) {
        for lane in 0..self.lanes {
            for (leaf, sum) in self.sums.iter().enumerate() {
                emit(self.first + lane * self.stride + leaf, sum.reduce(lane));
            }
        }
    }
}

/// Calls `emit` once for each position, in no fixed order, with the raw values of the keys in
/// `plus` minus those of the keys in `minus`. All keys have one depth.
pub fn sum(
    kernel: Kernel,
    plus: &[&DpfKey],
    minus: &[&DpfKey],
    mut emit: impl FnMut(usize, Scalar),
) {
    sum_unreduced(kernel, plus, minus, |leaves| leaves.reduce(&mut emit));
}

/// The same, in batches. From depth 8 on, each has eight entries in each of 32 lanes.
pub fn sum_unreduced(
    kernel: Kernel,
    plus: &[&DpfKey],
    minus: &[&DpfKey],
    emit: impl FnMut(&Leaves<'_>),
) {
    let keys: Vec<&DpfKey> = minus.iter().chain(plus).copied().collect();
    let Some(first) = keys.first() else { return };
    let depth = first.depth();
    let top = first.top_levels();
    assert!(keys.iter().all(|key| key.depth() == depth));
    let tail = TAIL.min(depth - top);

    let rows: Vec<Row> = keys.iter().map(|key| key.top_row(kernel)).collect();
    let mut stack = vec![Row::default(); 2 * keys.len() * (depth - top - tail)];
    let mut walk = Walk {
        kernel,
        lasts: keys.iter().map(|key| wide::blocks_of(&key.last)).collect(),
        keys,
        subtracted: minus.len(),
        top,
        depth,
        sums: vec![RowSum::default(); 1 << tail],
        subtree: vec![Row::default(); 2 << tail],
        emit,
    };
    walk.descend(&rows, top, 0, &mut stack);
}

struct Walk<'a, F> {
    kernel: Kernel,
    keys: Vec<&'a DpfKey>,
    lasts: Vec<[Block; 2]>,
    /// How many of the keys, from the front, count negatively.
    subtracted: usize,
    top: usize,
    depth: usize,
    sums: Vec<RowSum>,
    /// One tree's last levels as a heap: the children of row i are rows 2i and 2i + 1.
    subtree: Vec<Row>,
    emit: F,
}

impl<F: FnMut(&Leaves<'_>)> Walk<'_, F> {
    /// `rows` holds each tree's nodes at `level`, reached from the top row by `path`.
    fn descend(&mut self, rows: &[Row], level: usize, path: usize, stack: &mut [Row]) {
        let Some((children, stack)) = stack.split_at_mut_checked(2 * rows.len()) else {
            return self.finish(rows, level, path);
        };
        let (left, right) = children.split_at_mut(rows.len());
        for (tree, key) in self.keys.iter().enumerate() {
            self.kernel.split(
                &key.prg,
                &rows[tree],
                &key.corrections[level],
                &mut left[tree],
                &mut right[tree],
            );
        }
        self.descend(left, level + 1, 2 * path, stack);
        self.descend(right, level + 1, 2 * path + 1, stack);
    }

    fn finish(&mut self, rows: &[Row], level: usize, path: usize) {
        let leaves = self.sums.len();
        self.sums.fill(RowSum::default());
        for (tree, key) in self.keys.iter().enumerate() {
            self.subtree[1] = rows[tree];
            for parent in 1..leaves {
                let (upper, lower) = self.subtree.split_at_mut(2 * parent);
                let (left, right) = lower.split_at_mut(1);
                let correction = &key.corrections[level + parent.ilog2() as usize];
                self.kernel.split(
                    &key.prg,
                    &upper[parent],
                    correction,
                    &mut left[0],
                    &mut right[0],
                );
            }
            for (row, sum) in self.subtree[leaves..].iter().zip(&mut self.sums) {
                self.kernel.absorb(&key.prg, row, &self.lasts[tree], sum);
            }
            if tree + 1 == self.subtracted {
                self.sums.iter_mut().for_each(RowSum::negate);
            }
        }
        (self.emit)(&Leaves {
            sums: &self.sums,
            lanes: 1 << self.top,
            first: path * leaves,
            stride: 1 << (self.depth - self.top),
        });
    }
}
