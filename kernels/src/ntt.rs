//! The negacyclic number-theoretic transform: Z_p\[X\]/(X^N + 1) as N copies of Z_p.

use blstrs::Scalar;
use ff::{Field, PrimeField};

/// The transform for one N.
pub struct Ntt {
    /// Powers of a primitive 2N-th root of unity ψ: entry i is ψ to the bit-reversal of i.
    twiddles: Vec<Scalar>,
}

impl Ntt {
    /// Prepares the transform of `size` coefficients, a power of two below 2^32.
    pub fn new(size: usize) -> Self {
        assert!(size.is_power_of_two() && size.ilog2() < Scalar::S);
        let mut twiddles = Vec::with_capacity(size);
        twiddles.push(Scalar::ONE);
        for level in 0..size.ilog2() {
            let root = Scalar::ROOT_OF_UNITY.pow_vartime([1 << (Scalar::S - 2 - level)]);
            for index in 0..twiddles.len() {
                twiddles.push(twiddles[index] * root);
            }
        }
        Self { twiddles }
    }

    pub(crate) fn twiddles(&self) -> &[Scalar] {
        &self.twiddles
    }

    /// Replaces coefficients by the values at the N roots of X^N + 1, in bit-reversed order.
    pub fn forward(&self, values: &mut [Scalar]) {
        assert_eq!(values.len(), self.twiddles.len());
        self.split(values, 1);
    }

    /// Reduces modulo X^(n/2) − w and X^(n/2) + w. Going depth first keeps the halves in cache.
    fn split(&self, values: &mut [Scalar], node: usize) {
        if values.len() < 2 {
            return;
        }
        let twiddle = &self.twiddles[node];
        let (low, high) = values.split_at_mut(values.len() / 2);
        // Separate passes let the processor overlap neighbouring multiplications.
        for (low, high) in low.chunks_mut(64).zip(high.chunks_mut(64)) {
            high.iter_mut().for_each(|value| *value *= twiddle);
            for (low, high) in low.iter_mut().zip(high) {
                let product = std::mem::replace(high, *low);
                *high -= &product;
                *low += &product;
            }
        }
        if low.len() > 1 {
            self.split(low, 2 * node);
            self.split(high, 2 * node + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rng;

    #[test]
    fn evaluates_at_every_root_of_the_modulus_once() {
        for size in [2, 4, 256] {
            let ntt = Ntt::new(size);
            let mut roots = vec![Scalar::ZERO; size];
            roots[1] = Scalar::ONE;
            ntt.forward(&mut roots);

            let mut rng = rng(1);
            let coefficients: Vec<_> = (0..size).map(|_| Scalar::random(&mut rng)).collect();
            let mut values = coefficients.clone();
            ntt.forward(&mut values);
            for (root, value) in roots.iter().zip(values) {
                assert_eq!(root.pow([size as u64]), -Scalar::ONE);
                assert_eq!(
                    coefficients
                        .iter()
                        .rfold(Scalar::ZERO, |acc, c| acc * root + c),
                    value
                );
            }
            roots.sort();
            roots.dedup();
            assert_eq!(roots.len(), size);
        }
    }
}
