//! The built-in models, and one from outside the library, get sound verdicts and the whole command line.

mod common;

use common::{Folder, Ran, example, in_checkout};
use serde_json::{Value, json};
use std::process::Command;
use tbbs::{Catalogue, Check, Report, Scenario};

fn run(file: Value) -> Report {
    Scenario::from_json(&file.to_string())
        .unwrap()
        .run()
        .unwrap()
}

fn with(scenario: &Scenario, key: &str, value: Value) -> Report {
    let mut file: Value = serde_json::from_str(&scenario.to_json()).unwrap();
    file[key] = value;
    run(file)
}

/// Each with its statement, the scenario of the corpus that catches it, and the check that trips there.
const FLAWS: [(&str, &str, &str, Check); 5] = [
    (
        "commitment-without-nonce",
        "commitment",
        "commitment-hides",
        Check::Secrecy,
    ),
    (
        "commitment-without-sender",
        "commitment",
        "commitment-copied",
        Check::SameOutcomes,
    ),
    (
        "share-in-the-clear",
        "coin-toss",
        "coin-toss-last-word",
        Check::SameOutcomes,
    ),
    (
        "ot-with-fixed-decoy",
        "ot",
        "ot-corrupt-sender",
        Check::Secrecy,
    ),
    (
        "ot-with-selective-failure",
        "ot",
        "ot-offer-zero",
        Check::SameOutcomes,
    ),
];

#[test]
fn the_corpus_catches_each_flaw() {
    for (flaw, _, name, check) in FLAWS {
        let report = with(&Scenario::built_in(name).unwrap(), "flaw", flaw.into());
        assert!(
            report.violations().contains(&check),
            "{flaw}: {:?}",
            report.failures()
        );
    }
}

#[test]
fn the_search_finds_each_flaw_with_a_scenario_that_passes_without_it() {
    for (flaw, statement, ..) in FLAWS {
        let line =
            format!("search --statement {statement} --flaw {flaw} --first --runs 300 --json");
        let found = Folder::new().tbbs(&line).exits(1).json();
        let finding = Scenario::from_json(&found["findings"][0]["scenario"].to_string()).unwrap();
        assert!(!finding.run().unwrap().passed(), "{flaw}");
        assert!(with(&finding, "flaw", Value::Null).passed(), "{flaw}");
    }
}

#[test]
fn the_search_finds_nothing_in_the_sound_protocols() {
    for statement in ["commitment", "coin-toss", "ot"] {
        let findings = Catalogue::built_in()
            .search(statement, None, 1, 40)
            .unwrap();
        let findings: Vec<_> = findings.iter().map(Scenario::to_json).collect();
        assert_eq!(findings, [""; 0]);
    }
}

#[test]
fn the_bias_of_a_coin_is_measured() {
    let line = "run --json coin-toss-last-word --flaw share-in-the-clear";
    let advantage = &Folder::new().tbbs(line).exits(1).scenarios()[0]["advantage"];
    let [low, high] = ["low", "high"].map(|end| advantage[end].as_f64().unwrap().abs());
    assert!(
        low.min(high) < 0.5 && 0.5 < low.max(high) && (high - low).abs() < 0.5,
        "{advantage}"
    );
}

#[test]
fn the_search_finds_the_bias_unaided() {
    let findings = Catalogue::built_in()
        .search("coin-toss", Some("share-in-the-clear"), 1, 200)
        .unwrap();
    let failures = |finding: &Scenario| finding.run().unwrap().failures().concat();
    let is_bias = |text: &String| {
        text.contains("In 100% of 200 real runs") && text.contains("output `coin` is 0")
    };
    assert!(findings.iter().map(failures).any(|text| is_bias(&text)));
}

