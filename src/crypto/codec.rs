//! Strict encodings: every value has exactly one, and everything else is refused.

use super::{Trit, memo::Memo};
use blstrs::{G1Affine, G1Projective, G2Affine, G2Projective, Scalar};
use num_bigint::BigUint;

/// Why bytes were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The bytes end before the value does.
    #[error("the message is truncated")]
    Truncated,
    /// Bytes follow the value.
    #[error("the message has trailing bytes")]
    TrailingBytes,
    /// A scalar is not below the group order.
    #[error("a scalar is not reduced")]
    UnreducedScalar,
    /// A point's encoding is not that of a curve point.
    #[error("a point is not on the curve")]
    OffCurve,
    /// A point is on the curve but has the wrong order.
    #[error("a point is outside the prime-order subgroup")]
    OutsideSubgroup,
    /// A flag or padding bit has a value that no encoder writes.
    #[error("a flag or padding bit is set wrongly")]
    NonCanonical,
    /// A point is the identity, where the scheme forbids that.
    #[error("a point is the identity")]
    Identity,
    /// A scalar is zero, where the scheme forbids that.
    #[error("a scalar is zero")]
    Zero,
}

/// A value with one encoding.
pub trait Wire: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError>;

    fn encode(&self) -> Vec<u8> {
        encode_all(std::slice::from_ref(self))
    }
}

pub fn encode_all<T: Wire>(values: &[T]) -> Vec<u8> {
    let mut out = Vec::new();
    values.iter().for_each(|value| value.write(&mut out));
    out
}

/// Runs `read` on `bytes`, which it must use up.
pub fn decode_with<T>(
    bytes: &[u8],
    read: impl FnOnce(&mut Reader<'_>) -> Result<T, DecodeError>,
) -> Result<T, DecodeError> {
    let mut reader = Reader::new(bytes);
    let value = read(&mut reader)?;
    if reader.0.is_empty() {
        Ok(value)
    } else {
        Err(DecodeError::TrailingBytes)
    }
}

/// The bytes not yet decoded. Counts come from the session's parameters, never from the peer.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn read<T: Wire>(&mut self) -> Result<T, DecodeError> {
        T::read(self)
    }

    pub fn many<T: Wire>(&mut self, count: usize) -> Result<Vec<T>, DecodeError> {
        (0..count).map(|_| self.read()).collect()
    }

    /// Reads what [`pack_bits`] wrote.
    pub fn bits(&mut self, count: usize) -> Result<Vec<bool>, DecodeError> {
        let bytes = self.take(count.div_ceil(8))?;
        let bit = |index| bit_at(bytes, index);
        if (count..8 * bytes.len()).any(bit) {
            return Err(DecodeError::NonCanonical);
        }
        Ok((0..count).map(bit).collect())
    }

    /// Reads what [`pack_trits`] wrote.
    pub fn trits(&mut self, count: usize) -> Result<Vec<Trit>, DecodeError> {
        let number = BigUint::from_bytes_le(self.take(bits_of_trits(count).div_ceil(8))?);
        let mut digits = number.to_radix_le(3);
        if digits.iter().skip(count).any(|&digit| digit != 0) {
            return Err(DecodeError::NonCanonical);
        }
        digits.resize(count, 0);
        Ok(digits.into_iter().map(Trit::new).collect())
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], DecodeError> {
        self.0.split_off(..count).ok_or(DecodeError::Truncated)
    }
}

/// One of the bits that [`pack_bits`] packed.
pub fn bit_at(bytes: &[u8], index: usize) -> bool {
    bytes[index / 8] >> (index % 8) & 1 == 1
}

/// Eight bits to a byte, the first in the lowest place.
pub fn pack_bits(bits: &[bool]) -> Vec<u8> {
    bits.chunks(8)
        .map(|byte| {
            byte.iter()
                .rev()
                .fold(0, |acc, &bit| acc << 1 | u8::from(bit))
        })
        .collect()
}

/// Of the largest number with `count` digits in base 3.
pub fn bits_of_trits(count: usize) -> usize {
    (count as f64 * 3_f64.log2()).ceil() as usize
}

/// As one number in base 3, with the lowest digit and the lowest byte first.
pub fn pack_trits(trits: &[Trit]) -> Vec<u8> {
    let digits: Vec<u8> = trits.iter().map(|trit| trit.value()).collect();
    let mut bytes = BigUint::from_radix_le(&digits, 3)
        .expect("a trit is below 3")
        .to_bytes_le();
    bytes.resize(bits_of_trits(trits.len()).div_ceil(8), 0);
    bytes
}

