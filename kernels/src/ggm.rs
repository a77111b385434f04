//! GGM trees that a peer rebuilds but for one leaf, from one sum of each level.
//!
//! A level has all left children and then all right ones. So the lowest bit of a leaf's position says
//! which way its path goes at the root.

use crate::{
    buffer::{Buffer, prefetch},
    dpf::{Block, Kernel, Prg, kernel::CHILD_KEYS, select},
};
use subtle::{ConditionallySelectable, ConstantTimeEq};

/// The bits of a node that its children and its leaf values depend on.
pub const SEED: Block = !1;

/// At each level from the top, whether the side that the position avoids is the right one.
pub fn choices(position: usize, depth: usize) -> impl Iterator<Item = bool> {
    (0..depth).map(move |level| position >> level & 1 == 0)
}

/// The leaves, and for each level the XOR of its left and of its right nodes.
pub fn grow(prg: &Prg, root: Block, depth: usize) -> (Buffer<Block>, Buffer<[Block; 2]>) {
    let (mut nodes, mut sums) = (Buffer::zeroed(1 << depth), Buffer::zeroed(depth));
    nodes[0] = root;
    for (level, sums) in sums.iter_mut().enumerate() {
        *sums = split(prg, &mut nodes[..2 << level]);
    }
    (nodes, sums)
}

/// The leaves, with junk at `position`. `sealed` has each level's sums under the two pads of an OT, and
/// `pads` are those that [`choices`] gave. Nothing here branches or indexes on the position.
pub fn regrow(prg: &Prg, position: usize, sealed: &[[Block; 2]], pads: &[Block]) -> Buffer<Block> {
    // The node on the path is junk throughout, and each level's sum repairs its sibling.
    let mut nodes = Buffer::zeroed(1 << sealed.len());
    for (level, (sealed, pad)) in sealed.iter().zip(pads).enumerate() {
        let nodes = &mut nodes[..2 << level];
        let sums = split(prg, nodes);
        let sibling = position & (nodes.len() - 1) ^ 1 << level;
        let gaps = [sums[0] ^ sealed[0], sums[1] ^ sealed[1]];
        add_at(
            nodes,
            sibling,
            select((sibling >> level) as Block, gaps) ^ pad,
        );
    }
    nodes
}

/// From parents in the first half to their children, whose sums it returns.
fn split(prg: &Prg, nodes: &mut [Block]) -> [Block; 2] {
    let (left, right) = nodes.split_at_mut(nodes.len() / 2);
    right.copy_from_slice(left);
    [(0, left), (1, right)]
        .map(|(side, nodes)| Kernel::best().sweep(prg, CHILD_KEYS[side], SEED, nodes))
}

/// Adds `value` to one block, and touches all blocks alike.
pub fn add_at(blocks: &mut [Block], place: usize, value: Block) {
    const RUN: usize = 32;
    let within = |index: usize| Block::conditional_select(&0, &value, index.ct_eq(&(place % RUN)));
    let mut addend = [[0u64; 2]; RUN];
    for (index, addend) in addend.iter_mut().enumerate().take(blocks.len()) {
        *addend = bytemuck::cast(within(index));
    }
    for (index, run) in blocks.chunks_mut(RUN).enumerate() {
        let mask = u64::conditional_select(&0, &!0, index.ct_eq(&(place / RUN)));
        let words: &mut [u64] = bytemuck::cast_slice_mut(run);
        for (word, addend) in words.iter_mut().zip(addend.as_flattened()) {
            *word ^= mask & addend;
        }
    }
}

/// Starts each row of this `width` with one leaf of each tree.
pub fn interleave<T: Copy>(trees: &[&[T]], width: usize, rows: &mut [T]) {
    const AHEAD: usize = 16;
    for (leaf, first) in (0..rows.len()).step_by(width).enumerate() {
        rows.iter()
            .skip(first + AHEAD * width)
            .take(trees.len())
            .step_by(4)
            .for_each(prefetch);
        rows[first..]
            .iter_mut()
            .zip(trees)
            .for_each(|(entry, tree)| *entry = tree[leaf]);
    }
}

/// The same, compiled with this crate's optimisation.
pub fn interleave_blocks(trees: &[&[Block]], width: usize, rows: &mut [Block]) {
    interleave(trees, width, rows);
}
