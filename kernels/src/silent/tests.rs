use super::{Circulant, ExpandConvolute, convolute::sweep, pads};
use crate::{
    binary::{self, ONE},
    dpf::{Block, Prg, kernel::reference_hash, random_block},
    testing::{rng, seeded},
};
use proptest::prelude::*;

fn blocks(seed: u64, count: usize) -> Vec<Block> {
    let mut rng = rng(seed);
    (0..count).map(|_| random_block(&mut rng)).collect()
}

fn low_bits(blocks: &[Block]) -> Vec<bool> {
    blocks.iter().map(|block| block & 1 == 1).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_fast_sweeps_agree_with_the_plain_one(keys: [[u8; 16]; 5], seed: u64, quarter in 8..400usize) {
        let code = ExpandConvolute::new(Prg::new(keys), 4 * quarter);
        let mut fast = blocks(seed, 8 * quarter);
        let (mut plain, mut bits, add) = (fast.clone(), low_bits(&fast), |a, b| a ^ b);
        code.encode(&mut plain, |tail, words| sweep(tail, words, add), add);
        code.blocks(&mut fast);
        code.bits(&mut bits);
        prop_assert_eq!(bits, low_bits(&plain));
        prop_assert_eq!(fast, plain);
    }

    #[test]
    fn the_fft_gives_the_schoolbook_product(seed: u64, length in prop_oneof![1..1500usize, Just(128), Just(512)]) {
        let [h, tail, mut head] = [0, 1, 2].map(|part| blocks(seed ^ part, length));
        let (h, mut bits, mut expected) = (low_bits(&h), low_bits(&head), head.clone());
        for shift in (0..length).filter(|&shift| h[shift]) {
            (0..length).for_each(|index| expected[(index + shift) % length] ^= tail[index]);
        }
        let circulant = Circulant::new(&h);
        circulant.blocks(&mut head, &tail);
        circulant.bits(&mut bits, &low_bits(&tail));
        prop_assert_eq!(bits, low_bits(&expected));
        prop_assert_eq!(head, expected);
    }

    #[test]
    fn the_vector_product_is_polyvals(seed: u64, count in 0..20usize) {
        let [a, b] = [seed, !seed].map(|seed| blocks(seed, count));
        let expected = a.iter().zip(&b).fold(0, |sum, (&a, &b)| sum ^ binary::times(a, b));
        prop_assert_eq!(binary::dot(&a, &b), expected);
        prop_assert_eq!(binary::times(expected, ONE), expected);
    }

    #[test]
    fn a_pad_is_the_tweaked_hash_of_its_row(keys: [[u8; 16]; 5], seed: u64, delta: Block) {
        let (prg, rows, mut made) = (Prg::new(keys), blocks(seed, 70), [0; 70]);
        pads(&prg, &rows, delta, &mut made);
        let aes = |block| reference_hash(&prg, 0, block) ^ block;
        for (index, (row, pad)) in (0..).zip(rows.iter().zip(made)) {
            prop_assert_eq!(pad, aes(aes(row ^ delta) ^ index) ^ aes(row ^ delta));
        }
    }
}