impl<const N: usize> Wire for [u8; N] {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader
            .take(N)?
            .try_into()
            .map_err(|_| DecodeError::Truncated)
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        Ok((reader.read()?, reader.read()?))
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(self.is_some().into());
        self.iter().for_each(|value| value.write(out));
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        match reader.read::<[u8; 1]>()? {
            [0] => Ok(None),
            [1] => reader.read().map(Some),
            [_] => Err(DecodeError::NonCanonical),
        }
    }
}

macro_rules! big_endian {
    ($($integer:ty),*) => {$(
        impl Wire for $integer {
            fn write(&self, out: &mut Vec<u8>) {
                self.to_be_bytes().write(out);
            }

            fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
                reader.read().map(Self::from_be_bytes)
            }
        }
    )*};
}
big_endian!(u8, u32, u64, u128);

impl Wire for Scalar {
    fn write(&self, out: &mut Vec<u8>) {
        self.to_bytes_be().write(out);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        Self::from_bytes_be(&reader.read()?)
            .into_option()
            .ok_or(DecodeError::UnreducedScalar)
    }
}

macro_rules! compressed {
    ($($point:ty: $affine:ty),*) => {$(
        impl Wire for $point {
            fn write(&self, out: &mut Vec<u8>) {
                self.to_compressed().write(out);
            }

            fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
                static POINTS: Memo<[u8; <$affine>::compressed_size()], Result<$affine, DecodeError>> = Memo::new();
                let bytes = reader.read()?;
                let decompress = || {
                    let point = <$affine>::from_compressed_unchecked(&bytes)
                        .into_option()
                        .ok_or(DecodeError::OffCurve)?;
                    if point.is_torsion_free().into() { Ok(point) } else { Err(DecodeError::OutsideSubgroup) }
                };
                POINTS.recall(|| bytes, decompress).map(Self::from)
            }
        }
    )*};
}
compressed!(G1Projective: G1Affine, G2Projective: G2Affine);

/// Runs a strict decoder on `bytes`, but lets the point at `place` be any point of the curve.
pub fn decode_with_curve_point<T>(
    bytes: &[u8],
    place: usize,
    decode: impl FnOnce(&[u8]) -> Result<T, DecodeError>,
) -> Result<(T, G1Projective), DecodeError> {
    let mut patched = bytes.to_vec();
    let field = patched
        .get_mut(place..)
        .and_then(|rest| rest.first_chunk_mut())
        .ok_or(DecodeError::Truncated)?;
    let point = G1Affine::from_compressed_unchecked(field)
        .into_option()
        .ok_or(DecodeError::OffCurve)?;
    *field = <G1Projective as group::Group>::identity().to_compressed();
    Ok((decode(&patched)?, point.into()))
}

/// As results have it.
pub fn in_hex(value: &impl Wire) -> String {
    hex::encode(value.encode())
}

/// A signed integer as a scalar.
pub fn integer(value: i128) -> Scalar {
    let magnitude = <Scalar as ff::PrimeField>::from_u128(value.unsigned_abs());
    if value < 0 { -magnitude } else { magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::testing::seeded;
    use group::Group;
    use proptest::prelude::*;

    fn is_canonical_or_refused<T: Wire>(bytes: &[u8]) -> bool {
        decode_with(bytes, T::read).map_or(true, |value| value.encode() == bytes)
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn whatever_decodes_encodes_to_the_same_bytes(bytes in prop::collection::vec(any::<u8>(), 97), cut in 0..97usize) {
            prop_assert!(is_canonical_or_refused::<Scalar>(&bytes[..32]));
            prop_assert!(is_canonical_or_refused::<Option<Scalar>>(&bytes[..cut]));
            prop_assert!(is_canonical_or_refused::<G1Projective>(&bytes[..48]));
            prop_assert!(is_canonical_or_refused::<G2Projective>(&bytes[..96]));
        }

        #[test]
        fn bits_survive_packing(bits in prop::collection::vec(any::<bool>(), 0..40)) {
            prop_assert_eq!(decode_with(&pack_bits(&bits), |r| r.bits(bits.len())), Ok(bits));
        }
    }

    #[test]
    fn the_identity_has_one_encoding() {
        let mut bytes = G1Projective::identity().encode();
        assert_eq!(
            decode_with(&bytes, G1Projective::read),
            Ok(G1Projective::identity())
        );
        bytes[47] = 1;
        assert_eq!(
            decode_with(&bytes, G1Projective::read),
            Err(DecodeError::OffCurve)
        );
    }

    #[test]
    fn padding_and_the_modulus_are_refused() {
        assert_eq!(
            decode_with(&[0b100], |r| r.bits(2)),
            Err(DecodeError::NonCanonical)
        );
        let mut modulus = Scalar::char();
        modulus.reverse();
        assert_eq!(
            decode_with(&modulus, Scalar::read),
            Err(DecodeError::UnreducedScalar)
        );
    }
}
