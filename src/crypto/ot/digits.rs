//! Shares of a digit times a vector, from one punctured tree: the small-field VOLE of Roy's
//! SoftSpokenOT, over the integers.
//!
//! With r_x the vector from seed x, the builder knows Σ r_x and v = Σ x·r_x. It sends y − Σ r_x. The
//! chooser, whose digit is Δ, knows Σ (Δ − x)·r_x, in which the seed that it lacks has weight zero.
//! So it gets w = Δ·y − v.

use super::punctured::{LEAVES, Seeds, Tree};
use crate::crypto::dpf::{Kernel, Moments, moments};
use blstrs::Scalar;
use ff::Field;
use zeroize::Zeroizing;

/// The digits of a scalar: its bytes, the highest first.
pub const DIGITS: usize = 32;

/// One party's share of a multiple of y.
pub type Vector = Zeroizing<Vec<Scalar>>;

pub struct Offer {
    /// y − Σ r_x, for the chooser.
    pub correction: Vec<Scalar>,
    /// The builder's share.
    pub v: Vector,
}

pub fn offer(tree: &Tree, seeds: &Seeds, y: &[Scalar]) -> Offer {
    let mut correction = Vec::with_capacity(y.len());
    let mut v = Zeroizing::new(Vec::with_capacity(y.len()));
    for (y, Moments { plain, weighted }) in y.iter().zip(moments(Kernel::best(), &tree.prg, seeds))
    {
        correction.push(y - plain);
        v.push(weighted);
    }
    Offer { correction, v }
}

/// The chooser's share w.
pub fn accept(tree: &Tree, seeds: &Seeds, digit: u8, correction: &[Scalar]) -> Vector {
    let delta = Scalar::from(u64::from(digit));
    let w = |(correction, Moments { plain, weighted })| delta * (plain + correction) - weighted;
    let entries = correction
        .iter()
        .zip(moments(Kernel::best(), &tree.prg, seeds));
    Zeroizing::new(entries.map(w).collect())
}

/// From the shares for each of a scalar's digits to the share for the scalar.
pub fn join(by_digit: &[Vector]) -> Vector {
    let radix = Scalar::from(LEAVES as u64);
    let mut sum = Zeroizing::new(vec![Scalar::ZERO; by_digit[0].len()]);
    for share in by_digit {
        for (sum, entry) in sum.iter_mut().zip(share.iter()) {
            *sum = *sum * radix + entry;
        }
    }
    sum
}
