//! A bad scenario is refused with its line and cause, and every way of saving a good one works.

mod common;

use common::Folder;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use tbbs::Scenario;

const GOOD: &str = r#"{
  "$schema": "schema.json",
  "parties": 3,
  "threshold": 2,
  "corrupt": [3],
  "pcg": { "slots": 4 },
  "steps": [
    { "sign": { "label": "first", "ssid": 0, "signers": [1, 3], "message": ["Zoë 🦀 署名"],
                "adversary": [{ "party": 3, "do": "delay" }],
                "expect": "signature" } },
    { "verify": { "signature": "first", "message": ["Zoë 🦀 署名"], "expect": true } }
  ]
}"#;

#[test]
fn each_mistake_is_named_with_its_line() {
    let many = |count: usize, item: &str| vec![item; count].join(",");
    for (good, bad, line, cause) in [
        (
            r#""threshold""#,
            r#""treshold""#,
            4,
            "unknown key `treshold`; did you mean `threshold`?",
        ),
        (
            r#""corrupt""#,
            r#""parties": 3, "corrupt""#,
            5,
            "repeated key `parties`",
        ),
        (r#""threshold": 2"#, r#""threshold": 4"#, 4, "threshold"),
        (r#""parties": 3"#, r#""parties": 33"#, 3, "32"),
        (r#""parties": 3"#, r#""parties": "3""#, 3, "whole number"),
        (
            r#""parties": 3"#,
            r#""later": 1, "version": 2, "parties": 3"#,
            3,
            "version 2 is not known",
        ),
        ("[3]", "[2, 3]", 5, "fewer than the threshold"),
        ("[3]", "[0]", 5, "there is no party 0"),
        ("[3]", "[3,,]", 5, "not valid JSON"),
        ("[3]", "[,]", 5, "not valid JSON"),
        ("[3]", "/* é\n */ [3, /* x */ 0,]", 6, "there is no party 0"),
        (r#""party": 3"#, r#""party": 1"#, 9, "party 1 is honest"),
        (r#""delay""#, r#""dealy""#, 9, "did you mean `delay`?"),
        (
            r#""delay""#,
            r#""delay", "by": 1"#,
            9,
            "`by` does not apply to `delay`",
        ),
        (r#""delay""#, r#""shift""#, 9, "`shift` needs `field`"),
        (r#""delay""#, r#""intrude""#, 9, "already sends a share"),
        (
            r#""signature": "first""#,
            r#""signature": "frist""#,
            11,
            "unknown label `frist`",
        ),
        (
            r#""expect": "signature""#,
            r#""expect": { "2": "abort" }"#,
            10,
            "2",
        ),
        (r#""ssid": 0"#, r#""ssid": 1.5"#, 8, "whole number"),
        (
            r#""ssid": 0"#,
            r#""ssid": 0, "to": []"#,
            8,
            "must not be empty",
        ),
        (r#""slots": 4"#, r#""slots": 6"#, 6, "power of two"),
        (
            r#""pcg""#,
            r#""statement": "signing", "engine": "native", "pcg""#,
            6,
            "has no engine",
        ),
        (
            r#""pcg""#,
            r#""model": "printed", "flaw": "ole-sign", "pcg""#,
            6,
            "needs the `repaired` model",
        ),
        (
            r#""delay""#,
            r#""withhold", "to": [2]"#,
            9,
            "only name parties that get the request",
        ),
        (
            r#""delay""#,
            r#""unasked" }, { "party": 3, "do": "delay", "to": [2]"#,
            9,
            "stands alone",
        ),
        // The limits.
        (
            r#""pcg": { "slots": 4"#,
            r#""engine": "native", "pcg": { "slots": 1048576, "c": 8, "tau": 16"#,
            6,
            "DPF leaves",
        ),
        (
            r#""slots": 4"#,
            r#""slots": 16777216, "preset": "paper""#,
            6,
            "4 GiB",
        ),
        (
            r#""steps": ["#,
            &format!(r#""steps": [{},"#, many(999, r#"{"tick":1}"#)),
            7,
            "limit of 1000",
        ),
        (
            r#""steps": ["#,
            r#""steps": [{ "tick": 1000000000000 },"#,
            7,
            "from 1 to 1000",
        ),
        (
            r#"3], "message": ["#,
            &format!(r#"3], "message": [{},"#, many(256, "1")),
            8,
            "256",
        ),
        ("[3]", &"[".repeat(100_000), 5, "not valid JSON"),
    ] {
        assert_eq!(GOOD.matches(good).count(), 1, "{good}");
        let error = Scenario::from_json(&GOOD.replace(good, bad))
            .err()
            .expect(cause);
        assert!(
            error.line() == Some(line) && error.to_string().contains(cause),
            "{cause}: {error}"
        );
    }
}

#[test]
fn blind_signing_without_h0_is_refused_with_the_reason() {
    let step = json!({
        "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"], "blind": { "hidden": [1] } },
    });
    for scheme in ["bbs", "ietf"] {
        let file = json!({ "parties": 2, "threshold": 2, "scheme": scheme, "steps": [step] });
        assert!(
            Scenario::from_json(&file.to_string())
                .err()
                .unwrap()
                .to_string()
                .contains("has no h0")
        );
    }
}

#[test]
fn the_other_files_of_a_run_still_run() {
    let folder = Folder::new();
    folder
        .write("good.json", GOOD)
        .write("typo.json", GOOD.replace("signers", "singers"))
        .write("empty.json", "");
    folder
        .write("huge.json", [GOOD, &" ".repeat(1 << 20)].concat())
        .write("latin.json", b"{\n\"name\": \"Zo\xeb\" }");
    let ran = folder
        .tbbs("run . --json")
        .exits(2)
        .complains("typo.json:8:")
        .complains("empty.json: the file is empty");
    let ran = ran
        .complains("limit of 1 MiB")
        .complains("line 2 is not UTF-8");
    assert_eq!(
        ran.json()["summary"],
        json!({ "pass": 1, "fail": 0, "error": 4, "skipped": 0 })
    );
}

#[test]
fn every_encoding_gives_the_same_signature() {
    let folder = Folder::new();
    let marked = format!("\u{feff}{}", GOOD.replace('\n', "\r\n"));
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    folder
        .write("plain.json", GOOD)
        .write("windows.JSON", &marked);
    folder
        .write("le.json", utf16(&marked, u16::to_le_bytes))
        .write("be.json", utf16(&marked, u16::to_be_bytes));
    folder.write("unmarked.json", utf16(GOOD, u16::to_le_bytes));
    folder.write(
        "escaped.json",
        GOOD.replace('ë', r"\u00eb").replace('🦀', r"\ud83e\udd80"),
    );
    folder.write(
        "commented.jsonc",
        format!(
            "// Zoë's \"test\"\n{} // end",
            GOOD.replace("[3],", "[3, /* ] */], // P3")
        ),
    );
    let entries = folder.tbbs("run . --json").exits(0).scenarios();
    assert!(
        entries.len() == 7
            && entries
                .iter()
                .all(|entry| entry["real"] == entries[0]["real"])
    );
}

/// Replaces the value that is `place` values into the document.
fn replace(value: &mut Value, place: &mut usize, with: &Value) {
    *place = place.wrapping_sub(1);
    match value {
        _ if *place == 0 => *value = with.clone(),
        Value::Array(items) => items.iter_mut().for_each(|item| replace(item, place, with)),
        Value::Object(keys) => keys
            .values_mut()
            .for_each(|item| replace(item, place, with)),
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_value_anywhere_is_refused_with_a_line_or_runs_securely(place in 1..32usize, choice: usize) {
        let values = json!([0, 1, 2, 32, -1, u64::MAX, i64::MIN, 1e300, "", "first", null, true, [], [[]], [1, 1], {}]);
        let mut file: Value = serde_json::from_str(GOOD).unwrap();
        replace(&mut file, &mut place.clone(), &values[choice % 16]);
        match Scenario::from_json(&file.to_string()) {
            Ok(scenario) => prop_assert_eq!(scenario.run().unwrap().violations(), []),
            Err(error) => prop_assert_eq!(error.line(), Some(1)),
        }
    }
}

/// As Notepad, PowerShell and an editor for JSON with comments save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut all = vec![
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
    ];
    all.extend(
        text.trim_end()
            .strip_suffix('}')
            .map(|open| format!("// mine\n{open}, }}").into_bytes()),
    );
    all
}

#[test]
fn every_other_kind_of_file_is_read_however_it_is_saved() {
    let folder = Folder::new();
    folder
        .tbbs("committee 127.0.0.1:1 127.0.0.1:2 --out .")
        .exits(0);
    folder.write(
        "runs.json",
        folder
            .tbbs("seedgen --estimate-only --json")
            .exits(0)
            .stdout,
    );
    let result = &folder.tbbs("run two-of-two --json").scenarios()[0]["real"];
    let signed = json!({
        "scheme": "bbs+", "public_key": result["public_key"], "message": ["Ada", 1815],
        "signature": result["steps"][0]["outputs"]["1"]["signature"],
    });
    folder.write("signed.json", format!("{signed:#}"));

    // The party reads both its files before it refuses this number of slots.
    let party = "party --committee committee.json --identity party-1.pem --slots 3";
    for (name, line, said) in [
        ("committee.json", party, "power of two"),
        ("party-1.pem", party, "power of two"),
        ("runs.json", "seedgen --from runs.json", "2-of-2"),
        ("signed.json", "verify signed.json", "valid"),
    ] {
        let clean = folder.read(name);
        let expected = folder.tbbs(line);
        assert!(
            [&expected.stdout, &expected.stderr]
                .iter()
                .any(|text| text.contains(said)),
            "{expected:?}"
        );
        for bytes in as_saved(&clean) {
            let ran = folder.write(name, bytes).tbbs(line);
            assert_eq!(
                (&ran.stdout, &ran.stderr),
                (&expected.stdout, &expected.stderr)
            );
        }
        if let Ok(mut newer) = serde_json::from_str::<Value>(&clean) {
            newer["version"] = 2.into();
            folder
                .write(name, newer.to_string())
                .tbbs(line)
                .exits(2)
                .complains("version 2 is not known");
        }
        folder.write(name, clean);
    }
    let mistyped = folder
        .read("committee.json")
        .replace("\"threshold\": 2", "\"threshold\": \"2\"");
    folder
        .write("committee.json", mistyped)
        .tbbs(party)
        .exits(2)
        .complains("committee.json:3:")
        .complains("threshold: ");
}
