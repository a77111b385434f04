use super::*;
use crate::crypto::{
    dpf::{Block, random_block},
    hash::Oracle,
    ot::random::{Chosen, Offered},
    testing::rng,
};
use itertools::Itertools;

#[test]
fn each_code_gives_right_ots_with_balanced_choices_and_distinct_pads() {
    for (params, security) in [Params::new(20_000), Params::new(30_000), Params::PAPER[0]]
        .into_iter()
        .cartesian_product([Security::Passive, Security::Malicious])
    {
        let (mut rng, shape, code) = (rng(1), params.shape(), Code::new(params));
        let forest = Forest::new(shape, security, &Oracle::new("test"));
        let positions = shape.random_positions(&mut rng);
        let base: Offered = (0..shape.transfers())
            .map(|_| [(); 2].map(|()| random_block(&mut rng)))
            .collect();
        let pads = Chosen::of(&base, &shape.choices(&positions)).pads;

        let (reply, delta, shares) = Sender::reply(&forest, &base, &mut rng);
        let offered = forest.offered(&code, delta, shares);
        let (shares, passes) = Receiver::of_two_messages(&forest, &reply)
            .shares(|tree| Spike::<Block>::at(positions[tree]), &pads);
        let chosen = forest.chosen(&code, code.choices(&positions), shares);

        assert!(passes);
        assert_eq!(offered.len(), params.outputs);
        assert!(*Chosen::of(&offered, &chosen.choices).pads == *chosen.pads);
        assert!(offered.as_flattened().iter().all_unique());
        let ones = chosen.choices.iter().filter(|&&choice| choice).count();
        assert!(ones.abs_diff(params.outputs / 2) < 300, "{ones}");
    }
}

#[test]
fn the_default_never_has_fewer_than_256_trees() {
    let sizes = (1..=Params::MOST).step_by(997).chain([Params::MOST]);
    assert!(
        sizes
            .map(Params::new)
            .all(|params| (256..=320).contains(&params.trees))
    );
}

/// Then X^p − 1 has only two factors, and the code folds to no shorter one.
#[test]
fn two_is_a_primitive_root_of_each_length_of_the_paper() {
    for Params {
        half: p, outputs, ..
    } in Params::PAPER
    {
        let mut powers = std::iter::successors(Some(2), |power| Some(2 * power % p));
        assert_eq!(powers.position(|power| power == 1), Some(p - 2));
        assert!(outputs < p);
    }
}

/// So an environment tells the toy's u from uniform bits, of which only one string in 2^16 has a noise.
#[test]
fn trying_all_noises_breaks_the_smallest_toy() {
    let params = Params::toy(32);
    let (code, shape) = (Code::new(params), params.shape());
    let word = |positions: &[usize]| {
        code.choices(positions)
            .iter()
            .fold(0u32, |word, &bit| word << 1 | u32::from(bit))
    };
    // No tree has a leaf 16, so the code's linearity gives the word of each leaf by itself.
    let alone = |tree: usize, leaf: usize| {
        word(&[0, 1, 2, 3].map(|other| if other == tree { leaf } else { 16 }))
    };
    let trees =
        (0..shape.trees).map(|tree| (0..16).map(|leaf| (leaf, alone(tree, leaf))).collect_vec());
    let secret = shape.random_positions(&mut rng(2));
    let u = word(&secret);
    let fitting = trees
        .multi_cartesian_product()
        .filter(|noise| noise.iter().fold(0, |sum, (_, word)| sum ^ word) == u);
    let found = fitting.map(|noise| noise.iter().map(|&(leaf, _)| leaf).collect_vec());
    assert_eq!(found.collect_vec(), [secret.to_vec()]);
}
