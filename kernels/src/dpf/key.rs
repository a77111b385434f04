//! One side's key, and how a dealer makes both.

use super::kernel::{Block, Kernel, LANES, LEAF_KEYS, Prg, Row, control_mask};
use crate::wide;
use blstrs::Scalar;
use ff::Field;
use rand_core::Rng;
use std::sync::Arc;
use subtle::{Choice, ConditionallySelectable};
use zeroize::ZeroizeOnDrop;

/// From this depth on, the leaves come in batches that have eight entries in each of 32 lanes.
pub const FULL_DEPTH: usize = 8;

/// Which of a pair's two keys this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Its share is the raw value.
    Zero,
    /// Its share is the negated raw value.
    One,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Zero {
            Self::One
        } else {
            Self::Zero
        }
    }

    /// Turns a raw value into this side's additive share.
    pub fn signed(self, raw: Scalar) -> Scalar {
        if self == Self::Zero { raw } else { -raw }
    }
}

/// The function that is `payload` at `position` and zero elsewhere.
#[derive(Clone, Copy)]
pub struct Point {
    /// Below 2^depth.
    pub position: usize,
    /// The value there.
    pub payload: Scalar,
}

/// One side's key. Both keys of a pair share everything but the root.
#[derive(Clone, ZeroizeOnDrop)]
pub struct DpfKey {
    pub(super) root: Block,
    #[zeroize(skip)]
    pub(super) prg: Arc<Prg>,
    /// For each level, what a node with its control bit set adds to its left and its right child.
    #[zeroize(skip)]
    pub(super) corrections: Vec<[Block; 2]>,
    #[zeroize(skip)]
    pub(super) last: Scalar,
}

impl DpfKey {
    /// A tree of depth zero. A protocol grows it with [`Self::deepen`] and [`Self::finish`].
    pub fn sapling(side: Side, prg: Arc<Prg>, rng: &mut impl Rng) -> Self {
        let root = random_block(rng) & !1 | Block::from(side == Side::One);
        Self {
            root,
            prg,
            corrections: Vec::new(),
            last: Scalar::ZERO,
        }
    }

    /// Adds a level. The two children's corrections differ at most in the control bit.
    pub fn deepen(&mut self, left: Block, right_control: bool) {
        self.corrections
            .push([left, left & !1 | Block::from(right_control)]);
    }

    /// The same tree, for a second payload. `prg` must make the same children and other leaves, or the
    /// two last corrections would give away the difference of the payloads.
    pub fn second_lane(&self, prg: Arc<Prg>) -> Self {
        let mut lane = self.clone();
        lane.prg = prg;
        lane
    }

    /// Sets the correction of the leaves.
    pub fn finish(&mut self, last: Scalar) {
        self.last = last;
    }

    /// A dealer's keys for `point`, on a domain of 2^depth positions.
    pub fn generate(depth: usize, point: Point, prg: &Arc<Prg>, rng: &mut impl Rng) -> [Self; 2] {
        let mut keys = [Side::Zero, Side::One].map(|side| Self::sapling(side, prg.clone(), rng));
        keys.iter_mut()
            .for_each(|key| key.corrections.reserve_exact(depth));
        let mut nodes = [keys[0].root, keys[1].root];
        for level in 0..depth {
            let goes_right = (point.position >> (depth - 1 - level) & 1) as Block;
            let both_children = nodes.map(|node| prg.children(node));
            let [left_gap, right_gap] =
                [0, 1].map(|child| both_children[0][child] ^ both_children[1][child]);

            // Off the path the seeds and control bits become equal; on it the bits stay different.
            let seed = select(goes_right, [right_gap, left_gap]) & !1;
            let left_control = (left_gap ^ goes_right ^ 1) & 1;
            let right_control = (right_gap ^ goes_right) & 1 == 1;

            // Exactly one side's node has its control bit set, and that side applies the correction.
            for side in 0..2 {
                keys[side].deepen(seed | left_control, right_control);
                let correction = select(goes_right, keys[side].corrections[level]);
                let child = select(goes_right, both_children[side]);
                nodes[side] = child ^ (control_mask(nodes[side]) & correction);
            }
        }

        // The last correction is (−1)^(t_1)·(β − Convert(s_0) + Convert(s_1)).
        let gap = point.payload - convert(prg, nodes[0]) + convert(prg, nodes[1]);
        let last = Scalar::conditional_select(&gap, &-gap, Choice::from((nodes[1] & 1) as u8));
        keys.iter_mut().for_each(|key| key.finish(last));
        keys
    }

