//! The random oracle H of Constructions 3 and 4: from a seed to c sparse polynomials.

use super::params::PcgParams;
use crate::crypto::hash::Oracle;
use blstrs::Scalar;
use ff::Field;
use rand_core::Rng;
use zeroize::ZeroizeOnDrop;

/// A seed ρ.
pub type Seed = [u8; 32];

/// c·τ terms; term k belongs to polynomial k / τ.
#[derive(Clone, ZeroizeOnDrop)]
pub struct Noise {
    /// The secret part of each position, within its block.
    pub offsets: Vec<usize>,
    /// The coefficients, none of them zero.
    pub payloads: Vec<Scalar>,
}

impl Noise {
    /// H(ρ). OLE and VOLE share it, so one seed gives them the same vector.
    pub fn from_seed(params: &PcgParams, seed: &Seed) -> Self {
        let mut rng = Oracle::new("ring-LPN noise").with(seed).rng();
        // The block size is a power of two, so masking is unbiased.
        let offsets = (0..params.terms())
            .map(|_| rng.next_u64() as usize & (params.block() - 1))
            .collect();
        let nonzero = std::iter::repeat_with(|| Scalar::random(&mut rng))
            .filter(|x| !bool::from(x.is_zero()));
        Self {
            offsets,
            payloads: nonzero.take(params.terms()).collect(),
        }
    }

    /// The value of polynomial `index` at `point`.
    pub fn evaluate(&self, params: &PcgParams, index: usize, point: Scalar) -> Scalar {
        (index * params.tau()..(index + 1) * params.tau())
            .map(|term| {
                self.payloads[term]
                    * point.pow([(params.block_start(term) + self.offsets[term]) as u64])
            })
            .sum()
    }
}
