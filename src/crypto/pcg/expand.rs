//! Expand, steps 6 to 9, from keys to field elements.
//!
//! Expansion is linear, so all that a caller will add up anyway is added before the transform:
//! the products (i, j) and (j, i), both directions of a pair, and for t = n all peers.

use super::{
    dense::Dense, forest::Placed, noise::Noise, ole::OleKey, params::PcgParams, vole::VoleKey,
};
use crate::crypto::{
    arithmetic::{Arithmetic, Blst},
    dpf::{self, Kernel, Point, Side, Subtree},
    hash::{Digest, Oracle},
    ntt::Ntt,
};
use blstrs::Scalar;
use ff::Field;
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};
use zeroize::Zeroizing;

/// One field element for each slot.
pub type Column = Zeroizing<Vec<Scalar>>;

/// A summand of a column.
#[derive(Clone, Copy)]
pub enum Term<'a> {
    /// The pseudorandom vector ⟨a, e⟩.
    Vector(&'a Noise),
    /// A share of the product of two vectors.
    Ole(&'a OleKey),
    /// A share of a vector times a scalar, multiplied by a public weight.
    Vole(&'a VoleKey, Scalar),
}

/// What the ring's public polynomials are derived from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RingCoin {
    /// The same for all users of the parameters. That is enough where a dealer makes the keys.
    Fixed,
    /// Tossed by the parties, once a cheater has made its guesses at their noise.
    Tossed(Digest),
}

/// The ring with its public input a = (1, a_2, …, a_c), on a kernel for AES and one for the field.
pub struct Ring(Box<dyn Expand>);

/// The arithmetic of the scalar field.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FieldKernel {
    /// AVX-512 IFMA, for trees of depth 8 or more
    Ifma,
    /// Any processor
    Blst,
}

impl FieldKernel {
    /// The fastest that this processor can run.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if crate::crypto::ifma::is_available() {
            return Self::Ifma;
        }
        Self::Blst
    }
}

trait Expand: Send + Sync {
    fn expand(&self, columns: &[Vec<Term<'_>>]) -> Vec<Column>;
    fn expand_dense(&self, dense: Dense) -> Column;
    fn field(&self) -> FieldKernel;
}

struct Expander<A> {
    params: PcgParams,
    kernel: Kernel,
    field: FieldKernel,
    arithmetic: A,
}

/// The part of a column that a_i·a_j multiplies, for i ≤ j. The longest jobs sort first, so that the
/// threads finish together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Job {
    /// The column has no product of two vectors.
    linear: bool,
    /// It has the product (i, j) and no mirror image (j, i).
    diagonal: bool,
    column: usize,
    i: usize,
    j: usize,
}

impl Ring {
    /// Derives the public input from `coin`.
    pub fn new(params: PcgParams, coin: RingCoin) -> Self {
        Self::preferring(params, coin, Kernel::best(), FieldKernel::Ifma)
    }

    /// It falls back to blst where `field` cannot run.
    pub fn preferring(
        params: PcgParams,
        coin: RingCoin,
        kernel: Kernel,
        field: FieldKernel,
    ) -> Self {
        let source = match coin {
            RingCoin::Fixed => Oracle::new("ring-LPN public input"),
            RingCoin::Tossed(coin) => Oracle::new("tossed ring-LPN public input").with(&coin),
        };
        // Uniform values at the roots are a uniform polynomial.
        let sample = |index: usize| {
            let mut rng = source
                .clone()
                .with(&(params.slots() as u64, index as u64))
                .rng();
            (0..params.slots())
                .map(|_| Scalar::random(&mut rng))
                .collect()
        };
        let (ntt, public): (_, Vec<_>) = rayon::join(
            || Ntt::new(params.slots()),
            || (1..params.c()).into_par_iter().map(sample).collect(),
        );
        #[cfg(target_arch = "x86_64")]
        if field == FieldKernel::Ifma
            && let Some(arithmetic) = crate::crypto::ifma::Ifma::new(&ntt, &public, params.depth())
        {
            return Self(Box::new(Expander {
                params,
                kernel,
                field,
                arithmetic,
            }));
        }
        Self(Box::new(Expander {
            params,
            kernel,
            field: FieldKernel::Blst,
            arithmetic: Blst { ntt, public },
        }))
    }

