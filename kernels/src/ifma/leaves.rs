//! From a DPF's unreduced leaf sums to packs, as [`wide::reduce`] goes from one to a scalar.

use super::pack::{Factor, Pack, WIDTH, splat, vector};
use crate::{
    dpf::{
        Leaves,
        kernel::{LANES, RowSum},
    },
    wide,
};
use blstrs::Scalar;
use ff::Field;
use std::arch::x86_64::*;

/// A sum has twelve digits of 32 bits, and a thirteenth for their carries.
const DIGITS: usize = 13;
/// The tree lanes whose two limbs of one block fill a vector.
const GROUP: usize = 4;

/// 2^208.
pub fn shift() -> Factor {
    Factor::splat(Scalar::from(2).pow_vartime([208]))
}

/// Calls `emit` with each lane's first position and its eight values, which are below 2p.
#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
pub fn for_each(batch: &Leaves<'_>, shift: &Factor, mut emit: impl FnMut(usize, Pack)) {
    let sums = batch.sums.try_into().expect("the tree fills the lanes");
    let mut digits = [[splat(0); DIGITS]; GROUP];
    for group in 0..batch.lanes / GROUP {
        gather(sums, group, &mut digits);
        for (lane, digits) in (GROUP * group..).zip(&digits) {
            let [low, high] = halves(digits);
            emit(
                batch.first + lane * batch.stride,
                high.times(shift).plus(low),
            );
        }
    }
}

/// Limb by limb, the eight entries of the lanes from `GROUP·group` on.
#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn gather(sums: &[RowSum; WIDTH], group: usize, digits: &mut [[__m512i; DIGITS]; GROUP]) {
    let load = |limbs: &[[u64; 2]; LANES]| vector(limbs.as_flattened().as_chunks().0[group]);
    for block in 0..3 {
        let [mut whole, mut upper] = [[splat(0); WIDTH]; 2];
        for (entry, sum) in sums.iter().enumerate() {
            upper[entry] = load(&sum.upper[block]);
            whole[entry] = load(&sum.whole[block]);
        }
        transpose(&mut whole);
        transpose(&mut upper);
        for index in 0..WIDTH {
            let (digits, digit) = (&mut digits[index / 2], 4 * block + 2 * (index % 2));
            digits[digit] = _mm512_sub_epi64(whole[index], _mm512_slli_epi64::<32>(upper[index]));
            digits[digit + 1] = upper[index];
        }
    }
}

/// The low and the high 208 bits of Σ digits\[i\]·2^(32i), once a multiple of p has made it positive.
#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn halves(digits: &[__m512i; DIGITS]) -> [Pack; 2] {
    let mut limbs = [splat(0); 9];
    let mut carry = splat(0);
    for (place, &digit) in digits.iter().enumerate() {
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
    let [a, b, c, d, e, f, g, h, _] = limbs;
    [Pack([a, b, c, d, splat(0)]), Pack([e, f, g, h, splat(0)])]
}

#[inline]
#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn transpose(rows: &mut [__m512i; WIDTH]) {
    // Each round interleaves the upper four rows with the lower four.
    let [low, high] = [
        vector([0, 8, 1, 9, 2, 10, 3, 11]),
        vector([4, 12, 5, 13, 6, 14, 7, 15]),
    ];
    for _ in 0..WIDTH.ilog2() {
        let before = *rows;
        for row in 0..WIDTH / 2 {
            rows[2 * row] = _mm512_permutex2var_epi64(before[row], low, before[row + WIDTH / 2]);
            rows[2 * row + 1] =
                _mm512_permutex2var_epi64(before[row], high, before[row + WIDTH / 2]);
        }
    }
}
