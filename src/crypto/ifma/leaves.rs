//! From a DPF's unreduced leaf sums to packs, as [`wide::reduce`] goes from one to a scalar.

use super::pack::{Factor, Pack, WIDTH, splat, vector};
use crate::crypto::{dpf::kernel::RowSum, wide};
use std::{arch::x86_64::*, array::from_fn};

/// A sum has twelve digits of 32 bits, and a thirteenth for their carries.
const DIGITS: usize = 13;
/// The tree lanes whose two limbs of one block fill a vector.
pub const GROUP: usize = 4;

/// The values of the lanes from `GROUP·group` on. Each pack has a lane's eight entries, below 2p.
/// `shift` is 2^208.
#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
pub fn reduce(sums: &[RowSum; WIDTH], group: usize, shift: &Factor) -> [Pack; GROUP] {
    let mut digits = [[splat(0); DIGITS]; GROUP];
    for block in 0..3 {
        let load = |limbs: &[[u64; 2]]| {
            vector(from_fn(|index| {
                limbs[GROUP * group..][..GROUP].as_flattened()[index]
            }))
        };
        let whole = transposed(from_fn(|leaf| load(&sums[leaf].whole[block])));
        let upper = transposed(from_fn(|leaf| load(&sums[leaf].upper[block])));
        for (index, (whole, upper)) in whole.into_iter().zip(upper).enumerate() {
            let digit = 4 * block + 2 * (index % 2);
            digits[index / 2][digit] = _mm512_sub_epi64(whole, _mm512_slli_epi64::<32>(upper));
            digits[index / 2][digit + 1] = upper;
        }
    }
    let mut packs = [Pack::default(); GROUP];
    for (pack, digits) in packs.iter_mut().zip(digits) {
        let [low, high] = halves(digits);
        *pack = high.times(shift).plus(low);
    }
    packs
}

/// The low and the high 208 bits of Σ digits\[i\]·2^(32i), once a multiple of p has made it positive.
#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn halves(digits: [__m512i; DIGITS]) -> [Pack; 2] {
    let mut limbs = [splat(0); 9];
    let mut carry = splat(0);
    for (place, digit) in digits.into_iter().enumerate() {
        let offset = u64::from((wide::OFFSET[place / 2] >> (32 * (place % 2))) as u32);
        carry = _mm512_add_epi64(carry, _mm512_add_epi64(digit, splat(offset)));
        let digit = _mm512_and_si512(carry, splat(u32::MAX.into()));
        carry = _mm512_srai_epi64::<32>(carry);

        let limb = 32 * place / 52;
        let bit = (32 * place % 52) as u64;
        let inside = _mm512_and_si512(_mm512_sllv_epi64(digit, splat(bit)), splat((1 << 52) - 1));
        limbs[limb] = _mm512_or_si512(limbs[limb], inside);
        limbs[limb + 1] = _mm512_srlv_epi64(digit, splat(52 - bit));
    }
    [0, 4].map(|first| {
        Pack(from_fn(|limb| {
            if limb < 4 {
                limbs[first + limb]
            } else {
                splat(0)
            }
        }))
    })
}

/// Each of three rounds swaps one bit of the row's number with that bit of the lane's.
#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn transposed(mut rows: [__m512i; WIDTH]) -> [__m512i; WIDTH] {
    for bit in [1, 2, 4] {
        let from = |lane: usize, half: usize| {
            (if lane & bit == 0 {
                lane + half
            } else {
                WIDTH + lane - bit + half
            }) as u64
        };
        let [low, high] = [0, bit].map(|half| vector(from_fn(|lane| from(lane, half))));
        for pair in 0..WIDTH / 2 {
            let row = pair / bit * 2 * bit + pair % bit;
            let [first, second] = [rows[row], rows[row + bit]];
            rows[row] = _mm512_permutex2var_epi64(first, low, second);
            rows[row + bit] = _mm512_permutex2var_epi64(first, high, second);
        }
    }
    rows
}
