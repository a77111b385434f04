//! One bit of each of 512 entries.

use std::ops::{BitAnd, BitOr, BitXor};

pub const LANES: usize = 8;

/// The first bit is the lowest of the first lane.
#[repr(align(64))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plane(pub [u64; LANES]);

impl Plane {
    #[inline(always)]
    pub fn new(mut lane: impl FnMut(usize) -> u64) -> Self {
        Self([
            lane(0),
            lane(1),
            lane(2),
            lane(3),
            lane(4),
            lane(5),
            lane(6),
            lane(7),
        ])
    }

    /// The first `count` bits.
    pub fn ones(count: usize) -> Self {
        Self::new(|lane| !u64::MAX.unbounded_shl(count.saturating_sub(64 * lane) as u32))
    }

    pub fn of<T: Copy>(entries: &[T], bit: impl Fn(T) -> bool) -> Self {
        let mut lanes = entries.chunks(64).map(|entries| {
            entries
                .iter()
                .rev()
                .fold(0, |lane, &entry| lane << 1 | u64::from(bit(entry)))
        });
        Self::new(|_| lanes.next().unwrap_or(0))
    }

    pub fn bit(&self, place: usize) -> bool {
        self.0[place / 64] >> (place % 64) & 1 == 1
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident: $method:ident),*) => {$(
        impl $operator for Plane {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(|lane| self.0[lane].$method(other.0[lane]))
            }
        }
    )*};
}
lane_by_lane!(BitAnd: bitand, BitOr: bitor, BitXor: bitxor);
