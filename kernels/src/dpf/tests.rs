use super::{
    kernel::{CHILD_KEYS, LANES, LEAF_KEYS, Row, reference_hash},
    *,
};
use crate::{
    testing::{rng, seeded},
    wide,
};
use blstrs::Scalar;
use ff::Field;
use proptest::prelude::*;

fn children(prg: &Prg, node: Block) -> [Block; 2] {
    CHILD_KEYS.map(|key| reference_hash(prg, key, node & !1))
}

fn convert(prg: &Prg, leaf: Block) -> Scalar {
    wide::scalar_from_blocks(LEAF_KEYS.map(|key| reference_hash(prg, key, leaf & !1)))
}

/// The textbook evaluation, one node at a time.
fn leaf(key: &DpfKey, position: usize) -> Block {
    key.corrections
        .iter()
        .enumerate()
        .fold(key.root, |node, (level, correction)| {
            let child = position >> (key.depth() - 1 - level) & 1;
            children(&key.prg, node)[child] ^ if node & 1 == 1 { correction[child] } else { 0 }
        })
}

fn raw_value(key: &DpfKey, position: usize) -> Scalar {
    let leaf = leaf(key, position);
    convert(&key.prg, leaf) + key.last * Scalar::from(leaf as u64 & 1)
}

fn full_domain(kernel: Kernel, plus: &[&DpfKey], minus: &[&DpfKey], depth: usize) -> Vec<Scalar> {
    let mut values = vec![None; 1 << depth];
    sum(kernel, plus, minus, |position, value| {
        assert!(values[position].replace(value).is_none())
    });
    values.into_iter().map(Option::unwrap).collect()
}

fn random_keys(depth: usize, position: usize, seed: u64) -> ([DpfKey; 2], Point) {
    let mut rng = rng(seed);
    let point = Point {
        position: position % (1 << depth),
        payload: Scalar::random(&mut rng),
    };
    let prg = Prg::new(std::array::from_fn(|_| random_bytes(&mut rng))).into();
    (DpfKey::generate(depth, point, &prg, &mut rng), point)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn keys_sum_to_the_point_function(depth in 0..12usize, inner: usize, seed: u64) {
        for position in [0, inner, usize::MAX] {
            let ([zero, one], point) = random_keys(depth, position, seed);
            for (x, value) in full_domain(Kernel::best(), &[&zero], &[&one], depth).into_iter().enumerate() {
                prop_assert_eq!(value, if x == point.position { point.payload } else { Scalar::ZERO });
            }
        }
    }

    #[test]
    fn every_kernel_matches_the_reference(depth in 0..11usize, position: usize, seed: u64) {
        let keys: Vec<DpfKey> = (0..3).map(|i| random_keys(depth, position, seed ^ i).0[i as usize % 2].clone()).collect();
        let expected: Vec<Scalar> =
            (0..1 << depth).map(|x| raw_value(&keys[0], x) - raw_value(&keys[1], x) - raw_value(&keys[2], x)).collect();
        let prg = &keys[0].prg;
        let leaves: Vec<Block> = (0..1 << depth).map(|x| leaf(&keys[0], x)).collect();
        for kernel in Kernel::available() {
            prop_assert_eq!(&full_domain(kernel, &[&keys[0]], &[&keys[1], &keys[2]], depth), &expected, "{}", kernel.name());
            let sums = [0, 1].map(|child| leaves.iter().fold(0, |sum, &node| sum ^ children(prg, node)[child]));
            prop_assert_eq!(level_sums(kernel, &keys[0]), sums);
            let mut row = [Row([leaves[0] | 1; LANES])];
            kernel.hash(prg, 3, &mut row);
            prop_assert_eq!(row[0].0, [reference_hash(prg, 3, leaves[0] | 1); LANES]);
            prop_assert_eq!(row[0].0[0], kernel.hash_block(prg, 3, leaves[0] | 1));
        }
    }

    #[test]
    fn every_kernel_has_the_moments_of_the_reference(keys: [[u8; 16]; 5], seed: u64) {
        let (prg, mut rng) = (Prg::new(keys), rng(seed));
        let seeds = std::array::from_fn(|_| random_block(&mut rng));
        let r = |x: usize| wide::scalar_from_blocks(LEAF_KEYS.map(|key| reference_hash(&prg, key, seeds[x] ^ 3)));
        let expected = Moments { plain: (0..256).map(r).sum(), weighted: (0..256).map(|x| r(x) * Scalar::from(x as u64)).sum() };
        for kernel in Kernel::available() {
            prop_assert_eq!(&moments(kernel, &prg, &seeds).nth(3).unwrap(), &expected, "{}", kernel.name());
        }
    }

    #[test]
    fn every_kernel_sweeps_as_the_reference_does(keys: [[u8; 16]; 5], keep: Block, blocks in prop::collection::vec(any::<Block>(), 0..80)) {
        let prg = Prg::new(keys);
        let expected: Vec<_> = blocks.iter().map(|block| reference_hash(&prg, 3, block & keep)).collect();
        for kernel in Kernel::available() {
            let mut swept = blocks.clone();
            let sum = kernel.sweep(&prg, 3, keep, &mut swept);
            prop_assert_eq!(&swept, &expected, "{}", kernel.name());
            prop_assert_eq!(sum, expected.iter().fold(0, |sum, block| sum ^ block));
        }
    }

    #[test]
    fn leaf_sums_give_the_last_correction(depth in 1..9usize, position: usize, seed: u64) {
        let (keys, point) = random_keys(depth, position, seed);
        let [zero, one] = [0, 1].map(|side| leaf_sums(Kernel::best(), &keys[side..=side])[0]);
        let negative = zero.sign_is_negative(Side::Zero) ^ one.sign_is_negative(Side::One);
        prop_assert_eq!(negative, zero.controls < one.controls);
        let gap = point.payload - zero.values + one.values;
        prop_assert_eq!(keys[0].last, if negative { -gap } else { gap });
    }
}
