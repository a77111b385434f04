//! Each way to cheat, and what it must come to. A guess is tried both right and wrong.

pub mod digits;
pub mod key_checks;
mod transfers;
mod trees;

use super::rig::{Ran, Rig};
use crate::{protocols::seedgen::Probed, sim::parallel::in_parallel};
use blstrs::Scalar;
use ff::Field;

/// Runs each cheat with one seed, side by side.
fn each(cheats: &[fn(Rig) -> Rig], check: fn(&Ran)) {
    in_parallel(cheats, |cheat| check(&cheat(Rig::new(0)).run()));
}

#[test]
fn honest_parties_get_a_true_correlation_from_either_side_and_in_the_hybrid_model() {
    each(
        &[
            |rig| rig,
            |rig| rig.among(3, 1),
            Rig::hybrid,
            |rig| rig.among(3, 1).hybrid(),
        ],
        Ran::assert_succeeds,
    );
}

#[test]
fn a_choice_of_its_own_input_or_randomness_succeeds() {
    each(
        &[
            // With Δ = 0, the two pads of each of its OTs are equal.
            |rig| {
                rig.lie(|_, value| {
                    if let Probed::OtDigits(digits) = value {
                        digits.fill(0)
                    }
                })
            },
            |rig| rig.noise(|noise| noise.a.payloads[0] = Scalar::ZERO),
            |rig| rig.noise(|noise| noise.factors[0].payloads.fill(Scalar::ZERO)),
            |rig| {
                rig.lie(|_, value| {
                    if let Probed::Rows(digits) = value {
                        digits[0] = 0xff
                    }
                })
            },
            |rig| rig.reflect("payloads/digit-challenge"),
            |rig| rig.reflect("pairing/ot-challenge"),
            // A node's children do not depend on its lowest bit.
            |rig| {
                rig.xor("payloads/digit-offers", "trees.levels", 2, 1).xor(
                    "payloads/digit-offers",
                    "trees.levels",
                    3,
                    1,
                )
            },
        ],
        Ran::assert_succeeds,
    );
}
