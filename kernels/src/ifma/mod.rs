//! The field kernel for AVX-512 IFMA. A polynomial stays in limbs from its leaf sums to its last product.
#![allow(unsafe_code)]

mod leaves;
mod ntt;
mod pack;
mod weights;

use super::{
    arithmetic::Arithmetic,
    dpf::{FULL_DEPTH, Leaves, Point},
    ntt::Ntt,
};
use blstrs::Scalar;
use pack::{Factor, Pack, WIDTH};
use std::ops::Range;
pub use weights::Weights;
use zeroize::Zeroizing;

/// A value exists only if the processor has the instructions.
pub struct Ifma {
    twiddles: Vec<Factor>,
    public: Vec<Vec<Factor>>,

    shift: Factor,
}

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512ifma")
}

impl Ifma {
    /// `None` without the instructions, or for trees too shallow to fill the lanes.
    pub fn new(ntt: &Ntt, public: &[Vec<Scalar>], depth: usize) -> Option<Self> {
        // SAFETY: the processor has just said that it has the instructions.
        let factors = |scalars: &[Scalar]| unsafe { Factor::all(scalars) };
        (depth >= FULL_DEPTH && is_available()).then(|| Self {
            twiddles: factors(ntt.twiddles()),
            public: public.iter().map(|values| factors(values)).collect(),
            shift: leaves::shift(),
        })
    }

    // Between these functions, a polynomial's values are below 5p.

    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    fn accumulate(
        &self,
        polynomial: &mut [Pack],
        start: usize,
        batch: &Leaves<'_>,
        weight: Option<Scalar>,
    ) {
        let weight = weight.map(Factor::splat);
        leaves::for_each(batch, &self.shift, |position, mut value| {
            if let Some(weight) = &weight {
                value = value.times(weight);
            }
            let place = (start + position) / WIDTH;
            match place.checked_sub(polynomial.len()) {
                None => polynomial[place] = polynomial[place].plus(value).shrunk(),
                Some(wrapped) => polynomial[wrapped] = polynomial[wrapped].minus(value).shrunk(),
            }
        });
    }

    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    fn evaluate(&self, polynomial: &mut [Pack], ij: [usize; 2]) {
        ntt::forward(&self.twiddles, polynomial);
        for (place, value) in polynomial.iter_mut().enumerate() {
            *value = match ij.map(|factor| factor.checked_sub(1)) {
                [None, None] => value.shrunk(),
                [Some(a), None] | [None, Some(a)] => value.times(&self.public[a][place]),
                [Some(a), Some(b)] => value
                    .times(&self.public[a][place])
                    .times(&self.public[b][place]),
            };
        }
    }
}

#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn add(sum: &mut [Pack], summands: impl Iterator<Item = Pack>) {
    for (sum, summand) in sum.iter_mut().zip(summands) {
        *sum = sum.plus(summand).shrunk();
    }
}

#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn add_point(block: &mut [Pack], Point { position, payload }: Point) {
    let payload = Pack::new(&[payload; WIDTH]);
    for (pack, first) in block.iter_mut().zip((0..).step_by(WIDTH)) {
        *pack = pack
            .plus(payload.only_lane(position.wrapping_sub(first)))
            .shrunk();
    }
}

#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn scalars(polynomial: &[Pack]) -> Vec<Scalar> {
    let mut scalars = Vec::with_capacity(WIDTH * polynomial.len());
    for pack in polynomial {
        scalars.extend(pack.to_scalars());
    }
    scalars
}

// SAFETY, for each block below: `new` has checked the processor's features.
impl Arithmetic for Ifma {
    type Polynomial = Zeroizing<Vec<Pack>>;

    fn zero(&self) -> Self::Polynomial {
        Zeroizing::new(vec![Pack::default(); self.twiddles.len()])
    }

    fn add_coefficients(&self, polynomial: &mut Self::Polynomial, coefficients: &[Scalar]) {
        unsafe { add(polynomial, coefficients.as_chunks().0.iter().map(Pack::new)) }
    }

    fn add_point(&self, polynomial: &mut Self::Polynomial, block: Range<usize>, point: Point) {
        unsafe {
            add_point(
                &mut polynomial[block.start / WIDTH..block.end / WIDTH],
                point,
            )
        }
    }

    fn add_leaves(
        &self,
        polynomial: &mut Self::Polynomial,
        start: usize,
        leaves: &Leaves<'_>,
        weight: Option<Scalar>,
    ) {
        unsafe { self.accumulate(polynomial, start, leaves, weight) }
    }

    fn transform(&self, polynomial: &mut Self::Polynomial, ij: [usize; 2]) {
        unsafe { self.evaluate(polynomial, ij) }
    }

    fn add(&self, sum: &mut Self::Polynomial, summand: &Self::Polynomial) {
        unsafe { add(sum, summand.iter().copied()) }
    }

    fn finish(&self, polynomial: Self::Polynomial) -> Zeroizing<Vec<Scalar>> {
        Zeroizing::new(unsafe { scalars(&polynomial) })
    }
}

#[cfg(test)]
mod tests;
