//! Folds polynomials, and shares of their products, into single scalars.
//!
//! Each polynomial is evaluated at one random point and gets one random weight. The weight of a
//! product is the product of its factors' weights, so folding commutes with multiplication.

use crate::{
    crypto::{
        hash::Oracle,
        pcg::{Noise, PcgParams, Probe},
    },
    protocols::interfaces::{CrossKeys, PartyNoise, Session},
};
use blstrs::Scalar;
use ff::Field;
use rayon::prelude::*;
use zeroize::ZeroizeOnDrop;

/// A party's noise, folded.
#[derive(ZeroizeOnDrop)]
pub struct Folded {
    /// A, from the polynomials of a.
    pub a: Scalar,
    /// B, from those of e and s.
    pub b: Scalar,
}

pub struct Fold {
    params: PcgParams,
    point: Scalar,
    probe: Probe,
    /// One for each of a's c polynomials.
    a_weights: Vec<Scalar>,
    /// The same for e, and for s if the scheme has it.
    factor_weights: Vec<Vec<Scalar>>,
}

impl Fold {
    pub fn new(session: &Session, coin: &Oracle) -> Self {
        let params = session.pcg;
        let mut rng = coin.rng();
        let point = Scalar::random(&mut rng);
        let mut weights = || (0..params.c()).map(|_| Scalar::random(&mut rng)).collect();
        Self {
            params,
            point,
            probe: Probe::new(&params, point),
            a_weights: weights(),
            factor_weights: (0..session.oles()).map(|_| weights()).collect(),
        }
    }

    pub fn point(&self) -> Scalar {
        self.point
    }

    /// The point, and then every weight.
    pub fn randomness(&self) -> Vec<Scalar> {
        [
            vec![self.point],
            self.a_weights.clone(),
            self.factor_weights.concat(),
        ]
        .concat()
    }

    /// What a term at offset 0 with payload 1 folds to. Vector 0 is a, 1 is e and 2 is s.
    pub fn unit(&self, vector: usize, term: usize) -> Scalar {
        let weights = vector
            .checked_sub(1)
            .map_or(&self.a_weights, |ole| &self.factor_weights[ole]);
        weights[term / self.params.tau()] * self.point.pow([self.params.block_start(term) as u64])
    }

    pub fn noise(&self, noise: &PartyNoise) -> Folded {
        let factors = self.factor_weights.iter().zip(&noise.factors);
        Folded {
            a: self.vector(&self.a_weights, &noise.a),
            b: factors
                .map(|(weights, factor)| self.vector(weights, factor))
                .sum(),
        }
    }

    /// This party's share of A·(B + μ·sk), where A is one party's and B and sk are the other's.
    pub fn keys(&self, keys: &CrossKeys, mu: Scalar) -> Scalar {
        let params = &self.params;
        let c = params.c();

        let a_times_sk = (0..c).into_par_iter().map(|i| {
            let product = self
                .probe
                .evaluate(keys.vole.0.side, keys.vole.product(params, i));
            self.a_weights[i] * product
        });
        let a_times_b =
            keys.oles
                .par_iter()
                .zip(&self.factor_weights)
                .flat_map(|(key, weights)| {
                    (0..c * c).into_par_iter().map(move |pair| {
                        let i = pair / c;
                        let j = pair % c;
                        let product = self.probe.evaluate(key.0.side, key.product(params, i, j));
                        self.a_weights[i] * weights[j] * product
                    })
                });
        a_times_b.sum::<Scalar>() + mu * a_times_sk.sum::<Scalar>()
    }

    fn vector(&self, weights: &[Scalar], noise: &Noise) -> Scalar {
        let term = |(i, weight)| weight * noise.evaluate(&self.params, i, self.point);
        weights.iter().enumerate().map(term).sum()
    }
}
