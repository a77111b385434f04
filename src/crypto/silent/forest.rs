//! What both parties know of the trees of one batch.

use super::{
    element::{Element, hashed},
    messages::{Offer, Reply, Response},
    params::Shape,
};
use crate::crypto::{
    Buffer,
    dpf::{Block, Prg, kernel::CHILD_KEYS},
    fields::Fields,
    hash::{Digest, Oracle},
};
use rayon::prelude::*;
use std::sync::Mutex;
use subtle::Choice;

/// One task takes this many trees, whose leaves fill whole cache lines.
const NEIGHBOURS: usize = 8;

#[derive(Clone, Copy, PartialEq, serde::Serialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Security {
    Passive,
    /// With the checks of figures 13 and 16.
    Malicious,
}

/// The decisions that a simulation can replace.
#[derive(Clone, Copy)]
pub struct Rules {
    /// How many leaves of a tree are summed.
    pub summed_leaves: fn(&Shape) -> usize,
    /// Whether the challenge is hashed from this field of the offer.
    pub binds: fn(&str) -> bool,
    /// Which of the independent weights a leaf gets.
    pub weight_of: fn(usize) -> usize,
    /// Whether a tree passes, given its number, and whether its tags and its fold fit.
    pub passes: fn(usize, Choice, Choice) -> Choice,
}

impl Rules {
    pub const SAFE: Self = Self {
        // A receiver can puncture an unused leaf, and would then know all the others.
        summed_leaves: |shape| 1 << shape.depth(),
        binds: |_| true,
        weight_of: |leaf| leaf,
        passes: |_, tags_fit, fold_fits| tags_fit & fold_fits,
    };
}

/// A value, and beside it what hides that value in the second check. They are Δ and χ, or shares of those.
#[derive(Clone, Copy, Default)]
pub struct Masked<E> {
    pub value: E,
    pub mask: E,
}

impl<E: Element> Masked<E> {
    pub fn draw(rng: &mut impl rand_core::Rng) -> Self {
        Self {
            value: E::draw(rng),
            mask: E::draw(rng),
        }
    }
}

pub struct Challenge<E> {
    pub tau: E,
    /// τ_i, which all trees share.
    pub weights: Vec<E>,
}

impl<E: Element> Challenge<E> {
    pub(super) fn fold(&self, masks: &[E], values: &[E]) -> E {
        let weigh = |column: &[E]| E::dot(&self.weights[..column.len()], column);
        weigh(masks).plus(self.tau.times(weigh(values)))
    }
}

pub struct Forest {
    pub shape: Shape,
    pub security: Security,
    pub rules: Rules,
    pub(super) oracle: Oracle,
}

impl Forest {
    /// `context` must name the session, both parties and the OTs, and hold all that the receiver has sent since.
    pub fn new(shape: Shape, security: Security, context: &Oracle) -> Self {
        let sizes = (shape.trees as u64, shape.length as u64);
        // A watched oracle would keep a copy of every tag.
        let oracle = Oracle::new("silent trees")
            .with(&context.digest())
            .with(&sizes)
            .with(&(security as u8));
        Self {
            shape,
            security,
            rules: Rules::SAFE,
            oracle,
        }
    }

    pub fn is_checked(&self) -> bool {
        self.security == Security::Malicious
    }

    /// The shape of the sender's messages.
    pub fn blank<E: Element>(&self) -> Reply<Vec<E>> {
        let checked = if self.is_checked() {
            self.shape.trees
        } else {
            0
        };
        let elements = |count| vec![E::default(); count];
        Reply {
            offer: Offer {
                levels: vec![0; 2 * self.shape.transfers()],
                values: elements(self.shape.trees),
                masks: elements(checked),
                tag_sums: vec![Digest::default(); checked],
                tag_hashes: vec![Digest::default(); checked],
            },
            response: Response {
                masked_delta: elements(checked.min(1)),
                folds: elements(checked),
            },
        }
    }

