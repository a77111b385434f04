//! `--black-box`, with the adapters for other people's crates.

mod common;

use common::{Folder, example, in_checkout, quoted};
use std::{path::PathBuf, sync::LazyLock};
use tbbs::{Check, KeyOutcome, OutsideProgram, PartyId, Scenario, Target};

static ADAPTERS: LazyLock<PathBuf> = LazyLock::new(|| example("dock_adapters"));

fn adapter(mode: &str) -> OutsideProgram {
    OutsideProgram::new(&*ADAPTERS, [mode])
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
