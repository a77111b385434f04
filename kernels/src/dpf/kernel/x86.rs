//! The kernels for x86-64: one body, compiled for 128-, 256- and 512-bit vectors.

use super::{
    prg::{CHILD_KEYS, LEAF_KEYS, Prg, Schedule},
    row::{Block, LANES, Limbs, Row, RowSum, limb_sum},
    table::Kernel,
};
use std::{arch::x86_64::*, mem::transmute};

#[inline]
#[target_feature(enable = "aes")]
fn schedules(prg: &Prg) -> &[Schedule; 5] {
    prg.schedules
        .get_or_init(|| prg.keys.map(|key| schedule(key)))
}

pub fn detect() -> Vec<Kernel> {
    let aes = is_x86_feature_detected!("aes");
    let vaes = aes && is_x86_feature_detected!("vaes") && is_x86_feature_detected!("avx2");
    let wide = vaes && is_x86_feature_detected!("avx512f");
    [
        (wide, vaes512::KERNEL),
        (vaes, vaes256::KERNEL),
        (aes, aes_ni::KERNEL),
    ]
    .into_iter()
    .filter_map(|(present, kernel)| present.then_some(kernel))
    .collect()
}

#[inline(always)]
fn vector(block: Block) -> __m128i {
    // SAFETY: both types are 16 bytes for which every bit pattern is valid.
    unsafe { transmute(block) }
}

/// The AES-128 key expansion of FIPS 197.
#[target_feature(enable = "aes")]
fn schedule(key: Block) -> Schedule {
    let mut keys = [vector(key); 11];
    macro_rules! rounds {
        ($($round:literal: $constant:literal),*) => {$(
            let mut key = keys[$round - 1];
            let word = _mm_shuffle_epi32::<0xff>(_mm_aeskeygenassist_si128::<$constant>(key));
            key = _mm_xor_si128(key, _mm_slli_si128::<4>(key));
            key = _mm_xor_si128(key, _mm_slli_si128::<8>(key));
            keys[$round] = _mm_xor_si128(key, word);
        )*};
    }
    rounds!(1: 1, 2: 2, 3: 4, 4: 8, 5: 16, 6: 32, 7: 64, 8: 128, 9: 0x1b, 10: 0x36);
    // SAFETY: as in `vector`.
    keys.map(|key| unsafe { transmute::<__m128i, Block>(key) })
}

#[target_feature(enable = "aes")]
fn hash_block(prg: &Prg, key: usize, block: Block) -> Block {
    let keys = schedules(prg)[key].map(vector);
    let mut state = _mm_xor_si128(vector(block), keys[0]);
    for &key in &keys[1..10] {
        state = _mm_aesenc_si128(state, key);
    }
    // SAFETY: as in `vector`.
    block ^ unsafe { transmute::<__m128i, Block>(_mm_aesenclast_si128(state, keys[10])) }
}

