//! The expand-convolute code 7×24 of Raghuraman, Rindal and Tanguy, from 2n entries to n.
//!
//! Two sweeps mix the second half. Output i is then entry i of the first half, plus seven of the second.

#![allow(unsafe_code)]

use crate::{
    buffer::prefetch,
    dpf::{Block, Kernel, Prg},
};
use blstrs::Scalar;
use rayon::prelude::*;

/// A sweep adds each entry to the one this far after it, and to those between by public random bits.
const REACH: usize = 25;
const SWEEPS: [usize; 2] = [0, 1];
/// The PRG's key for what the outputs read. The sweeps have the keys of their numbers.
const EXPANDER: usize = 2;
/// The reads of entries miss the cache, so this many are announced early.
const AHEAD: usize = 48;
/// The outputs of one task.
const CHUNK: usize = 1 << 12;

pub struct ExpandConvolute {
    prg: Prg,
    outputs: usize,
}

impl ExpandConvolute {
    pub fn new(prg: Prg, outputs: usize) -> Self {
        assert!(outputs >= 32 && outputs.is_multiple_of(4));
        Self { prg, outputs }
    }

    /// Leaves the outputs in the first half.
    pub fn blocks(&self, entries: &mut [Block]) {
        self.encode(entries, sweep_blocks, |a, b| a ^ b);
    }

    pub fn bits(&self, entries: &mut [bool]) {
        self.encode(entries, sweep_bits, |a, b| a ^ b);
    }

    pub fn scalars(&self, entries: &mut [Scalar]) {
        let add = |a, b| a + b;
        self.encode(entries, |tail, taps| sweep(tail, taps, add), add);
    }

    pub(super) fn encode<T: Copy + Send + Sync>(
        &self,
        entries: &mut [T],
        sweep: impl Fn(&mut [T], &[u32]),
        add: impl Fn(T, T) -> T + Sync,
    ) {
        let (head, tail) = entries.split_at_mut(self.outputs);
        for key in SWEEPS {
            sweep(
                tail,
                bytemuck::cast_slice(&self.stream(key, 0, self.outputs / 4)),
            );
        }
        // A quarter by itself stays in the cache, so each has a pass of its own.
        for (pass, quarter) in tail.chunks(self.outputs / 4).enumerate() {
            self.expand::<T, 1, 1>(pass, head, quarter, &add);
        }
        self.expand::<T, 3, 4>(4, head, tail, &add);
    }

    /// Adds `READS` random entries of `source` to each output, which takes `WORDS` of the stream.
    fn expand<T: Copy + Send + Sync, const READS: usize, const WORDS: usize>(
        &self,
        pass: usize,
        outputs: &mut [T],
        source: &[T],
        add: &(impl Fn(T, T) -> T + Sync),
    ) {
        outputs
            .par_chunks_mut(CHUNK)
            .enumerate()
            .for_each(|(chunk, outputs)| {
                let mut stream = self.stream(
                    EXPANDER,
                    pass * self.outputs + chunk * CHUNK,
                    outputs.len() * WORDS / 4,
                );
                let words: &mut [u32] = bytemuck::cast_slice_mut(&mut stream);
                words.iter_mut().for_each(|word| {
                    *word = ((u64::from(*word) * u64::from(source.len() as u32)) >> 32) as u32
                });
                let (reads, _) = words.as_chunks::<WORDS>();
                let entries = |index: usize| {
                    reads[index][..READS]
                        .iter()
                        .map(|&read| &source[read as usize])
                };
                for (index, output) in outputs.iter_mut().enumerate() {
                    // Bits fit in the cache as they are.
                    if size_of::<T>() > 1 {
                        entries((index + AHEAD / READS).min(reads.len() - 1)).for_each(prefetch);
                    }
                    *output = entries(index).fold(*output, |sum, &entry| add(sum, entry));
                }
            });
    }

    fn stream(&self, key: usize, first: usize, count: usize) -> Vec<Block> {
        let mut blocks: Vec<_> = (first..first + count)
            .map(|counter| counter as Block)
            .collect();
        Kernel::best().sweep(&self.prg, key, !0, &mut blocks);
        blocks
    }
}

/// Bit k says whether an entry is added to the one k + 1 after it.
fn taps(word: u32) -> u32 {
    let last = 1 << (REACH - 1);
    word & (last - 1) | last
}

/// What the faster forms compute.
pub(super) fn sweep<T: Copy>(tail: &mut [T], words: &[u32], add: impl Fn(T, T) -> T) {
    for (index, &word) in words.iter().enumerate() {
        let mut taps = taps(word);
        while taps != 0 {
            let place = index + 1 + taps.trailing_zeros() as usize;
            let place = place.checked_sub(tail.len()).unwrap_or(place);
            tail[place] = add(tail[place], tail[index]);
            taps &= taps - 1;
        }
    }
}

fn sweep_bits(tail: &mut [bool], words: &[u32]) {
    // What is still to be added to the next entries.
    let mut pending = 0;
    for (entry, &word) in tail.iter_mut().zip(words) {
        let bit = pending & 1 ^ u32::from(*entry);
        pending = pending >> 1 ^ bit.wrapping_neg() & taps(word);
        *entry = bit == 1;
    }
    for (place, entry) in tail[..REACH].iter_mut().enumerate() {
        *entry ^= pending >> place & 1 == 1;
    }
}

fn sweep_blocks(tail: &mut [Block], words: &[u32]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        // SAFETY: the processor has just said that it has the instructions.
        return unsafe { avx512::sweep(tail, words) };
    }
    sweep(tail, words, |a, b| a ^ b);
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use super::{Block, taps};
    use bytemuck::cast;
    use std::arch::x86_64::*;

    /// It keeps in registers what is still to be added to the next 32 entries.
    #[target_feature(enable = "avx512f")]
    pub fn sweep(tail: &mut [Block], words: &[u32]) {
        let (quads, _) = tail.as_chunks_mut::<4>();
        let mut pending = [_mm512_setzero_si512(); 8];
        // Bit e, in all four words of the window's entry e.
        let bits: [__m512i; 8] =
            cast::<[[u32; 4]; 32], _>(std::array::from_fn(|entry| [1 << entry; 4]));
        for (quad, words) in quads.iter_mut().zip(words.as_chunks::<4>().0) {
            pending[0] = _mm512_xor_si512(pending[0], cast(*quad));
            macro_rules! spread {
                ($($lane:literal),*) => {$(
                    let entry = _mm512_shuffle_i32x4::<{ 0x55 * $lane }>(pending[0], pending[0]);
                    let targets = _mm512_set1_epi32((taps(words[$lane]) << ($lane + 1)) as i32);
                    for (sum, bits) in pending.iter_mut().zip(bits) {
                        *sum = _mm512_mask_xor_epi32(*sum, _mm512_test_epi32_mask(targets, bits), *sum, entry);
                    }
                )*};
            }
            spread!(0, 1, 2, 3);
            *quad = cast(pending[0]);
            let [_, a, b, c, d, e, f, g] = pending;
            pending = [a, b, c, d, e, f, g, _mm512_setzero_si512()];
        }
        for (quad, wrapped) in quads.iter_mut().zip(pending) {
            *quad = cast(_mm512_xor_si512(cast(*quad), wrapped));
        }
    }
}
