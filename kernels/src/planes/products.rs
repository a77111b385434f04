//! The two loops that take the time, for the widest registers that the processor has.

use super::{
    plane::LANES,
    word::{Ring, Word},
};
use fearless_simd::{Level, dispatch, i64x8, prelude::*, u64x8};

/// Each lane becomes 64 copies of its entry at `place`.
#[inline(always)]
fn spread<S: Simd, R: Ring<u64x8<S>>>(weights: R, place: u32) -> R {
    weights.map(
        #[inline(always)]
        |plane| ((plane << (63 - place)).bitcast::<i64x8<S>>() >> 63).bitcast(),
    )
}

/// A column that takes only so many `lanes` shares a word with those that come 64, 128, … places later.
pub fn packed<W: Word>(columns: &[W], lanes: usize) -> Vec<W> {
    let side_by_side = |block: &[W], place: usize| {
        let columns = block[place..].iter().step_by(64).enumerate();
        columns.fold(W::default(), |word, (slot, column)| {
            word.plus(column.shuffled(|lane| lane.checked_sub(slot * lanes)))
        })
    };
    let blocks = columns.chunks(64 * LANES / lanes);
    blocks
        .flat_map(|block| (0..block.len().min(64)).map(move |place| side_by_side(block, place)))
        .collect()
}

/// The sum of each of the [`packed`] columns times its weight.
pub fn combination<W: Word>(columns: &[W], lanes: usize, weights: &W) -> W {
    #[inline(always)]
    fn of<S: Simd, W: Word, const USED: usize>(simd: S, columns: &[W], weights: &W) -> W {
        let mut sum = W::default().load(simd);
        for (block, columns) in columns.chunks(64).enumerate() {
            let weights = weights
                .shuffled(|lane| Some((block * LANES + lane) / USED))
                .load(simd);
            for (place, column) in (0..).zip(columns) {
                sum = sum.plus(column.load(simd).times(spread(weights, place)));
            }
        }
        let sum = W::store(sum);
        let slot = |slot: usize| sum.shuffled(|lane| (lane < USED).then_some(slot * USED + lane));
        (1..LANES / USED).fold(slot(0), |sum, next| sum.plus(slot(next)))
    }
    dispatch!(Level::new(), simd => match lanes {
        2 => of::<_, W, 2>(simd, columns, weights),
        4 => of::<_, W, 4>(simd, columns, weights),
        _ => of::<_, W, LANES>(simd, columns, weights),
    })
}

/// The product modulo X^256 − 1. A rotation by whole lanes can wait until the end, so each rotation by bits
/// serves all four lanes of `weights`.
pub fn cyclic<W: Word>(factor: &W, weights: &W) -> W {
    #[inline(always)]
    fn of<S: Simd, W: Word>(simd: S, factor: &W, weights: &W) -> W {
        let own = factor.shuffled(|lane| Some(lane % 4)).load(simd);
        let below = factor.shuffled(|lane| Some((lane + 3) % 4)).load(simd);
        let low = weights.shuffled(|lane| Some(lane / 4)).load(simd);
        let high = weights.shuffled(|lane| Some(2 + lane / 4)).load(simd);
        let mut sums = [W::default().load(simd); 2];
        for place in 0..64 {
            let carried = below.map(
                #[inline(always)]
                |plane| plane >> 1 >> (63 - place),
            );
            let rotated = own
                .map(
                    #[inline(always)]
                    |plane| plane << place,
                )
                .plus(carried);
            sums = [
                sums[0].plus(rotated.times(spread(low, place))),
                sums[1].plus(rotated.times(spread(high, place))),
            ];
        }
        let sums = [W::store(sums[0]), W::store(sums[1])];
        let term = |offset: usize| {
            sums[offset / 2]
                .shuffled(|lane| (lane < 4).then_some(offset % 2 * 4 + (lane + 4 - offset) % 4))
        };
        term(0).plus(term(1)).plus(term(2)).plus(term(3))
    }
    dispatch!(Level::new(), simd => of(simd, factor, weights))
}
