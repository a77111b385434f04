//! Cheats in the adder and in the DPF trees. Only the key check can catch them.

use super::each;
use crate::{
    crypto::{
        dpf::Block,
        pcg::{Noise, Term},
    },
    protocols::{
        interfaces::PartyNoise,
        seedgen::{Probed, checks::Fold},
    },
    sim::parallel::in_parallel,
    statements::bbs::tests::active::rig::{OLE_TREE, Ran, Rig, TERMS},
    uc::PartyId,
};
use blstrs::Scalar;
use ff::Field;
use std::ops::Range;

const SEEDS: Range<u64> = 0..16;

/// The cheat passes for some seeds and fails the key check for others, as `passes` predicts if given.
fn assert_is_a_guess(cheat: fn(Rig) -> Rig, passes: Option<fn(&Ran) -> bool>) {
    let lucky = in_parallel(&Vec::from_iter(SEEDS), |&seed| {
        let ran = cheat(Rig::new(seed)).run();
        assert!(
            passes.is_none_or(|passes| passes(&ran) == ran.was_lucky()),
            "seed {seed}"
        );
        ran.was_lucky()
    });
    assert!(lucky.contains(&true) && lucky.contains(&false), "{lucky:?}");
}

/// The position of the victim's term `k` of a times the cheater's first term of e.
fn position(ran: &Ran, k: usize) -> usize {
    ran.noise[&ran.victim].a.offsets[k] + ran.noise[&ran.cheater].factors[0].offsets[0]
}

#[test]
fn a_flipped_carry_is_a_guess_at_an_offsets_bit() {
    assert_is_a_guess(
        |rig| rig.flip("positions/carries/1", "corrections", OLE_TREE),
        Some(|ran| ran.noise[&ran.victim].a.offsets[0] & 1 == 0),
    );
}

/// The victim's bit of the offset multiplies the error, whatever carry comes in from below.
#[test]
fn a_flipped_later_carry_is_a_guess_too_from_either_side() {
    assert_is_a_guess(
        |rig| {
            rig.slots(8)
                .flip("positions/carries/2", "corrections", OLE_TREE)
        },
        Some(|ran| ran.noise[&ran.victim].a.offsets[0] & 2 == 0),
    );
    assert_is_a_guess(
        |rig| {
            rig.among(2, 1)
                .slots(8)
                .flip("positions/carries/2", "corrections", OLE_TREE)
        },
        Some(|ran| ran.noise[&ran.victim].factors[0].offsets[0] & 2 == 0),
    );
}

fn wrong_sum(rig: Rig, trees: &'static [usize], child: usize) -> Rig {
    rig.lie(move |_, value| {
        if let Probed::LevelSums(1, sums) = value {
            trees.iter().for_each(|&tree| sums[tree][child] ^= 2);
        }
    })
}

#[test]
fn a_wrong_left_or_right_sum_is_a_guess_at_a_positions_bit() {
    assert_is_a_guess(
        |rig| wrong_sum(rig, &[OLE_TREE], 0),
        Some(|ran| position(ran, 0) & 1 == 0),
    );
    assert_is_a_guess(
        |rig| wrong_sum(rig, &[OLE_TREE], 1),
        Some(|ran| position(ran, 0) & 1 == 1),
    );
}

#[test]
fn a_wrong_selection_or_signed_share_is_a_guess_at_the_victims_choice() {
    assert_is_a_guess(
        |rig| rig.xor("tree/selections/1", "values", OLE_TREE, 1),
        None,
    );
    assert_is_a_guess(
        |rig| rig.add_one("payloads/signed-shares", "values", OLE_TREE),
        None,
    );
}

