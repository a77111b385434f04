//! Cheats in the multiplication of payloads, digit by digit.

use super::each;
use crate::{
    crypto::ot::{digits::DIGITS, punctured},
    protocols::{interfaces::Cause, seedgen::Probed},
    statements::bbs::tests::active::rig::{Rig, TERMS},
};
use blstrs::Scalar;
use ff::Field;

/// The entries of y: the key share, the terms of e and s, and the mask.
const COLUMNS: usize = 2 + 2 * TERMS;

/// Adds 1 to the correction of the key share's entry for one digit, and makes up for it in v as if
/// that digit were `guess`.
pub fn guessing_a_digit(rig: Rig, digit: usize, guess: u8) -> Rig {
    rig.add_one("payloads/digit-offers", "corrections", digit * COLUMNS)
        .lie(move |_, value| {
            if let Probed::DigitShares(v) = value {
                v[digit][0] -= Scalar::from(u64::from(guess));
            }
        })
}

#[test]
fn a_wrong_correction_or_sum_for_one_digit_is_a_guess_at_it() {
    let digit = Rig::new(0).run().victim_state.rows[1];
    guessing_a_digit(Rig::new(0), 1, digit)
        .run()
        .assert_succeeds();
    let wrong = guessing_a_digit(Rig::new(0), 1, digit ^ 1).run();
    wrong
        .assert_caught(Cause::DigitCheck, "payloads/digit-response")
        .assert_unsent("payloads/combination");

    let used = usize::from(punctured::choices(digit)[0]);
    let wrong_sum = |side| {
        Rig::new(0)
            .xor(
                "payloads/digit-offers",
                "trees.levels",
                2 * punctured::BITS + side,
                2,
            )
            .run()
    };
    wrong_sum(1 - used).assert_succeeds();
    wrong_sum(used)
        .assert_caught(Cause::BadTree, "payloads/digit-offers")
        .assert_unsent("payloads/combination");
}

#[test]
fn errors_that_cancel_in_a_row_and_a_second_y_fail_the_digit_check() {
    each(
        &[
            |rig| {
                rig.lie(|_, value| {
                    if let Probed::DigitShares(v) = value {
                        v[0][0] += Scalar::ONE;
                        v[1][0] -= Scalar::from(256);
                    }
                })
            },
            |rig| {
                (0..DIGITS).fold(rig, |rig, digit| {
                    rig.add_one("payloads/digit-offers", "corrections", digit * COLUMNS)
                })
            },
            |rig| rig.add_one("payloads/digit-response", "folded", 0),
        ],
        |ran| {
            ran.assert_caught(Cause::DigitCheck, "payloads/digit-response")
                .assert_unsent("payloads/combination")
        },
    );
}

#[test]
fn a_wrong_delta_is_another_input() {
    let wrong_delta = |rig: Rig| rig.add_one("payloads/combination", "deltas", 0);
    wrong_delta(Rig::new(0)).run().assert_fails_the_key_check();
    Rig::new(0)
        .reflect("payloads/combination")
        .run()
        .assert_fails_the_key_check();

    // It computes δ from one payload less than the one that it claims.
    let accounted = wrong_delta(Rig::new(0)).lie(|_, value| {
        if let Probed::Input(input) = value {
            input.vector.payloads[0] -= Scalar::ONE;
        }
    });
    accounted.run().assert_succeeds();
}
