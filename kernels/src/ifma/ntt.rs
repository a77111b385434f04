//! The transform of [`crate::ntt`], on packs of consecutive coefficients.

use super::pack::{Factor, Pack, WIDTH, splat, vector};
use std::{arch::x86_64::*, array::from_fn};

/// A level adds up to 2p. With the three levels within packs, 11 can follow each other unshrunk, which
/// keeps a value that starts below 5p below 27p.
const SHRINK_EVERY: u32 = 8;

/// For at least two packs, with values below 5p. The results are below 27p.
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
pub fn forward(twiddles: &[Factor], values: &mut [Pack]) {
    split(twiddles, values, 1);
}

#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn split(twiddles: &[Factor], values: &mut [Pack], node: usize) {
    let twiddle = twiddles[node / WIDTH].shuffled(splat((node % WIDTH) as u64));
    let (low, high) = values.split_at_mut(values.len() / 2);
    let shrinks = node.ilog2() % SHRINK_EVERY == SHRINK_EVERY - 1;
    for (low, high) in low.iter_mut().zip(high.iter_mut()) {
        let kept = if shrinks { low.shrunk() } else { *low };
        [*low, *high] = butterfly(kept, *high, &twiddle);
    }
    if let ([low], [high]) = (&mut *low, &mut *high) {
        let pair = within_packs::<4>(twiddles, [*low, *high], 2 * node);
        let pair = within_packs::<2>(twiddles, pair, 4 * node);
        [*low, *high] = within_packs::<1>(twiddles, pair, 8 * node);
    } else {
        split(twiddles, low, 2 * node);
        split(twiddles, high, 2 * node + 1);
    }
}

#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn butterfly(low: Pack, high: Pack, twiddle: &Factor) -> [Pack; 2] {
    let product = high.times(twiddle);
    [low.plus(product), low.minus(product)]
}

/// One level on sixteen values, whose nodes have `HALF` low and `HALF` high ones and count from `node`.
#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn within_packs<const HALF: usize>(
    twiddles: &[Factor],
    [first, second]: [Pack; 2],
    node: usize,
) -> [Pack; 2] {
    let indices =
        |index: &dyn Fn(usize) -> usize| -> __m512i { vector(from_fn(|lane| index(lane) as u64)) };
    let low_of = |lane| lane / HALF * 2 * HALF + lane % HALF;
    let back = |place: usize| place / (2 * HALF) * HALF + place % HALF + place / HALF % 2 * WIDTH;

    let twiddle = twiddles[node / WIDTH].shuffled(_mm512_add_epi64(
        splat((node % WIDTH) as u64),
        indices(&|lane| lane / HALF),
    ));
    let low = first.shuffled(second, indices(&low_of));
    let high = first.shuffled(second, indices(&|lane| low_of(lane) + HALF));
    let [low, high] = butterfly(low, high, &twiddle);
    [
        low.shuffled(high, indices(&back)),
        low.shuffled(high, indices(&|lane| back(WIDTH + lane))),
    ]
}
