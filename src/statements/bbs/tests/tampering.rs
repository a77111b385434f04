//! `tamper`, and strategies in setup.

use super::support::{assert_passes, run, scenario};
use crate::{
    protocols::{
        interfaces::{Body, Cause},
        schedule,
    },
    runtime::program::Outside,
    sim::{
        parallel::in_parallel,
        tamper::How,
        terms::{Check, name_of},
        view::{SetupMessage, SetupView},
    },
    statements::bbs::{
        adversary::{Adversary, Envelope, NoiseTerm, View},
        scenario::Case,
        trial::Trial,
    },
    uc::{Grounds, PartyId, Tag},
};
use blstrs::Scalar;
use clap::ValueEnum;
use serde_json::{Value, json};

fn file(statement: &str, engine: &str, parties: u8, setup: Value) -> Value {
    json!({
        "parties": parties, "threshold": 2, "corrupt": [parties], "statement": statement, "engine": engine,
        "pcg": { "slots": 2, "tau": 1 }, "setup": setup, "secrecy": false, "expect": { "setup": "any" },
    })
}

/// Every `how` at each of the chosen messages to P2, among three parties. Returns the number of runs.
fn try_everything(statement: &str, engine: &str, chosen: impl Fn(Tag) -> bool) -> usize {
    let tags = scenario(file(statement, engine, 3, json!([])))
        .plan
        .schedule();
    let mut scenarios = Vec::new();
    for (place, tag) in tags.iter().enumerate().filter(|(_, tag)| chosen(**tag)) {
        for how in How::value_variants() {
            let mut action =
                json!({ "party": 3, "do": "tamper", "at": tag, "how": how, "to": [2] });
            if *how == How::Replay {
                action["from"] = json!(tags[place.saturating_sub(1)]);
            }
            match Case::from_json(&file(statement, engine, 3, json!([action])).to_string()) {
                Ok(scenario) => scenarios.push(scenario),
                Err(error) => assert!(
                    *how == How::Replay && place == 0 || error.to_string().contains("is a call"),
                    "{error}"
                ),
            }
        }
    }
    in_parallel(&scenarios, |scenario| {
        let report = scenario.run().unwrap();
        assert!(
            report.passed(),
            "{:?}: {:?}",
            scenario.file.setup,
            report.failures
        );
        assert!(report.instances.contains_key(&Check::Blame));
        assert!(report.ideal.is_ok() || engine == "native");
    });
    scenarios.len()
}

#[test]
fn no_change_to_a_message_of_the_dkg_raises_an_alarm() {
    assert_eq!(try_everything("keygen", "native", |_| true), 4 * 12 - 1);
}

