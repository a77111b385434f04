//! `--black-box`, with the Python example, faulty copies of it, and the adapters.

mod common;

use common::{Folder, example, in_checkout, quoted};
use std::{path::PathBuf, sync::LazyLock};
use tbbs::{Check, KeyOutcome, OutsideProgram, PartyId, Scenario, Target};

const DKG: &str = include_str!("../examples/python_dkg.py");
const RUN: &str = "--black-box 'python3 -S dkg.py'";

static ADAPTERS: LazyLock<PathBuf> = LazyLock::new(|| example("dock_adapters"));

fn adapter(mode: &str) -> OutsideProgram {
    OutsideProgram::new(&*ADAPTERS, [mode])
}

/// A folder with the Python example, in which `sound` has become `faulty`.
fn dkg_with(sound: &str, faulty: &str) -> Folder {
    assert!(DKG.contains(sound));
    let folder = Folder::new();
    folder.write("dkg.py", DKG.replacen(sound, faulty, 1));
    folder
}

#[test]
#[ignore = "takes half a minute; .ci/run runs it"]
fn a_sound_dkg_passes_the_suite_and_no_report_says_that_worlds_agree() {
    let folder = dkg_with("", "");
    let entries = folder
        .tbbs(&format!(
            "run {RUN} --filter p3 --json --junit r.xml --html r.html"
        ))
        .exits(0)
        .scenarios();
    assert!(entries.len() > 30);
    assert!(
        entries
            .iter()
            .all(|entry| entry["worlds"] == "not-compared" && entry["verdict"] == "pass")
    );
    folder.assert_no_temporary_files();
}

#[test]
fn the_suite_fits_any_committee_and_its_names_can_be_explained() {
    let folder = dkg_with("", "");
    folder
        .tbbs(&format!(
            "run {RUN} --parties 4 --threshold 3 --filter 2-relabel"
        ))
        .exits(0)
        .prints("2 passed");
    let story = folder
        .tbbs(&format!("explain p3-to-p1-keygen-2-flip {RUN}"))
        .exits(0)
        .prints("abort, blaming P3");
    assert!(!story.stdout.contains("worlds agree"));
    folder.assert_no_temporary_files();
}

#[test]
fn each_check_catches_its_kind_of_faulty_dkg() {
    for (sound, faulty, scenario, told) in [
        (
            "any(echo != seen",
            "any(False",
            "p3-to-p1-keygen-1-twin",
            "key-agreement",
        ),
        (
            r#"different commitments")"#,
            r#"different commitments", harness.peers[0])"#,
            "p3-to-p1-keygen-1-twin",
            "blame",
        ),
        (
            "len(inbox) < len(self.peers)",
            "False",
            "p3-to-p1-keygen-1-drop",
            "KeyError",
        ),
        (
            r#"init["seed"]"#,
            "self.party",
            "honest-with-p1",
            "freshness",
        ),
        (
            "!= expected",
            "== expected",
            "honest-with-p1",
            "completeness",
        ),
    ] {
        dkg_with(sound, faulty)
            .tbbs(&format!("run {scenario} {RUN} --fail-on security"))
            .exits(1)
            .prints(told);
    }
}

#[test]
fn a_hang_is_a_finding_and_a_program_that_cannot_start_is_not() {
    let folder = dkg_with(
        r#"raise Abort(f"no {tag} from some peer")"#,
        "sys.stdin.read()",
    );
    folder
        .tbbs(&format!("run p3-to-p1-keygen-1-drop {RUN} --timeout 2"))
        .exits(1)
        .prints("no-crash");
    dkg_with("import json", "import no_such_module")
        .tbbs(&format!("search {RUN}"))
        .exits(3)
        .complains("no_such_module");
}

