//! A limit holds for the whole file, and a refusal names its true cause.

use super::support::{run, scenario};
use crate::statements::bbs::scenario::Case;
use serde_json::{Value, json};

fn refusal(file: Value) -> String {
    Case::from_json(&file.to_string())
        .err()
        .unwrap()
        .to_string()
}

fn with_steps(steps: Value) -> Value {
    json!({ "parties": 2, "threshold": 2, "corrupt": [2], "sessions": [{ "name": "r", "key": "main" }], "steps": steps })
}

#[test]
fn the_floods_of_all_sessions_have_one_limit() {
    let flood = |session: &str| {
        let action = json!({ "party": 2, "do": "flood", "count": 65_537 });
        json!({ "sign": { "ssid": 0, "signers": [1, 2], "message": ["a"], "session": session, "adversary": [action] } })
    };
    scenario(with_steps(json!([flood("r")])));
    assert!(
        refusal(with_steps(json!([flood("main"), flood("r")]))).ends_with("131072 shares in all")
    );
}

#[test]
fn an_attribute_is_hidden_once() {
    let step = json!({ "sign": { "ssid": 0, "signers": [1, 2], "message": ["a"], "blind": { "hidden": [1, 1] } } });
    assert!(refusal(with_steps(json!([step]))).ends_with("attribute 1 is named twice"));
}

#[test]
fn a_forgery_in_a_later_session_names_that_session() {
    let mut file =
        with_steps(json!([{ "verify": { "forgery": "f", "session": "r", "message": ["a"] } }]));
    file["script"] = "fn forge(view, name, message) {}".into();
    assert!(
        run(file).failures[0].contains("in the session `r`, but a script acts only in the first")
    );
}

#[test]
fn samples_count_toward_the_limit_on_work() {
    let file = |samples: u64| json!({ "parties": 2, "threshold": 2, "pcg": { "preset": "paper", "slots": 4096 }, "samples": samples });
    scenario(file(10));
    assert!(refusal(file(100_000)).contains("with 100000 samples, this needs the work of"));
    assert!(refusal(file(0)).ends_with("`samples` must be from 1 to 100000, not 0"));
}

/// The figures are peak resident sizes on Linux.
#[test]
fn the_estimate_of_memory_counts_seed_generation() {
    for (parties, corrupt, tau, measured_mb) in [
        (2, json!([2]), 32, 984.0),
        (2, json!([]), 16, 124.0),
        (3, json!([2]), 8, 221.0),
    ] {
        let pcg = json!({ "preset": "paper", "slots": 64, "tau": tau });
        let file = json!({ "parties": parties, "threshold": 2, "corrupt": corrupt, "engine": "native", "pcg": pcg });
        let ratio = scenario(file).plan.estimate().memory as f64 / 1e6 / measured_mb;
        assert!((1.0 / 1.5..1.5).contains(&ratio), "{ratio}");
    }
}
