//! Folds polynomials, and shares of their products, into single scalars.
//!
//! Each polynomial is evaluated at one random point and gets one random weight. The weight of a
//! product is the product of its factors' weights, so folding commutes with multiplication.

use crate::{
    crypto::{
        hash::Oracle,
        pcg::{Noise, PcgParams, Probe, ole::OleKey, vole::VoleKey},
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
    /// For each vector, one for each of its c polynomials. In BBS+, vector 0 is a, 1 is e and 2 is s.
    weights: Vec<Vec<Scalar>>,
}

impl Fold {
    pub fn new(session: &Session, coin: &Oracle) -> Self {
        Self::of_vectors(1 + session.oles(), session.pcg, coin)
    }

    pub fn of_vectors(count: usize, params: PcgParams, coin: &Oracle) -> Self {
        let mut rng = coin.rng();
        let point = Scalar::random(&mut rng);
        let weights = |_| (0..params.c()).map(|_| Scalar::random(&mut rng)).collect();
        Self {
            params,
            point,
            probe: Probe::new(&params, point),
            weights: (0..count).map(weights).collect(),
        }
    }

    pub fn point(&self) -> Scalar {
        self.point
    }

    /// The point, and then every weight.
    pub fn randomness(&self) -> Vec<Scalar> {
        [vec![self.point], self.weights.concat()].concat()
    }

    /// What a term at offset 0 with payload 1 folds to.
    pub fn unit(&self, vector: usize, term: usize) -> Scalar {
        let start = self
            .point
            .pow_vartime([self.params.block_start(term) as u64]);
        self.weights[vector][term / self.params.tau()] * start
    }

    pub fn vector(&self, vector: usize, noise: &Noise) -> Scalar {
        let term = |(i, weight)| weight * noise.evaluate(&self.params, i, self.point);
        self.weights[vector].iter().enumerate().map(term).sum()
    }

    /// This party's share of a folded vector times a scalar.
    pub fn vole(&self, vector: usize, key: &VoleKey) -> Scalar {
        let polynomial = |(i, weight)| {
            weight
                * self
                    .probe
                    .evaluate(key.0.side, key.product(&self.params, i))
        };
        self.weights[vector]
            .par_iter()
            .enumerate()
            .map(polynomial)
            .sum()
    }

    /// Its share of the product of two folded vectors.
    pub fn ole(&self, [first, second]: [usize; 2], key: &OleKey) -> Scalar {
        let c = self.params.c();
        let polynomial = |pair| {
            let (i, j) = (pair / c, pair % c);
            let product = self
                .probe
                .evaluate(key.0.side, key.product(&self.params, i, j));
            self.weights[first][i] * self.weights[second][j] * product
        };
        (0..c * c).into_par_iter().map(polynomial).sum()
    }

    pub fn noise(&self, noise: &PartyNoise) -> Folded {
        let factors = (1..).zip(&noise.factors);
        Folded {
            a: self.vector(0, &noise.a),
            b: factors
                .map(|(vector, factor)| self.vector(vector, factor))
                .sum(),
        }
    }

    /// This party's share of A·(B + μ·sk), where A is one party's and B and sk are the other's.
    pub fn keys(&self, keys: &CrossKeys, mu: Scalar) -> Scalar {
        let a_times_b = (1..)
            .zip(&keys.oles)
            .map(|(vector, key)| self.ole([0, vector], key));
        a_times_b.sum::<Scalar>() + mu * self.vole(0, &keys.vole)
    }
}