    /// The seed of the challenge in the form with two messages (section 6.6).
    pub fn fiat_shamir<E: Element>(&self, offer: &Offer<Vec<E>>) -> Digest {
        let offer = offer.encoded();
        let bound = offer
            .fields
            .iter()
            .filter(|field| (self.rules.binds)(&field.name));
        let parts = bound.map(|field| &offer.bytes[field.bytes.clone()]);
        parts
            .fold(self.oracle.clone().bytes(b"offer"), Oracle::bytes)
            .digest()
    }

    pub fn challenge<E: Element>(&self, seed: &Digest) -> Challenge<E> {
        let mut rng = self.oracle.clone().bytes(b"challenge").with(seed).rng();
        let leaves = 0..usize::from(self.is_checked()) << self.shape.depth();
        let drawn: Vec<E> = leaves.clone().map(|_| E::draw(&mut rng)).collect();
        Challenge {
            tau: E::draw(&mut rng),
            weights: leaves
                .map(|leaf| drawn[(self.rules.weight_of)(leaf)])
                .collect(),
        }
    }

    pub(super) fn tree(&self, index: usize) -> Tree {
        let oracle = self.oracle.clone().bytes(b"tree").with(&(index as u64));
        let [prg, for_checks] = [0u8, 1].map(|part| oracle.clone().with(&part).prg());
        Tree {
            prg,
            for_checks,
            oracle,
            summed: (self.rules.summed_leaves)(&self.shape),
        }
    }

    /// Puts each tree's values in their places in the vector, and collects what else `each` returns.
    pub fn gather<E: Element, T: Send>(
        &self,
        each: impl Fn(usize) -> (Buffer<E>, T) + Sync,
    ) -> (Buffer<E>, Vec<T>) {
        let Shape { trees, length } = self.shape;
        let vector = Mutex::new(Buffer::zeroed(length));
        let task = |first: usize| {
            let (columns, results): (Vec<_>, Vec<_>) =
                (first..trees.min(first + NEIGHBOURS)).map(&each).unzip();
            let columns: Vec<&[E]> = columns.iter().map(|column| &**column).collect();
            E::interleave(
                &columns,
                trees,
                &mut vector.lock().expect("no task panics here")[first..],
            );
            results
        };
        let results: Vec<Vec<T>> = (0..trees)
            .into_par_iter()
            .step_by(NEIGHBOURS)
            .map(task)
            .collect();
        let vector = vector.into_inner().expect("no task has panicked");
        (vector, results.into_iter().flatten().collect())
    }
}

/// One tree's hashes. A leaf's value s, mask ω and tag all come from the same 127 bits.
pub(super) struct Tree {
    pub prg: Prg,
    for_checks: Prg,
    oracle: Oracle,
    summed: usize,
}

impl Tree {
    /// With their sum, as are the next two.
    pub fn values<E: Element>(&self, leaves: &[Block]) -> (Buffer<E>, E) {
        E::of_leaves(&self.prg, &leaves[..self.summed])
    }

    pub fn masks<E: Element>(&self, leaves: &[Block]) -> (Buffer<E>, E) {
        E::of_leaves(&self.for_checks, &leaves[..self.summed])
    }

    /// The low halves and the high ones.
    pub fn tags(&self, leaves: &[Block]) -> [(Buffer<Block>, Block); 2] {
        CHILD_KEYS.map(|key| hashed(&self.for_checks, key, leaves))
    }

    pub fn hash_tags(&self, tags: &[(Buffer<Block>, Block); 2]) -> Digest {
        // BLAKE3 is fastest on an input that starts at a chunk's boundary.
        let digests = tags
            .iter()
            .map(|(half, _)| blake3::hash(bytemuck::cast_slice(half)));
        digests
            .fold(self.oracle.clone().bytes(b"tags"), |oracle, half| {
                oracle.bytes(half.as_bytes())
            })
            .digest()
    }
}
