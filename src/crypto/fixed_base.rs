//! Multiplying a fixed point by table lookups and additions alone.

use super::point::Point;
use blstrs::{G1Projective, G2Projective, Scalar};
use group::{CurveAffine, Group};
use std::sync::{LazyLock, OnceLock};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

/// Secret digits are short because each lookup reads a whole row of the table.
const SECRET_WINDOW: usize = 5;
const PUBLIC_WINDOW: usize = 8;

/// The groups' generators.
pub static G1: LazyLock<FixedBase> = LazyLock::new(|| FixedBase::new(Group::generator()));
pub static G2: LazyLock<FixedBase<G2Projective>> =
    LazyLock::new(|| FixedBase::new(Group::generator()));

/// A point with tables of its multiples, each built when first needed.
pub struct FixedBase<G: Point = G1Projective> {
    pub point: G,
    public: OnceLock<Table<G, PUBLIC_WINDOW>>,
    secret: OnceLock<Table<G, SECRET_WINDOW>>,
}

impl<G: Point> FixedBase<G> {
    pub fn new(point: G) -> Self {
        Self {
            point: point.normalised(),
            public: OnceLock::new(),
            secret: OnceLock::new(),
        }
    }

    /// In time that depends on `scalar`.
    pub fn times_public(&self, scalar: &Scalar) -> G {
        self.point.remembering(scalar, || self.add_up(scalar))
    }

    fn add_up(&self, scalar: &Scalar) -> G {
        let table = self.public.get_or_init(|| Table::new(self.point));
        let mut sum = G::identity();
        for (row, digit) in table.rows(scalar) {
            match digit {
                0 => {}
                1.. => sum += row[digit as usize - 1],
                _ => sum -= row[-digit as usize - 1],
            }
        }
        sum
    }

    /// With no branch or memory access that depends on `scalar`.
    pub fn times_secret(&self, scalar: &Scalar) -> G {
        self.point.remembering(scalar, || self.look_up(scalar))
    }

    fn look_up(&self, scalar: &Scalar) -> G {
        let table = self.secret.get_or_init(|| Table::new(self.point));
        let mut sum = G::identity();
        for (row, digit) in table.rows(scalar) {
            let sign = digit >> 31;
            let size = (digit ^ sign) - sign;
            let mut multiple = G::Affine::identity();
            for (candidate, factor) in row.iter().zip(1..) {
                multiple.conditional_assign(candidate, size.ct_eq(&factor));
            }
            // Affine negation branches on the identity, so negate the sum around the addition.
            let negative = Choice::from((sign & 1) as u8);
            sum.conditional_assign(&-sum, negative);
            sum += multiple;
            sum.conditional_assign(&-sum, negative);
        }
        sum
    }
}

/// Row i holds 1 to 2^(W−1) times 2^(W·i) times the point.
struct Table<G: Point, const W: usize>(Vec<G::Affine>);

impl<G: Point, const W: usize> Table<G, W> {
    const ROW: usize = 1 << (W - 1);

    fn new(mut point: G) -> Self {
        let mut multiples = Vec::new();
        for _ in 0..256usize.div_ceil(W) {
            let mut multiple = G::identity();
            for _ in 0..Self::ROW {
                multiple += point;
                multiples.push(multiple);
            }
            point = multiple.double();
        }
        Self(G::normalise(&multiples))
    }

    /// Each row with its digit of `scalar`, between −2^(W−1) and 2^(W−1).
    fn rows(&self, scalar: &Scalar) -> impl Iterator<Item = (&[G::Affine], i32)> {
        let bytes = scalar.to_bytes_le();
        let mut carry = 0;
        self.0
            .chunks(Self::ROW)
            .enumerate()
            .map(move |(index, row)| {
                let byte =
                    |offset: usize| i32::from(*bytes.get(index * W / 8 + offset).unwrap_or(&0));
                let window = ((byte(0) | byte(1) << 8) >> (index * W % 8) & ((1 << W) - 1)) + carry;
                carry = (window + Self::ROW as i32 - 1) >> W;
                (row, window - (carry << W))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::testing::rng;
    use ff::Field;

    #[test]
    fn both_tables_agree_with_plain_multiplication() {
        let mut rng = rng(2);
        let base = FixedBase::new(G1Projective::random(&mut rng));
        let identity = FixedBase::new(G1Projective::identity());
        let edges = [0, 1, 16, 17, 128, 129, u64::MAX].map(Scalar::from);
        let random = (0..32).map(|_| Scalar::random(&mut rng));
        for scalar in edges
            .into_iter()
            .chain(edges.map(|edge| -edge))
            .chain(random)
        {
            assert_eq!(base.times_public(&scalar), base.point * scalar);
            assert_eq!(base.times_secret(&scalar), base.point * scalar);
            assert_eq!(identity.times_secret(&scalar), identity.point);
            assert_eq!(
                [G2.times_public(&scalar), G2.times_secret(&scalar)],
                [G2.point * scalar; 2]
            );
        }
    }
}
