//! Encodings that a careless decoder would take for a share.

use crate::{
    crypto::codec::Wire, protocols::interfaces::ShareMessage,
    statements::bbs::scenario::action_file::Malformation,
};
use blstrs::{G1Affine, G1Projective, Scalar};
use group::Group;
use num_bigint::BigUint;
use std::{ops::Range, sync::LazyLock};

/// Where A is in a share's encoding.
pub const POINT: Range<usize> = ShareMessage::HEADER..ShareMessage::HEADER + 48;
const E: Range<usize> = POINT.end + 32..POINT.end + 64;

/// A point whose order divides the cofactor: p times the first curve point outside G1.
pub static TORSION: LazyLock<G1Projective> = LazyLock::new(|| {
    let point = candidates()
        .find_map(|bytes| G1Affine::from_compressed_unchecked(&bytes).into_option())
        .expect("half of all x are on the curve");
    // The library's multiplication is only right within G1.
    let order = BigUint::from_bytes_le(&Scalar::char());
    (0..order.bits())
        .rev()
        .fold(G1Projective::identity(), |sum, bit| {
            if order.bit(bit) {
                sum.double() + point
            } else {
                sum.double()
            }
        })
});

/// The compressed encodings of x = 1, 2, 3, …
fn candidates() -> impl Iterator<Item = [u8; 48]> {
    (1..=u8::MAX).map(|x| {
        std::array::from_fn(|index| {
            [(0, 0x80), (47, x)]
                .iter()
                .find(|(at, _)| *at == index)
                .map_or(0, |(_, byte)| *byte)
        })
    })
}

pub fn encode(message: &ShareMessage, how: Malformation) -> Vec<u8> {
    let mut bytes = message.encode();
    match how {
        Malformation::Truncated => drop(bytes.pop()),
        Malformation::TrailingBytes => bytes.push(0),
        Malformation::OffCurve => {
            let off_curve = candidates()
                .find(|bytes| G1Affine::from_compressed_unchecked(bytes).is_none().into());
            bytes[POINT].copy_from_slice(&off_curve.expect("half of all x are off the curve"));
        }
        Malformation::OutsideSubgroup => {
            bytes[POINT].copy_from_slice(&(message.share.a + *TORSION).encode())
        }
        Malformation::UnreducedScalar => {
            let e = unreduced(&bytes[E]);
            bytes[E].copy_from_slice(&e);
        }
    }
    bytes
}

/// A scalar's encoding plus p. The sum is below 2^256 and has 32 bytes, as p does.
pub fn unreduced(scalar: &[u8]) -> Vec<u8> {
    (BigUint::from_bytes_be(scalar) + BigUint::from_bytes_le(&Scalar::char())).to_bytes_be()
}
