//! Products with a fixed polynomial h over GF(2), modulo X^p − 1.
//!
//! Each 64 coefficients become one element of GF(2^128), and Cantor's additive FFT multiplies those.

use crate::{
    binary::{self, Job, Lanes, ONE, Quad},
    buffer::Buffer,
    dpf::Block,
};
use rayon::prelude::*;
use std::array::from_fn;

const BITS: usize = Block::BITS as usize;

pub struct Circulant {
    /// p.
    length: usize,
    /// What block k of any level is reduced by.
    twiddles: Vec<Block>,
    /// The values of h, in every lane.
    spectrum: Buffer<Quad>,
}

impl Circulant {
    pub fn new(h: &[bool]) -> Self {
        let size = (4 * h.len().div_ceil(BITS)).next_power_of_two();
        let mut twiddles = vec![0];
        for element in &cantor_basis()[1..size.ilog2() as usize] {
            twiddles.extend(twiddles.clone().iter().map(|twiddle| twiddle ^ element));
        }
        let mut spectrum = spread(size, packed(h).map(|bits| [bits; 4]));
        Transform {
            twiddles: &twiddles,
            f: &mut spectrum,
            factor: None,
        }
        .run_widest();
        Self {
            length: h.len(),
            twiddles,
            spectrum,
        }
    }

    /// Adds h times `tail` to `head`. Both have p entries.
    pub fn bits(&self, head: &mut [bool], tail: &[bool]) {
        let product = self.times(packed(tail).map(|bits| [bits, 0, 0, 0]));
        for (index, entry) in head.iter_mut().enumerate() {
            *entry ^= product[index / BITS][0] >> (index % BITS) & 1 == 1;
        }
    }

    /// Likewise, for each of a block's bits.
    pub fn blocks(&self, head: &mut [Block], tail: &[Block]) {
        let mut squares = Buffer::<[Quad; BITS / 4]>::zeroed(self.length.div_ceil(BITS));
        squares
            .par_iter_mut()
            .zip(tail.par_chunks(BITS))
            .for_each(|(square, rows)| {
                *square = bytemuck::cast(binary::transpose(from_fn(|row| {
                    rows.get(row).copied().unwrap_or(0)
                })));
            });
        let multiply = |quad: usize| self.times(squares.iter().map(|square| square[quad]));
        let products: Vec<_> = (0..BITS / 4).into_par_iter().map(multiply).collect();
        head.par_chunks_mut(BITS)
            .enumerate()
            .for_each(|(square, head)| {
                let rows =
                    binary::transpose(from_fn(|column| products[column / 4][square][column % 4]));
                head.iter_mut()
                    .zip(rows)
                    .for_each(|(entry, row)| *entry ^= row);
            });
    }

    /// Four polynomials, 128 coefficients at a time. The result has junk after its first p.
    fn times(&self, polynomials: impl Iterator<Item = Quad>) -> Buffer<Quad> {
        let mut f = spread(self.spectrum.len(), polynomials);
        Transform {
            twiddles: &self.twiddles,
            f: &mut f,
            factor: Some(&self.spectrum),
        }
        .run_widest();

        // Element k of the product holds 127 coefficients, from number 64·k on.
        let run = |index: usize, lane: usize| {
            let element = |k: usize| f.get(k).map_or(0, |quad| quad[lane]);
            element((2 * index).wrapping_sub(1)) >> 64
                ^ element(2 * index)
                ^ element(2 * index + 1) << 64
        };
        let (whole, shift) = (self.length / BITS, self.length % BITS);
        let mut product = Buffer::zeroed(self.length.div_ceil(BITS));
        for (index, quad) in product.iter_mut().enumerate() {
            let wrapped = |lane| {
                run(whole + index, lane) >> shift
                    ^ run(whole + index + 1, lane) << 1 << (BITS - 1 - shift)
            };
            *quad = from_fn(|lane| run(index, lane) ^ wrapped(lane));
        }
        product
    }
}

fn packed(bits: &[bool]) -> impl Iterator<Item = Block> {
    bits.chunks(BITS).map(|bits| {
        bits.iter()
            .rev()
            .fold(0, |block, &bit| block << 1 | Block::from(bit))
    })
}