#[test]
fn nor_does_one_to_a_message_of_the_last_rounds() {
    assert_eq!(
        try_everything("composed", "hybrid", |tag| tag
            .to_string()
            .starts_with("checks/co")),
        3 * 12
    );
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn no_change_to_any_message_of_setup_raises_an_alarm() {
    assert_eq!(try_everything("composed", "native", |_| true), 32 * 12 - 1);
    assert_eq!(try_everything("seedgen", "hybrid", |_| true), 22 * 12 - 4);
}

#[test]
fn the_schedule_is_what_a_party_sends() {
    for engine in ["native", "hybrid"] {
        let scenario = scenario(file("composed", engine, 2, json!([])));
        let trace = scenario.honest_setup(&Default::default()).unwrap();
        let sent = trace
            .events()
            .iter()
            .filter(|event| event.frame().from.party() == PartyId::new(1));
        let tags: Vec<Tag> = sent
            .filter_map(|event| match &event.frame().body {
                Body::Packet(packet) | Body::Call { input: packet, .. } => Some(packet.tag),
                _ => None,
            })
            .collect();
        assert_eq!(tags, scenario.plan.schedule());
        assert!(schedule::SETTLED.iter().all(|tag| tags.contains(tag)) || engine == "hybrid");
    }
}

fn tampering(keys: Value) -> Value {
    let mut action = json!({ "party": 2, "do": "tamper", "at": "keygen/reveal", "how": "flip" });
    action
        .as_object_mut()
        .unwrap()
        .extend(keys.as_object().unwrap().clone());
    file("keygen", "native", 2, json!([action]))
}

#[test]
fn a_tamper_that_cannot_apply_is_named_and_never_passes() {
    for (keys, cause) in [
        (
            json!({ "at": "keygen/revael" }),
            "did you mean `keygen/reveal`?",
        ),
        (
            json!({ "at": "checks/confirm" }),
            "lists no `checks/confirm`",
        ),
        (
            json!({ "how": "drop", "field": "share" }),
            "`field` does not apply to `drop`",
        ),
        (json!({ "index": 0 }), "`index` needs a `field`"),
        (json!({ "how": "replay" }), "`replay` needs `from`"),
        (
            json!({ "how": "replay", "from": "keygen/confirm" }),
            "does not come before",
        ),
        (
            json!({ "at": "keygen/echo", "early": true }),
            "nothing binds a party to keygen/echo",
        ),
        (json!({ "how": "twin" }), "talks to some honest parties"),
    ] {
        let error = Case::from_json(&tampering(keys).to_string())
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
    for (keys, cause) in [
        (json!({ "field": "shaer" }), "did you mean `share`?"),
        (
            json!({ "field": "share", "index": 1 }),
            "`index` must be below 1",
        ),
        (
            json!({ "field": "share", "bit": 256 }),
            "`bit` must be below 256",
        ),
        (
            json!({ "field": "share", "early": true }),
            "no field `share`",
        ),
        (
            json!({ "field": "opening.coefficients", "early": true }),
            "must leave a message that decodes",
        ),
    ] {
        let report = run(tampering(keys));
        assert!(
            report
                .failures
                .iter()
                .any(|failure| failure.contains(cause)),
            "{:?}",
            report.failures
        );
    }
}

fn cause(report: &Trial) -> Option<Grounds> {
    report
        .real
        .trace
        .setup()
        .value
        .err()
        .map(|abort| abort.cause)
}

#[test]
fn a_flipped_scalar_decodes_unless_the_bit_is_its_highest() {
    for (bit, expected) in [
        (0, Cause::BadShare),
        (254, Cause::BadShare),
        (255, Cause::Malformed),
    ] {
        for seed in 0..4 {
            let mut file = tampering(json!({ "field": "share", "bit": bit }));
            file["seed"] = seed.into();
            assert_eq!(cause(&run(file)), Some(expected.into()));
        }
    }
}

/// The simulator finds offsets that pass by trying, without being told the honest ones.
#[test]
fn a_guess_at_the_honest_choices_passes_in_both_worlds_or_in_neither() {
    for engine in ["hybrid", "native"] {
        let lucky = in_parallel(&[0, 1, 2, 3, 4, 5], |&seed: &u64| {
            let action = json!({ "party": 2, "do": "tamper", "at": "payloads/signed-shares", "how": "add", "field": "values", "index": 5 });
            let mut file = file("composed", engine, 2, json!([action]));
            file["seed"] = seed.into();
            let report = run(file);
            assert_passes(&report);
            assert!(report.ideal.is_ok());
            cause(&report).is_none()
        });
        assert!(
            lucky.contains(&true) && lucky.contains(&false),
            "{engine}: {lucky:?}"
        );
    }
}

/// Has no noise, and keeps its last message from P1 once it has seen P1's.
struct LateQuitter;

impl Adversary for LateQuitter {
    fn round(&mut self, _: &View, _: &mut Vec<Envelope>) -> Result<(), String> {
        Ok(())
    }

    fn setup_round(
        &mut self,
        view: &SetupView,
        outbox: &mut Vec<SetupMessage>,
    ) -> Result<(), String> {
        if view
            .received()
            .any(|message| message.tag() == "checks/confirm")
        {
            outbox.retain(|message| message.to().number() != 1);
        }
        Ok(())
    }

    fn choose_noise(&mut self, _: PartyId, vectors: &mut [&mut [NoiseTerm]]) -> Result<(), String> {
        vectors[0]
            .iter_mut()
            .for_each(|term| term.payload = Scalar::from(0));
        Ok(())
    }
}

#[test]
fn an_adversary_in_rust_rushes_and_chooses_its_noise() {
    let mut file = file("preprocessing", "hybrid", 3, json!([]));
    file["expect"]["setup"] = json!({ "1": { "outcome": "abort", "missing": [3] }, "2": "ok" });
    file["steps"] = json!([{ "tuple": { "ssid": 0, "signers": [2, 3], "expect": "tuple" } }]);
    let report = scenario(file)
        .run_in(&Outside::default(), || LateQuitter, None, true)
        .unwrap();
    assert_passes(&report);
    let notes = report
        .real
        .trace
        .events()
        .iter()
        .filter_map(|event| event.frame().notes.first());
    assert_eq!(notes.count(), 1);
    assert_eq!(name_of(&cause(&report).unwrap()), "silence");
}

#[test]
fn a_script_function_that_nothing_calls_is_an_error() {
    for (statement, engine, script, cause) in [
        (
            "composed",
            "native",
            "fn round(view) {} fn setup_rund(view) {}",
            "did you mean `setup_round`?",
        ),
        (
            "composed",
            "native",
            "fn setup_round(view, more) {}",
            "nothing calls `setup_round`",
        ),
        (
            "composed",
            "ideal",
            "fn setup_round(view) {}",
            "the parties run no protocol",
        ),
        (
            "keygen",
            "native",
            "fn choose_noise(party, noise) { noise }",
            "makes no seeds",
        ),
        ("seedgen", "hybrid", "fn round(view) {}", "has no signing"),
    ] {
        let mut file = file(statement, engine, 2, json!([]));
        file["script"] = script.into();
        let error = Case::from_json(&file.to_string())
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_scripts_mistake_in_setup_fails_its_scenario() {
    for (script, cause) in [
        (
            r#"fn setup_round(view) { view.received[0].drop(); }"#,
            "only a message of `view.outbox`",
        ),
        (
            r#"fn setup_round(view) { view.outbox[0].set("digets", 1); }"#,
            "did you mean `digest`?",
        ),
        (
            r#"fn setup_round(view) { view.outbox[0].set("digest", 1); }"#,
            "not a value for `digest`",
        ),
        (
            r#"fn setup_round(view) { view.outbox[0].get("digest", 1); }"#,
            "below 1",
        ),
        ("fn choose_noise(party, noise) { }", "must return the noise"),
        (
            "fn choose_noise(party, noise) { noise.a[0].offset = 2; noise }",
            "must be below 2",
        ),
    ] {
        let mut file = file("seedgen", "hybrid", 2, json!([]));
        file["script"] = script.into();
        let report = run(file);
        assert!(
            report
                .failures
                .iter()
                .any(|failure| failure.contains(cause)),
            "{script}: {:?}",
            report.failures
        );
    }
}
