//! The tree of a DPF, with the PRG of alternating moduli. The paper only suggests it.
//!
//! Both parties' nodes on the path are shared, since a party that saw its own would know the position.
//! So the work grows with the depth, and not with the number of leaves.

use super::{
    circuits::{Circuit, PUBLIC},
    gates::Gates,
    modulus::Digits,
};
use crate::{
    crypto::{dpf::Block, planes::Bits},
    model::Abort,
};

/// A node has a control bit in its lowest place, and a seed above that.
const CONTROL: Block = 1;
/// Of a root's seed, and of the payload.
pub const SEED_BITS: usize = 127;
/// A level's correction word has the left correction, and then the right control bit.
pub const WORD_BITS: usize = 129;

/// Its wires are the two roots' seeds, the position from the top, and the payload. It reveals each level's word,
/// and then the correction of the leaves.
#[derive(Clone, Copy)]
pub struct Tree {
    pub depth: usize,
}

/// All ones if the block's lowest bit is set.
fn spread(block: Block) -> Block {
    (block & CONTROL).wrapping_neg()
}

impl Circuit for Tree {
    fn widths(self) -> Vec<usize> {
        vec![SEED_BITS, SEED_BITS, self.depth, SEED_BITS]
    }

    async fn evaluate(self, gates: &mut impl Gates, inputs: &[Bits]) -> Result<Digits, Abort> {
        let [root_0, root_1, position, payload] =
            std::array::from_fn(|wire| inputs[wire].blocks()[0]);
        let (one, mut key) = (Block::from(gates.is_first()), Digits::default());
        let mut nodes = [root_0 << 1, root_1 << 1 | one];
        for level in 0..self.depth {
            let goes_right = position >> level & 1;
            let seeds = nodes.map(|node| Bits::of_blocks(128, &[node & !CONTROL]));
            let [[left_0, right_0, ..], [left_1, right_1, ..]] = PUBLIC
                .prg
                .at(gates, seeds)
                .await?
                .map(|children| children.blocks());

            // One product gives what turns each left child into the one on the path, and α·t_0.
            let gaps = Bits::of_blocks(257, &[left_0 ^ right_0, left_1 ^ right_1, nodes[0]]);
            let [turn_0, turn_1, turned_control, _] = gates
                .select(Bits::of_blocks(1, &[goes_right]), gaps)
                .await?
                .blocks();

            let off_the_path = right_0 ^ turn_0 ^ right_1 ^ turn_1;
            let left = off_the_path & !CONTROL | (left_0 ^ left_1 ^ goes_right ^ one) & CONTROL;
            let word = gates
                .reveal(Bits::of_blocks(
                    WORD_BITS,
                    &[left, right_0 ^ right_1 ^ goes_right],
                ))
                .await?;
            key.push(word);

            // The word is public, so the next nodes are linear in t_b and α·t_b. Here t_1 = t_0 + 1.
            let [left, right_control, ..] = word.blocks();
            let correction = |control, turned| {
                spread(control) & left ^ turned & (left ^ right_control) & CONTROL
            };
            nodes = [
                left_0 ^ turn_0 ^ correction(nodes[0], turned_control),
                left_1 ^ turn_1 ^ correction(nodes[0] ^ one, turned_control ^ goes_right),
            ];
        }
        key.push(
            gates
                .reveal(Bits::of_blocks(
                    SEED_BITS,
                    &[(nodes[0] ^ nodes[1]) >> 1 ^ payload],
                ))
                .await?,
        );
        Ok(key)
    }
}

/// One side's XOR share of the point function at `place`, whose lowest bit is for the top level.
#[cfg(test)]
pub fn share_at(depth: usize, root: Block, mut key: Digits, place: usize) -> Block {
    use super::gates::{Clear, alone};

    let mut next = |len| -> Bits { key.take(len) };
    let leaf = (0..depth).fold(root, |node, level| {
        let [children] = alone(PUBLIC.prg.at(
            &mut Clear::default(),
            [Bits::of_blocks(128, &[node & !CONTROL])],
        ));
        let ([left, right_control, ..], side) = (next(WORD_BITS).blocks(), place >> level & 1);
        children.blocks()[side] ^ spread(node) & [left, left & !CONTROL | right_control][side]
    });
    leaf >> 1 ^ spread(leaf) & next(SEED_BITS).blocks()[0]
}
