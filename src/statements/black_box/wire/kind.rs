//! What the bytes of a field stand for.

use super::curve::Curve;
use num_bigint::{BigInt, Sign};

const SCALAR_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Point(Curve),
    Scalar(Curve, ByteOrder),
    Number(ByteOrder),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ByteOrder {
    Big,
    Little,
}

impl Kind {
    /// The `kind` that a program gives a field of `length` bytes, and the length of one entry. `own` is
    /// the curve that it has named.
    pub fn declared(name: &str, length: usize, own: Option<Curve>) -> (Self, usize) {
        let (name, order) = match name.strip_suffix("-le") {
            Some(stem) => (stem, ByteOrder::Little),
            None => (name, ByteOrder::Big),
        };
        let curve = own.unwrap_or(Curve::Bls12381);
        let (kind, entry) = match name {
            "scalar" => (Self::Scalar(curve, order), SCALAR_BYTES),
            "g1" => (Self::Point(Curve::Bls12381), 48),
            "g2" => (Self::Point(Curve::Bls12381), 96),
            "point" if own.is_some() => {
                let usual = if curve.is_little_endian() { 32 } else { 33 };
                let is_a_list = length.is_multiple_of(usual);
                (Self::Point(curve), if is_a_list { usual } else { length })
            }
            _ => (Self::Number(order), length),
        };
        match length.is_multiple_of(entry) {
            true => (kind, entry.max(1)),
            false => (Self::Number(order), length),
        }
    }

    /// The first kind that fits all of `values`, which are one field's in several messages. The more
    /// there are, the less likely a scalar or a hash is taken for a point.
    pub fn guessed(values: &[&[u8]], own: Option<Curve>) -> Self {
        let all = |fits: &dyn Fn(&[u8]) -> bool| values.iter().all(|value| fits(value));
        // One in sixteen strings of 32 bytes is a point of these two.
        let is_likely = |curve: &Curve| match own {
            Some(own) => *curve == own,
            None => !curve.is_little_endian() || values.len() > 2,
        };
        let mut curves = Curve::ALL.into_iter().filter(is_likely);
        let point = curves.find(|curve| all(&|value| curve.has_point(value)));
        let orders = match own.is_some_and(Curve::is_little_endian) {
            true => [ByteOrder::Little, ByteOrder::Big],
            false => [ByteOrder::Big, ByteOrder::Little],
        };
        let scalar = own.and_then(|curve| {
            let is_reduced = |order: &ByteOrder| {
                all(&|value| value.len() == SCALAR_BYTES && order.read(value) < curve.order())
            };
            Some(Self::Scalar(curve, orders.into_iter().find(is_reduced)?))
        });
        (point.map(Self::Point).or(scalar)).unwrap_or(Self::Number(orders[0]))
    }

    pub fn byte_order(self) -> ByteOrder {
        match self {
            Self::Point(_) => ByteOrder::Big,
            Self::Scalar(_, order) | Self::Number(order) => order,
        }
    }

    pub fn is_algebraic(self) -> bool {
        !matches!(self, Self::Number(_))
    }
}

impl ByteOrder {
    pub fn read(self, bytes: &[u8]) -> BigInt {
        match self {
            Self::Big => BigInt::from_bytes_be(Sign::Plus, bytes),
            Self::Little => BigInt::from_bytes_le(Sign::Plus, bytes),
        }
    }

    /// In two's complement, wrapping around.
    pub fn write(self, number: &BigInt, length: usize) -> Vec<u8> {
        let mut bytes = number.to_signed_bytes_le();
        bytes.resize(
            length,
            if number.sign() == Sign::Minus {
                0xff
            } else {
                0
            },
        );
        if self == Self::Big {
            bytes.reverse();
        }
        bytes
    }
}

/// From 0 to the order less one.
pub fn reduced(number: BigInt, curve: Curve) -> BigInt {
    let order = curve.order();
    (number % &order + &order) % order
}
