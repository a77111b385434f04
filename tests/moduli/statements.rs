//! The statements' traffic, verdicts, attacks and flaws.

use crate::common::{Folder, changed, measured};
use serde_json::{Value, json};
use tbbs::{Check, Scenario};

const FUNCTIONS: [&str; 6] = ["wprf", "wprf-public", "lpn", "lpn-public", "owf", "prg"];

/// For each run, its own bits, messages and rounds, and then these figures.
fn rows(line: &str, titles: &[&str]) -> Value {
    let row = |run: &Value| -> Value {
        assert_eq!(run["checked"], true);
        assert!(
            run["security"]
                .as_str()
                .unwrap()
                .ends_with("the paper's parameters")
        );
        let own = ["bits", "messages", "rounds"].map(|key| &run["own"][key]);
        own.into_iter()
            .chain(titles.iter().map(|title| &run["figures"][title]))
            .cloned()
            .collect()
    };
    measured(line).iter().map(row).collect()
}

#[test]
fn the_traffic_is_that_of_tables_3_7_and_8() {
    assert_eq!(
        rows("shared-wprf", &["dealt", "with seeds", "paper: bits"]),
        json!([
            [1536, 4, 2, 2348, 662, 1536],
            [512, 2, 1, 1324, 406, 512],
            [3460, 6, 3, 6620, 1986, 2860],
            [1324, 4, 2, 3160, 918, 1324],
            [904, 2, 1, 2338, 717, 904],
            [1880, 4, 2, 4334, 1227, 1880]
        ])
    );
    assert_eq!(
        rows("three-party-wprf", &[]),
        json!([[1430, 4, 1], [2525, 4, 1]])
    );
    assert_eq!(
        rows("oprf", &["dealt a query"]),
        json!([[1153, 3, 3, 2092], [897, 3, 3, 1836]])
    );
    Folder::new()
        .tbbs("measure oprf")
        .exits(0)
        .prints("256 + 512 + 385")
        .prints("256 + 256 + 385");
}

#[test]
fn a_level_of_a_tree_takes_2267_bits_of_a_party_where_aes_takes_258() {
    let row = |depth: u64| {
        json!([
            2 * (2267 * depth + 127),
            2 * (4 * depth + 1),
            4 * depth + 1,
            2 * 258 * depth,
            2 * depth + 1
        ])
    };
    assert_eq!(
        rows("prg-dpf --set depth=1,8", &["AES: bits", "AES: rounds"]),
        json!([row(1), row(8)])
    );
}

#[test]
fn ots_replace_the_dealer() {
    let functions = format!("shared-wprf --set function={}", FUNCTIONS.join(","));
    for statement in [&functions, "prg-dpf --set depth=3"] {
        let runs = measured(&format!("{statement} --set correlations=ot"));
        assert!(
            runs.iter()
                .all(|run| run["checked"] == true && run["bytes_sent"]["2"].as_u64() > Some(4000))
        );
    }
}

#[test]
fn each_claim_is_passive_but_the_signatures() {
    let listed = Folder::new().tbbs("statements --json").exits(0).json();
    let claim = |name| {
        listed["statements"]
            .as_array()
            .unwrap()
            .iter()
            .find(|each| each["name"] == name)
            .unwrap()["claim"]
            .clone()
    };
    assert_eq!(
        [
            "shared-wprf",
            "three-party-wprf",
            "oprf",
            "prg-dpf",
            "owf-signature"
        ]
        .map(claim),
        ["passive", "passive", "passive", "passive", "active"]
    );
    let unclaimed = json!({ "beyond_claim": false, "expect": { "worlds": "not-compared" } });
    assert!(changed("shared-wprf-lie-beyond-the-claim", unclaimed).passed());
}

fn agrees(mut file: Value) {
    file["samples"] = 30.into();
    file["expect"] = json!({ "setup": "any", "worlds": "compared" });
    let report = Scenario::from_json(&file.to_string())
        .unwrap()
        .run()
        .unwrap();
    assert!(report.passed(), "{file}: {:?}", report.failures());
}

#[test]
fn a_lie_is_an_error_of_the_relaxed_box() {
    for (index, function) in FUNCTIONS.into_iter().enumerate() {
        let party = 1 + index % 2;
        let setup = [json!({ "party": party, "do": "shift-a-wire" })];
        agrees(
            json!({ "statement": "shared-wprf", "parties": 2, "corrupt": [party], "parameters": { "function": function, "box": "relaxed" }, "setup": setup }),
        );
    }
    for (protocol, party, at, field, how) in [
        (1, 2, "query", "share", "random"),
        (2, 2, "query", "input", "flip"),
        (1, 1, "answer", "share", "negate"),
        (2, 1, "key", "value", "flip"),
    ] {
        let setup = [
            json!({ "party": party, "do": "tamper", "at": format!("oprf/{at}"), "how": how, "field": field }),
        ];
        agrees(
            json!({ "statement": "oprf", "parties": 2, "corrupt": [party], "parameters": { "protocol": protocol, "box": "relaxed" }, "setup": setup }),
        );
    }
}

fn result(file: Value) -> Value {
    let folder = Folder::new();
    folder.write("scenario.json", file.to_string());
    folder
        .tbbs("run scenario.json --json")
        .exits(0)
        .scenarios()
        .remove(0)
}