#[test]
fn a_tamper_that_cannot_apply_fails_and_other_protocols_scenarios_are_skipped() {
    let folder = dkg_with("", "");
    for (action, cause) in [
        (r#""at": 9, "how": "flip""#, "the protocol has ended"),
        (r#""at": "1", "how": "zero", "field": "x""#, "no field `x`"),
    ] {
        let file = format!(
            r#"{{ "parties": 2, "threshold": 2, "corrupt": [2], "setup": [{{ "party": 2, "do": "tamper", {action} }}] }}"#
        );
        folder
            .write("mine.json", file)
            .tbbs(&format!("run mine.json {RUN}"))
            .exits(1)
            .prints(cause);
    }
    folder
        .tbbs("run mine.json")
        .exits(2)
        .prints("needs a black box");
    folder
        .tbbs(&format!("run bad-share {RUN}"))
        .exits(2)
        .prints("skipped");
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn the_search_finds_frosts_split_key_and_nothing_once_the_parties_compare() {
    let program = adapter("frost-dkg");
    let findings = Target::new(&program, 2, 3).search(0, 100).unwrap();
    let [finding] = &findings[..] else {
        panic!("{} findings", findings.len())
    };
    let saved = Scenario::from_json(&finding.to_json()).unwrap();
    assert_eq!(
        saved.run_black_box(&program).unwrap().violations(),
        [Check::KeyAgreement]
    );

    let kept = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/examples/dock_adapters/findings/frost-dkg/key-agreement.silent-dealer.json"
    );
    assert!(
        Scenario::load(kept)
            .unwrap()
            .run_black_box(&program)
            .unwrap()
            .breaks_security()
    );

    let confirmed = adapter("frost-dkg-confirmed");
    assert!(saved.run_black_box(&confirmed).unwrap().passed());
    assert!(
        Target::new(&confirmed, 2, 3)
            .search(0, 100)
            .unwrap()
            .is_empty()
    );
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn a_report_has_the_transcript_and_each_partys_result() {
    let scenario = Scenario::from_json(
        r#"{ "parties": 3, "threshold": 2, "corrupt": [3], "expect": { "setup": { "1": "abort", "2": "ok" } },
             "setup": [{ "party": 3, "do": "tamper", "at": 2, "how": "add", "field": "share" }] }"#,
    );
    let report = scenario
        .unwrap()
        .run_black_box(&adapter("frost-dkg"))
        .unwrap();
    assert!(report.passed(), "{:?}", report.failures());
    let [p1, p2] = [1, 2].map(|number| PartyId::new(number).unwrap());
    assert!(
        matches!(report.key_outcome(p1), Some(KeyOutcome::Abort { reason, .. }) if reason == "InvalidShare")
    );
    assert!(matches!(report.key_outcome(p2), Some(KeyOutcome::Key(key)) if key.len() == 96));

    let mut transcript = report.transcript();
    assert_eq!(transcript.len(), 2 * 6);
    transcript.retain(|sent| !sent.tampering.is_empty());
    assert_eq!(
        (transcript.len(), transcript[0].round, transcript[0].to),
        (1, 2, p1.into())
    );
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn bbs_plus_signs_and_the_saved_findings_reproduce() {
    let command = shell_words::quote(&format!("{} bbs-plus", quoted(&ADAPTERS))).into_owned();
    let line = format!(
        "run --json two-of-two {} --black-box {command}",
        in_checkout("examples/dock_adapters/findings/bbs-plus")
    );
    for entry in Folder::new().tbbs(&line).exits(1).scenarios() {
        let name = entry["name"].as_str().unwrap();
        match name.split_once('.') {
            Some((check, _)) => {
                assert_eq!(entry["violations"], serde_json::json!([check]), "{name}")
            }
            None => assert_eq!(
                entry["real"]["steps"][0]["outputs"]["1"]["outcome"],
                "signature"
            ),
        }
    }
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn the_break_even_rests_on_what_bbs_plus_really_sends() {
    let honest = r#"{ "parties": 2, "threshold": 2, "steps": [{ "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"] } }] }"#;
    let report = Scenario::from_json(honest)
        .unwrap()
        .run_black_box(&adapter("bbs-plus"))
        .unwrap();
    let mut sent = [0, 0];
    for message in report
        .transcript()
        .iter()
        .filter(|message| message.from.number() == 2 && message.step.is_some())
    {
        let is_base_ot = message.tag.as_ref().unwrap().starts_with("ot-");
        sent[usize::from(!is_base_ot)] += message.bytes.len();
    }
    let result = Folder::new()
        .tbbs("seedgen --preset toy --slots 4 --json")
        .exits(0)
        .json();
    let rival = &result["runs"][0]["break_even"][0];
    assert_eq!(
        [&rival["setup_bytes"], &rival["bytes_per_signature"]],
        [sent[0], sent[1]].map(serde_json::Value::from).each_ref()
    );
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
