//! `--black-box`, with the Python example, a toy with planted faults, and programs that misbehave.

mod checks;
#[path = "../common/mod.rs"]
mod common;
mod lab;

use common::Folder;
use lab::*;
use serde_json::json;

#[test]
fn a_broadcast_changes_for_all_alike_and_a_second_message_goes_beside_the_first() {
    let lab = Lab::with(TOY);
    let to_p1 = |how, keys| {
        lab.result(&in_setup("polynomial", how, keys), "")["real"]["setup_by_party"].take()
    };
    let longer = to_p1("extend", json!({ "field": "points", "to": [1] }));
    assert_eq!(
        [&longer["1"]["detail"], &longer["2"]["detail"]],
        ["wrong degree"; 2]
    );
    // The toy takes each sender's first message.
    for (order, outcome) in [("before", "abort"), ("after", "ok")] {
        assert_eq!(
            to_p1("empty", json!({ "field": "points", "also": order }))["2"]["outcome"],
            outcome
        );
    }
}

#[test]
fn a_chosen_value_of_any_type_arrives_and_growth_has_a_limit() {
    let lab = Lab::with(TOY);
    let chosen = lab.result(
        &in_setup(1, "set", json!({ "field": "points", "value": [1] })),
        "",
    );
    assert_eq!(
        chosen["real"]["setup_by_party"]["1"]["detail"],
        "wrong degree"
    );
    let huge = in_setup(1, "repeat", json!({ "field": "points", "by": 65_536 }));
    lab.save(&huge)
        .tbbs("run a.json", "")
        .exits(1)
        .prints("16 MiB");
}