    /// The raw value at one public position.
    pub fn at(&self, position: usize) -> Scalar {
        let mut node = self.root;
        for (below, correction) in (0..self.depth()).rev().zip(&self.corrections) {
            let child = position >> below & 1;
            node = self.prg.children(node)[child] ^ (control_mask(node) & correction[child]);
        }
        convert(&self.prg, node)
            + Scalar::conditional_select(&Scalar::ZERO, &self.last, Choice::from((node & 1) as u8))
    }

    /// The number of levels below the root.
    pub fn depth(&self) -> usize {
        self.corrections.len()
    }

    /// The bytes that a key of this depth needs: the root, 129 bits a level, and a scalar.
    pub fn packed_size(depth: usize) -> usize {
        16 + (129 * depth).div_ceil(8) + 32
    }

    pub fn tree(&self) -> Subtree<'_> {
        Subtree {
            root: self.root,
            corrections: &self.corrections,
            key: self,
        }
    }
}

/// A node of a key's tree, with all that is below it.
#[derive(Clone, Copy)]
pub struct Subtree<'a> {
    root: Block,
    pub(super) corrections: &'a [[Block; 2]],
    pub(super) key: &'a DpfKey,
}

impl Subtree<'_> {
    /// The left and the right one, unless they would be too shallow for [full batches](super::sum_unreduced).
    pub fn halves(self) -> Option<[Self; 2]> {
        let (first, corrections) = self.corrections.split_first()?;
        let children = self.key.prg.children(self.root);
        let half = |side: usize| Self {
            root: children[side] ^ (control_mask(self.root) & first[side]),
            corrections,
            key: self.key,
        };
        (corrections.len() >= FULL_DEPTH).then(|| [half(0), half(1)])
    }

    /// How many levels lie between the root and a row of distinct nodes.
    pub(super) fn top_levels(&self) -> usize {
        self.corrections.len().min(LANES.ilog2() as usize)
    }

    /// The nodes at [`Self::top_levels`], in order. A shallow tree fills only the first lanes.
    pub(super) fn top_row(&self, kernel: Kernel) -> Row {
        let [mut row, mut left, mut right] = [Row::default(); 3];
        row.0[0] = self.root;
        for (level, correction) in self.corrections[..self.top_levels()].iter().enumerate() {
            kernel.split(&self.key.prg, &row, correction, &mut left, &mut right);
            for lane in 0..1 << level {
                (row.0[2 * lane], row.0[2 * lane + 1]) = (left.0[lane], right.0[lane]);
            }
        }
        row
    }
}

pub fn random_block(rng: &mut impl Rng) -> Block {
    Block::from_le_bytes(random_bytes(rng))
}

pub fn random_bytes<const N: usize>(rng: &mut impl Rng) -> [u8; N] {
    let mut bytes = [0; N];
    rng.fill_bytes(&mut bytes);
    bytes
}

/// `options[bit]`, without a branch on the secret bit.
pub fn select(bit: Block, options: [Block; 2]) -> Block {
    options[0] ^ (control_mask(bit) & (options[0] ^ options[1]))
}

fn convert(prg: &Prg, leaf: Block) -> Scalar {
    wide::scalar_from_blocks(LEAF_KEYS.map(|key| Kernel::best().hash_block(prg, key, leaf & !1)))
}
