//! The common curves, as far as an adversary needs them: sums of encoded points, and the group orders.

use blstrs::{G1Projective, G2Projective};
use curve25519_dalek::{EdwardsPoint, RistrettoPoint, constants::EIGHT_TORSION};
use ff::PrimeField;
use group::{Group, GroupEncoding};
use k256::elliptic_curve::sec1::ToSec1Point;
use num_bigint::BigInt;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Curve {
    Secp256k1,
    P256,
    Ed25519,
    Ristretto255,
    #[serde(rename = "bls12-381")]
    Bls12381,
}

/// A sum to be worked out: `plus` less `minus`, and `generators` times the generator.
#[derive(Clone, Copy, Default)]
pub struct Sum<'a> {
    pub plus: &'a [&'a [u8]],
    pub minus: &'a [&'a [u8]],
    pub generators: i128,
}

impl Curve {
    /// Those whose points hardly ever turn up by chance come first.
    pub const ALL: [Self; 5] = [
        Self::Secp256k1,
        Self::P256,
        Self::Bls12381,
        Self::Ed25519,
        Self::Ristretto255,
    ];

    pub fn order(self) -> BigInt {
        let digits = match self {
            Self::Secp256k1 => k256::Scalar::MODULUS,
            Self::P256 => p256::Scalar::MODULUS,
            Self::Ed25519 | Self::Ristretto255 => curve25519_dalek::Scalar::MODULUS,
            Self::Bls12381 => blstrs::Scalar::MODULUS,
        };
        BigInt::parse_bytes(digits.trim_start_matches("0x").as_bytes(), 16).expect("it is in hex")
    }

    /// Whether its usual encoding of scalars is.
    pub fn is_little_endian(self) -> bool {
        matches!(self, Self::Ed25519 | Self::Ristretto255)
    }

    /// The sum in the encoding that has `length` bytes, or `None` if a term is not such a point.
    pub fn sum(self, sum: Sum<'_>, length: usize) -> Option<Vec<u8>> {
        match (self, length) {
            (Self::Secp256k1, 33 | 64 | 65) => sum.of::<k256::ProjectivePoint>(length),
            (Self::P256, 33 | 64 | 65) => sum.of::<p256::ProjectivePoint>(length),
            (Self::Ed25519, 32) => sum.of::<EdwardsPoint>(length),
            (Self::Ristretto255, 32) => sum.of::<RistrettoPoint>(length),
            (Self::Bls12381, 48) => sum.of::<G1Projective>(length),
            (Self::Bls12381, 96) => sum.of::<G2Projective>(length),
            _ => None,
        }
    }

    /// Whether the bytes encode an element of the group of prime order.
    pub fn has_point(self, bytes: &[u8]) -> bool {
        if self == Self::Ed25519 {
            return EdwardsPoint::read(bytes).is_some_and(|point| point.is_torsion_free());
        }
        let plus = &[bytes];
        let itself = Sum {
            plus,
            ..Sum::default()
        };
        self.sum(itself, bytes.len()).is_some()
    }

    /// Something like `point` that is not in the group. It is on the curve if there is a cofactor.
    pub fn off_the_group(self, point: &[u8]) -> Option<Vec<u8>> {
        if self == Self::Ed25519 {
            let of_order_two = EIGHT_TORSION[4];
            return Some((EdwardsPoint::read(point)? + of_order_two).write(point.len()));
        }
        let is_on_the_curve = |bytes: &[u8]| match bytes.len() {
            48 => blst::min_pk::PublicKey::uncompress(bytes).is_ok(),
            _ => blst::min_pk::Signature::uncompress(bytes).is_ok(),
        };
        let neighbour = |change: u8| {
            let mut bytes = point.to_vec();
            bytes[point.len() / 2] ^= change;
            bytes
        };
        (1..=u8::MAX).map(neighbour).find(|bytes| {
            !self.has_point(bytes) && (self != Self::Bls12381 || is_on_the_curve(bytes))
        })
    }
}

impl Sum<'_> {
    fn of<P: Point>(self, length: usize) -> Option<Vec<u8>> {
        let total = |terms: &[&[u8]]| terms.iter().map(|term| P::read(term)).sum::<Option<P>>();
        let mut sum = total(self.plus)? - total(self.minus)?;
        if self.generators != 0 {
            let multiple = P::generator() * P::Scalar::from_u128(self.generators.unsigned_abs());
            sum += if self.generators < 0 {
                -multiple
            } else {
                multiple
            };
        }
        Some(sum.write(length))
    }
}

trait Point: Group + GroupEncoding {
    fn read(bytes: &[u8]) -> Option<Self> {
        let mut encoding = Self::Repr::default();
        (encoding.as_ref().len() == bytes.len())
            .then(|| encoding.as_mut().copy_from_slice(bytes))?;
        Self::from_bytes(&encoding).into()
    }

    fn write(self, _length: usize) -> Vec<u8> {
        self.to_bytes().as_ref().to_vec()
    }
}

impl Point for EdwardsPoint {}
impl Point for RistrettoPoint {}
impl Point for G1Projective {}
impl Point for G2Projective {}

/// SEC 1's compressed and uncompressed forms, and a bare x‖y. The identity is written as zeros.
macro_rules! sec1_point {
    ($curve:ident) => {
        impl Point for $curve::ProjectivePoint {
            fn read(bytes: &[u8]) -> Option<Self> {
                let tag: &[u8] = if bytes.len() == 64 { &[4] } else { &[] };
                let key = $curve::PublicKey::from_sec1_bytes(&[tag, bytes].concat());
                key.ok().map(|key| key.to_projective())
            }

            fn write(self, length: usize) -> Vec<u8> {
                let encoded = self.to_affine().to_sec1_point(length == 33);
                let start = encoded.len().checked_sub(length);
                start.map_or(vec![0; length], |start| {
                    encoded.as_bytes()[start..].to_vec()
                })
            }
        }
    };
}

sec1_point!(k256);
sec1_point!(p256);
