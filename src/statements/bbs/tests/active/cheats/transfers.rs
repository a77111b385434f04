//! Cheats in the base OTs and their extension, and messages that do not decode.

use super::each;
use crate::{
    crypto::{
        dpf::Block,
        fields::Encoded,
        ot::{extension::TREES, punctured},
    },
    protocols::{interfaces::Cause, seedgen::Probed},
    sim::parallel::in_parallel,
    statements::bbs::tests::active::rig::Rig,
};
use blstrs::G1Affine;

/// Flips the first choice in the first tree's column, and its spare block's too if asked.
fn other_choice(rig: Rig, in_the_spare_block: bool) -> Rig {
    rig.rush("pairing/ot-columns", move |own, _| {
        let length = own.fields.last().unwrap().count / TREES;
        for index in [0]
            .into_iter()
            .chain(in_the_spare_block.then_some(length - 1))
        {
            own.edit("corrections", index, |block: Block| block ^ 1)
                .unwrap();
        }
    })
}

#[test]
fn other_choices_in_one_column_are_a_guess_at_a_digit_of_delta() {
    let digit = Rig::new(0).run().victim_state.ot_digits[0];
    let guessing = |guess: u8| {
        other_choice(Rig::new(0), false).lie(move |_, value| {
            if let Probed::OtColumns { v, .. } = value {
                (0..8).for_each(|bit| v[bit][0] ^= Block::from(guess >> bit & 1));
            }
        })
    };
    guessing(digit).run().assert_succeeds();
    for rig in [
        guessing(digit ^ 1),
        guessing(digit ^ 0x80),
        other_choice(Rig::new(0), true),
    ] {
        rig.run()
            .assert_caught(Cause::OtCheck, "pairing/ot-response")
            .assert_unsent("payloads/digit-offers");
    }
}

#[test]
fn a_wrong_sum_tag_or_fingerprint_in_the_extension_aborts_or_is_a_guess_at_delta() {
    let used = usize::from(punctured::choices(Rig::new(0).run().victim_state.ot_digits[0])[0]);
    let wrong_sum = |side| {
        Rig::new(0)
            .xor("pairing/ot-columns", "trees.levels", side, 2)
            .run()
    };
    wrong_sum(1 - used).assert_succeeds();
    wrong_sum(used).assert_caught(Cause::BadTree, "pairing/ot-columns");

    each(
        &[
            |rig| rig.flip("pairing/ot-columns", "trees.tag_sums", 0),
            |rig| rig.flip("pairing/ot-columns", "trees.tag_hashes", 0),
        ],
        |ran| {
            ran.assert_caught(Cause::BadTree, "pairing/ot-columns")
                .assert_unsent("pairing/ot-challenge")
        },
    );
    each(
        &[
            |rig| rig.flip("pairing/ot-response", "choices", 0),
            |rig| rig.flip("pairing/ot-response", "columns", 0),
        ],
        |ran| {
            ran.assert_caught(Cause::OtCheck, "pairing/ot-response")
                .assert_unsent("payloads/digit-choices")
        },
    );
}

/// Puts a point of the curve that is outside the subgroup in place of the first.
fn off_the_subgroup(own: &mut Encoded, field: &str) {
    let x = |low: u8| {
        let mut compressed = [0; 48];
        compressed[0] = 0x80;
        compressed[47] = low;
        compressed
    };
    let outside = |bytes: &[u8; 48]| {
        let point = G1Affine::from_compressed_unchecked(bytes).into_option();
        point.is_some_and(|point| !bool::from(point.is_torsion_free()))
    };
    let point = (1..).map(x).find(outside).unwrap();
    let start = own
        .fields
        .iter()
        .find(|found| found.name == field)
        .unwrap()
        .bytes
        .start;
    own.bytes[start..][..48].copy_from_slice(&point);
}

#[test]
fn bad_encodings_and_reflected_base_ots_abort_whatever_the_secrets() {
    type Case = (fn(Rig) -> Rig, Cause, &'static str);
    let cases: [Case; 7] = [
        (
            |rig| rig.rush("pairing/base-ot", |own, _| off_the_subgroup(own, "offer")),
            Cause::Malformed,
            "pairing/base-ot",
        ),
        (
            |rig| rig.rush("pairing/base-ot", |own, _| off_the_subgroup(own, "answers")),
            Cause::Malformed,
            "pairing/base-ot",
        ),
        (
            |rig| rig.rush("pairing/ot-columns", |own, _| own.bytes.push(0)),
            Cause::Malformed,
            "pairing/ot-columns",
        ),
        (
            |rig| rig.rush("tree/selections/1", |own, _| own.bytes.truncate(16)),
            Cause::Malformed,
            "tree/selections/1",
        ),
        (
            |rig| {
                rig.rush("payloads/signed-shares", |own, _| {
                    own.bytes[..32].fill(0xff)
                })
            },
            Cause::Malformed,
            "payloads/signed-shares",
        ),
        (
            |rig| rig.reflect("pairing/base-ot"),
            Cause::BadTree,
            "pairing/ot-columns",
        ),
        (
            |rig| rig.reflect("pairing/base-ot").reflect("pairing/ot-columns"),
            Cause::BadTree,
            "pairing/ot-columns",
        ),
    ];
    in_parallel(&cases, |&(cheat, cause, at)| {
        for seed in 0..3 {
            cheat(Rig::new(seed)).run().assert_caught(cause, at);
        }
    });
}