    /// Expands each list of terms to their sum. With x = ⟨a, e⟩ and y = ⟨a, f⟩, the product is
    /// x·y = Σ a_i·a_j·(e_i·f_j), and the trees share the sparse polynomials e_i·f_j.
    pub fn expand(&self, columns: &[Vec<Term<'_>>]) -> Vec<Column> {
        self.0.expand(columns)
    }

    pub fn expand_dense(&self, dense: Dense) -> Column {
        self.0.expand_dense(dense)
    }

    pub fn field(&self) -> FieldKernel {
        self.0.field()
    }
}

impl<A: Arithmetic + Send> Expand for Expander<A> {
    fn expand(&self, columns: &[Vec<Term<'_>>]) -> Vec<Column> {
        let sums: Vec<Mutex<Option<A::Polynomial>>> =
            columns.iter().map(|_| Mutex::default()).collect();
        self.jobs(columns)
            .into_iter()
            .par_bridge()
            .for_each(|Job { column, i, j, .. }| {
                let mut values = self.coefficients(&columns[column], i, j);
                self.arithmetic.transform(&mut values, [i, j]);
                match &mut *sums[column].lock().unwrap_or_else(PoisonError::into_inner) {
                    Some(sum) => self.arithmetic.add(sum, &values),
                    empty => *empty = Some(values),
                }
            });
        let sums = sums
            .into_iter()
            .filter_map(|sum| sum.into_inner().unwrap_or_else(PoisonError::into_inner));
        sums.map(|sum| self.arithmetic.finish(sum)).collect()
    }

    fn expand_dense(&self, dense: Dense) -> Column {
        let arithmetic = &self.arithmetic;
        let mut sum = arithmetic.zero();
        for (ij, coefficients) in dense.polynomials {
            let mut values = arithmetic.zero();
            arithmetic.add_coefficients(&mut values, &coefficients);
            arithmetic.transform(&mut values, ij);
            arithmetic.add(&mut sum, &values);
        }
        arithmetic.finish(sum)
    }

    fn field(&self) -> FieldKernel {
        self.field
    }
}

impl<A: Arithmetic> Expander<A> {
    fn jobs(&self, columns: &[Vec<Term<'_>>]) -> Vec<Job> {
        let c = self.params.c();
        let mut jobs = Vec::new();
        for (column, terms) in columns.iter().enumerate() {
            let linear = !terms.iter().any(|term| matches!(term, Term::Ole(_)));
            for i in 0..if linear { 1 } else { c } {
                jobs.extend((i..c).map(|j| Job {
                    linear,
                    diagonal: i == j,
                    column,
                    i,
                    j,
                }));
            }
        }
        jobs.sort_unstable();
        jobs
    }

    /// The polynomial that a_i·a_j multiplies, for i ≤ j. Linear terms have i = 0, as a_1 = 1.
    fn coefficients(&self, terms: &[Term<'_>], i: usize, j: usize) -> A::Polynomial {
        let params = &self.params;
        let mut coefficients = self.arithmetic.zero();
        let mut products = Vec::new();
        for term in terms {
            match *term {
                Term::Vector(noise) if i == 0 => {
                    for term in j * params.tau()..(j + 1) * params.tau() {
                        let point = Point {
                            position: noise.offsets[term],
                            payload: noise.payloads[term],
                        };
                        let start = params.block_start(term);
                        self.arithmetic.add_point(
                            &mut coefficients,
                            start..start + params.block(),
                            point,
                        );
                    }
                }
                Term::Vole(key, weight) if i == 0 => {
                    let trees = key.product(params, j).map(|placed| (key.0.side, placed));
                    self.add_trees(
                        trees,
                        &mut coefficients,
                        Some(weight).filter(|weight| *weight != Scalar::ONE),
                    );
                }
                Term::Ole(key) => {
                    let mirrored = (i != j)
                        .then(|| key.product(params, j, i))
                        .into_iter()
                        .flatten();
                    products.extend(
                        key.product(params, i, j)
                            .chain(mirrored)
                            .map(|placed| (key.0.side, placed)),
                    );
                }
                Term::Vector(_) | Term::Vole(..) => {}
            }
        }
        self.add_trees(products.into_iter(), &mut coefficients, None);
        coefficients
    }

    /// Adds the trees' shares modulo X^N + 1. Trees that cover the same exponents go together.
    fn add_trees<'a>(
        &self,
        trees: impl Iterator<Item = (Side, Placed<'a>)>,
        coefficients: &mut A::Polynomial,
        weight: Option<Scalar>,
    ) {
        let slots = self.params.slots();
        let block = self.params.block();
        let mut windows: Vec<[Vec<Subtree<'_>>; 2]> = vec![Default::default(); slots / block];
        for (side, placed) in trees {
            for (shift, tree) in placed.pieces(&self.params) {
                // X^N = −1, so exponents from N on wrap around with their sign changed.
                let negative = (side == Side::One) ^ (shift >= slots);
                windows[shift % slots / block][usize::from(negative)].push(tree);
            }
        }
        for (window, [plus, minus]) in windows.iter().enumerate() {
            dpf::sum_unreduced(self.kernel, plus, minus, &mut |leaves| {
                self.arithmetic
                    .add_leaves(coefficients, window * block, leaves, weight)
            });
        }
    }
}
