//! What `run`, `explain` and `messages` say about one run.

mod common;

use common::Folder;
use serde_json::{Value, json};

#[test]
fn a_result_has_the_documented_shape() {
    let entry = &Folder::new()
        .tbbs("run shifted-delta --json --seed 7")
        .exits(0)
        .scenarios()[0];
    assert_eq!(
        [&entry["seed"], &entry["worlds"], &entry["violations"]],
        [&json!(7), &json!("agree"), &json!([])]
    );
    assert_eq!(entry["generators"].as_array().unwrap().len(), 3);
    for world in [&entry["real"], &entry["ideal"]] {
        let outputs = &world["steps"][0]["outputs"];
        assert_eq!(world["public_key"].as_str().unwrap().len(), 2 * 96);
        assert_eq!(outputs["1"]["signature"].as_str().unwrap().len(), 2 * 112);
        assert_eq!(
            [&outputs["2"]["outcome"], &outputs["2"]["reason"]],
            ["abort", "invalid-signature"]
        );
        assert_eq!(world["steps"][0]["message"][1], format!("{:064x}", 1815));
    }
    // A share of 188 bytes to each of two other signers.
    assert_eq!(
        entry["communication"]["signing"]["parties"]["1"],
        json!({ "messages": 2, "bytes": 376, "rounds": 1 })
    );
}