/// Both factors sit in the upper halves of their elements, which undoes the field's division by x^128.
fn spread(size: usize, polynomials: impl Iterator<Item = Quad>) -> Buffer<Quad> {
    let mut f = Buffer::zeroed(size);
    for (pair, quad) in f.as_chunks_mut().0.iter_mut().zip(polynomials) {
        *pair = [
            quad.map(|bits| bits << 64),
            quad.map(|bits| bits >> 64 << 64),
        ];
    }
    f
}

/// β_0 = 1, and β_i = β_(i+1)² + β_(i+1). Going down from an element ends at its trace.
fn cantor_basis() -> Vec<Block> {
    let descent = |top: Block| {
        let chain =
            std::iter::successors(Some(top), |&beta| Some(binary::times(beta, beta) ^ beta));
        let mut basis: Vec<Block> = chain.take(BITS).collect();
        basis.reverse();
        basis
    };
    let mut bases = (0..BITS).rev().map(|bit| descent(1 << bit));
    bases
        .find(|basis| basis[0] == ONE)
        .expect("the trace is not zero on a whole basis")
}

/// Evaluates f. With a `factor`, it then multiplies the values and interpolates again.
struct Transform<'a> {
    twiddles: &'a [Block],
    f: &'a mut [Quad],
    factor: Option<&'a [Quad]>,
}

impl Job for Transform<'_> {
    type Output = ();

    /// Depth first, so that most steps stay in the cache.
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self {
            twiddles,
            f,
            factor,
        } = self;
        let top = twiddles.len().ilog2();
        for pair in 0..twiddles.len() {
            let block =
                |level: u32| (pair >> level << (level + 1))..((pair >> level) + 1) << (level + 1);
            for level in (0..=pair.trailing_zeros().min(top)).rev() {
                split::<L>(&mut f[block(level)], twiddles[pair >> level]);
            }
            let Some(factor) = factor else { continue };
            for index in block(0) {
                f[index] = L::of(f[index]).times(L::of(factor[index])).quad();
            }
            for level in 0..=pair.trailing_ones() {
                join::<L>(&mut f[block(level)], twiddles[pair >> level]);
            }
        }
    }
}

/// From f to its remainders by s + `twiddle` and by s + `twiddle` + 1. The polynomial s vanishes on the
/// span of the first elements of the basis, and has half as many roots as f has coefficients.
#[inline(always)]
fn split<L: Lanes>(f: &mut [Quad], twiddle: Block) {
    divide::<L>(f, [3, 2]);
    let (low, high) = f.split_at_mut(f.len() / 2);
    for (remainder, quotient) in low.iter_mut().zip(high) {
        let first = L::of(*remainder).plus(L::of(*quotient).times(L::of([twiddle; 4])));
        (*remainder, *quotient) = (first.quad(), first.plus(L::of(*quotient)).quad());
    }
}

/// Undoes [`split`].
#[inline(always)]
fn join<L: Lanes>(f: &mut [Quad], twiddle: Block) {
    let (low, high) = f.split_at_mut(f.len() / 2);
    for (first, second) in low.iter_mut().zip(high) {
        let quotient = L::of(*first).plus(L::of(*second));
        *first = L::of(*first)
            .plus(quotient.times(L::of([twiddle; 4])))
            .quad();
        *second = quotient.quad();
    }
    divide::<L>(f, [2, 3]);
}

/// Long division by s, for these quarters of f in turn. The other order undoes it. At level i, s has the
/// term X^(2^j) if all bits of j are in i.
#[inline(always)]
fn divide<L: Lanes>(f: &mut [Quad], quarters: [usize; 2]) {
    let (level, size) = (f.len().ilog2() - 1, f.len() / 4);
    for quarter in quarters {
        let (below, rest) = f.split_at_mut(quarter * size);
        let mut term = level;
        while term > 0 {
            term = (term - 1) & level;
            let first = (quarter - 2) * size + (1 << term);
            for (entry, quotient) in below[first..].iter_mut().zip(&rest[..size]) {
                *entry = L::of(*entry).plus(L::of(*quotient)).quad();
            }
        }
    }
}
