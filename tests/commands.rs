//! Which scenarios the commands run, which files they write, and how they exit.

mod common;

use common::{Folder, SLOW, corpus_without, in_checkout, quick_corpus};
use serde_json::json;

#[test]
fn the_corpus_passes_with_the_same_json_at_any_thread_count_from_any_folder() {
    let run = |threads: u8, files: &[String]| {
        let line = format!("run --json --threads {threads} {}", files.join(" "));
        Folder::new().tbbs(&line).exits(0).scenarios()
    };
    // .ci/run has these, in the page of the whole corpus.
    let files = corpus_without(&[
        "scenarios/triples/",
        "scenarios/silent/",
        "scenarios/moduli/",
        "many-slots",
        "secret-seeds-at-size",
        "secret-transfers-three-parties",
    ]);
    let all = run(3, &files);
    assert_eq!(all.len(), files.len());
    assert!(all.iter().map(|entry| entry["file"].as_str()).is_sorted());
    assert!(all.iter().all(|entry| entry["verdict"] == "pass"));

    let some: Vec<_> = corpus_without(&SLOW).into_iter().step_by(4).collect();
    let alone = run(1, &some);
    assert!(alone.len() >= 40 && alone.iter().all(|entry| all.contains(entry)));
}

#[test]
fn an_ignored_request_without_an_expectation_fails() {
    let step = json!({ "sign": { "ssid": 0, "signers": [0, 1], "message": ["m"] } });
    let folder = Folder::new();
    folder.write(
        "typo.json",
        json!({ "parties": 2, "threshold": 2, "steps": [step] }).to_string(),
    );
    folder
        .tbbs("run typo.json")
        .exits(1)
        .prints("unknown-party");
}

#[test]
fn a_bad_file_wins_over_an_outside_program_and_that_over_a_failure() {
    let folder = Folder::new();
    let missing = in_checkout("mpc/scenarios/semi-two-of-two.json");
    folder
        .write(
            "fails.json",
            r#"{ "parties": 2, "threshold": 2, "expect": { "setup": "abort" } }"#,
        )
        .write("bad.json", "{");
    folder.tbbs("run fails.json").exits(1);
    folder
        .tbbs(&format!("run fails.json {missing}"))
        .exits(3)
        .complains("MP_SPDZ_HOME");
    let ran = folder
        .tbbs(&format!(
            "run fails.json {missing} bad.json two-of-two --json --junit out/junit.xml"
        ))
        .exits(2);
    assert_eq!(
        ran.json()["summary"],
        json!({ "pass": 1, "fail": 1, "error": 2, "skipped": 0 })
    );

    let text = folder.read("out/junit.xml");
    let junit = roxmltree::Document::parse(&text).unwrap();
    let count = |tag: &str| {
        junit
            .descendants()
            .filter(|node| node.has_tag_name(tag))
            .count()
    };
    assert_eq!(["testcase", "failure", "error"].map(count), [4, 1, 2]);
}

#[test]
fn a_flag_that_cannot_apply_skips_and_running_nothing_is_an_error() {
    let folder = Folder::new();
    let entries = folder
        .tbbs("run two-of-two zero-key-share --engine native --json")
        .exits(0)
        .scenarios();
    assert_eq!(
        [&entries[0]["verdict"], &entries[1]["verdict"]],
        ["pass", "skipped"]
    );
    assert!(
        entries[1]["reason"]
            .as_str()
            .unwrap()
            .contains("`ideal` engine")
    );
    folder
        .tbbs("run zero-key-share --engine native")
        .exits(2)
        .complains("all were skipped");
    folder
        .tbbs("run --filter nothing-is-called-this")
        .exits(2)
        .complains("none matches the filter");
    folder.tbbs("run tmp").exits(2).complains("no .json file");
    folder
        .tbbs("run two-of-too")
        .exits(2)
        .complains("did you mean `two-of-two`?");
}