#[test]
fn a_failure_says_where_the_worlds_part_and_how_to_see_it_again() {
    let folder = Folder::new();
    let line = "run withheld-share --flaw no-deadline";
    folder
        .tbbs(line)
        .exits(1)
        .prints("The worlds part in round 2")
        .prints(&format!("tbbs {line}"));

    folder.write(
        "mine.json",
        folder
            .tbbs("show two-of-two")
            .exits(0)
            .stdout
            .replace(r#""expect": "signature""#, r#""expect": "abort""#),
    );
    folder
        .tbbs("run mine.json")
        .exits(1)
        .prints("expected abort from P1, got signature");
}

#[test]
fn explain_fits_a_pipe_of_100_columns() {
    let folder = Folder::new();
    for name in [
        "seven-of-ten",
        "gap-01-slot-reuse",
        "unicode-attributes",
        "honest-client",
        "no-trusted-party",
    ] {
        let story = folder
            .tbbs(&format!("explain {name}"))
            .exits(0)
            .prints("Round 1")
            .stdout;
        let width = |line: &str| unicode_width::UnicodeWidthStr::width(line);
        assert!(
            story.lines().all(|line| width(line) <= 100) && !story.contains('\x1b'),
            "{story}"
        );
    }
    folder
        .tbbs("explain shifted-delta --mermaid")
        .exits(0)
        .prints("sequenceDiagram")
        .prints("RealP4--xRealP2");
}

#[test]
fn each_session_has_its_own_table_of_traffic() {
    for command in ["run", "explain"] {
        Folder::new()
            .tbbs(&format!("{command} refill"))
            .exits(0)
            .prints("Session main\nsent by")
            .prints("Session refill, with the key of main\nsent by");
    }
}

#[test]
fn messages_lists_each_corrupt_message_once_with_fields_that_fill_it() {
    let folder = Folder::new();
    let listed = folder.tbbs("messages bad-share --json").exits(0).json();
    let messages = listed["messages"].as_array().unwrap();
    let links: std::collections::BTreeSet<_> = (messages.iter())
        .map(|message| (message["tag"].to_string(), message["to"].to_string()))
        .collect();
    assert_eq!(links.len(), messages.len());

    let bytes = |field: &Value| {
        let bits = match field["kind"].as_str().unwrap() {
            "bit" => 1,
            "byte" => 8,
            "block" => 128,
            "scalar" | "digest" => 256,
            "g1" => 384,
            "g2" => 768,
            other => panic!("{other}"),
        };
        (bits * field["count"].as_u64().unwrap()).div_ceil(8)
    };
    let mut total = 0;
    for message in messages {
        let size: u64 = message["fields"]
            .as_array()
            .unwrap()
            .iter()
            .map(bytes)
            .sum();
        assert!(
            message["from"] == 3 && message["bytes"] == size,
            "{message}"
        );
        total += size;
    }

    // The scenario's own attack is left out, so this is all of an honest setup.
    let sent = &folder.tbbs("run no-trusted-party --json").scenarios()[0]["communication"];
    let phase = |name: &str| sent[name]["parties"]["3"]["bytes"].as_u64().unwrap();
    assert_eq!(total, phase("keygen") + phase("setup"));

    let ideal = folder
        .tbbs("messages wrong-payload --json")
        .exits(0)
        .complains("--engine native");
    assert_eq!(ideal.json()["messages"], json!([]));
    folder
        .tbbs("messages no-such")
        .exits(2)
        .complains("no such file");
}

#[test]
fn each_party_has_its_own_result_of_setup_and_is_held_to_it() {
    let folder = Folder::new();
    let run = |expected: Value| {
        let file = json!({
            "parties": 3, "threshold": 2, "corrupt": [3], "engine": "native",
            "setup": [{ "party": 3, "do": "bad-share", "to": [2] }],
            "expect": { "setup": expected },
        });
        folder
            .write("setup.json", file.to_string())
            .tbbs("run setup.json --json")
    };
    assert_eq!(
        run(json!("any")).exits(0).scenarios()[0]["real"]["setup_by_party"],
        json!({
            "1": {
                "outcome": "abort",
                "reason": "silence",
                "at": "keygen/confirm",
                "missing": [2],
            },
            "2": { "outcome": "abort", "reason": "bad-share", "at": "keygen/reveal", "culprit": 3 },
        })
    );
    for (wrong, complaint) in [
        (json!("ok"), "P1 was to finish setup"),
        (
            json!({ "outcome": "abort", "culprit": 3 }),
            "with the culprit P3",
        ),
        (
            json!({ "outcome": "abort", "missing": [3] }),
            "with {3} missing",
        ),
        (
            json!({ "outcome": "abort", "reason": "bad-share" }),
            "for the reason bad-share",
        ),
        (
            json!({ "outcome": "abort", "at": "keygen/reveal" }),
            "at keygen/reveal",
        ),
    ] {
        let failures = &run(json!({ "1": wrong })).exits(1).scenarios()[0]["failures"];
        assert!(failures.to_string().contains(complaint), "{failures}");
    }
    for (bad, cause) in [
        (
            json!({ "3": "abort" }),
            "`3` is not the number of an honest party",
        ),
        (json!({ "1": "any" }), "`any`"),
        (
            json!({ "1": { "outcome": "ok", "culprit": 3 } }),
            "only `abort` has",
        ),
        (
            json!({ "1": { "outcome": "abort", "culprit": 4 } }),
            "there is no party 4",
        ),
        (
            json!({ "1": { "outcome": "abort", "reason": "bad-shair" } }),
            "did you mean `bad-share`",
        ),
        (json!({}), "names no party"),
        (json!(true), "or an object"),
    ] {
        let error = &run(bad).exits(2).scenarios()[0]["error"];
        assert!(error.as_str().unwrap().contains(cause), "{error}");
    }
}

#[test]
fn an_abort_names_the_signers_whose_shares_are_missing() {
    let entry = &Folder::new().tbbs("run withheld-share --json").scenarios()[0];
    for world in ["real", "ideal"] {
        assert_eq!(
            entry[world]["steps"][0]["outputs"]["1"]["missing"],
            json!([2])
        );
    }
}

#[test]
fn a_story_shows_a_lie_where_it_is_told_and_says_what_was_not_checked() {
    let story = |line: &str| {
        Folder::new()
            .tbbs(&format!("explain {line}"))
            .exits(0)
            .stdout
    };
    let real_world = |story: &str| -> Vec<String> {
        let cells = story.lines().filter_map(|line| line.split_once('│'));
        let cells = cells.map(|(real, _)| real.trim().to_owned());
        cells.filter(|cell| !cell.is_empty()).collect()
    };

    let native = real_world(&story("wrong-payload --engine native"));
    let marks: Vec<_> = native
        .windows(2)
        .filter(|pair| pair[1].starts_with('!'))
        .collect();
    assert_eq!(
        marks,
        [[
            "P3 → P1: round 39: payloads/last-corrections",
            "!   P3: wrong-payload changes one tree's leaf"
        ]]
    );

    let ideal = story("wrong-degree --engine ideal");
    assert!(ideal.contains("toward F_KG means") && !ideal.contains("P3 → F_KG"));
    assert!(
        ideal.contains("unforgeability (nothing to check)")
            && !ideal.contains("holds  unforgeability")
    );
}

#[test]
fn every_account_says_how_strong_its_agreement_is() {
    let folder = Folder::new();
    let coupled = &folder.tbbs("run two-of-two --json").exits(0).scenarios()[0];
    assert_eq!(
        (&coupled["comparison"]["samples"], &coupled["advantage"]),
        (&json!(0), &json!(null))
    );
    folder
        .tbbs("run two-of-two")
        .prints("compared on one coupled run");

    let file = json!({ "parties": 2, "threshold": 2, "corrupt": [2], "statement": "signing", "script": { "file": "bit.rhai" } });
    folder
        .write("a.json", file.to_string())
        .write("bit.rhai", "fn distinguish(view) { true }");
    let sampled = &folder
        .tbbs("run a.json --samples 200 --json")
        .exits(0)
        .scenarios()[0];
    assert_eq!(
        sampled["advantage"],
        json!({ "real": 1.0, "ideal": 1.0, "samples": 200, "low": -0.073, "high": 0.073 })
    );
    assert_eq!(sampled["comparison"]["greatest_advantage"], 0.052);
    let story = folder
        .tbbs("explain a.json --samples 200")
        .prints("`distinguish` returns true")
        .stdout;
    let story = story.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        story.contains("rule out an advantage above 0.052")
            && story.contains("between -0.073 and 0.073")
    );
}
