//! Arithmetic on 512 entries at once.

use super::plane::Plane;
use fearless_simd::{prelude::*, u64x8};
use std::{
    fmt::Debug,
    ops::{BitAnd, BitOr, BitXor},
};

/// A plane, in memory or in registers.
pub trait Bitwise:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
}

impl<P: Copy + BitAnd<Output = P> + BitOr<Output = P> + BitXor<Output = P>> Bitwise for P {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mod2<P = Plane>(pub(super) P);

/// No place is set in both planes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mod3<P = Plane> {
    pub(super) ones: P,
    pub(super) twos: P,
}

pub trait Ring<P>: Copy {
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn negated(self) -> Self;
    /// Changes each plane in the same way.
    fn map(self, change: impl Fn(P) -> P) -> Self;
}

impl<P: Bitwise> Ring<P> for Mod2<P> {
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
    fn map(self, change: impl Fn(P) -> P) -> Self {
        Self(change(self.0))
    }
}

/// The formulas are those of table 5 in Dinur et al., whose product has its two columns swapped.
impl<P: Bitwise> Ring<P> for Mod3<P> {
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
    fn map(self, change: impl Fn(P) -> P) -> Self {
        Self {
            ones: change(self.ones),
            twos: change(self.twos),
        }
    }
}

/// A ring's planes in memory.
pub trait Word: Ring<Plane> + Debug + Default + Eq + 'static {
    type Loaded<S: Simd>: Ring<u64x8<S>>;

    fn load<S: Simd>(&self, simd: S) -> Self::Loaded<S>;
    fn store<S: Simd>(loaded: Self::Loaded<S>) -> Self;

    /// Lane i of the result is lane `source(i)` of this word, or zero.
    #[inline(always)]
    fn shuffled(self, source: impl Fn(usize) -> Option<usize>) -> Self {
        self.map(
            #[inline(always)]
            |plane| Plane::new(|lane| source(lane).map_or(0, |source| plane.0[source])),
        )
    }
}

impl Word for Mod2 {
    type Loaded<S: Simd> = Mod2<u64x8<S>>;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Self::Loaded<S> {
        Mod2(self.0.0.simd_into(simd))
    }

    #[inline(always)]
    fn store<S: Simd>(Mod2(plane): Self::Loaded<S>) -> Self {
        Self(Plane(plane.into()))
    }
}

impl Word for Mod3 {
    type Loaded<S: Simd> = Mod3<u64x8<S>>;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Self::Loaded<S> {
        Mod3 {
            ones: self.ones.0.simd_into(simd),
            twos: self.twos.0.simd_into(simd),
        }
    }

    #[inline(always)]
    fn store<S: Simd>(Mod3 { ones, twos }: Self::Loaded<S>) -> Self {
        Self {
            ones: Plane(ones.into()),
            twos: Plane(twos.into()),
        }
    }
}
