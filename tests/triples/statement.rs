//! The statement `triples`: its cheats, with and without boxes, and its flaws.

use crate::common::{Folder, corpus_without};
use serde_json::{Value, json};
use tbbs::{Check, Report};

fn changed(name: &str, keys: Value) -> Report {
    crate::common::changed(&format!("triples-{name}"), keys)
}

/// Each with the scenario that catches it, and the check that trips there.
const FLAWS: [(&str, &str, Check); 7] = [
    ("shared-leaf-keys", "read-the-corrections", Check::Secrecy),
    ("secret-top-bit", "next-block", Check::SameOutcomes),
    (
        "early-mu-in-triples",
        "compensated-factor",
        Check::Correlation,
    ),
    (
        "unfolded-lane",
        "other-mac-in-second-product",
        Check::Correlation,
    ),
    (
        "one-pad-for-both-lanes",
        "zero-signed-shares",
        Check::SameMessages,
    ),
    ("spent-triple-kept", "behaving", Check::SameOutcomes),
    ("key-kept-after-mac-check", "wrong-opening", Check::Secrecy),
];

#[test]
fn the_simulator_works_out_the_corrupt_partys_shares() {
    let report = changed("overlapping-trees", json!({ "samples": 32 }));
    assert!(report.passed(), "{:?}", report.failures());
}

#[test]
#[ignore = "slow"]
fn the_corpus_catches_each_flaw() {
    for (flaw, name, check) in FLAWS {
        let report = changed(name, json!({ "flaw": flaw }));
        assert!(
            report.worlds_differ() && report.violations().contains(&check),
            "{flaw}: {:?}",
            report.failures()
        );
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_search_finds_each_flaw_of_triples() {
    for (flaw, ..) in FLAWS {
        Folder::new()
            .tbbs(&format!(
                "search --statement triples --flaw {flaw} --seed 1 --first --runs 1000"
            ))
            .exits(1);
    }
}

#[test]
fn every_scenario_has_the_same_outcome_with_no_trusted_party() {
    let folder = Folder::new();
    let files = corpus_without(&[])
        .into_iter()
        .filter(|file| file.contains("scenarios/triples/"));
    for (index, path) in files.enumerate() {
        let text = std::fs::read_to_string(shell_words::split(&path).unwrap().concat()).unwrap();
        let mut file: Value = serde_json::from_str(&text).unwrap();
        file["protocols"] = json!(["native"]);
        file["expect"].as_object_mut().unwrap().remove("worlds");
        folder.write(&format!("native/{index}.json"), file.to_string());
    }
    folder
        .tbbs("run native")
        .exits(0)
        .prints("22 passed")
        .prints("`native` has no simulator");
}

#[test]
fn a_guess_passes_about_half_the_time_in_both_worlds() {
    let folder = Folder::new();
    let file = json!({
        "statement": "triples", "parties": 2, "corrupt": [2], "samples": 100,
        "setup": [{ "party": 2, "do": "guess" }], "expect": { "setup": "any" },
        "script": "fn distinguish(view) { view.outputs[0].outcome == \"ok\" }",
    });
    let result = folder
        .write("guess.json", file.to_string())
        .tbbs("run guess.json --json")
        .exits(0)
        .scenarios();
    for world in ["real", "ideal"] {
        assert!((0.3..0.7).contains(&result[0]["advantage"][world].as_f64().unwrap()));
    }
}

#[test]
fn an_honest_run_is_measured_with_no_trusted_party() {
    let measured = Folder::new()
        .tbbs("measure triples --set stages=2 --json")
        .exits(0)
        .json();
    assert_eq!(measured["runs"][0]["checked"], true);
    assert!(measured["runs"][0]["bytes_sent"]["1"].as_u64().unwrap() > 100_000);
}