#[test]
fn errors_in_two_trees_are_one_joint_guess() {
    assert_is_a_guess(
        |rig| wrong_sum(rig, &[OLE_TREE, OLE_TREE + 1], 0),
        Some(|ran| (position(ran, 0) | position(ran, 1)) & 1 == 0),
    );
    assert_is_a_guess(
        |rig| {
            rig.lie(|_, value| {
                if let Probed::PayloadShares(shares) = value {
                    shares[OLE_TREE] += Scalar::ONE;
                    shares[OLE_TREE + 1] -= Scalar::ONE;
                }
            })
        },
        Some(|ran| position(ran, 0) == position(ran, 1)),
    );
}

fn wrong_payload_share(_: PartyId, value: &mut Probed<'_>) {
    if let Probed::PayloadShares(shares) = value {
        shares[OLE_TREE] += Scalar::ONE;
    }
}

#[test]
fn nothing_from_step_10_to_17_aborts_before_the_key_check() {
    each(
        &[
            // Only side 1 applies the first level's word, so here P1 cheats.
            |rig| {
                rig.among(2, 1)
                    .xor("tree/correction-words/1", "left", OLE_TREE, 2)
            },
            |rig| {
                rig.among(2, 1)
                    .flip("tree/correction-words/1", "right_control", OLE_TREE)
            },
            // It rushes, so that the word comes out as zero.
            |rig| {
                rig.among(2, 1)
                    .rush("tree/correction-words/1", |own, victims| {
                        let theirs: Block = victims["tree/correction-words/1"]
                            .get("left", OLE_TREE)
                            .unwrap();
                        own.edit("left", OLE_TREE, |_| theirs).unwrap();
                    })
            },
            |rig| {
                rig.lie(|_, value| {
                    if let Probed::LeafSums(sums) = value {
                        sums[OLE_TREE].controls += 2
                    }
                })
            },
            |rig| rig.lie(wrong_payload_share),
            |rig| rig.add_one("payloads/last-corrections", "shares", OLE_TREE),
            |rig| rig.reflect("positions/offset-choices"),
            |rig| rig.reflect("positions/carries/1"),
            |rig| rig.reflect("tree/position-choices"),
            |rig| rig.reflect("tree/selections/2"),
            |rig| rig.reflect("tree/correction-words/2"),
            |rig| rig.reflect("payloads/sign-choices"),
            |rig| rig.reflect("payloads/signed-shares"),
            |rig| rig.reflect("payloads/last-corrections"),
        ],
        Ran::assert_fails_the_key_check,
    );
}

/// X^position, as the first polynomial of a vector.
fn monomial(position: usize) -> Noise {
    let mut noise = Noise {
        offsets: vec![position; TERMS],
        payloads: vec![Scalar::ZERO; TERMS],
    };
    noise.payloads[0] = Scalar::ONE;
    noise
}

#[test]
fn a_wrong_payload_passes_if_z_is_adjusted_for_the_right_position() {
    let first = Rig::new(0).run();
    let fold = Fold::new(first.session(), first.cheater_state.coin.as_ref().unwrap());
    let adjusted_for = |guess: usize| {
        let mut factors = vec![monomial(0); 2];
        factors[1].payloads[0] = Scalar::ZERO;
        let folded = fold.noise(&PartyNoise {
            a: monomial(guess),
            factors,
        });
        let error = folded.a * folded.b;
        Rig::new(0)
            .lie(move |peer, value| match value {
                Probed::FoldedKeys(z) => **z -= error,
                other => wrong_payload_share(peer, other),
            })
            .run()
    };
    let right = position(&first, 0);
    adjusted_for(right ^ 1).assert_fails_the_key_check();

    // The victim's shares are right, for a cheater whose own share of a·e is less by X^position.
    let ran = adjusted_for(right);
    assert_eq!(ran.abort(), None);
    let mut errors = ran.errors();
    let wrapped = ran.expand(Term::Vector(&monomial(right % 2)));
    let sign = if right < 2 { Scalar::ONE } else { -Scalar::ONE };
    assert_eq!(
        errors.remove(1),
        wrapped.iter().map(|value| sign * value).collect::<Vec<_>>()
    );
    assert!(errors.iter().flatten().all(|error| *error == Scalar::ZERO));
}
