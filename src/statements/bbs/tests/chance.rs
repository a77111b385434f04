//! Independent samples find what a coupled run cannot, and raise no false alarm.

use super::support::{assert_passes, run, scenario};
use crate::sim::{parallel::in_parallel, terms::Check};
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

fn in_seedgen(engine: &str, seed: u64, script: &str) -> Value {
    json!({
        "parties": 2, "threshold": 2, "corrupt": [2], "statement": "seedgen", "engine": engine, "seed": seed,
        "pcg": { "slots": 4, "tau": 1 }, "script": script, "expect": { "setup": "any" },
    })
}

/// Drops its message `dropped` if the lowest bit of the honest party's message `read` is set.
fn on_a_fair_bit(read: &str, dropped: &str) -> String {
    format!(
        r#"fn setup_round(view) {{
            for theirs in view.received {{ if theirs.tag == "{read}" {{ this.stop = theirs.bytes[31] % 2 == 1; }} }}
            for own in view.outbox {{ if this.stop == true && own.tag in {dropped} {{ own.drop(); }} }}
        }}"#
    )
}

#[test]
fn coupled_runs_that_differ_by_a_coin_flip_agree() {
    let reports: Vec<_> = (0..4).map(|seed| run(coin_flip(seed))).collect();
    reports.iter().for_each(assert_passes);
    assert!(reports.iter().any(|report| report.explained_by_chance));
}

#[test]
fn a_gap_that_shows_half_the_time_is_found_whatever_the_coupled_run_shows() {
    let mut coupled_runs_agree = 0;
    for seed in 0..6 {
        let mut file = coin_flip(seed);
        file["flaw"] = "no-deadline".into();
        let report = run(file);
        assert!(report.worlds_differ(), "seed {seed}");
        coupled_runs_agree += usize::from(report.failures[0].contains("part in the samples"));
    }
    assert!((1..6).contains(&coupled_runs_agree));
}

#[test]
fn a_leak_under_the_pads_is_found_although_the_coupled_runs_share_it() {
    let script = r#"fn setup_round(view) { for theirs in view.received {
        if theirs.tag != "positions/carries/1" { continue; }
        let repeats = true;
        for l in 0..9 { for k in 1..4 { repeats &= theirs.get("corrections", 4 * l + k) == theirs.get("corrections", 4 * l); } }
        for own in view.outbox { if repeats && own.tag == theirs.tag { own.drop(); } }
    } }"#;
    let mut file = in_seedgen("hybrid", 0, script);
    file["pcg"] = json!({ "slots": 16, "tau": 2 });
    let sound = run(file.clone());
    assert_passes(&sound);
    let bound = sound.sampled.as_ref().unwrap().greatest_advantage;
    assert!((0.3..=0.5).contains(&bound), "{bound}");

    file["flaw"] = "one-adder-pad".into();
    let report = run(file);
    assert_eq!(report.violations(), [Check::SameOutcomes]);
    assert!(report.breaks_security());
}

/// Each ends half of its runs at a message that only one world has, or reads one.
#[test]
fn a_script_cannot_tell_the_worlds_apart_by_their_engines() {
    let scripts = [
        on_a_fair_bit("payloads/combination", r#"["checks/puzzle", "checks/test"]"#),
        r#"fn setup_round(view) { if view.received[-1].tag == "pairing/base-ot" { this.stop = true; }
            for own in view.outbox { if this.stop == true && own.tag == "payloads/digit-choices" { own.drop(); } } }"#.into(),
        r#"fn setup_round(view) { for own in view.outbox { if own.tag == "payloads/digit-choices" && view.round > 3 { own.drop(); } } }"#.into(),
    ];
    in_parallel(&scripts, |script| {
        assert_passes(&run(in_seedgen("native", 5, script)))
    });
}

#[test]
#[ignore = "takes half a minute, or as long as RUNS says; .ci/run runs it"]
fn fair_bits_raise_no_false_alarm() {
    let script = on_a_fair_bit(
        "payloads/digit-challenge",
        r#"["payloads/digit-challenge"]"#,
    );
    let runs = std::env::var("RUNS").map_or(12, |runs| runs.parse().unwrap());
    let seeds: Vec<u64> = (0..runs).collect();
    let reports = in_parallel(&seeds, |&seed| {
        let report = run(in_seedgen(
            if seed % 12 == 0 { "native" } else { "hybrid" },
            seed,
            &script,
        ));
        assert_passes(&report);
        report.sampled.as_ref().unwrap().samples
    });
    // The bit has really gone both ways: runs that all end alike are settled after 15 samples.
    assert!(reports.iter().all(|&samples| samples > 15));
}

