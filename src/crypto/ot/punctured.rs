//! From eight OTs to 256 seeds, of which the chooser gets all but the one that its digit names.
//!
//! The builder grows a GGM tree, and offers the XOR of each level's left and of its right nodes. Each
//! leaf hashes to a seed and a tag. The tags bind the builder to one set of seeds, whatever the
//! digit, as in figure 13 of Boyle et al., *Efficient Two-Round OT Extension*.

use crate::crypto::{
    Buffer,
    dpf::{Block, Prg, random_block},
    fields::message,
    ggm,
    hash::{Digest, Oracle},
};
use rand_core::Rng;
use rayon::prelude::*;
use std::array::from_fn;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

/// The width of a digit, and the OTs that a tree takes.
pub const BITS: usize = 8;
pub const LEAVES: usize = 1 << BITS;

pub type Seeds = Zeroizing<[Block; LEAVES]>;

type Tag = [Block; 2];

/// The chooser's OT choices: at each level from the top, the side that the digit avoids.
pub fn choices(digit: u8) -> [bool; BITS] {
    from_fn(|level| digit >> (BITS - 1 - level) & 1 == 0)
}

/// A digit's highest bit decides at the root, and a position's lowest.
fn position(digit: u8) -> usize {
    digit.reverse_bits().into()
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
    /// The shape of as many.
    pub fn blank(trees: usize) -> Self {
        Self {
            levels: vec![0; 2 * BITS * trees],
            tag_sums: vec![Digest::default(); trees],
            tag_hashes: vec![Digest::default(); trees],
        }
    }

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
        let (leaves, sums) = ggm::grow(&self.prg, root, BITS);
        let levels = from_fn(|level| from_fn(|side| sums[level][side] ^ pads[level][side]));
        let (seeds, tags) = self.hash_leaves(&leaves);
        let opening = Opening {
            levels,
            tag_sum: in_bytes(&xor_all(&tags)),
            tag_hash: self.hash_tags(&tags),
        };
        Built { seeds, opening }
    }

    /// `pads` are those that [`choices`] gave. Nothing here branches or indexes on the digit.
    pub fn rebuild(&self, digit: u8, pads: &[Block], opening: &Opening) -> Rebuilt {
        let leaves = ggm::regrow(&self.prg, position(digit), &opening.levels, pads);

        // The sum of the tags repairs the junk leaf's tag.
        let (seeds, mut tags) = self.hash_leaves(&leaves);
        let sent = from_fn(|half| Block::from_le_bytes(opening.tag_sum.as_chunks().0[half]));
        for (half, repair) in xor_all(&[xor_all(&tags), sent]).into_iter().enumerate() {
            ggm::add_at(
                tags.as_flattened_mut(),
                2 * usize::from(digit) + half,
                repair,
            );
        }
        let consistent = self.hash_tags(&tags).ct_eq(&opening.tag_hash).into();
        Rebuilt { seeds, consistent }
    }

    fn hash_leaves(&self, leaves: &[Block]) -> (Seeds, Vec<Tag>) {
        let leaves: Seeds = Zeroizing::new(from_fn(|digit| leaves[position(digit as u8)]));
        let outputs = self
            .oracle
            .clone()
            .bytes(b"leaves")
            .indexed()
            .each(&*leaves, 0);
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

/// Builds a tree for every eight `pads`, and shows each to `inspect`. Returns what the chooser needs, and
/// each tree's `expansion`.
pub fn build_all<T: Send>(
    context: &Oracle,
    mut coins: impl Rng,
    pads: &[[Block; 2]],
    expansion: impl Fn(&Tree, &Seeds) -> T + Sync,
    inspect: impl Fn(&Tree, &Seeds),
) -> (Openings, Vec<T>) {
    let mut roots = Buffer::zeroed(pads.len() / BITS);
    roots.fill_with(|| random_block(&mut coins));
    let build = |(index, pads)| {
        let tree = Tree::new(context, index);
        let built = tree.build(roots[index], pads);
        (expansion(&tree, &built.seeds), tree, built)
    };
    let trees: Vec<_> = pads.par_chunks(BITS).enumerate().map(build).collect();

    let (mut openings, mut expansions) = (Openings::default(), Vec::new());
    for (expansion, tree, built) in trees {
        inspect(&tree, &built.seeds);
        openings.push(&built.opening);
        expansions.push(expansion);
    }
    (openings, expansions)
}

/// Each tree's `expansion`, and whether all trees are consistent.
pub fn rebuild_all<T: Send>(
    context: &Oracle,
    openings: &Openings,
    digits: &[u8],
    pads: &[Block],
    expansion: impl Fn(usize, &Tree, &Seeds) -> T + Sync,
) -> (Vec<T>, bool) {
    let rebuild = |(index, pads)| {
        let tree = Tree::new(context, index);
        let rebuilt = tree.rebuild(digits[index], pads, &openings.get(index));
        (expansion(index, &tree, &rebuilt.seeds), rebuilt.consistent)
    };
    let (expansions, consistent): (_, Vec<bool>) =
        pads.par_chunks(BITS).enumerate().map(rebuild).unzip();
    (expansions, !consistent.contains(&false))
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
