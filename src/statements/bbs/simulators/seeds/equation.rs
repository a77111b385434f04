//! A pair's key equation, as a predicate on the honest party's offsets, and what follows if it holds.
//!
//! The equation is affine in each honest payload and in the key share. Those are hidden, so it holds
//! only if each has the coefficient zero, and the rest adds up to the corrupt party's Z.

use super::trees::Trees;
use crate::{
    crypto::pcg::{Dense, PcgParams, Ring},
    protocols::{
        interfaces::{Challenges, Correlation, PeerColumns},
        seedgen::checks::Fold,
    },
    uc::PartyId,
};
use blstrs::Scalar;
use ff::Field;
use rand_core::Rng;
use rayon::prelude::*;
use std::collections::BTreeMap;
use zeroize::Zeroizing;

/// How many sets of offsets the simulator tries. A cheat that passes for fewer than about one in
/// this many is beyond it.
const TRIES: usize = 1 << 18;

/// What the corrupt party has told F_zero.
pub struct Claim {
    pub a: Scalar,
    pub b: Scalar,
    pub key_share: Scalar,
    pub z: Scalar,
}

/// Where a term stands in a party's noise.
#[derive(Clone, Copy)]
enum Term {
    KeyShare,
    /// Vector 0 is a, 1 is e and 2 is s.
    Noise {
        vector: usize,
        index: usize,
    },
}

pub struct Equation {
    params: PcgParams,
    trees: Trees,
    claim: Claim,
    mu: Scalar,
    /// Of the products with the honest party's a, and with the corrupt party's.
    weights: [Scalar; 2],
    /// For each term, what it folds to at offset 0 with payload 1.
    units: Vec<Scalar>,
    /// Of the fold's point, over a tree's leaves.
    powers: Vec<Scalar>,
    /// For each honest term.
    trees_of: Vec<Vec<usize>>,
}

impl Equation {
    pub fn new(
        params: PcgParams,
        trees: Trees,
        claim: Claim,
        fold: &Fold,
        challenges: Challenges,
        [honest, corrupt]: [PartyId; 2],
    ) -> Self {
        let unit = |term| match locate(&params, term) {
            Term::KeyShare => challenges.mu,
            Term::Noise { vector, index } => fold.unit(vector, index),
        };
        let powers = std::iter::successors(Some(Scalar::ONE), |power| Some(power * fold.point()));
        let mut trees_of = vec![Vec::new(); trees.payloads.len()];
        for tree in 0..trees.layout.trees() {
            trees_of[trees.terms(tree).honest].push(tree);
        }
        Self {
            params,
            claim,
            mu: challenges.mu,
            weights: [
                challenges.weight(honest, corrupt),
                challenges.weight(corrupt, honest),
            ],
            units: (0..trees_of.len()).map(unit).collect(),
            powers: powers.take(1 << params.depth()).collect(),
            trees_of,
            trees,
        }
    }

    fn is_of_a(&self, term: usize) -> bool {
        term < self.params.terms()
    }

    /// Whether the honest term's trees, at this offset, multiply it by what the corrupt party claims.
    fn has_no_slope(&self, term: usize, offset: usize) -> bool {
        let Claim {
            a, b, key_share, ..
        } = self.claim;
        let claimed = if self.is_of_a(term) {
            b + self.mu * key_share
        } else {
            a
        };
        let actual = |&tree: &usize| {
            let theirs = self.trees.terms(tree).corrupt;
            self.units[theirs]
                * self.trees.payloads[theirs]
                * self.powers[self.trees.position(tree, offset)]
        };
        self.trees_of[term].iter().map(actual).sum::<Scalar>() == claimed * self.powers[offset]
    }

    /// The part of Z that the corrupt party must have from this honest term's trees.
    fn constant(&self, term: usize, offset: usize) -> Scalar {
        let folded = |&tree: &usize| {
            let share = self.trees.share(tree, offset);
            let value: Scalar = share
                .iter()
                .zip(&self.powers)
                .map(|(share, power)| share * power)
                .sum();
            self.units[self.trees.terms(tree).corrupt] * value
        };
        let sum: Scalar = self.trees_of[term].par_iter().map(folded).sum();
        self.weights[usize::from(!self.is_of_a(term))] * self.units[term] * sum
    }

    /// `vectors` has the offsets of the honest a, e and s.
    pub fn holds(&self, vectors: &[Vec<usize>]) -> bool {
        let offsets = [&vectors[0][..], &[0], &vectors[1..].concat()].concat();
        let terms = || offsets.iter().copied().enumerate();
        terms().all(|(term, offset)| self.has_no_slope(term, offset))
            && terms()
                .map(|(term, offset)| self.constant(term, offset))
                .sum::<Scalar>()
                == self.claim.z
    }

