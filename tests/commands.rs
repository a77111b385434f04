//! The commands' results and exit statuses.

mod common;

use common::{Folder, in_checkout, quick_corpus};
use serde_json::{Value, json};

#[test]
fn the_corpus_gives_the_same_json_at_any_thread_count_from_any_folder() {
    let folder = Folder::new();
    let [one, two] = [1, 3].map(|threads| {
        folder
            .tbbs(&format!(
                "run --json --threads {threads} {}",
                quick_corpus()
            ))
            .exits(0)
    });
    assert!(one.stdout == two.stdout);
    let files: Vec<String> = one
        .scenarios()
        .iter()
        .map(|entry| entry["file"].as_str().unwrap().into())
        .collect();
    assert!(files.len() >= 40 && files.is_sorted());
    assert!(
        one.scenarios()
            .iter()
            .all(|entry| entry["verdict"] == "pass")
    );
}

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
        [&schema["required"], &schema["additionalProperties"]],
        [&json!(["parties", "threshold"]), &json!(false)]
    );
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
fn seedgen_sweeps_signs_and_labels_its_figures() {
    let folder = Folder::new();
    let ran = folder
        .tbbs("seedgen --preset toy --parties 2,3 --threshold 2 --slots 16,2^6 --json --csv a.csv")
        .exits(0);
    let runs = ran.json()["runs"].as_array().unwrap().clone();
    assert_eq!(
        runs.iter()
            .map(|run| json!([run["parties"], run["slots"]]))
            .collect::<Value>(),
        json!([[2, 16], [2, 64], [3, 16], [3, 64]])
    );
    assert!(
        runs.iter()
            .all(|run| run["signature_valid"] == true && run["bytes_sent"]["2"].as_u64() > Some(0))
    );
    assert!(
        folder.read("a.csv").contains(",estimated,active,")
            && folder.read("a.csv").contains(",measured,")
    );

    folder
        .write("runs.json", &ran.stdout)
        .tbbs("seedgen --from runs.json --csv b.csv --svg plot.svg")
        .exits(0);
    assert_eq!(folder.read("a.csv"), folder.read("b.csv"));
    assert!(
        roxmltree::Document::parse(&folder.read("plot.svg"))
            .unwrap()
            .root_element()
            .has_tag_name("svg")
    );
}

#[test]
fn the_estimate_is_the_papers() {
    let runs = Folder::new()
        .tbbs("seedgen --estimate-only --parties 2,3 --json")
        .exits(0)
        .json()["runs"]
        .clone();
    let tenths_of_megabytes =
        |run: usize| (runs[run]["estimate_bytes"].as_f64().unwrap() / 1e5).round();
    assert_eq!([0, 1].map(tenths_of_megabytes), [312.0, 576.0]);
    assert_eq!(runs[0]["measured"], false);
}

#[test]
fn benchmarks_check_what_they_time() {
    let folder = Folder::new();
    let expand = folder
        .tbbs("bench expand --preset toy --slots 64 --parties 3 --threshold 2 --json")
        .exits(0)
        .json();
    assert!(expand["checked"] == true && expand["ns_per_presignature"].is_f64());
    let online = folder
        .tbbs("bench online --scheme ietf --attributes 3 --json")
        .exits(0)
        .json();
    assert!(
        online["checked"] == true
            && online["ns_total"].is_f64()
            && online["ns_pairing_check"].is_f64()
    );
    folder
        .tbbs("bench expand --slots 100")
        .exits(2)
        .complains("power of two");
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
            "!   P3: wrong-payload"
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

#[test]
fn seedgen_estimates_the_security_of_its_parameters_and_warns_once_if_it_is_low() {
    let estimate = |flags: &str| {
        Folder::new()
            .tbbs(&format!("seedgen --estimate-only --json {flags}"))
            .exits(0)
    };
    let usual = estimate("");
    assert!(usual.json()["runs"][0]["security_bits"] == 127 && usual.stderr.is_empty());

    let weak = estimate("--tau 8 --slots 2^10,2^12");
    assert_eq!(weak.json()["runs"][1]["security_bits"], 63);
    assert_eq!(weak.stderr.matches("an estimated 63 bits").count(), 1);
}
