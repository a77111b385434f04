//! What G1 and G2 have in common here.

use super::memo::Memo;
use blstrs::{G1Affine, G1Projective, G2Affine, G2Projective, Scalar};
use group::{CurveAffine, Group};
use std::ops::{AddAssign, SubAssign};
use subtle::ConditionallySelectable;

pub trait Point:
    Group<Scalar = Scalar> + ConditionallySelectable + AddAssign<Self::Affine> + SubAssign<Self::Affine>
{
    type Affine: CurveAffine + ConditionallySelectable;

    /// The same point, in the form that takes no inversion to encode.
    fn normalised(&self) -> Self;

    /// With one inversion for all.
    fn normalise(points: &[Self]) -> Vec<Self::Affine>;

    /// This point times `scalar`, which `multiply` computes unless the [memo](super::memo) has it.
    fn remembering(&self, scalar: &Scalar, multiply: impl FnOnce() -> Self) -> Self;

    fn times(&self, scalar: &Scalar) -> Self {
        self.remembering(scalar, || *self * scalar)
    }
}

macro_rules! points {
    ($($point:ty: $affine:ty, $batch:ty);*) => {$(
        impl Point for $point {
            type Affine = $affine;

            fn normalised(&self) -> Self {
                <$affine>::from(self).into()
            }

            fn normalise(points: &[Self]) -> Vec<$affine> {
                let raw: Vec<_> = points.iter().map(|point| *point.as_ref()).collect();
                let mut affine = vec![<$affine>::identity(); points.len()];
                for (point, raw) in affine.iter_mut().zip(<$batch>::from(&raw).as_slice()) {
                    *point.as_mut() = *raw;
                }
                affine
            }

            fn remembering(&self, scalar: &Scalar, multiply: impl FnOnce() -> Self) -> Self {
                type Factors = ([u8; 32], [u8; <$affine>::compressed_size()]);
                static PRODUCTS: Memo<Factors, $point> = Memo::new();
                PRODUCTS.recall(|| (scalar.to_bytes_le(), self.to_compressed()), multiply)
            }
        }
    )*};
}
points!(G1Projective: G1Affine, blst::p1_affines; G2Projective: G2Affine, blst::p2_affines);