#[test]
fn a_script_reads_and_sets_fields_and_its_error_fails_the_run() {
    let lab = Lab::with(TOY);
    let script = |body| json!({ "script": format!("fn setup_round(view) {{ for m in view.outbox {{ {body} }} }}") });
    let shorter = lab.result(
        &script(r#"if m.to == "all" { m.set("points", [m.get("points.0")]) }"#),
        "",
    );
    assert_eq!(
        shorter["real"]["setup_by_party"]["1"]["detail"],
        "wrong degree"
    );
    let misspelt = lab.result(&script(r#"m.get("point")"#), "");
    assert!(
        misspelt["failures"][0]
            .as_str()
            .unwrap()
            .contains("no field `point`")
    );
}

#[test]
fn an_action_that_hits_nothing_fails_unless_another_has_stopped_the_parties() {
    let lab = Lab::with(TOY);
    let harmless = tamper(1, "duplicate", json!({}));
    for (action, cause) in [
        (tamper(9, "flip", json!({})), "the protocol has ended"),
        (tamper("1", "zero", json!({ "field": "x" })), "no field `x`"),
        (
            tamper("shares", "drop", json!({})),
            "no message has that tag",
        ),
    ] {
        lab.save(&json!({ "setup": [harmless, action] }))
            .tbbs("run a.json", "")
            .exits(1)
            .prints(cause);
    }
    let too_late = json!({ "setup": [tamper(1, "empty", json!({}))], "steps": [sign(0, &[1, 3], &[tamper(1, "drop", json!({}))])] });
    lab.save(&too_late)
        .tbbs("run a.json", "")
        .exits(0)
        .prints("hit nothing");
    lab.0
        .tbbs("run a.json")
        .exits(2)
        .prints("needs a black box");
    lab.tbbs("run bad-share", "").exits(2).prints("skipped");
}

#[test]
fn a_hang_is_no_abort_and_breaks_no_security() {
    let lab = Lab::with(TOY);
    lab.save(&json!({ "steps": [sign(0, &[1, 3], &[tamper(1, "drop", json!({}))])] }));
    let result = lab
        .tbbs("run a.json --json --timeout 3 --fail-on security", "hang")
        .exits(0)
        .scenarios()
        .remove(0);
    assert_trips(&result, "no-crash");
    assert_eq!(
        [
            &result["label"],
            &result["real"]["steps"][0]["outputs"]["1"]["outcome"]
        ],
        ["policy", "hang"]
    );
}

#[test]
fn a_program_that_cannot_start_still_gets_a_junit_report() {
    let lab = Lab::with("import no_such_module");
    lab.tbbs("search", "").exits(3).complains("no_such_module");
    lab.tbbs("run --junit r.xml", "")
        .exits(3)
        .complains("no_such_module");
    let xml = lab.0.read("r.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    let root = report.root_element();
    assert_eq!(
        [root.attribute("errors"), root.attribute("skipped")],
        [Some("1"), None]
    );
    let case = root
        .descendants()
        .find(|node| node.has_tag_name("testcase"))
        .unwrap();
    assert!(case.attribute("time").unwrap().parse::<f64>().is_ok());
}

#[test]
fn an_accepted_finding_is_reported_and_one_that_is_gone_is_named() {
    let lab = Lab::with(TOY);
    let known = |check, reason| json!({ "check": check, "reason": reason });
    lab.0.write(
        "known.json",
        json!({ "accepted": [known("secrecy", "a test key"), known("blame", "old")] }).to_string(),
    );
    lab.save(&json!({ "steps": [sign(0, &[1, 3], &[tamper(1, "add", json!({ "field": "response" }))])] }));
    let run = |faults| lab.tbbs("run a.json --accept known.json", faults);
    run("telltale")
        .exits(0)
        .prints("Accepted: secrecy (a test key)")
        .prints("did not occur: blame (old)");
    run("unverified").exits(1);
    for (entry, cause) in [
        (known("secrets", "x"), "secrecy"),
        (known("blame", " "), "`reason` must say why"),
    ] {
        lab.0
            .write("known.json", json!({ "accepted": [entry] }).to_string());
        run("").exits(2).complains(cause);
    }
}

#[test]
fn the_corrupt_parties_can_run_another_program() {
    let lab = Lab::with(TOY);
    lab.0.write(
        "liar.py",
        TOY.replace("self.threshold - 1", "self.threshold"),
    );
    let line = format!(
        "run a.json --corrupt-with {}",
        Lab::command("").replace("party.py", "liar.py")
    );
    lab.save(&json!({})).tbbs(&line, "").exits(0);
    lab.tbbs(&line, "any-degree").exits(1).prints("key-usable");
}

#[test]
fn a_program_that_ignores_its_seed_is_warned_of() {
    let lab = Lab::with(TOY);
    assert_eq!(
        lab.save(&json!({})).tbbs("run a.json", "").exits(0).stderr,
        ""
    );
    lab.tbbs("run a.json", "unseeded")
        .exits(0)
        .complains("`seed`");
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_in_a_session_of_its_own_ends_with_the_run() {
    let lab = Lab::with(TOY);
    lab.save(&json!({})).tbbs("run a.json", "daemon").exits(0);
    let daemons = lab.0.read("daemons");
    // One that has ended and is not yet reaped has no command line.
    let is_running = |id: &&str| {
        std::fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| line.starts_with(b"sleep"))
    };
    assert!(daemons.lines().count() >= 3);
    assert_eq!(daemons.lines().find(is_running), None);
}

#[test]
fn messages_lists_the_fields_that_the_harness_has_found() {
    let lab = Lab::with(DKG);
    lab.save(&json!({}))
        .tbbs("messages a.json", "")
        .exits(0)
        .prints("share: scalar, polynomial: 2 × entry, polynomial.0: point");
}

#[test]
#[ignore = "takes a minute; .ci/run runs it"]
fn the_suite_and_the_search_reach_a_message_that_only_an_attack_brings_about() {
    let lab = Lab::with(TOY);
    let provoked = "run --json --junit r.xml --html r.html --filter +p3-to-p1-keygen-3-add";
    let entries = lab.tbbs(provoked, "any-answer").exits(1).scenarios();
    assert!(entries.iter().any(|entry| {
        entry["violations"]
            .as_array()
            .unwrap()
            .contains(&"key-usable".into())
    }));
    assert!(
        entries
            .iter()
            .all(|entry| entry["worlds"] == "not-compared")
    );

    let found = lab
        .tbbs("search --json --runs 40", "any-degree")
        .exits(1)
        .json();
    assert_eq!(found["findings"][0]["violations"], json!(["key-usable"]));
    assert!(
        found["unreached"]["causes"]
            .as_array()
            .unwrap()
            .contains(&"wrong degree".into())
    );
    assert!(!found["unreached"]["tags"].as_array().unwrap().is_empty());
    lab.tbbs("run findings", "any-degree").exits(1);
    lab.tbbs("run findings", "").exits(0);
    lab.0.assert_no_temporary_files();
}

#[test]
#[ignore = "takes half a minute; .ci/run runs it"]
fn the_suite_fits_any_committee_and_its_scenarios_can_be_shown() {
    let lab = Lab::with(DKG);
    let shown = lab
        .tbbs("show p2-to-p1-keygen-2-add-share --parties 2", "")
        .exits(0);
    lab.0.write("mine.json", shown.stdout);
    let story = lab
        .tbbs("explain mine.json", "")
        .exits(0)
        .prints("abort, blaming P2");
    assert!(!story.stdout.contains("worlds agree"));
    lab.tbbs("run --parties 2 --filter signer", "")
        .exits(0)
        .prints("2 passed");
}

#[test]
fn tags_count_toward_what_a_party_may_send() {
    let chatter = r#"import sys, json
me = json.loads(input())["party"]
print('{"type":"ready","version":2,"signs":false}\n{"type":"done"}', flush=True)
line = json.dumps({"type": "send", "to": 3 - me, "bytes": "", "tag": "x" * 1000000}) + "\n"
for asked in sys.stdin:
    print(line * 9 * ('"tick"' in asked) + '{"type":"done"}', flush=True)"#;
    let ran = Folder::new()
        .write("chatter.py", chatter)
        .write("a.json", r#"{ "parties": 2, "threshold": 2 }"#)
        .tbbs("run a.json --json --black-box 'python3 chatter.py'")
        .exits(3)
        .complains("may send 64 MiB");
    assert_eq!(ran.scenarios()[0]["verdict"], "error");
}
