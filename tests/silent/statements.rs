//! The statements' flaws, traffic and parameters.

use crate::common::{Folder, changed, measured};
use serde_json::{Value, json};
use tbbs::{Catalogue, Check, Scenario};

/// Each with the scenario that catches it, and the check that trips there.
const FLAWS: [(&str, &str, Check); 12] = [
    (
        "trees-without-tags",
        "silent-trees-two-trees",
        Check::SameOutcomes,
    ),
    ("mask-used-twice", "silent-trees-asks-twice", Check::Secrecy),
    (
        "only-used-leaves-summed",
        "silent-trees-unused-leaf",
        Check::Secrecy,
    ),
    (
        "untruncated-code",
        "silent-vole-zero-delta",
        Check::SameOutcomes,
    ),
    ("trees-without-folds", "silent-ot-guess", Check::Correlation),
    ("one-tree-checked", "silent-ot-guess", Check::Correlation),
    ("equal-leaf-weights", "silent-ot-guess", Check::Correlation),
    (
        "challenge-without-corrections",
        "silent-ot-shift-along-the-challenge",
        Check::Correlation,
    ),
    (
        "output-before-checks",
        "nisc-shift-along-the-challenge",
        Check::SameOutcomes,
    ),
    ("request-serves-again", "nisc-probed", Check::SameMessages),
    (
        "passive-extension",
        "softspoken-guessed-digit",
        Check::Correlation,
    ),
    (
        "pads-without-index",
        "ot-from-vole-equal-rows",
        Check::SameOutcomes,
    ),
];

#[test]
fn the_corpus_catches_each_flaw() {
    for (flaw, name, check) in FLAWS {
        let report = changed(name, json!({ "flaw": flaw, "samples": null }));
        assert!(
            report.violations().contains(&check),
            "{flaw}: {:?}",
            report.failures()
        );
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_search_finds_each_flaw_of_silent_ot() {
    for (flaw, ..) in FLAWS {
        Folder::new()
            .tbbs(&format!(
                "search --flaw {flaw} --seed 1 --first --runs 2000"
            ))
            .exits(1);
    }
}

#[test]
fn a_guess_passes_once_in_16_runs_of_either_world() {
    let result = Folder::new()
        .tbbs("run silent-ot-guess --json")
        .exits(0)
        .scenarios();
    for world in ["real", "ideal"] {
        assert!((0.04..0.085).contains(&result[0]["advantage"][world].as_f64().unwrap()));
    }
}

#[test]
fn every_statement_holds_in_every_form_against_either_party() {
    let forms = [
        json!({ "base": "extended", "security": "passive" }),
        json!({ "messages": 4 }),
    ];
    for statement in [
        "silent-trees",
        "silent-vole",
        "silent-ot",
        "silent-chosen-ot",
        "scalar-vole",
    ] {
        for (form, corrupt) in forms.iter().flat_map(|form| [(form, 1), (form, 2)]) {
            let file = json!({ "statement": statement, "parties": 2, "corrupt": [corrupt], "parameters": form, "samples": 40, "expect": { "worlds": "compared" } });
            let report = Scenario::from_json(&file.to_string())
                .unwrap()
                .run()
                .unwrap();
            assert!(report.passed(), "{file}: {:?}", report.failures());
        }
    }
}

#[test]
fn a_passive_form_has_no_ideal_world_for_a_cheater() {
    let cheat = json!({ "parameters": { "security": "passive" }, "expect": { "setup": "any", "worlds": "not-compared", "violations": ["correlation"] } });
    assert!(changed("silent-ot-spoilt-level", cheat).passed());
}

#[test]
fn the_traffic_is_that_of_the_message_formats() {
    let runs = measured(
        "silent-ot --set preset=paper --set transfers=10^4 --set base=extended,direct --set security=passive,malicious",
    );
    let sent = |run: &Value| {
        ["1", "2"]
            .map(|party| run["bytes_sent"][party].as_u64().unwrap())
            .iter()
            .sum::<u64>()
    };
    assert_eq!(
        runs.iter().map(sent).collect::<Vec<_>>(),
        [54_270, 66_382, 131_088, 143_200]
    );
    assert_eq!(runs[3]["rounds"], 2);
    assert_eq!(measured("silent-ot --set messages=4")[0]["rounds"], 4);
}

#[test]
fn the_scalar_field_runs_with_no_trusted_party_and_claims_no_security() {
    let run = &measured("scalar-vole")[0];
    assert_eq!(
        [&run["checked"], &run["security"]],
        [&json!(true), &json!("no security estimate")]
    );
}

#[test]
fn parameters_that_do_not_fit_are_refused() {
    let refusals = [
        (json!({ "base": "extnded" }), "did you mean `extended`"),
        (json!({ "messages": 3 }), "`2`, `4`"),
        (json!({ "transfers": "many" }), "must be a whole number"),
        (json!({ "transfers": 1 << 20 }), "from 1 to 32768"),
        (json!({ "preset": "paper" }), "one of 10000, 100000"),
        (json!({ "sender": 2 }), "no parameter `sender`"),
    ];
    for (parameters, cause) in refusals {
        let file = json!({ "statement": "silent-ot", "parties": 2, "parameters": parameters });
        let error = Catalogue::built_in()
            .parse(&file.to_string())
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_attack_for_the_other_role_and_a_hybrids_bad_parameter_are_refused() {
    let folder = Folder::new();
    let attack = json!({ "statement": "nisc", "parties": 2, "corrupt": [2], "setup": [{ "party": 2, "do": "zero-delta" }] });
    folder
        .write("attack.json", attack.to_string())
        .tbbs("run attack.json")
        .exits(2)
        .complains("in another role than P2");

    let script = r#"const BOX = "F_outer"; const HYBRIDS = ["silent-trees"];
        fn functionality(box) {} fn protocol(party, input) {} fn simulator(party, sim) {}"#;
    let file = json!({ "statement": { "file": "outer.rhai" }, "parties": 2, "protocols": ["silent-trees"], "parameters": { "leaves": 1 } });
    folder
        .write("outer.rhai", script)
        .write("outer.json", file.to_string())
        .tbbs("run outer.json")
        .exits(2)
        .complains("at least 2 `leaves`");
}

#[cfg(unix)]
#[test]
fn the_benchmark_checks_its_ots_and_takes_turns_with_a_peer() {
    let folder = Folder::new();
    folder.script("peer", r#"[ "$1 $2" = "malicious 1000" ] && echo 4"#);
    let line = "bench silent-ot --transfers 1000 --peer ./peer --json --security";
    let run = &folder.tbbs(&format!("{line} malicious")).exits(0).json()["runs"][0];
    assert_eq!(run["checked"], true);
    assert_eq!(
        run["ratio"].as_f64().map(|ratio| (4e6 * ratio).round()),
        run["seconds"]
            .as_f64()
            .map(|seconds| (1e6 * seconds).round())
    );
    folder
        .tbbs(&format!("{line} passive"))
        .exits(3)
        .complains("has printed no seconds");
}