#[test]
fn the_advantage_of_a_distinguisher_is_measured() {
    let with = |flaw: Value, test: &str| {
        let mut file = coin_flip(0);
        let script = format!(
            "{} fn distinguish(view) {{ {test} }}",
            file["script"].as_str().unwrap()
        );
        file["script"] = script.into();
        file["statement"] = "signing".into();
        file["samples"] = 120.into();
        file["flaw"] = flaw;
        let report = run(file);
        (
            report.sampled.as_ref().unwrap().advantage.unwrap(),
            report.violations(),
        )
    };
    let aborts = r#"view.outputs.some(|output| output.outcome == "abort")"#;

    let (sound, violations) = with(Value::Null, aborts);
    assert_eq!((sound.samples, violations), (120, vec![]));
    assert!(sound.low < 0.0 && 0.0 < sound.high && sound.real != sound.ideal);
    assert!(
        [sound.real, sound.ideal]
            .iter()
            .all(|share| (0.3..0.7).contains(share))
    );

    let (flawed, violations) = with("no-deadline".into(), aborts);
    assert!(flawed.real == 0.0 && flawed.low < -0.5 && -0.5 < flawed.high && flawed.high < 0.0);
    assert!(violations.contains(&Check::Advantage));
}

#[test]
fn a_distinguisher_sees_every_result_whether_or_not_setup_succeeds() {
    let step = json!({ "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"], "label": "s" } });
    let verify = json!({ "verify": { "signature": "s", "message": ["m"] } });
    let cases = [
        (
            json!({ "statement": "keygen" }),
            r#"view.outputs[0].key_share != () && view.received[0].tag == "keygen/commit""#,
        ),
        (
            json!({ "engine": "hybrid", "steps": [step, verify] }),
            r#"view.verdicts[0].valid && view.setup_received.len() > 20 && view.setup[0].key_share == ()"#,
        ),
        (
            json!({ "engine": "hybrid", "setup": [{ "party": 2, "do": "bad-share" }], "expect": { "setup": "abort" } }),
            r#"view.setup[0].outcome == "abort" && view.received == [] && view.outputs == [] && view.public_key == ()"#,
        ),
        (
            json!({ "statement": "preprocessing", "steps": [{ "tuple": { "ssid": 0, "signers": [1, 2] } }] }),
            "view.outputs[0].tuple.a != 0",
        ),
    ];
    for (mut file, test) in cases {
        let common = json!({
            "parties": 2, "threshold": 2, "corrupt": [2], "pcg": { "slots": 2, "tau": 1 }, "samples": 2,
            "script": format!("fn distinguish(view) {{ {test} }}"),
        });
        file.as_object_mut()
            .unwrap()
            .extend(common.as_object().unwrap().clone());
        let report = run(file);
        assert_passes(&report);
        let advantage = report.sampled.as_ref().unwrap().advantage.unwrap();
        assert_eq!([advantage.real, advantage.ideal], [1.0; 2], "{test}");
    }
}

#[test]
fn a_distinguisher_must_give_a_bit() {
    let report = run(
        json!({ "parties": 2, "threshold": 2, "statement": "signing", "script": "fn distinguish(view) { 1 }" }),
    );
    assert_eq!(
        report.failures(),
        ["In both worlds, the script's `distinguish` must return true or false, not 1."]
    );
}

#[test]
fn a_comparison_can_be_demanded() {
    let file = |engine: &str, at: &str| {
        json!({
            "parties": 2, "threshold": 2, "corrupt": [2], "statement": "seedgen", "engine": engine, "pcg": { "slots": 2, "tau": 1 },
            "setup": [{ "party": 2, "do": "tamper", "at": at, "how": "drop" }],
            "expect": { "setup": "abort", "worlds": "compared" },
        })
    };
    assert_passes(&run(file("hybrid", "pairing/random-ot")));
    assert_passes(&run(file("native", "pairing/base-ot")));
    let report = scenario(file("native", "checks/puzzle")).run().unwrap();
    assert_eq!(
        report.failures(),
        [
            "The worlds were to be compared, but this run has no ideal world. No simulator covers a change to checks/puzzle."
        ]
    );
}
