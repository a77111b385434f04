//! Shares of a digit times a vector, from one punctured tree: the small-field VOLE of Roy's
//! SoftSpokenOT, over the integers.
//!
//! With r_x the vector from seed x, the builder knows Σ r_x and v = Σ x·r_x. It sends y − Σ r_x. The
//! chooser, whose digit is Δ, knows Σ (Δ − x)·r_x, in which the seed that it lacks has weight zero.
//! So it gets w = Δ·y − v.

use super::punctured::{LEAVES, Seeds, Tree};
use crate::crypto::{
    dpf::{
        Block, Kernel,
        kernel::{LANES, LEAF_KEYS, Row},
    },
    wide,
};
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
    for (entry, y) in y.iter().enumerate() {
        let Moments { plain, weighted } = moments(tree, seeds, entry);
        correction.push(y - plain);
        v.push(weighted);
    }
    Offer { correction, v }
}

/// The chooser's share w.
pub fn accept(tree: &Tree, seeds: &Seeds, digit: u8, correction: &[Scalar]) -> Vector {
    let delta = Scalar::from(u64::from(digit));
    let w = |(entry, correction)| {
        let Moments { plain, weighted } = moments(tree, seeds, entry);
        delta * (plain + correction) - weighted
    };
    Zeroizing::new(correction.iter().enumerate().map(w).collect())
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

/// One entry of two sums over the vectors r_x.
struct Moments {
    /// Σ r_x.
    plain: Scalar,
    /// Σ x·r_x.
    weighted: Scalar,
}

/// Each r_x is 384 bits, which are summed as six limbs and reduced once.
fn moments(tree: &Tree, seeds: &Seeds, entry: usize) -> Moments {
    let inputs: [Row; LEAVES / LANES] = std::array::from_fn(|row| {
        Row(std::array::from_fn(|lane| {
            seeds[row * LANES + lane] ^ entry as Block
        }))
    });
    let mut plain = [0; 6];
    let mut weighted = [0; 6];
    for (part, key) in LEAF_KEYS.into_iter().enumerate() {
        let mut rows = inputs;
        Kernel::best().hash(&tree.prg, key, &mut rows);

        // From the top down, r_x enters the running sum and is then counted x more times.
        let (mut low, mut high, mut counted_low, mut counted_high) = (0i128, 0i128, 0i128, 0i128);
        for Row(blocks) in rows.iter().rev() {
            for &block in blocks.iter().rev() {
                counted_low = counted_low.wrapping_add(low);
                counted_high = counted_high.wrapping_add(high);
                low = low.wrapping_add((block as u64).into());
                high = high.wrapping_add((block >> 64) as i128);
            }
        }
        plain[2 * part..][..2].copy_from_slice(&[low, high]);
        weighted[2 * part..][..2].copy_from_slice(&[counted_low, counted_high]);
    }
    Moments {
        plain: wide::reduce(plain),
        weighted: wide::reduce(weighted),
    }
}
