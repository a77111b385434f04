//! Vectors and matrices. An operation on two of different lengths panics.

use super::word::{Mod2, Mod3, WORDS, Word};
use rand_core::Rng;
use std::{
    array::from_fn,
    iter::Sum,
    ops::{Add, Mul, Sub},
};

pub type Bits = Vector<Mod2>;
pub type Trits = Vector<Mod3>;

/// Every place past its length is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Vector<W> {
    len: usize,
    words: [W; WORDS],
}

impl<W: Word> Vector<W> {
    pub const LONGEST: usize = 64 * WORDS;

    /// `word` is asked only for the words that are in use.
    fn new(len: usize, mut word: impl FnMut(usize) -> W) -> Self {
        assert!(len <= Self::LONGEST);
        let cut = |index: usize| match len.saturating_sub(64 * index) {
            0 => W::default(),
            used => word(index).map(|plane| plane & u64::MAX >> 64_usize.saturating_sub(used)),
        };
        Self {
            len,
            words: from_fn(cut),
        }
    }

    pub fn zero(len: usize) -> Self {
        Self::new(len, |_| W::default())
    }

    pub fn random(len: usize, rng: &mut dyn Rng) -> Self {
        Self::new(len, |_| W::random(rng))
    }

    pub fn of(entries: &[W::Entry]) -> Self {
        Self::new(entries.len(), |index| {
            W::of(&entries[64 * index..entries.len().min(64 * index + 64)])
        })
    }

    pub fn entries(&self) -> Vec<W::Entry> {
        let mut entries = Vec::with_capacity(Self::LONGEST);
        self.words[..self.len.div_ceil(64)]
            .iter()
            .for_each(|word| entries.extend(word.entries()));
        entries.truncate(self.len);
        entries
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Times entry `index` of `factors`.
    pub fn scaled(self, factors: &Self, index: usize) -> Self {
        let factor = factors.words[index / 64].spread(index % 64);
        Self {
            words: self.words.map(|word| word.times(factor)),
            ..self
        }
    }

    /// The circulant matrix with this first column, times `other`. Both have 256 entries.
    pub fn cyclic(&self, other: &Self) -> Self {
        assert!(self.len == 256 && other.len == 256);
        let [a, b] = [self, other].map(|factor| &factor.words.as_chunks().0[0]);
        let product = W::cyclic(a, b);
        Self::new(self.len, |index| product[index])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(W, W) -> W) -> Self {
        assert_eq!(self.len, other.len);
        for (own, other) in self.words.iter_mut().zip(other.words) {
            *own = combine(*own, other);
        }
        self
    }
}

impl Bits {
    /// The first `len` bits of the blocks, from the lowest bit of the first.
    pub fn of_blocks(len: usize, blocks: &[u128]) -> Self {
        Self::new(len, |index| {
            Mod2((blocks[index / 2] >> (index % 2 * 64)) as u64)
        })
    }

    pub fn blocks(&self) -> [u128; WORDS / 2] {
        from_fn(|index| {
            u128::from(self.words[2 * index + 1].0) << 64 | u128::from(self.words[2 * index].0)
        })
    }

    pub fn ones(len: usize) -> Self {
        Self::new(len, |_| Mod2(u64::MAX))
    }

    /// The same zeros and ones, modulo 3.
    pub fn lifted(&self) -> Trits {
        Vector {
            len: self.len,
            words: self.words.map(|Mod2(ones)| Mod3 { ones, twos: 0 }),
        }
    }
}

impl Trits {
    /// Where it is 0, where it is 1, and where it is 2.
    pub fn places(&self) -> [Bits; 3] {
        let plane = |of: fn(Mod3) -> u64| Bits::new(self.len, |index| Mod2(of(self.words[index])));
        [
            plane(|word| !(word.ones | word.twos)),
            plane(|word| word.ones),
            plane(|word| word.twos),
        ]
    }
}

impl<W: Word> Add for Vector<W> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, W::plus)
    }
}

impl<W: Word> Sub for Vector<W> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |own, other| own.plus(other.negated()))
    }
}

/// Entry by entry.
impl<W: Word> Mul for Vector<W> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.zip(other, W::times)
    }
}

impl<W: Word> Sum for Vector<W> {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.reduce(Add::add).unwrap_or_default()
    }
}

pub struct Matrix<W> {
    rows: usize,
    columns: Vec<[W; WORDS]>,
}

impl<W: Word> Matrix<W> {
    pub fn random(rows: usize, columns: usize, rng: &mut dyn Rng) -> Self {
        Self {
            rows,
            columns: (0..columns)
                .map(|_| Vector::random(rows, rng).words)
                .collect(),
        }
    }

    pub fn times(&self, vector: &Vector<W>) -> Vector<W> {
        assert_eq!(vector.len, self.columns.len());
        Vector {
            len: self.rows,
            words: W::combination(&self.columns, &vector.words, self.rows),
        }
    }
}

impl Matrix<Mod2> {
    /// The same zeros and ones, modulo 3.
    pub fn lifted(&self) -> Matrix<Mod3> {
        let lifted = |&words| {
            Bits {
                len: self.rows,
                words,
            }
            .lifted()
            .words
        };
        Matrix {
            rows: self.rows,
            columns: self.columns.iter().map(lifted).collect(),
        }
    }
}
