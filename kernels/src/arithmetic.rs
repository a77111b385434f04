//! What expansion needs of Z_p\[X\]/(X^N + 1), and the kernel that does it on any processor.

use super::{
    dpf::{Leaves, Point},
    ntt::Ntt,
};
use blstrs::Scalar;
use ff::Field;
use std::ops::Range;
use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

/// The ring with its public input a = (1, a_2, …, a_c). All kernels give the same bytes.
pub trait Arithmetic: Sync {
    /// N coefficients, or N values after [`Self::transform`], in the kernel's own form.
    type Polynomial: Send;

    fn zero(&self) -> Self::Polynomial;

    fn add_coefficients(&self, polynomial: &mut Self::Polynomial, coefficients: &[Scalar]);

    /// Adds a point whose position counts from the start of `block`. All of the block is touched, which
    /// keeps that secret out of the memory access pattern.
    fn add_point(&self, polynomial: &mut Self::Polynomial, block: Range<usize>, point: Point);

    /// Adds weight·X^start times the leaves. X^N = −1, so exponents from N on wrap around negated.
    fn add_leaves(
        &self,
        polynomial: &mut Self::Polynomial,
        start: usize,
        leaves: &Leaves<'_>,
        weight: Option<Scalar>,
    );

    /// From a polynomial's coefficients to its values times those of a_i·a_j. At the roots of
    /// X^N + 1, a product of polynomials is taken slot by slot.
    fn transform(&self, polynomial: &mut Self::Polynomial, ij: [usize; 2]);

    fn add(&self, sum: &mut Self::Polynomial, summand: &Self::Polynomial);

    fn finish(&self, polynomial: Self::Polynomial) -> Zeroizing<Vec<Scalar>>;
}

pub struct Blst {
    pub ntt: Ntt,
    /// a_2 to a_c as values at the roots.
    pub public: Vec<Vec<Scalar>>,
}

impl Arithmetic for Blst {
    type Polynomial = Zeroizing<Vec<Scalar>>;

    fn zero(&self) -> Self::Polynomial {
        Zeroizing::new(vec![Scalar::ZERO; self.ntt.twiddles().len()])
    }

    fn add_coefficients(&self, polynomial: &mut Self::Polynomial, coefficients: &[Scalar]) {
        for (sum, coefficient) in polynomial.iter_mut().zip(coefficients) {
            *sum += coefficient;
        }
    }

    fn add_point(&self, polynomial: &mut Self::Polynomial, block: Range<usize>, point: Point) {
        for (position, coefficient) in polynomial[block].iter_mut().enumerate() {
            let is_here = position.ct_eq(&point.position);
            *coefficient += &Scalar::conditional_select(&Scalar::ZERO, &point.payload, is_here);
        }
    }

    fn add_leaves(
        &self,
        polynomial: &mut Self::Polynomial,
        start: usize,
        leaves: &Leaves<'_>,
        weight: Option<Scalar>,
    ) {
        leaves.reduce(|position, value| {
            let value = weight.map_or(value, |weight| value * weight);
            match (start + position).checked_sub(polynomial.len()) {
                None => polynomial[start + position] += &value,
                Some(wrapped) => polynomial[wrapped] -= &value,
            }
        });
    }

    fn transform(&self, polynomial: &mut Self::Polynomial, ij: [usize; 2]) {
        self.ntt.forward(polynomial);
        for factor in ij.into_iter().filter(|&factor| factor > 0) {
            for (value, a) in polynomial.iter_mut().zip(&self.public[factor - 1]) {
                *value *= a;
            }
        }
    }

    fn add(&self, sum: &mut Self::Polynomial, summand: &Self::Polynomial) {
        self.add_coefficients(sum, summand);
    }

    fn finish(&self, polynomial: Self::Polynomial) -> Self::Polynomial {
        polynomial
    }
}
