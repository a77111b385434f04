//! Silent OT in the place of seed generation's F_ROT, and the simulators of both protocols there.

use crate::common::{Folder, changed};
use serde_json::json;

#[test]
fn seed_generation_over_silent_ot_signs_and_sends_what_is_predicted() {
    let line = "seedgen --ot silent --preset toy --slots 4 --parties 2 --threshold 2 --transport tcp --json";
    let run = &Folder::new().tbbs(line).exits(0).json()["runs"][0];
    assert_eq!(
        [&run["ot"], &run["signature_valid"]],
        [&json!("silent"), &json!(true)]
    );
    assert_eq!(
        [&run["bytes_sent"]["1"], &run["rounds"]],
        [&run["predicted_bytes"], &run["predicted_rounds"]]
    );
    Folder::new()
        .tbbs("seedgen --ot silent --engine mp-spdz")
        .exits(2)
        .complains("--ot needs --engine native");
}

/// The adversary's keys must fit the box's outputs, so the simulators must have extracted its true OTs.
#[test]
fn a_cheat_that_passes_is_simulated_under_silent_ot_too() {
    let report = changed("unread-ot-level", json!({ "ot": "silent" }));
    assert!(report.passed(), "{:?}", report.failures());
}

/// Whether it passes depends on the corrupt party's OTs, so those must be the same in both worlds.
#[test]
fn a_later_guess_has_one_outcome_in_both_worlds() {
    let guess = json!({ "party": 2, "do": "tamper", "at": "tree/selections/1", "how": "flip", "field": "values", "index": 3 });
    for seed in 0..6 {
        let keys = json!({ "seed": seed, "setup": [guess], "expect": { "setup": "any", "worlds": "compared" } });
        let report = changed("wrong-silent-level", keys);
        assert!(report.passed(), "{:?}", report.failures());
    }
}

#[test]
fn a_skipped_check_of_the_extension_parts_the_worlds() {
    assert!(changed("wrong-ot-tags", json!({ "flaw": "no-ot-tree-check" })).worlds_differ());
}

#[test]
fn a_saved_scenario_that_expects_no_comparison_still_passes() {
    let expect = json!({ "worlds": "not-compared", "setup": "abort" });
    assert!(changed("wrong-ot-tags", json!({ "expect": expect })).passed());
}
