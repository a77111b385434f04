//! A script that branches on a random value raises no false alarm, and hides no gap.

use super::support::{assert_passes, run};
use crate::sim::chance::Chance;
use serde_json::{Value, json};

/// P2 sends its share if P1's has an even e.
fn coin_flip(seed: u64) -> Value {
    json!({
        "parties": 2, "threshold": 2, "corrupt": [2], "seed": seed, "pcg": { "slots": 2 },
        "script": "fn round(view) { if view.round == 1 && view.received[0].e.to_bytes()[31] % 2 == 0 {
            view.send(2, 1, view.share(2, view.requests[0])); } }",
        "steps": [{ "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"], "adversary": [{ "party": 2, "do": "withhold" }] } }],
    })
}

#[test]
fn samples_that_differ_by_a_coin_flip_agree() {
    let reports: Vec<_> = (0..8).map(|seed| run(coin_flip(seed))).collect();
    reports.iter().for_each(assert_passes);
    assert!(
        reports
            .iter()
            .any(|report| report.chance == Chance::Explains)
    );
}

#[test]
fn a_gap_that_shows_only_when_the_coin_falls_one_way_is_still_reported() {
    let mut withheld = 0;
    for seed in 0..8 {
        let mut file = coin_flip(seed);
        file["flaw"] = "no-deadline".into();
        let report = run(file);
        // Only the ideal party ever aborts.
        if report.ideal.as_ref().unwrap().trace.steps()[0]
            .signature()
            .is_none()
        {
            withheld += 1;
            assert!(report.worlds_differ(), "seed {seed}");
        }
    }
    assert!(withheld > 0);
}

#[test]
fn a_coin_flip_in_setup_agrees_too() {
    let script = r#"fn setup_round(view) { for own in view.outbox { if own.tag == "keygen/echo" {
        if view.received[0].bytes[0] % 2 == 0 { own.drop(); } } } }"#;
    let reports: Vec<_> = (0..6)
        .map(|seed| {
            run(json!({
                "parties": 2, "threshold": 2, "corrupt": [2], "seed": seed, "statement": "keygen",
                "script": script, "expect": { "setup": "any" },
            }))
        })
        .collect();
    reports.iter().for_each(assert_passes);
    assert!(
        reports
            .iter()
            .any(|report| report.chance == Chance::Explains)
    );
}