#[test]
fn a_trit_is_changed_modulo_3_by_an_action_or_a_script() {
    let answers = |keys: Value| {
        let mut file = json!({ "statement": "oprf", "parties": 2, "corrupt": [1], "expect": { "worlds": "not-compared" } });
        file.as_object_mut()
            .unwrap()
            .extend(keys.as_object().unwrap().clone());
        let answers = result(file)["real"]["outputs"]["2"]["output"]["answers"].take();
        serde_json::from_value::<Vec<u8>>(answers).unwrap()
    };
    let mut shifted = answers(json!({ "samples": 1, "expect": {} }));
    shifted[80] = (shifted[80] + 2) % 3;
    let action = json!({ "party": 1, "do": "tamper", "at": "oprf/answer", "how": "add", "field": "share", "index": 80, "by": -1 });
    assert_eq!(answers(json!({ "setup": [action] })), shifted);
    let script = r#"fn setup_round(view) { for m in view.outbox { if m.tag == "oprf/answer" { m.set("share", 80, m.get("share", 80) - 1); } } }"#;
    assert_eq!(answers(json!({ "script": script })), shifted);
}

#[test]
fn four_queries_give_the_client_the_key_in_both_worlds_of_the_relaxed_box() {
    for (attack, protocol) in [("unit-inputs", 2), ("flipped-blocks", 1)] {
        let result = result(json!({
            "statement": "oprf", "parties": 2, "corrupt": [2], "samples": 5, "setup": [{ "party": 2, "do": attack }],
            "parameters": { "protocol": protocol, "queries": 4, "box": "relaxed" },
            "script": "fn distinguish(view) { view.returned[0].key == view.inputs[0].key }",
        }));
        assert_eq!(
            [&result["advantage"]["real"], &result["advantage"]["ideal"]],
            [1.0, 1.0],
            "{attack}"
        );
    }
}

#[test]
fn a_tested_bit_spoils_the_output_only_if_it_is_1() {
    for bit in [0, 1] {
        let inputs = json!({ "1": { "position": bit }, "2": { "position": 0 } });
        assert_eq!(
            changed("prg-dpf-lie-beyond-the-claim", json!({ "inputs": inputs })).worlds_differ(),
            bit == 1
        );

        // With the key 1, k·x is x.
        let vector = |first: u8| [vec![first], vec![0; 255]].concat();
        let keys = json!({ "parameters": {}, "beyond_claim": true, "inputs": { "1": vector(1), "2": vector(bit) } });
        assert_eq!(changed("oprf-tested-bit", keys).worlds_differ(), bit == 1);
    }
}

#[test]
fn a_wrong_entry_shows_however_late_in_a_list_it_is() {
    let setup = [
        json!({ "party": 1, "do": "tamper", "at": "oprf/answer/2", "how": "add", "field": "share", "index": 80 }),
    ];
    assert!(
        changed(
            "oprf-two-queries",
            json!({ "setup": setup, "beyond_claim": true })
        )
        .worlds_differ()
    );
}

/// Each with the scenario that catches it, and the check that trips there.
const FLAWS: [(&str, &str, Check); 6] = [
    ("products-as-printed", "three-party-second", Check::Secrecy),
    (
        "outputs-as-printed",
        "three-party-first",
        Check::SameOutcomes,
    ),
    ("ticket-used-twice", "oprf-two-queries", Check::Secrecy),
    (
        "aux-of-a-hidden-party",
        "owf-signature-read-the-aux",
        Check::SameOutcomes,
    ),
    (
        "image-unchecked",
        "owf-signature-wrong-secret",
        Check::SameOutcomes,
    ),
    (
        "six-instances",
        "owf-signature-cheating-party",
        Check::SameOutcomes,
    ),
];

#[test]
fn the_corpus_catches_each_flaw() {
    for (flaw, name, check) in FLAWS {
        let report = changed(name, json!({ "flaw": flaw }));
        assert!(
            report.violations().contains(&check),
            "{flaw}: {:?}",
            report.failures()
        );
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_search_finds_each_flaw_of_alternating_moduli() {
    for (flaw, ..) in FLAWS {
        Folder::new()
            .tbbs(&format!("search --flaw {flaw} --seed 1 --first --runs 400"))
            .exits(1);
    }
}

#[test]
fn a_key_that_would_leak_is_refused_and_an_attack_that_cannot_work_says_so() {
    let expect = json!({ "setup": { "1": { "outcome": "abort", "reason": "key-of-even-weight" } }, "worlds": "differ" });
    let even = json!({ "corrupt": [2], "parameters": { "protocol": 2 }, "inputs": { "1": vec![1; 256] }, "expect": expect });
    assert!(changed("oprf-two-queries", even).passed());
    let too_few = changed(
        "oprf-unit-inputs",
        json!({ "parameters": {}, "script": null }),
    );
    assert!(too_few.failures().concat().contains("at least 4 `queries`"));
}

#[test]
fn the_relaxed_box_is_refused_without_a_dealer() {
    Folder::new()
        .tbbs("measure shared-wprf --set box=relaxed --set correlations=ot")
        .exits(2)
        .complains("needs the dealer");
}

#[cfg(unix)]
#[test]
fn the_benchmark_checks_the_oprf_and_takes_turns_with_a_peer() {
    let folder = Folder::new();
    folder.script("peer", r#"echo "$1""#);
    let runs = folder
        .tbbs("bench moduli --peer ./peer --json")
        .exits(0)
        .json()["runs"]
        .take();
    assert!((0..3).all(|run| runs[run]["ratio_slower"].is_number()));
    assert!((3..5).all(|run| runs[run]["checked"] == true && runs[run]["ns_yardstick"] == 1e9));
}