    /// Random offsets, one for each term, for which it holds. Once it has held for the honest ones,
    /// the expected number of tries is small.
    pub fn sample(&self, rng: &mut impl Rng) -> Option<Vec<usize>> {
        let mut known = BTreeMap::new();
        let mut draw = |term: usize| {
            let block = match locate(&self.params, term) {
                Term::KeyShare => 1,
                Term::Noise { .. } => self.params.block(),
            };
            (0..TRIES).find_map(|_| {
                let offset = rng.next_u64() as usize % block;
                let constant = || {
                    self.has_no_slope(term, offset)
                        .then(|| self.constant(term, offset))
                };
                Some((
                    offset,
                    (*known.entry((term, offset)).or_insert_with(constant))?,
                ))
            })
        };
        for _ in 0..TRIES {
            let (offsets, constants): (Vec<usize>, Vec<Scalar>) = (0..self.trees_of.len())
                .map(&mut draw)
                .collect::<Option<_>>()?;
            if constants.iter().sum::<Scalar>() == self.claim.z {
                return Some(offsets);
            }
        }
        None
    }

    /// The polynomial that a term belongs to, and the exponent of its offset 0.
    fn place(&self, term: usize) -> (usize, isize) {
        match locate(&self.params, term) {
            Term::KeyShare => (0, 0),
            Term::Noise { index, .. } => (
                index / self.params.tau(),
                self.params.block_start(index) as isize,
            ),
        }
    }

    /// The corrupt party's vectors, if the honest offsets are these. All that pass give the same.
    pub fn vectors(&self, ring: &Ring, offsets: &[usize]) -> Correlation {
        let terms = self.params.terms();
        let mut vectors: Vec<_> = (0..self.trees_of.len() / terms)
            .map(|_| Dense::zero(&self.params))
            .collect();
        // Its a is read off the honest key share's trees, and its e and s off those of the first term of a.
        for honest in [terms, 0] {
            for &tree in &self.trees_of[honest] {
                let theirs = self.trees.terms(tree).corrupt;
                if let Term::Noise { vector, .. } = locate(&self.params, theirs) {
                    let (polynomial, start) = self.place(theirs);
                    let offset = self.trees.position(tree, offsets[honest]) as isize
                        - offsets[honest] as isize;
                    vectors[vector].add(
                        [0, polynomial],
                        start + offset,
                        &[self.trees.payloads[theirs]],
                    );
                }
            }
        }
        let mut factors: Vec<_> = vectors
            .into_iter()
            .map(|vector| ring.expand_dense(vector))
            .collect();
        Correlation {
            key_share: Zeroizing::new(self.trees.payloads[terms]),
            a: factors.remove(0),
            factors,
            peers: BTreeMap::new(),
            prf_keys: BTreeMap::new(),
        }
    }

    /// Likewise, its shares of the products.
    pub fn shares(&self, ring: &Ring, offsets: &[usize]) -> PeerColumns {
        let zero = || Dense::zero(&self.params);
        let [mut our_vole, mut their_vole] = [zero(), zero()];
        let mut oles: Vec<_> = (1..self.trees_of.len() / self.params.terms())
            .map(|_| zero())
            .collect();
        for (honest, trees) in self.trees_of.iter().enumerate() {
            let shares: Vec<_> = trees
                .par_iter()
                .map(|&tree| self.trees.share(tree, offsets[honest]))
                .collect();
            for (&tree, share) in trees.iter().zip(shares) {
                let corrupt = self.trees.terms(tree).corrupt;
                let column = match locate(&self.params, honest.max(corrupt)) {
                    Term::KeyShare if self.is_of_a(corrupt) => &mut our_vole,
                    Term::KeyShare => &mut their_vole,
                    Term::Noise { vector, .. } => &mut oles[vector - 1],
                };
                let [(i, first), (j, second)] = [honest, corrupt].map(|term| self.place(term));
                column.add([i.min(j), i.max(j)], first + second, &share);
            }
        }
        PeerColumns {
            our_vole: ring.expand_dense(our_vole),
            their_vole: ring.expand_dense(their_vole),
            oles: oles.into_iter().map(|ole| ring.expand_dense(ole)).collect(),
        }
    }
}

/// Terms are numbered as the adder has them: those of a, the key share, those of e, those of s.
fn locate(params: &PcgParams, term: usize) -> Term {
    let terms = params.terms();
    if term == terms {
        return Term::KeyShare;
    }
    let place = term - usize::from(term > terms);
    Term::Noise {
        vector: place / terms,
        index: place % terms,
    }
}
