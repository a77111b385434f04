//! From eight OTs to 256 seeds, of which the chooser gets all but the one that its digit names.
//!
//! The builder grows a GGM tree, and offers the XOR of each level's left and of its right nodes. Each
//! leaf hashes to a seed and a tag. The tags bind the builder to one set of seeds, whatever the
//! digit, as in figure 13 of Boyle et al., *Efficient Two-Round OT Extension*.

use crate::crypto::{
    dpf::{Block, Prg, select},
    fields::message,
    hash::{Digest, Oracle},
};
use std::array::from_fn;
use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

/// The width of a digit, and the OTs that a tree takes.
pub const BITS: usize = 8;
pub const LEAVES: usize = 1 << BITS;

pub type Seeds = Zeroizing<[Block; LEAVES]>;
type Nodes = Zeroizing<Box<[Block]>>;
type Tag = [Block; 2];

/// The chooser's OT choices: at each level from the top, the side that the digit avoids.
pub fn choices(digit: u8) -> [bool; BITS] {
    from_fn(|level| digit >> (BITS - 1 - level) & 1 == 0)
}

/// What the builder sends of one tree.
pub struct Opening {
    /// Each level's left and right sum, under the two pads of an OT.
    levels: [[Block; 2]; BITS],
    /// The XOR of all tags.
    tag_sum: Digest,
    /// A hash of all tags, in order.
    tag_hash: Digest,
}

message! {
    /// The openings of several trees.
    #[derive(Default)]
    pub struct Openings {
        pub levels: Vec<Block>,
        pub tag_sums: Vec<Digest>,
        pub tag_hashes: Vec<Digest>,
    }
}

impl Openings {
    pub fn push(&mut self, opening: &Opening) {
        self.levels.extend(opening.levels.as_flattened());
        self.tag_sums.push(opening.tag_sum);
        self.tag_hashes.push(opening.tag_hash);
    }

    pub fn get(&self, tree: usize) -> Opening {
        Opening {
            levels: from_fn(|level| from_fn(|side| self.levels[2 * (BITS * tree + level) + side])),
            tag_sum: self.tag_sums[tree],
            tag_hash: self.tag_hashes[tree],
        }
    }
}

pub struct Built {
    pub seeds: Seeds,
    pub opening: Opening,
}

pub struct Rebuilt {
    /// The one at the digit is junk.
    pub seeds: Seeds,
    /// Whether the tags are those that the builder hashed.
    pub consistent: bool,
}

/// One tree's PRG and hashes, which no other tree shares.
pub struct Tree {
    pub prg: Prg,
    /// Names the session, the builder, the chooser and the tree.
    pub oracle: Oracle,
}

impl Tree {
    /// Tree number `index` of the batch that `context` names.
    pub fn new(context: &Oracle, index: usize) -> Self {
        let oracle = context.clone().with(&(index as u64));
        let prg = oracle.clone().bytes(b"PRG").prg();
        Self { prg, oracle }
    }

    pub fn build(&self, root: Block, pads: &[[Block; 2]]) -> Built {
        let mut nodes = Nodes::new([root].into());
        let levels = from_fn(|level| {
            let sums = self.grow(&mut nodes);
            from_fn(|side| sums[side] ^ pads[level][side])
        });
        let (seeds, tags) = self.hash_leaves(&nodes);
        let opening = Opening {
            levels,
            tag_sum: in_bytes(&xor_all(&tags)),
            tag_hash: self.hash_tags(&tags),
        };
        Built { seeds, opening }
    }

    /// `pads` are those that [`choices`] gave. Nothing here branches or indexes on the digit.
    pub fn rebuild(&self, digit: u8, pads: &[Block], opening: &Opening) -> Rebuilt {
        // The node on the path is junk throughout, and each level's sum repairs its sibling.
        let mut nodes = Nodes::new([0].into());
        for (level, sent) in opening.levels.iter().enumerate() {
            let sibling = usize::from(digit) >> (BITS - 1 - level) ^ 1;
            let sums = self.grow(&mut nodes);
            let repair =
                select(sibling as Block, from_fn(|side| sums[side] ^ sent[side])) ^ pads[level];
            for (index, node) in nodes.iter_mut().enumerate() {
                *node ^= only_at(sibling, index, repair);
            }
        }

        // The sum of the tags repairs the junk leaf's tag in the same way.
        let (seeds, mut tags) = self.hash_leaves(&nodes);
        let sent = from_fn(|half| Block::from_le_bytes(opening.tag_sum.as_chunks().0[half]));
        let repair = xor_all(&[xor_all(&tags), sent]);
        for (index, [low, high]) in tags.iter_mut().enumerate() {
            let mask = only_at(digit.into(), index, Block::MAX);
            *low ^= mask & repair[0];
            *high ^= mask & repair[1];
        }
        let consistent = self.hash_tags(&tags).ct_eq(&opening.tag_hash).into();
        Rebuilt { seeds, consistent }
    }

    /// Replaces nodes by their children, and returns the XOR of the left and of the right ones.
    fn grow(&self, nodes: &mut Nodes) -> [Block; 2] {
        *nodes = Zeroizing::new(self.prg.next_level(nodes).into());
        xor_all(nodes.as_chunks().0)
    }

    fn hash_leaves(&self, leaves: &[Block]) -> (Seeds, Vec<Tag>) {
        let outputs = self
            .oracle
            .clone()
            .bytes(b"leaves")
            .indexed()
            .each(leaves, 0);
        let tags = outputs.iter().map(|&[_, low, high, _]| [low, high]);
        (
            Zeroizing::new(from_fn(|leaf| outputs[leaf][0])),
            tags.collect(),
        )
    }

    fn hash_tags(&self, tags: &[Tag]) -> Digest {
        let tags: Vec<Digest> = tags.iter().map(in_bytes).collect();
        self.oracle
            .clone()
            .bytes(b"tags")
            .bytes(tags.as_flattened())
            .digest()
    }
}

fn xor_all(pairs: &[[Block; 2]]) -> [Block; 2] {
    pairs
        .iter()
        .fold([0; 2], |sum, pair| [sum[0] ^ pair[0], sum[1] ^ pair[1]])
}

fn in_bytes(tag: &Tag) -> Digest {
    let halves = [tag[0].to_le_bytes(), tag[1].to_le_bytes()];
    *halves
        .as_flattened()
        .as_array()
        .expect("two blocks are a digest")
}

/// `value` at `place` and zero at every other index, with no branch on `place`.
fn only_at(place: usize, index: usize, value: Block) -> Block {
    Block::conditional_select(&0, &value, index.ct_eq(&place))
}
