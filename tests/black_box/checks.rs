//! Each check trips on a program with its kind of fault, and on no sound one.

use crate::lab::*;
use serde_json::{Value, json};

#[test]
fn each_check_of_the_example_is_missed_once_it_is_deleted() {
    let higher_threshold = json!({ "setup": [{ "party": 3, "do": "misconfigure", "threshold": 3 }, tamper(2, "agree", json!({}))] });
    let wrong_response = json!({ "steps": [sign(0, &[1, 3], &[tamper("response", "add", json!({ "field": "response" }))])] });
    for (reason, attack, check) in [
        (
            "a message is malformed",
            in_setup(1, "empty", json!({})),
            "no-crash",
        ),
        (
            "a polynomial has the wrong degree",
            higher_threshold,
            "key-usable",
        ),
        (
            "a polynomial is not the one committed to",
            in_setup(2, "grind", json!({})),
            "bias",
        ),
        (
            "a share is not on its polynomial",
            in_setup("dealing", "add", json!({ "field": "share" })),
            "key-usable",
        ),
        (
            "the parties have different commitments",
            in_setup(1, "twin", json!({})),
            "key-agreement",
        ),
        ("the signature does not verify", wrong_response, "validity"),
    ] {
        let sound = Lab::with(DKG).result(&attack, "");
        assert_passes(&sound);
        assert!(sound["real"].to_string().contains(reason), "{sound:#}");
        let deleted = Lab::dkg_with(&format!("raise Abort(\"{reason}"), "pass #");
        assert_trips(&deleted.result(&attack, ""), check);
    }
}

#[test]
fn each_planted_fault_trips_its_check_and_the_sound_toy_passes() {
    let bad_share = tamper(1, "add", json!({ "field": "share" }));
    let bad_response = tamper(1, "add", json!({ "field": "response" }));
    let one_presignature =
        json!({ "sign": { "ssid": 0, "signers": [1, 2], "message": ["another"] } });
    let replayed_keygen = tamper(1, "replay", json!({ "from": "keygen" }));
    let steps = |steps: &[Value]| json!({ "steps": steps });
    let lab = Lab::with(TOY);
    for (fault, attack, check) in [
        (
            "any-degree",
            json!({ "setup": [{ "party": 3, "do": "misconfigure", "threshold": 3 }] }),
            "key-usable",
        ),
        (
            "any-answer",
            json!({ "setup": [bad_share, tamper("answer", "add", json!({ "field": "shares.1" }))] }),
            "key-usable",
        ),
        (
            "trusting",
            json!({ "setup": [{ "party": 3, "do": "mishear", "at": "share", "how": "drop" }] }),
            "blame",
        ),
        (
            "any-refresh",
            steps(&[json!({ "refresh": { "adversary": [replayed_keygen] } })]),
            "key-agreement",
        ),
        (
            "forgets",
            steps(&[
                sign(0, &[1, 2], &[]),
                json!({ "restart": 1 }),
                json!({ "restart": 2 }),
                one_presignature.clone(),
            ]),
            "nonce-reuse",
        ),
        (
            "keeps",
            steps(&[sign(0, &[1, 2], &[]), one_presignature]),
            "nonce-reuse",
        ),
        (
            "fixed-nonce",
            steps(&[sign(0, &[1, 2], &[]), sign(1, &[1, 2], &[])]),
            "nonce-reuse",
        ),
        (
            "sulks",
            steps(&[
                sign(0, &[1, 3], &[tamper(1, "drop", json!({}))]),
                sign(1, &[1, 2], &[]),
            ]),
            "completeness",
        ),
        (
            "unverified",
            steps(&[sign(0, &[1, 3], std::slice::from_ref(&bad_response))]),
            "validity",
        ),
        (
            "mislabelled",
            steps(&[sign(0, &[1, 2, 3], &[])]),
            "validity",
        ),
        (
            "telltale",
            steps(&[sign(0, &[1, 3], &[bad_response])]),
            "secrecy",
        ),
        ("flat", json!({ "secrecy": true }), "secrecy"),
        (
            "binding",
            json!({ "setup": [{ "party": 3, "do": "misconfigure", "sid": "another" }] }),
            "binding",
        ),
        (
            "tamper-evidence",
            in_setup(1, "add", json!({ "field": "share" })),
            "tamper-evidence",
        ),
    ] {
        assert_passes(&lab.result(&attack, ""));
        assert_trips(&lab.result(&attack, fault), check);
    }
}

#[test]
fn other_faults_of_the_example_trip_their_checks() {
    let blames = r#"raise Abort("the parties have different commitments", self.peers[0])"#;
    let unseeded = "[self.number + power for power in range(self.threshold)] #";
    for (sound, faulty, attack, check) in [
        (
            r#"raise Abort("the parties have different commitments")"#,
            blames,
            in_setup(1, "twin", json!({})),
            "blame",
        ),
        (
            "[self.rng.randrange(1, ORDER) for",
            unseeded,
            json!({}),
            "freshness",
        ),
        ("!= expected", "== expected", json!({}), "completeness"),
        (
            "self.rng.randrange(1, ORDER), self.rng.randrange(1, ORDER)",
            "self.share, 2 * self.share",
            json!({ "steps": [sign(0, &[1, 2], &[]), sign(1, &[1, 2], &[])] }),
            "nonce-reuse",
        ),
        (
            "for power, coefficient in enumerate(coefficients))",
            "for power, coefficient in enumerate(coefficients[:1]))",
            json!({}),
            "secrecy",
        ),
    ] {
        assert_trips(&Lab::dkg_with(sound, faulty).result(&attack, ""), check);
    }
}

#[test]
fn a_grinder_cannot_foresee_what_the_honest_parties_have_only_committed_to() {
    let result = Lab::with(DKG).result(&in_setup(1, "grind", json!({})), "");
    assert_passes(&result);
    assert_eq!(
        (&result["real"]["setup"], &result["instances"]["bias"]),
        (&json!("ok"), &json!(2))
    );
}
