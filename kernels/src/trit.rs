//! The field with three elements.

use std::ops::{Add, Mul, Neg, Sub};

/// A number modulo 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trit(u8);

impl Trit {
    /// The remainder of `number`.
    pub const fn new(number: u8) -> Self {
        Self(number % 3)
    }

    /// 0, 1 or 2.
    pub const fn value(self) -> u8 {
        self.0
    }
}

impl Add for Trit {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.0 + other.0)
    }
}

impl Neg for Trit {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(3 - self.0)
    }
}

impl Sub for Trit {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Trit {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.0 * other.0)
    }
}