macro_rules! kernel {
    (
        $module:ident, $name:literal, $features:literal, $vector:ty,
        $splat:path, $xor:ident, $and:ident, $add:ident, $upper:ident,
        $shuffle:ident, $left:ident, $sign:ident, $round:ident, $last_round:ident
    ) => {
        mod $module {
            use super::*;

            pub const KERNEL: Kernel = Kernel {
                name: $name,
                hash,
                sweep,
                hash_block,
                split,
                absorb,
                fold,
                moments,
            };

            /// Eight independent vectors hide the latency of an AES round.
            type Batch = [$vector; 8];
            const BATCHES: usize = LANES * size_of::<Block>() / size_of::<Batch>();
            type Batches = [Batch; BATCHES];

            #[inline(always)]
            fn batches(row: &Row) -> &Batches {
                // SAFETY: equal sizes, alignment 64, and every bit pattern is valid in both.
                unsafe { &*std::ptr::from_ref(row).cast() }
            }

            #[inline(always)]
            fn batches_mut(row: &mut Row) -> &mut Batches {
                // SAFETY: as in `batches`.
                unsafe { &mut *std::ptr::from_mut(row).cast() }
            }

            #[inline(always)]
            fn sums(sum: &mut RowSum) -> &mut [[Batches; 3]; 2] {
                const { assert!(size_of::<RowSum>() == size_of::<[[Batches; 3]; 2]>()) };
                // SAFETY: as in `batches`; `RowSum` is `repr(C)`, so `whole` comes first.
                unsafe { &mut *std::ptr::from_mut(sum).cast() }
            }

            /// H_key of each block, with only the bits in `keep` as input.
            #[inline]
            #[target_feature(enable = $features)]
            fn hashed(keys: &Schedule, blocks: &Batch, keep: Block) -> Batch {
                let keep = $splat(vector(keep));
                let mut state = *blocks;
                for block in &mut state {
                    *block = $xor($and(*block, keep), $splat(vector(keys[0])));
                }
                for &key in &keys[1..10] {
                    for block in &mut state {
                        *block = $round(*block, $splat(vector(key)));
                    }
                }
                for (block, &input) in state.iter_mut().zip(blocks) {
                    *block = $last_round(*block, $xor($and(input, keep), $splat(vector(keys[10]))));
                }
                state
            }

            /// `value` in the blocks whose control bit is set, zero in the others.
            #[inline]
            #[target_feature(enable = $features)]
            fn if_controlled(nodes: $vector, value: $vector) -> $vector {
                $and($sign::<31>($left::<31>($shuffle::<0>(nodes))), value)
            }

            #[target_feature(enable = $features)]
            fn hash(prg: &Prg, key: usize, rows: &mut [Row]) {
                let keys = &schedules(prg)[key];
                for batch in rows.iter_mut().flat_map(batches_mut) {
                    *batch = hashed(keys, batch, !0);
                }
            }

            #[target_feature(enable = $features)]
            fn sweep(prg: &Prg, key: usize, keep: Block, runs: &mut [[Block; LANES]]) -> Block {
                const BLOCKS: usize = size_of::<$vector>() / size_of::<Block>();
                let (keys, mut sum) = (&schedules(prg)[key], $splat(vector(0)));
                for blocks in runs.as_flattened_mut().as_chunks_mut::<{ 8 * BLOCKS }>().0 {
                    let batch = hashed(keys, &bytemuck::cast(*blocks), keep);
                    *blocks = bytemuck::cast(batch);
                    for blocks in batch {
                        sum = $xor(sum, blocks);
                    }
                }
                let sums: [Block; BLOCKS] = bytemuck::cast(sum);
                sums.iter().fold(0, |sum, block| sum ^ block)
            }

            #[target_feature(enable = $features)]
            fn split(
                prg: &Prg,
                parents: &Row,
                correction: &[Block; 2],
                left: &mut Row,
                right: &mut Row,
            ) {
                let schedules = schedules(prg);
                for (side, children) in [left, right].into_iter().enumerate() {
                    let correction = $splat(vector(correction[side]));
                    for (parents, children) in batches(parents).iter().zip(batches_mut(children)) {
                        let hashed = hashed(&schedules[CHILD_KEYS[side]], parents, !1);
                        for index in 0..8 {
                            children[index] =
                                $xor(hashed[index], if_controlled(parents[index], correction));
                        }
                    }
                }
            }

            #[target_feature(enable = $features)]
            fn fold(prg: &Prg, parents: &Row, totals: &mut [Row; 2]) {
                let schedules = schedules(prg);
                for (total, key) in totals.iter_mut().zip(CHILD_KEYS) {
                    for (parents, total) in batches(parents).iter().zip(batches_mut(total)) {
                        for (total, child) in
                            total.iter_mut().zip(hashed(&schedules[key], parents, !1))
                        {
                            *total = $xor(*total, child);
                        }
                    }
                }
            }

            #[target_feature(enable = $features)]
            fn moments(prg: &Prg, key: usize, rows: &[Row], tweak: Block) -> [Limbs; 2] {
                const BLOCKS: usize = size_of::<$vector>() / size_of::<Block>();
                let (keys, tweak) = (&schedules(prg)[key], $splat(vector(tweak)));
                // From the top down, vector v enters the running sum and is then counted v more times.
                // Each sum is kept whole and in its upper halves, as in a `RowSum`.
                let [mut running, mut counted] = [[$splat(vector(0)); 2]; 2];
                for row in rows.iter().rev() {
                    for mut batch in batches(row).iter().copied().rev() {
                        for blocks in &mut batch {
                            *blocks = $xor(*blocks, tweak);
                        }
                        for &blocks in hashed(keys, &batch, !0).iter().rev() {
                            counted = [$add(counted[0], running[0]), $add(counted[1], running[1])];
                            running = [
                                $add(running[0], blocks),
                                $add(running[1], $upper::<32>(blocks)),
                            ];
                        }
                    }
                }
                // SAFETY: as in `vector`.
                let [running, counted]: [[[[u64; 2]; BLOCKS]; 2]; 2] =
                    unsafe { transmute([running, counted]) };
                let [mut plain, mut weighted] = [[0; 2]; 2];
                for place in 0..BLOCKS {
                    for half in 0..2 {
                        let sum = |[whole, upper]: &[[[u64; 2]; BLOCKS]; 2]| {
                            limb_sum(whole[place][half], upper[place][half])
                        };
                        plain[half] += sum(&running);
                        weighted[half] +=
                            BLOCKS as i128 * sum(&counted) + place as i128 * sum(&running);
                    }
                }
                [plain, weighted]
            }

            #[target_feature(enable = $features)]
            fn absorb(prg: &Prg, leaves: &Row, last: &[Block; 2], sum: &mut RowSum) {
                let schedules = schedules(prg);
                let [whole, upper] = sums(sum);
                for (batch, leaves) in batches(leaves).iter().enumerate() {
                    for part in 0..3 {
                        let hashed = hashed(&schedules[LEAF_KEYS[part]], leaves, !1);
                        let whole = &mut whole[part][batch];
                        let upper = &mut upper[part][batch];
                        for index in 0..8 {
                            let mut all = hashed[index];
                            let mut high = $upper::<32>(hashed[index]);
                            if let Some(&last) = last.get(part) {
                                let correction = if_controlled(leaves[index], $splat(vector(last)));
                                (all, high) =
                                    ($add(all, correction), $add(high, $upper::<32>(correction)));
                            }
                            whole[index] = $add(whole[index], all);
                            upper[index] = $add(upper[index], high);
                        }
                    }
                }
            }
        }
    };
}

#[rustfmt::skip]
kernel!(
    aes_ni, "aes-ni", "aes", __m128i,
    std::convert::identity, _mm_xor_si128, _mm_and_si128, _mm_add_epi64, _mm_srli_epi64,
    _mm_shuffle_epi32, _mm_slli_epi32, _mm_srai_epi32, _mm_aesenc_si128, _mm_aesenclast_si128
);
#[rustfmt::skip]
kernel!(
    vaes256, "vaes-256", "avx2,vaes", __m256i,
    _mm256_broadcastsi128_si256, _mm256_xor_si256, _mm256_and_si256, _mm256_add_epi64, _mm256_srli_epi64,
    _mm256_shuffle_epi32, _mm256_slli_epi32, _mm256_srai_epi32, _mm256_aesenc_epi128, _mm256_aesenclast_epi128
);
#[rustfmt::skip]
kernel!(
    vaes512, "vaes-512", "avx512f,vaes", __m512i,
    _mm512_broadcast_i32x4, _mm512_xor_si512, _mm512_and_si512, _mm512_add_epi64, _mm512_srli_epi64,
    _mm512_shuffle_epi32, _mm512_slli_epi32, _mm512_srai_epi32, _mm512_aesenc_epi128, _mm512_aesenclast_epi128
);
