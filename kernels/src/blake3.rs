//! Keyed BLAKE3 of many 32-byte inputs, side by side. The `blake3` crate takes one input at a time.

#![allow(unsafe_code)]

/// Little-endian, as the outputs are.
pub type Input = [u128; 2];
/// 64 bytes of an input's extendable output.
pub type Output = [u128; 4];

/// Gives each input's output from byte 64·`counter` on.
pub fn keyed(key: &[u8; 32], inputs: &[Input], counter: u32, outputs: &mut [Output]) {
    assert_eq!(inputs.len(), outputs.len());
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        // SAFETY: the processor has just said that it has the instructions.
        return unsafe { avx512::keyed(key, inputs, counter, outputs) };
    }
    one_by_one(key, inputs, counter, outputs)
}

fn one_by_one(key: &[u8; 32], inputs: &[Input], counter: u32, outputs: &mut [Output]) {
    for (input, output) in inputs.iter().zip(outputs) {
        let mut hasher = ::blake3::Hasher::new_keyed(key);
        let mut reader = hasher
            .update(input.map(u128::to_le_bytes).as_flattened())
            .finalize_xof();
        let mut bytes = [[0; 16]; 4];
        reader.set_position(64 * u64::from(counter));
        reader.fill(bytes.as_flattened_mut());
        *output = bytes.map(u128::from_le_bytes);
    }
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use super::{Input, Output};
    use std::{arch::x86_64::*, mem::transmute};

    const LANES: usize = 16;
    const ROUNDS: usize = 7;
    const IV: [u32; 4] = [0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a];
    const PERMUTATION: [usize; 16] = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
    /// CHUNK_START, CHUNK_END, ROOT and KEYED_HASH: the input is one block.
    const FLAGS: u32 = 1 | 2 | 8 | 16;

    /// Sixteen words in each lane.
    type Words = [__m512i; 16];

    #[target_feature(enable = "avx512f")]
    pub fn keyed(key: &[u8; 32], inputs: &[Input], counter: u32, outputs: &mut [Output]) {
        let key = key.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        let words = key
            .chain(IV)
            .chain([counter, 0, size_of::<Input>() as u32, FLAGS]);
        let mut start = [_mm512_setzero_si512(); 16];
        for (lanes, word) in start.iter_mut().zip(words) {
            *lanes = _mm512_set1_epi32(word as i32);
        }
        for (inputs, outputs) in inputs.chunks(LANES).zip(outputs.chunks_mut(LANES)) {
            let mut blocks = [[0; 4]; LANES];
            for (block, input) in blocks.iter_mut().zip(inputs) {
                block[..2].copy_from_slice(input);
            }
            // SAFETY, both ways: the sizes are equal, and every bit pattern is valid.
            let mut words = unsafe { transmute::<[Output; LANES], Words>(blocks) };
            transpose(&mut words);
            compress(&start, &mut words);
            transpose(&mut words);
            outputs.copy_from_slice(
                &unsafe { transmute::<Words, [Output; LANES]>(words) }[..inputs.len()],
            );
        }
    }

    /// Each round interleaves the upper eight rows with the lower eight.
    #[target_feature(enable = "avx512f")]
    fn transpose(rows: &mut Words) {
        let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
        for _ in 0..LANES.ilog2() {
            let before = *rows;
            for row in 0..8 {
                rows[2 * row] = _mm512_permutex2var_epi32(before[row], low, before[row + 8]);
                rows[2 * row + 1] = _mm512_permutex2var_epi32(before[row], high, before[row + 8]);
            }
        }
    }

    /// Replaces the message by the output.
    #[target_feature(enable = "avx512f")]
    fn compress(start: &Words, message: &mut Words) {
        let mut state = *start;
        for _ in 0..ROUNDS {
            let m = *message;
            mix(&mut state, [0, 4, 8, 12], [m[0], m[1]]);
            mix(&mut state, [1, 5, 9, 13], [m[2], m[3]]);
            mix(&mut state, [2, 6, 10, 14], [m[4], m[5]]);
            mix(&mut state, [3, 7, 11, 15], [m[6], m[7]]);
            mix(&mut state, [0, 5, 10, 15], [m[8], m[9]]);
            mix(&mut state, [1, 6, 11, 12], [m[10], m[11]]);
            mix(&mut state, [2, 7, 8, 13], [m[12], m[13]]);
            mix(&mut state, [3, 4, 9, 14], [m[14], m[15]]);
            for (word, from) in message.iter_mut().zip(PERMUTATION) {
                *word = m[from];
            }
        }
        for word in 0..8 {
            message[word] = _mm512_xor_si512(state[word], state[word + 8]);
            message[word + 8] = _mm512_xor_si512(state[word + 8], start[word]);
        }
    }

    /// The function G.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn mix(state: &mut Words, [a, b, c, d]: [usize; 4], [x, y]: [__m512i; 2]) {
        for (word, first, second) in [(x, 16, 12), (y, 8, 7)] {
            state[a] = _mm512_add_epi32(_mm512_add_epi32(state[a], word), state[b]);
            state[d] = _mm512_rorv_epi32(
                _mm512_xor_si512(state[d], state[a]),
                _mm512_set1_epi32(first),
            );
            state[c] = _mm512_add_epi32(state[c], state[d]);
            state[b] = _mm512_rorv_epi32(
                _mm512_xor_si512(state[b], state[c]),
                _mm512_set1_epi32(second),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn it_agrees_with_the_crate(key: [u8; 32], inputs in prop::collection::vec(any::<Input>(), 0..40), counter: u32) {
            let [mut best, mut expected] = [(); 2].map(|()| vec![[0; 4]; inputs.len()]);
            keyed(&key, &inputs, counter, &mut best);
            one_by_one(&key, &inputs, counter, &mut expected);
            prop_assert_eq!(best, expected);
        }
    }
}
