//! Arithmetic on 64 entries at once.

use crate::trit::Trit;
use rand_core::Rng;
use std::fmt::Debug;

/// 64 entries, of which the first is in the lowest place.
pub trait Word: Copy + Debug + Default + Eq + 'static {
    type Entry: Copy + Default + Eq;

    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn negated(self) -> Self;
    /// Applies `change` to each plane of this word, with the same plane of the other.
    fn zip(self, other: Self, change: impl Fn(u64, u64) -> u64) -> Self;

    fn random(rng: &mut dyn Rng) -> Self;
    /// At most 64.
    fn of(entries: &[Self::Entry]) -> Self;
    fn entries(self) -> [Self::Entry; 64];

    /// The sum of each column times its weight. This and `cyclic` are here so that this crate compiles their loops.
    fn combination(
        columns: &[[Self; WORDS]],
        weights: &[Self; WORDS],
        rows: usize,
    ) -> [Self; WORDS];
    /// The product modulo X^256 − 1.
    fn cyclic(a: &[Self; 4], b: &[Self; 4]) -> [Self; 4];

    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |plane, _| change(plane))
    }

    /// 64 copies of one entry.
    #[inline(always)]
    fn spread(self, place: usize) -> Self {
        self.map(|plane| (plane >> place & 1).wrapping_neg())
    }
}

/// Of the longest vector.
pub const WORDS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mod2(pub(super) u64);

/// No place is set in both planes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mod3 {
    pub(super) ones: u64,
    pub(super) twos: u64,
}

impl Word for Mod2 {
    type Entry = bool;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn negated(self) -> Self {
        self
    }

    #[inline(always)]
    fn zip(self, other: Self, change: impl Fn(u64, u64) -> u64) -> Self {
        Self(change(self.0, other.0))
    }

    fn random(rng: &mut dyn Rng) -> Self {
        Self(rng.next_u64())
    }

    fn of(entries: &[bool]) -> Self {
        Self(plane(entries, u8::from))
    }

    fn entries(self) -> [bool; 64] {
        std::array::from_fn(|place| self.0 >> place & 1 == 1)
    }

    fn combination(
        columns: &[[Self; WORDS]],
        weights: &[Self; WORDS],
        rows: usize,
    ) -> [Self; WORDS] {
        combination(columns, weights, rows)
    }

    fn cyclic(a: &[Self; 4], b: &[Self; 4]) -> [Self; 4] {
        cyclic(*a, b)
    }
}

/// The formulas are those of table 5 in Dinur et al., whose product has its two columns swapped.
impl Word for Mod3 {
    type Entry = Trit;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let mixed = (self.ones | other.twos) ^ (self.twos | other.ones);
        Self {
            ones: (self.twos | other.twos) ^ mixed,
            twos: (self.ones | other.ones) ^ mixed,
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self {
            ones: self.ones & other.ones | self.twos & other.twos,
            twos: self.ones & other.twos | self.twos & other.ones,
        }
    }

    fn negated(self) -> Self {
        Self {
            ones: self.twos,
            twos: self.ones,
        }
    }

    #[inline(always)]
    fn zip(self, other: Self, change: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            ones: change(self.ones, other.ones),
            twos: change(self.twos, other.twos),
        }
    }

    /// A place that is set in both planes is drawn again.
    fn random(rng: &mut dyn Rng) -> Self {
        let (mut ones, mut twos) = (u64::MAX, u64::MAX);
        while ones & twos != 0 {
            let settled = !(ones & twos);
            ones &= settled | rng.next_u64();
            twos &= settled | rng.next_u64();
        }
        Self { ones, twos }
    }

    fn of(entries: &[Trit]) -> Self {
        Self {
            ones: plane(entries, |trit| trit.value() & 1),
            twos: plane(entries, |trit| trit.value() >> 1),
        }
    }

    fn entries(self) -> [Trit; 64] {
        std::array::from_fn(|place| {
            Trit::new((self.ones >> place & 1 | (self.twos >> place & 1) << 1) as u8)
        })
    }

    fn combination(
        columns: &[[Self; WORDS]],
        weights: &[Self; WORDS],
        rows: usize,
    ) -> [Self; WORDS] {
        combination(columns, weights, rows)
    }

    fn cyclic(a: &[Self; 4], b: &[Self; 4]) -> [Self; 4] {
        cyclic(*a, b)
    }
}

fn plane<T: Copy>(entries: &[T], bit: impl Fn(T) -> u8) -> u64 {
    entries
        .iter()
        .rev()
        .fold(0, |plane, &entry| plane << 1 | u64::from(bit(entry)))
}

fn combination<W: Word>(columns: &[[W; WORDS]], weights: &[W; WORDS], rows: usize) -> [W; WORDS] {
    fn first<W: Word, const USED: usize>(
        columns: &[[W; WORDS]],
        weights: &[W; WORDS],
    ) -> [W; WORDS] {
        let mut sum = [W::default(); WORDS];
        for (columns, weights) in columns.chunks(64).zip(weights) {
            for (place, column) in columns.iter().enumerate() {
                let weight = weights.spread(place);
                for word in 0..USED {
                    sum[word] = sum[word].plus(column[word].times(weight));
                }
            }
        }
        sum
    }
    match rows {
        ..=128 => first::<W, 2>(columns, weights),
        129..=256 => first::<W, 4>(columns, weights),
        _ => first::<W, WORDS>(columns, weights),
    }
}

fn cyclic<W: Word>(mut rotated: [W; 4], weights: &[W; 4]) -> [W; 4] {
    let mut sum = [W::default(); 4];
    for place in 0..64 {
        // A rotation by whole words costs nothing, so one rotation by bits serves four weights.
        for (offset, weights) in weights.iter().enumerate() {
            let weight = weights.spread(place);
            sum = std::array::from_fn(|word| {
                sum[word].plus(rotated[(word + 4 - offset) % 4].times(weight))
            });
        }
        rotated = std::array::from_fn(|word| {
            rotated[word].zip(rotated[(word + 3) % 4], |own, below| own << 1 | below >> 63)
        });
    }
    sum
}
