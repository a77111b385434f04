//! Inputs other than the claimed ones, and cheats in the key checks that are there to catch them.

use super::each;
use crate::{
    protocols::{
        interfaces::Cause,
        seedgen::{Probed, checks::encrypted::challenges},
    },
    statements::bbs::tests::active::rig::{OLE_TREE, Ran, Rig},
    uc::PartyId,
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use group::Group;

/// Feeds its key share plus 1, and claims the B that makes up for that if μ is the coin's.
pub fn another_key_share(rig: Rig) -> Rig {
    rig.lie(|_, value| match value {
        Probed::Input(input) => input.factors.payloads[0] += Scalar::ONE,
        Probed::FoldedNoise { coin, b, .. } => **b += challenges(coin).mu,
        _ => {}
    })
}

#[test]
fn another_key_share_or_position_fails_the_key_check() {
    each(
        &[
            |rig| {
                rig.lie(|_, value| {
                    if let Probed::Input(input) = value {
                        input.factors.payloads[0] += Scalar::ONE
                    }
                })
            },
            another_key_share,
            |rig| {
                rig.lie(|_, value| {
                    if let Probed::Input(input) = value {
                        input.factors.offsets[0] = 1
                    }
                })
            },
            |rig| {
                rig.lie(|_, value| {
                    if let Probed::PositionBits(bits) = value {
                        bits[1][OLE_TREE] ^= true
                    }
                })
            },
        ],
        Ran::assert_fails_the_key_check,
    );
    another_key_share(Rig::new(0).hybrid())
        .run()
        .assert_caught(Cause::KeyCheck, "checks/test");
}

#[test]
fn of_two_noises_toward_two_peers_it_can_claim_only_one() {
    for (odd_one, hybrid) in [(1, false), (2, false), (1, true), (2, true)] {
        let rig = Rig::new(0).among(3, 3).lie(move |peer, value| match value {
            Probed::Input(input) if peer.number() == odd_one => {
                input.vector.payloads[0] += Scalar::ONE
            }
            _ => {}
        });
        let ran = if hybrid { rig.hybrid() } else { rig }.run();
        for party in [1, 2] {
            let abort = ran.results[&PartyId::new(party).unwrap()]
                .as_ref()
                .err()
                .unwrap();
            assert_eq!(abort.culprit, (party == odd_one).then_some(ran.cheater));
        }
    }
}

#[test]
fn a_puzzle_without_a_true_proof_and_hint_gets_no_answer() {
    each(
        &[
            |rig| rig.reflect("checks/puzzle"),
            |rig| {
                rig.edit(
                    "checks/puzzle",
                    "blinded.ciphertext.masked",
                    0,
                    |point: G2Projective| point.double(),
                )
            },
            |rig| rig.add_one("checks/puzzle", "blinded.responses", 4),
            |rig| rig.flip("checks/puzzle", "hint", 0),
        ],
        |ran| {
            ran.assert_caught(Cause::BadProof, "checks/puzzle")
                .assert_unsent("checks/solution")
        },
    );
    let without_proof = Rig::new(0)
        .rush("checks/puzzle", |own, _| drop(own.bytes.drain(192..384)))
        .run();
    without_proof
        .assert_caught(Cause::Malformed, "checks/puzzle")
        .assert_unsent("checks/solution");

    // A true proof for a hint that is wrong, since it used another Z than it encrypted.
    Rig::new(0)
        .lie(|_, value| {
            if let Probed::FoldedKeys(z) = value {
                **z += Scalar::ONE
            }
        })
        .run()
        .assert_fails_the_key_check();
    let wrong_answer = Rig::new(0)
        .edit("checks/solution", "point", 0, |point: G2Projective| {
            point.double()
        })
        .run();
    wrong_answer.assert_caught(Cause::KeyCheck, "checks/solution");
}

#[test]
fn a_false_opening_or_proof_in_the_key_checks_is_caught_where_it_is_sent() {
    Rig::new(0)
        .flip("checks/coin-reveal", "coin", 0)
        .run()
        .assert_caught(Cause::BadOpening, "checks/coin-reveal")
        .assert_unsent("checks/claim");
    Rig::new(0)
        .add_one("checks/folded-keys", "z.responses", 0)
        .run()
        .assert_caught(Cause::BadProof, "checks/folded-keys")
        .assert_unsent("checks/puzzle");

    // The echo comes first, so the cheater repeats the victim's.
    for proof in ["a.responses", "b.responses"] {
        Rig::new(0)
            .add_one("checks/claim", proof, 1)
            .reflect("checks/echo")
            .run()
            .assert_caught(Cause::BadProof, "checks/claim")
            .assert_unsent("checks/folded-keys");
    }
}

/// P3 cheats toward P1 alone. Each abort is as (cause, tag, whether it names a culprit).
#[test]
fn what_one_peer_alone_is_told_stops_the_other_too() {
    let aborts = |rig: Rig| {
        let ran = rig.among(3, 3).run();
        [1, 2].map(|party| {
            let abort = ran.results[&PartyId::new(party).unwrap()]
                .as_ref()
                .err()
                .unwrap();
            (abort.cause, abort.at.to_string(), abort.culprit.is_some())
        })
    };

    let other_claim = Rig::new(0)
        .add_one("checks/claim", "a.challenge", 0)
        .reflect("checks/echo");
    let disagreement = (Cause::Disagreement.into(), "checks/echo".to_owned(), false);
    assert_eq!(aborts(other_claim), [disagreement.clone(), disagreement]);

    let wrong_answer =
        Rig::new(0).edit("checks/solution", "point", 0, |point: G2Projective| -point);
    assert_eq!(
        aborts(wrong_answer),
        [
            (Cause::KeyCheck.into(), "checks/solution".into(), true),
            (Cause::Silence.into(), "checks/confirm".into(), false),
        ]
    );
}
