//! The value at one point of the polynomial that some DPFs share.

use crate::dpf::{self, Kernel, Leaves, Subtree};
use blstrs::Scalar;
use ff::Field;

/// The powers of a point, over a tree's domain.
pub enum Powers {
    Blst(Vec<Scalar>),
    #[cfg(target_arch = "x86_64")]
    Ifma(Box<crate::ifma::Weights>),
}

impl Powers {
    pub fn new(point: Scalar, depth: usize) -> Self {
        let powers = std::iter::successors(Some(Scalar::ONE), |power| Some(power * point));
        let powers: Vec<_> = powers.take(1 << depth).collect();
        #[cfg(target_arch = "x86_64")]
        if let Some(weights) = crate::ifma::Weights::new(&powers) {
            return Self::Ifma(weights.into());
        }
        Self::Blst(powers)
    }

    /// The sum over all trees and positions of the raw value times the point to that position.
    pub fn evaluate(&self, trees: &[Subtree<'_>]) -> Scalar {
        let mut value = Scalar::ZERO;
        let mut add = |leaves: &Leaves<'_>| match self {
            Self::Blst(powers) => {
                leaves.reduce(|position, share| value += share * powers[position])
            }
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(weights) => value += weights.sum(leaves),
        };
        dpf::sum_unreduced(Kernel::best(), trees, &[], &mut add);
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        dpf::{DpfKey, Point, Prg},
        testing::rng,
    };

    #[test]
    fn the_two_keys_differ_by_the_payload_times_its_power() {
        let (mut rng, prg) = (
            rng(0),
            Prg::new([1, 2, 3, 4, 5].map(|byte| [byte; 16])).into(),
        );
        for depth in [3, 7, 8, 11] {
            let [x, payload] = [(); 2].map(|()| Scalar::random(&mut rng));
            let position = (1 << depth) - 3;
            let [zero, one] = DpfKey::generate(depth, Point { position, payload }, &prg, &mut rng);
            let powers = Powers::new(x, depth);
            let difference = powers.evaluate(&[zero.tree()]) - powers.evaluate(&[one.tree()]);
            assert_eq!(difference, payload * x.pow([position as u64]));
        }
    }
}
