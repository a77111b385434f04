//! Vectors and matrices. An operation on two of different lengths panics.

use super::{
    entries::Entries,
    plane::{LANES, Plane},
    products::packed,
    word::{Mod2, Mod3},
};
use rand_core::Rng;
use std::{
    iter::Sum,
    ops::{Add, Mul, Sub},
};

pub type Bits = Vector<Mod2>;
pub type Trits = Vector<Mod3>;

/// Every place past its length is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Vector<W> {
    len: usize,
    word: W,
}

impl<W: Entries> Vector<W> {
    pub const LONGEST: usize = 64 * LANES;

    fn new(len: usize, word: W) -> Self {
        assert!(len <= Self::LONGEST);
        Self { len, word }
    }

    pub fn zero(len: usize) -> Self {
        Self::new(len, W::default())
    }

    pub fn random(len: usize, rng: &mut dyn Rng) -> Self {
        Self::new(len, W::random(len, rng))
    }

    pub fn of(entries: &[W::Entry]) -> Self {
        Self::new(entries.len(), W::of(entries))
    }

    pub fn entries(&self) -> Vec<W::Entry> {
        self.word.entries(self.len)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Times entry `index` of `factors`.
    pub fn scaled(self, factors: &Self, index: usize) -> Self {
        let factor = factors
            .word
            .map(|plane| Plane([u64::from(plane.bit(index)).wrapping_neg(); LANES]));
        Self::new(self.len, self.word.times(factor))
    }

    /// The circulant matrix with this first column, times `other`. Both have 256 entries.
    pub fn cyclic(&self, other: &Self) -> Self {
        assert!(self.len == 256 && other.len == 256);
        Self::new(self.len, self.word.cyclic(&other.word))
    }
}

impl Bits {
    /// The first `len` bits of the blocks, from the lowest bit of the first.
    pub fn of_blocks(len: usize, blocks: &[u128]) -> Self {
        let plane = Plane::new(|lane| {
            blocks
                .get(lane / 2)
                .map_or(0, |block| (block >> (lane % 2 * 64)) as u64)
        });
        Self::new(len, Mod2(plane & Plane::ones(len)))
    }

    pub fn blocks(&self) -> [u128; LANES / 2] {
        let Mod2(Plane(lanes)) = self.word;
        std::array::from_fn(|block| {
            u128::from(lanes[2 * block + 1]) << 64 | u128::from(lanes[2 * block])
        })
    }

    pub fn ones(len: usize) -> Self {
        Self::new(len, Mod2(Plane::ones(len)))
    }

    /// The same zeros and ones, modulo 3.
    pub fn lifted(&self) -> Trits {
        Trits::new(self.len, self.word.lifted())
    }
}

impl Mod2 {
    fn lifted(&self) -> Mod3 {
        Mod3 {
            ones: self.0,
            twos: Plane::default(),
        }
    }
}

impl Trits {
    /// Where it is 0, where it is 1, and where it is 2.
    pub fn places(&self) -> [Bits; 3] {
        let Mod3 { ones, twos } = self.word;
        [Plane::ones(self.len) ^ ones ^ twos, ones, twos]
            .map(|plane| Bits::new(self.len, Mod2(plane)))
    }
}

impl<W: Entries> Add for Vector<W> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        assert_eq!(self.len, other.len);
        Self {
            word: self.word.plus(other.word),
            ..self
        }
    }
}

impl<W: Entries> Sub for Vector<W> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self {
            word: other.word.negated(),
            ..other
        })
    }
}

/// Entry by entry.
impl<W: Entries> Mul for Vector<W> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        assert_eq!(self.len, other.len);
        Self {
            word: self.word.times(other.word),
            ..self
        }
    }
}

impl<W: Entries> Sum for Vector<W> {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.reduce(Add::add).unwrap_or_default()
    }
}

pub struct Matrix<W> {
    rows: usize,
    width: usize,
    columns: Vec<W>,
}

/// Of one column.
fn lanes(rows: usize) -> usize {
    rows.div_ceil(64).next_power_of_two().max(2)
}

impl<W: Entries> Matrix<W> {
    pub fn random(rows: usize, width: usize, rng: &mut dyn Rng) -> Self {
        let columns: Vec<W> = (0..width).map(|_| Vector::random(rows, rng).word).collect();
        Self {
            rows,
            width,
            columns: packed(&columns, lanes(rows)),
        }
    }

    pub fn times(&self, vector: &Vector<W>) -> Vector<W> {
        assert_eq!(vector.len, self.width);
        Vector::new(
            self.rows,
            W::combination(&self.columns, lanes(self.rows), &vector.word),
        )
    }
}

impl Matrix<Mod2> {
    /// The same zeros and ones, modulo 3.
    pub fn lifted(&self) -> Matrix<Mod3> {
        Matrix {
            rows: self.rows,
            width: self.width,
            columns: self.columns.iter().map(Mod2::lifted).collect(),
        }
    }
}
