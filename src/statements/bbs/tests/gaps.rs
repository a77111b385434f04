//! No check switches itself off, unless the report says so.

use super::support::{assert_passes, built_in, run};
use crate::{
    sim::terms::Check,
    statements::bbs::{scenario::Overrides, trial::Trial},
};
use serde_json::{Value, json};

fn in_seedgen(engine: &str, setup: Value) -> Value {
    json!({
        "parties": 2, "threshold": 2, "corrupt": [2], "statement": "seedgen", "engine": engine,
        "pcg": { "slots": 4, "tau": 1 }, "setup": setup, "expect": { "setup": "any" },
    })
}

fn checks_with_gaps(report: &Trial) -> Vec<Check> {
    report.gaps.iter().map(|gap| gap.check).collect()
}

#[test]
fn harmless_changes_to_the_key_checks_hide_no_break() {
    let cheat = json!({ "party": 2, "do": "compensated-key-share" });
    let harmless = json!({ "party": 2, "do": "tamper", "at": "checks/coin-reveal", "how": "flip", "early": true });
    assert_passes(&run(in_seedgen("native", json!([harmless]))));
    let mut file = in_seedgen("native", json!([cheat, harmless]));
    file["flaw"] = "early-mu".into();
    assert!(run(file).violations().contains(&Check::Correlation));
}

#[test]
fn a_report_names_what_its_checks_have_left_out() {
    let named = |name| checks_with_gaps(&built_in(name, Overrides::default()));
    assert_eq!(named("two-of-two"), []);
    assert_eq!(
        named("false-hint")
            .iter()
            .filter(|check| check.compares_worlds())
            .count(),
        3
    );

    let flip = json!({ "party": 2, "do": "tamper", "at": "keygen/reveal", "field": "opening.nonce", "how": "flip", "early": true });
    let mut twice = in_seedgen("hybrid", json!([flip, flip, flip]));
    twice["statement"] = "keygen".into();
    assert_eq!(checks_with_gaps(&run(twice)), [Check::TamperEvidence]);

    let too_many =
        run(json!({ "parties": 6, "threshold": 2, "corrupt": [2], "statement": "keygen" }));
    let reasons: Vec<_> = too_many.gaps.iter().map(|gap| &gap.reason).collect();
    assert_eq!(
        reasons,
        ["It did not run, since it needs at most 5 parties."]
    );
}

#[test]
fn secrecy_tests_a_blind_request_in_any_session() {
    let with = |flaw: Value, hidden: Value| {
        run(json!({
            "parties": 2, "threshold": 2, "corrupt": [2], "secrecy": true, "flaw": flaw, "sessions": [{ "name": "r", "key": "main" }],
            "steps": [{ "sign": { "ssid": 0, "signers": [1, 2], "message": ["a"], "session": "r", "blind": { "hidden": hidden } } }],
        }))
    };
    assert_passes(&with(Value::Null, json!([1])));
    assert_passes(&with(Value::Null, json!([])));
    assert_eq!(
        with("fixed-blinding".into(), json!([1])).violations(),
        [Check::Secrecy]
    );
}
