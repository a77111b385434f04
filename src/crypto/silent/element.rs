//! The two fields of a VOLE: GF(2^128), and the scalar field.

use crate::crypto::{
    Buffer, binary,
    dpf::{Block, Kernel, Prg, kernel::LEAF_KEYS, random_block},
    fields::Atom,
    ggm, wide,
};
use blstrs::Scalar;
use ff::Field;
use rand_core::Rng;
use subtle::{ConditionallySelectable, ConstantTimeEq};

pub trait Element:
    Atom + Default + ConditionallySelectable + ConstantTimeEq + Send + Sync + 'static
{
    const UNIT: Self;

    fn draw(rng: &mut impl Rng) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn dot(a: &[Self], b: &[Self]) -> Self;

    /// Zero for zero.
    fn inverse(self) -> Self;

    /// An element from each leaf, and their sum.
    fn of_leaves(prg: &Prg, leaves: &[Block]) -> (Buffer<Self>, Self);

    /// Touches all entries alike.
    fn add_at(entries: &mut [Self], place: usize, value: Self);

    /// Starts each row of this `width` with one entry of each column.
    fn interleave(columns: &[&[Self]], width: usize, rows: &mut [Self]) {
        ggm::interleave(columns, width, rows);
    }
}

impl Element for Block {
    const UNIT: Self = binary::ONE;

    fn draw(rng: &mut impl Rng) -> Self {
        random_block(rng)
    }

    fn plus(self, other: Self) -> Self {
        self ^ other
    }

    fn minus(self, other: Self) -> Self {
        self ^ other
    }

    fn times(self, other: Self) -> Self {
        binary::times(self, other)
    }

    fn dot(a: &[Self], b: &[Self]) -> Self {
        binary::dot(a, b)
    }

    /// The power 2 + 4 + … + 2^127.
    fn inverse(self) -> Self {
        let squares = std::iter::successors(Some(self), |&power| Some(power.times(power)));
        squares.skip(1).take(127).fold(Self::UNIT, Self::times)
    }

    fn of_leaves(prg: &Prg, leaves: &[Block]) -> (Buffer<Self>, Self) {
        hashed(prg, LEAF_KEYS[0], leaves)
    }

    fn add_at(entries: &mut [Self], place: usize, value: Self) {
        ggm::add_at(entries, place, value);
    }

    fn interleave(columns: &[&[Self]], width: usize, rows: &mut [Self]) {
        ggm::interleave_blocks(columns, width, rows);
    }
}

/// H_key of each leaf's seed, and the XOR of those.
pub fn hashed(prg: &Prg, key: usize, leaves: &[Block]) -> (Buffer<Block>, Block) {
    let mut blocks = Buffer::from(leaves);
    let sum = Kernel::best().sweep(prg, key, ggm::SEED, &mut blocks);
    (blocks, sum)
}

impl Element for Scalar {
    const UNIT: Self = Self::ONE;

    fn draw(rng: &mut impl Rng) -> Self {
        Self::random(rng)
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn minus(self, other: Self) -> Self {
        self - other
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    fn dot(a: &[Self], b: &[Self]) -> Self {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    fn inverse(self) -> Self {
        self.invert().unwrap_or(Self::ZERO)
    }

    fn of_leaves(prg: &Prg, leaves: &[Block]) -> (Buffer<Self>, Self) {
        let parts = LEAF_KEYS.map(|key| hashed(prg, key, leaves).0);
        let scalar =
            |leaf: usize| wide::scalar_from_blocks(parts.each_ref().map(|part| part[leaf]));
        let scalars: Buffer<Self> = (0..leaves.len()).map(scalar).collect();
        let sum = scalars.iter().sum();
        (scalars, sum)
    }

    fn add_at(entries: &mut [Self], place: usize, value: Self) {
        for (index, entry) in entries.iter_mut().enumerate() {
            *entry += Self::conditional_select(&Self::ZERO, &value, index.ct_eq(&place));
        }
    }
}
