//! Full-domain evaluation of many DPFs at once, with one field reduction per position.
//!
//! The lanes of a row are the 32 subtrees at depth five, so going down a level moves nothing
//! between lanes. The walk is depth first, and its memory does not grow with the domain.

use super::{
    kernel::{Block, Kernel, Row, RowSum},
    key::{DpfKey, Subtree},
};
use crate::wide;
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
    let [plus, minus] =
        [plus, minus].map(|keys| keys.iter().map(|key| key.tree()).collect::<Vec<_>>());
    sum_unreduced(kernel, &plus, &minus, &mut |leaves| {
        leaves.reduce(&mut emit)
    });
}

/// The same, in batches.
pub fn sum_unreduced(
    kernel: Kernel,
    plus: &[Subtree<'_>],
    minus: &[Subtree<'_>],
    emit: &mut dyn FnMut(&Leaves<'_>),
) {
    let trees = [minus, plus].concat();
    let Some(first) = trees.first() else { return };
    let depth = first.corrections.len();
    let top = first.top_levels();
    assert!(trees.iter().all(|tree| tree.corrections.len() == depth));
    let tail = TAIL.min(depth - top);

    let rows: Vec<Row> = trees.iter().map(|tree| tree.top_row(kernel)).collect();
    let mut stack = vec![Row::default(); 2 * trees.len() * (depth - top - tail)];
    let mut walk = Walk {
        kernel,
        lasts: trees
            .iter()
            .map(|tree| wide::blocks_of(&tree.key.last))
            .collect(),
        trees,
        subtracted: minus.len(),
        top,
        depth,
        sums: vec![RowSum::default(); 1 << tail],
        subtree: vec![Row::default(); 2 << tail],
        emit,
    };
    walk.descend(&rows, top, 0, &mut stack);
}

struct Walk<'a> {
    kernel: Kernel,
    trees: Vec<Subtree<'a>>,
    lasts: Vec<[Block; 2]>,
    /// How many of the trees, from the front, count negatively.
    subtracted: usize,
    top: usize,
    depth: usize,
    sums: Vec<RowSum>,
    /// One tree's last levels as a heap: the children of row i are rows 2i and 2i + 1.
    subtree: Vec<Row>,
    emit: &'a mut dyn FnMut(&Leaves<'_>),
}

impl Walk<'_> {
    /// `rows` holds each tree's nodes at `level`, reached from the top row by `path`.
    fn descend(&mut self, rows: &[Row], level: usize, path: usize, stack: &mut [Row]) {
        let Some((children, stack)) = stack.split_at_mut_checked(2 * rows.len()) else {
            return self.finish(rows, level, path);
        };
        let (left, right) = children.split_at_mut(rows.len());
        for (index, tree) in self.trees.iter().enumerate() {
            self.kernel.split(
                &tree.key.prg,
                &rows[index],
                &tree.corrections[level],
                &mut left[index],
                &mut right[index],
            );
        }
        self.descend(left, level + 1, 2 * path, stack);
        self.descend(right, level + 1, 2 * path + 1, stack);
    }

    fn finish(&mut self, rows: &[Row], level: usize, path: usize) {
        let leaves = self.sums.len();
        self.sums.fill(RowSum::default());
        for (index, tree) in self.trees.iter().enumerate() {
            self.subtree[1] = rows[index];
            for parent in 1..leaves {
                let (upper, lower) = self.subtree.split_at_mut(2 * parent);
                let (left, right) = lower.split_at_mut(1);
                let correction = &tree.corrections[level + parent.ilog2() as usize];
                self.kernel.split(
                    &tree.key.prg,
                    &upper[parent],
                    correction,
                    &mut left[0],
                    &mut right[0],
                );
            }
            for (row, sum) in self.subtree[leaves..].iter().zip(&mut self.sums) {
                self.kernel
                    .absorb(&tree.key.prg, row, &self.lasts[index], sum);
            }
            if index + 1 == self.subtracted {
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
