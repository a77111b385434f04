//! Thresholds hold, and the protocols that replace F_KG and F_Setup behave like them.

use super::support::{assert_passes, built_in, run, scenario};
use crate::{
    crypto::{bbs::Presignature, testing::seeded},
    protocols::interfaces::Cause,
    runtime::program::Outside,
    sim::{parallel::in_parallel, terms::World},
    statements::bbs::{
        adversary::Listed, environment, scenario::Overrides, stack::Stack, terms::Engine,
    },
    uc::{PartyId, PartySet},
};
use proptest::{prelude::*, sample::subsequence};
use serde_json::json;

/// n, and a signer set of at least two.
fn committees() -> impl Strategy<Value = (u64, Vec<u64>)> {
    (2..7u64).prop_flat_map(|n| {
        (
            Just(n),
            subsequence((1..=n).collect::<Vec<_>>(), 2..=n as usize),
        )
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_t_parties_sign((parties, signers) in committees(), ssid in 0..8, seed: u64) {
        assert_passes(&run(json!({
            "parties": parties,
            "threshold": signers.len(),
            "seed": seed,
            "pcg": { "slots": 8 },
            "steps": [{
                "sign": {
                    "ssid": ssid,
                    "signers": signers,
                    "message": ["m"],
                    "expect": "signature",
                },
            }],
        })));
    }

    /// The coalition skips admission and works from its expanded keys: as a signer set of its
    /// own, and as a full set with one share left out.
    #[test]
    fn t_minus_1_parties_do_not((parties, signers) in committees(), slot in 0..8usize, seed: u64) {
        let scenario = scenario(json!({
            "parties": parties,
            "threshold": signers.len(),
            "corrupt": signers[1..],
            "seed": seed,
            "pcg": { "slots": 8 },
        }));
        let plan = &scenario.plan;
let outside = Outside::default();
        let played = environment::play(&Stack::new(plan, &outside), World::Real, &mut Listed::new(plan)).unwrap();
        let view = played.view.unwrap();
let suite = &plan.session.suite;
        let message = suite.message(&["m".into()], &[]).unwrap();
        let full: PartySet = signers.iter().map(|&number| PartyId::new(number as u8).unwrap()).collect();
        // With t = n, the peers' products are summed at expansion, so there is no smaller set.
        for set in [full, plan.corrupt].into_iter().take(if full.len() as u64 == parties { 1 } else { 2 }) {
            let share = |party| Presignature::new((view.corruption.tuples)(slot, set, party)).sign(suite, &view.base(&message));
            let signature = plan.corrupt.iter().map(share).reduce(|sum, share| sum + share).unwrap().into_signature();
            prop_assert!(!view.verify(&message, &signature.unwrap()));
        }
    }
}

/// The files say what the functionalities make of these attacks. This is what the protocols do.
#[test]
fn under_the_native_engine_each_setup_attack_is_caught_where_it_should_be() {
    /// A party's cause, tag and culprit or missing parties.
    type Seen = (Cause, &'static str, &'static str);
    let absent = (Cause::Silence, "keygen/commit", "P3");
    let split = (Cause::Disagreement, "checks/public-shares", "");
    let caught = |culprit| (Cause::KeyCheck, "checks/puzzle", culprit);
    // Its own puzzle uses the wrong key share too, so it is the victim's puzzle that fails.
    let unanswered = (Cause::KeyCheck, "checks/solution", "P3");
    let left = |missing| (Cause::Silence, "checks/solution", missing);
    let cases: [(&str, &[Seen]); 7] = [
        ("absent-party", &[absent, absent]),
        ("wrong-public-keys", &[split, split]),
        ("wrong-key-share", &[unanswered, unanswered]),
        ("different-noise", &[left("P2"), caught("P3")]),
        ("wrong-tree-sum", &[caught("P3"), left("P1")]),
        ("wrong-payload", &[caught("P3"), left("P1")]),
        ("wrong-guess", &[caught("P2")]),
    ];
    in_parallel(&cases, |(name, expected)| {
        let native = Overrides {
            engine: Some(Engine::Native),
            ..Overrides::default()
        };
        let report = built_in(name, native);
        assert_passes(&report);
        let results = report.real.trace.setup_by_party();
        assert_eq!(results.len(), expected.len());
        for (result, &(cause, at, named)) in results.values().zip(*expected) {
            let abort = result.value.unwrap_err();
            let parties = abort.culprit.into_iter().chain(abort.missing.iter());
            let parties: String = parties.map(|party| party.to_string()).collect();
            assert_eq!(
                (abort.cause, &*abort.at.to_string(), &*parties),
                (cause.into(), at, named),
                "{name}"
            );
        }
    });
}

#[test]
fn the_native_engine_and_f_setup_abort_on_the_same_guesses() {
    for (corrupt, term, level) in [
        (2, 1, 1),
        (2, 3, 2),
        (2, 4, 4),
        (1, 2, 1),
        (1, 1, 3),
        (1, 4, 4),
    ] {
        let survives = |engine: &str, bit: u8| {
            let report = run(json!({
                "parties": 2,
                "threshold": 2,
                "corrupt": [corrupt],
                "engine": engine,
                "pcg": { "slots": 8 },
                "seed": term,
                "setup": [{
                    "party": corrupt,
                    "do": "guess",
                    "term": term,
                    "level": level,
                    "bit": bit,
                }],
            }));
            assert!(!report.worlds_differ());
            report.real.trace.setup().value.is_ok()
        };
        let [ideal, native] =
            ["ideal", "native"].map(|engine| [0, 1].map(|bit| survives(engine, bit)));
        assert_eq!(ideal, native);
        assert_ne!(ideal[0], ideal[1], "exactly one guess is right");
    }
}