#[test]
fn a_report_never_overwrites_a_scenario() {
    let folder = Folder::new();
    let text = r#"{ "parties": 2, "threshold": 2 }"#;
    folder
        .write("mine.json", text)
        .tbbs("run . --html mine.json")
        .exits(2)
        .complains("would overwrite");
    folder
        .tbbs("run --html mine.json")
        .exits(2)
        .complains("would overwrite");
    folder
        .write("mine", text)
        .tbbs("run mine --junit ./mine")
        .exits(2)
        .complains("would overwrite");
    assert_eq!([folder.read("mine.json"), folder.read("mine")], [text; 2]);
}

#[test]
fn a_report_that_cannot_be_kept_is_refused_before_the_work() {
    let folder = Folder::new();
    for (line, cause) in [
        (
            "run --junit same --html ./same",
            "two reports have this name",
        ),
        ("run --html tmp", "it is a folder"),
        ("seedgen --svg file/plot.svg", "file is not a folder"),
    ] {
        assert_eq!(
            folder
                .write("file", "")
                .tbbs(line)
                .exits(2)
                .complains(cause)
                .stdout,
            ""
        );
    }
}

#[test]
fn the_schema_beside_the_scenarios_is_not_one() {
    let folder = Folder::new();
    folder.write("own/schema.json", folder.tbbs("schema").exits(0).stdout);
    folder.write("own/my-schema.json", r#"{ "parties": 2, "threshold": 2 }"#);
    assert_eq!(folder.tbbs("run own --json").exits(0).scenarios().len(), 1);
}

#[test]
fn the_corpus_passes_under_each_short_scheme() {
    for scheme in ["bbs", "ietf"] {
        let entries = Folder::new()
            .tbbs(&format!("run --json --scheme {scheme} {}", quick_corpus()))
            .exits(0)
            .scenarios();
        let ran: Vec<_> = entries
            .iter()
            .filter(|entry| entry["verdict"] == "pass")
            .collect();
        assert!(ran.len() >= 60 && ran.iter().all(|entry| entry["scheme"] == scheme));
    }
}

#[test]
fn the_lists_and_the_schema_name_what_there_is() {
    let folder = Folder::new();
    folder.tbbs("list").exits(0).prints("seven-of-ten");
    let flaws = folder.tbbs("flaws --json").exits(0).json()["flaws"]
        .as_array()
        .unwrap()
        .clone();
    assert!(
        flaws.len() >= 15
            && flaws
                .iter()
                .all(|flaw| flaw["name"].is_string() && flaw["statement"].is_string())
    );
    let schema = folder.tbbs("schema").exits(0).json();
    assert_eq!(
        [
            &schema["required"],
            &schema["anyOf"][0]["required"],
            &schema["additionalProperties"]
        ],
        [
            &json!(["parties"]),
            &json!(["parties", "threshold"]),
            &json!(false)
        ]
    );
}

#[test]
fn a_finding_is_a_file_that_run_reproduces() {
    let folder = Folder::new();
    let found = folder
        .tbbs("search --flaw no-subgroup-check --first --json")
        .exits(1)
        .json();
    folder
        .tbbs(&format!("run {}", found["findings"][0]["file"]))
        .exits(1)
        .prints("The worlds part");
    folder
        .tbbs("search --runs 20")
        .exits(0)
        .prints("Reached:")
        .prints("0 findings in 20 runs");
    folder
        .tbbs("search --flaw ole-sign --statement signing")
        .exits(2)
        .complains("needs");
}

#[test]
#[ignore = "takes a minute; .ci/run runs it"]
fn the_corpus_passes_in_the_hybrid_model() {
    let entries = Folder::new()
        .tbbs(&format!("run --json --engine hybrid {}", quick_corpus()))
        .exits(0)
        .scenarios();
    assert!(
        entries
            .iter()
            .filter(|entry| entry["verdict"] == "pass")
            .count()
            > 50
    );
}

/// Scenarios with one seed find each other's curve operations in the memo.
#[test]
fn the_memo_changes_no_result() {
    let names = "two-of-two wrong-payload rogue-key";
    let run = |names: &str| {
        let line = format!("run {names} --engine native --json");
        Folder::new().tbbs(&line).json()["scenarios"]
            .as_array()
            .unwrap()
            .clone()
    };
    let apart: Vec<_> = names.split(' ').flat_map(run).collect();
    let together = run(names);
    assert!(together.len() == 3 && together.iter().all(|result| apart.contains(result)));
}
