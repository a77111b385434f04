//! A reusable PCF for VOLE and OLE, from an expand-accumulate code. Its parameters are toy ones.
//!
//! A seed stands for a staircase over a few blocks: a start value, and one step in each block. The
//! weak PRF F reads it at a slot's public places, and adds up what it reads with public weights. A
//! staircase is a sum of point functions, so DPFs can share it times a scalar, or times another.

use super::{
    dpf::{DpfKey, Point},
    hash::Oracle,
    pcg::{Forest, Seed},
};
use blstrs::Scalar;
use ff::Field;
use rand_core::Rng;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

/// T.
const BLOCKS: usize = 2;
/// D: a block has 2^D places.
const DEPTH: usize = 3;
/// L.
const READS: usize = 2;
const TERMS: usize = BLOCKS * (DEPTH + 1);

/// A block's first term is a constant. Term 1 + i is a point function on the first i bits of a place.
fn depth_of(term: usize) -> usize {
    (term % (DEPTH + 1)).saturating_sub(1)
}

/// What a seed stands for. It is the same toward every peer, which makes the PCF reusable.
#[derive(ZeroizeOnDrop)]
pub struct Staircase {
    positions: Vec<usize>,
    payloads: Vec<Scalar>,
}

/// One term of a staircase at one public position, and its weight.
pub struct Read {
    term: usize,
    position: usize,
    weight: Scalar,
}

/// A slot's reads. `slot` must name the session and the slot.
pub fn row(slot: &Oracle) -> Vec<Read> {
    let mut rng = slot.rng();
    let mut reads = Vec::new();
    for _ in 0..READS {
        let first = rng.next_u32() as usize % BLOCKS * (DEPTH + 1);
        let place = rng.next_u32() as usize % (1 << DEPTH);
        let weight = Scalar::random(&mut rng);
        reads.push(Read {
            term: first,
            position: 0,
            weight,
        });
        // A place is beyond the step if, after some common bits, it has a 1 where the step has a 0.
        let ones = (0..DEPTH).filter(|bits| place >> (DEPTH - 1 - bits) & 1 == 1);
        reads.extend(ones.map(|bits| Read {
            term: first + 1 + bits,
            position: place >> (DEPTH - bits),
            weight,
        }));
    }
    reads
}

impl Staircase {
    pub fn from_seed(seed: &Seed) -> Self {
        let mut rng = Oracle::new("expand-accumulate noise").with(seed).rng();
        let mut stairs = Self {
            positions: Vec::new(),
            payloads: Vec::new(),
        };
        let mut height = Scalar::random(&mut rng);
        for _ in 0..BLOCKS {
            let offset = rng.next_u32() as usize % (1 << DEPTH);
            let step = Scalar::random(&mut rng);
            stairs.positions.push(0);
            stairs.payloads.push(height);
            // The zero terms stay, or their number would give the offset away.
            for bits in 0..DEPTH {
                let next_bit = Choice::from((offset >> (DEPTH - 1 - bits) & 1) as u8);
                stairs.positions.push(offset >> (DEPTH - bits));
                stairs
                    .payloads
                    .push(Scalar::conditional_select(&step, &Scalar::ZERO, next_bit));
            }
            height += step;
        }
        stairs
    }

    /// F at the slot with these reads.
    pub fn evaluate(&self, row: &[Read]) -> Scalar {
        let read = |read: &Read| {
            let is_here = self.positions[read.term].ct_eq(&read.position);
            read.weight
                * Scalar::conditional_select(&Scalar::ZERO, &self.payloads[read.term], is_here)
        };
        row.iter().map(read).sum()
    }

    /// Both sides' keys for F times a scalar: one DPF for each term.
    pub fn times_scalar(
        &self,
        scalar: &Scalar,
        context: Oracle,
        rng: &mut impl Rng,
    ) -> [Forest; 2] {
        let tree = |k: usize| {
            (
                depth_of(k),
                Point {
                    position: self.positions[k],
                    payload: self.payloads[k] * scalar,
                },
            )
        };
        plant((0..TERMS).map(tree), context, rng)
    }

    /// Both sides' keys for the product of two: one DPF for each two terms, on their joined positions.
    pub fn times(&self, other: &Self, context: Oracle, rng: &mut impl Rng) -> [Forest; 2] {
        let tree = |index: usize| {
            let (k, l) = (index / TERMS, index % TERMS);
            let position = self.positions[k] << depth_of(l) | other.positions[l];
            (
                depth_of(k) + depth_of(l),
                Point {
                    position,
                    payload: self.payloads[k] * other.payloads[l],
                },
            )
        };
        plant((0..TERMS * TERMS).map(tree), context, rng)
    }
}

fn plant(
    trees: impl Iterator<Item = (usize, Point)>,
    context: Oracle,
    rng: &mut impl Rng,
) -> [Forest; 2] {
    let keys = trees
        .zip(context.prgs())
        .map(|((depth, point), prg)| DpfKey::generate(depth, point, &prg, rng));
    Forest::both(keys)
}

/// An additive share of what [`Staircase::times_scalar`] shares.
pub fn vole_share(key: &Forest, row: &[Read]) -> Scalar {
    key.side.signed(
        row.iter()
            .map(|read| read.weight * key.trees[read.term].at(read.position))
            .sum(),
    )
}

/// An additive share of what [`Staircase::times`] shares.
pub fn ole_share(key: &Forest, row: &[Read]) -> Scalar {
    let product = |(x, y): (&Read, &Read)| {
        x.weight
            * y.weight
            * key.trees[x.term * TERMS + y.term].at(x.position << depth_of(y.term) | y.position)
    };
    key.side
        .signed(itertools::iproduct!(row, row).map(product).sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::testing::{rng, seeded};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn one_vector_correlates_with_each_of_several_peers(own: Seed, peers: [Seed; 3], slots: [u32; 4]) {
            let a = Staircase::from_seed(&own);
            let mut rng = rng(own[0].into());
            for peer in peers {
                let e = Staircase::from_seed(&peer);
                let key_share = Scalar::random(&mut rng);
                let voles = a.times_scalar(&key_share, Oracle::new("VOLE"), &mut rng);
                let oles = a.times(&e, Oracle::new("OLE"), &mut rng);
                for slot in slots {
                    let row = row(&Oracle::new("slot").with(&slot));
                    let value = a.evaluate(&row);
                    prop_assert_ne!(value, Scalar::ZERO);
                    prop_assert_eq!(vole_share(&voles[0], &row) + vole_share(&voles[1], &row), value * key_share);
                    prop_assert_eq!(ole_share(&oles[0], &row) + ole_share(&oles[1], &row), value * e.evaluate(&row));
                }
            }
        }

        #[test]
        fn a_block_steps_once_just_after_its_offset(seed: Seed) {
            let stairs = Staircase::from_seed(&seed);
            let height = |place: usize| {
                let ones = (0..DEPTH).filter(|bits| place >> (DEPTH - 1 - bits) & 1 == 1);
                let reads = ones.map(|bits| Read { term: 1 + bits, position: place >> (DEPTH - bits), weight: Scalar::ONE });
                stairs.evaluate(&reads.collect::<Vec<_>>())
            };
            let step = stairs.payloads[DEPTH + 1] - stairs.payloads[0];
            let mut heights: Vec<_> = (0..1 << DEPTH).map(height).chain([step]).collect();
            heights.dedup();
            prop_assert_eq!(heights, [Scalar::ZERO, step]);
        }
    }
}
