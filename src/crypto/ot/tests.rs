use super::{
    base::{self, Context},
    digits,
    punctured::{self, BITS, Built, LEAVES, Openings, Rebuilt, Tree},
};
use crate::crypto::{
    codec::decode_with,
    dpf::{Block, random_block},
    fields::Fields,
    hash::Oracle,
    testing::{rng, seeded},
};
use blstrs::Scalar;
use ff::Field;
use proptest::prelude::*;
use std::collections::BTreeSet;

#[test]
fn a_base_ot_gives_the_chosen_key_and_not_the_other() {
    let context = Context {
        oracle: Oracle::new("test"),
        to_point: Oracle::point,
    };
    let choices = [false, true, true, false];
    let sender = base::Sender::new(&mut rng(0));
    let receiver = base::Receiver::new(&context, choices.to_vec(), [rng(7), rng(8)]);
    let offered = sender.keys(&context, &receiver.answers);
    for ((keys, key), choice) in offered
        .iter()
        .zip(receiver.keys(&context, &sender.offer))
        .zip(choices)
    {
        assert_eq!(keys[usize::from(choice)], key);
    }
    assert_eq!(
        offered.as_flattened().iter().collect::<BTreeSet<_>>().len(),
        8
    );
}

/// A tree as both sides get it, if the builder adds `error` to entry `index` of `field`.
fn both_sides(seed: u64, digit: u8, error: Option<(usize, Block)>) -> (Tree, Built, Rebuilt) {
    let mut rng = rng(seed);
    let tree = Tree::new(&Oracle::new("test"), 0);
    let pads = [(); BITS].map(|()| [(); 2].map(|()| random_block(&mut rng)));
    let built = tree.build(random_block(&mut rng), &pads);

    let mut openings = Openings::default();
    openings.push(&built.opening);
    let mut sent = openings.encoded();
    if let Some((index, error)) = error {
        sent.edit("levels", index, |sum: Block| sum ^ error)
            .unwrap();
    }
    let received = decode_with(&sent.bytes, |reader| openings.read_like(reader)).unwrap();

    let choices = punctured::choices(digit);
    let chosen: Vec<Block> = pads
        .iter()
        .zip(choices)
        .map(|(pads, choice)| pads[usize::from(choice)])
        .collect();
    let rebuilt = tree.rebuild(digit, &chosen, &received.get(0));
    (tree, built, rebuilt)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_chooser_gets_every_seed_but_its_digits(seed: u64, digit: u8) {
        let (_, built, rebuilt) = both_sides(seed, digit, None);
        prop_assert!(rebuilt.consistent);
        for x in 0..LEAVES {
            prop_assert_eq!(built.seeds[x] == rebuilt.seeds[x], x != usize::from(digit));
        }
    }

    #[test]
    fn a_wrong_level_sum_is_noticed_exactly_if_it_is_used(seed: u64, digit: u8, index in 0..2 * BITS) {
        let (_, _, rebuilt) = both_sides(seed, digit, Some((index, 2)));
        let used = punctured::choices(digit)[index / 2] == (index % 2 == 1);
        prop_assert_eq!(rebuilt.consistent, !used);
    }

    #[test]
    fn the_shares_add_up_to_the_digit_times_the_vector(seed: u64, digit: u8) {
        let (tree, built, rebuilt) = both_sides(seed, digit, None);
        let y = [Scalar::ZERO, -Scalar::ONE, Scalar::random(&mut rng(!seed))];
        let offer = digits::offer(&tree, &built.seeds, &y);
        let w = digits::accept(&tree, &rebuilt.seeds, digit, &offer.correction);
        for entry in 0..y.len() {
            prop_assert_eq!(w[entry] + offer.v[entry], Scalar::from(u64::from(digit)) * y[entry]);
        }
    }
}