#[test]
fn a_flaw_in_a_hybrids_protocol_breaks_its_caller() {
    let copy = |at| json!({ "party": 2, "do": "tamper", "at": at, "how": "reflect" });
    let mut file = json!({
        "statement": "coin-toss", "parties": 2, "corrupt": [2], "protocols": ["commitment"],
        "setup": [copy("commitment/commit"), copy("commitment/open")], "expect": { "setup": "any" },
    });
    assert!(run(file.clone()).passed());
    file["flaw"] = "commitment-without-sender".into();
    assert!(run(file).worlds_differ());
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    for (key, value, cause) in [
        ("parties", json!(3), "`ot` has 2 parties"),
        ("corrupt", json!([1, 2]), "must be honest"),
        (
            "inputs",
            json!({ "2": { "choice": 2 } }),
            "0, 1, true or false",
        ),
        ("parameters", json!({ "transfer": 2 }), "`transfers`"),
        ("protocols", json!(["commitment"]), "it has none"),
        ("flaw", json!("early-mu"), "no flaw `early-mu`"),
    ] {
        let mut file = json!({ "statement": "ot", "parties": 2 });
        file[key] = value;
        let error = Scenario::from_json(&file.to_string())
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_honest_run_is_measured() {
    let measured = Folder::new()
        .tbbs("measure ot --set transfers=1,8 --json")
        .exits(0)
        .json();
    for (run, transfers) in [(&measured["runs"][0], 1), (&measured["runs"][1], 8)] {
        // P1 sends one point and two blocks for each transfer, and P2 two points for each.
        assert_eq!(
            run["bytes_sent"],
            json!({ "1": 48 + 32 * transfers, "2": 96 * transfers })
        );
        assert_eq!((&run["rounds"], &run["checked"]), (&json!(2), &json!(true)));
    }
}

/// The example's own command line, in this folder.
fn command_line(name: &str, folder: &Folder) -> impl Fn(&str) -> Ran {
    let program = example(name);
    move |line| {
        let mut command = Command::new(&program);
        command
            .args(shell_words::split(line).unwrap())
            .current_dir(folder.path(""));
        Ran::from(command.output().unwrap())
    }
}

#[test]
fn a_list_can_be_resized_and_only_the_claim_is_attacked() {
    let folder = Folder::new();
    let tbbs = command_line("feldman", &folder);
    tbbs("measure feldman").exits(0);
    let clean = tbbs("search --runs 1 --json").exits(0).json();
    assert_eq!(clean["statements"], json!(["feldman"]));
    assert_eq!(clean["coverage"]["causes"]["bad-degree"], 0);
    tbbs("search --runs 24").exits(0);
    tbbs("search --flaw no-degree-check-on-the-dealing --first --runs 300").exits(1);

    let longer = json!({ "party": 1, "do": "tamper", "at": "feldman/share", "to": [2, 3], "how": "extend", "field": "commitments" });
    let caught = json!({ "outcome": "abort", "reason": "bad-degree" });
    let mut file = json!({ "statement": "feldman", "parties": 3, "threshold": 2, "corrupt": [1], "setup": [longer] });
    file["expect"] = json!({ "setup": { "2": caught, "3": caught } });
    folder.write("longer.json", file.to_string());
    tbbs("run longer.json").exits(0);

    let minority = json!({ "statement": "feldman", "parties": 3, "threshold": 3, "corrupt": [1] });
    folder.write("minority.json", minority.to_string());
    tbbs("run minority.json --json")
        .exits(0)
        .prints("claims no security against");
}

#[test]
fn a_scenario_can_expect_outputs() {
    let file = |outputs: Value| json!({ "statement": "ot", "parties": 2, "inputs": { "1": { "zero": 5, "one": 7 }, "2": 1 }, "expect": { "outputs": outputs } });
    assert!(run(file(json!({ "2": 7 }))).passed());
    assert!(!run(file(json!({ "2": 5 }))).passed());
    let refused = Scenario::from_json(&file(json!({ "3": 7 })).to_string());
    assert!(
        refused
            .err()
            .unwrap()
            .to_string()
            .contains("`3` is not the number of an honest party")
    );
}

#[test]
fn a_model_from_outside_gets_the_whole_command_line() {
    let folder = Folder::new();
    let tbbs = command_line("secure_sum", &folder);
    let scenarios = in_checkout("examples/secure_sum/scenarios");
    tbbs("statements").exits(0).prints("F_sum");
    tbbs("schema").exits(0).prints("secure-sum");
    tbbs(&format!("run {scenarios} --html page.html"))
        .exits(0)
        .prints("3 passed");
    assert!(folder.read("page.html").contains("secure-sum/mask"));
    tbbs(&format!("messages {scenarios}/salaries.json"))
        .exits(0)
        .prints("secure-sum/mask");
    tbbs(&format!(
        "explain {scenarios}/salaries.json --flaw one-mask-for-all"
    ))
    .exits(1)
    .prints("secrecy");
    tbbs("search --statement secure-sum --runs 40").exits(0);
    tbbs("search --flaw one-mask-for-all --first --runs 40").exits(1);
}
