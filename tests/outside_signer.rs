//! `--signer`, with the arkworks example and with stand-ins that misbehave.

mod common;

use common::{Folder, example, quick_corpus, quoted};
use std::sync::LazyLock;

static EXAMPLE: LazyLock<String> = LazyLock::new(|| quoted(&example("arkworks_signer")));

fn signer(arguments: &str) -> String {
    format!(
        "--signer {}",
        shell_words::quote(&format!("{} {arguments}", *EXAMPLE))
    )
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn the_example_passes_every_scenario_that_has_plain_signers() {
    let folder = Folder::new();
    let entries = folder
        .tbbs(&format!("run --json {} {}", signer(""), quick_corpus()))
        .exits(0)
        .scenarios();
    let passed = |statement: &str| {
        entries
            .iter()
            .filter(|entry| entry["verdict"] == "pass" && entry["statement"] == statement)
            .count()
    };
    assert!(passed("signing") >= 20 && passed("composed") >= 20);
    folder.assert_no_temporary_files();
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn the_example_fails_without_any_one_safeguard() {
    for (safeguard, scenario, property) in [
        ("slot-guard", "slot-reuse", "single-use"),
        ("persistence", "reuse-after-restart", "single-use"),
        ("write-ahead", "crash-in-mid-request", "single-use"),
        ("subgroup-check", "outside-subgroup", "validity"),
        ("slot-range-check", "share-for-no-slot", "no-crash"),
        ("party-range-check", "share-of-no-party", "no-crash"),
        ("final-verification", "shifted-delta", "validity"),
    ] {
        let line = format!(
            "run {scenario} {}",
            signer(&format!("--without {safeguard}"))
        );
        Folder::new()
            .tbbs(&line)
            .exits(1)
            .prints(scenario)
            .prints(&format!("The check {property} tripped"));
    }
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn a_signer_that_ignores_a_header_field_fails() {
    for (safeguard, scenario) in [
        ("sid-check", "foreign-session"),
        ("ssid-check", "other-slot"),
        ("signers-check", "other-signers"),
    ] {
        let line = format!(
            "run {scenario} {}",
            signer(&format!("--without {safeguard}"))
        );
        Folder::new()
            .tbbs(&line)
            .exits(1)
            .prints("P1 outputs a signature in round 1");
    }
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn a_signer_whose_buffer_a_flood_can_empty_fails() {
    let line = format!("run flood-by-a-signer {}", signer("--without fair-buffer"));
    Folder::new()
        .tbbs(&line)
        .exits(1)
        .prints("In step 3, P2 aborts");
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn a_longer_deadline_and_an_acknowledgement_are_policy_and_a_reused_slot_is_not() {
    let folder = Folder::new();
    let scenarios = "withheld-share delayed-share behaving-adversary slot-reuse rescaled-share";
    for safeguard in ["deadline", "silence"] {
        let line = format!(
            "run {scenarios} --json --junit r.xml {}",
            signer(&format!("--without {safeguard}"))
        );
        let entries = folder.tbbs(&line).exits(1).scenarios();
        assert!(
            entries.iter().all(|entry| entry["label"] != "security"),
            "{safeguard}"
        );
        assert!(folder.read("r.xml").contains(r#"<failure type="policy""#));
        folder.tbbs(&format!("{line} --fail-on security")).exits(0);
        assert!(!folder.read("r.xml").contains("<failure"));
    }
    let line = format!(
        "run slot-reuse --fail-on security {}",
        signer("--without slot-guard")
    );
    folder
        .tbbs(&line)
        .exits(1)
        .prints("[security] The check single-use tripped");
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn each_cause_gives_one_finding_and_the_search_goes_on_after_a_crash() {
    let without = "--without slot-guard --without subgroup-check --without slot-range-check";
    let found = Folder::new()
        .tbbs(&format!("search --runs 400 --json {}", signer(without)))
        .exits(1)
        .json();
    let mut summaries: Vec<_> = found["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["summary"].as_str().unwrap())
        .collect();
    assert_eq!(summaries.len(), 3, "{summaries:#?}");
    summaries.retain(|summary| summary.contains("panicked at examples/arkworks_signer/signer.rs"));
    assert!(summaries[0].contains("no slot"), "{summaries:?}");
}

#[cfg(unix)]
#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn a_hang_over_a_share_is_a_finding() {
    let folder = Folder::new();
    folder.script(
        "signer",
        &format!(r#"sed -u '/"receive"/s/.*//;/^$/d' | {} "#, *EXAMPLE),
    );
    folder
        .tbbs("run two-of-two --signer ./signer --timeout 1")
        .exits(1)
        .prints("no-crash")
        .prints("\"receive\"");
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn a_scenario_that_says_nothing_about_the_signer_is_skipped() {
    let folder = Folder::new();
    folder
        .tbbs("run bad-share --signer ./missing")
        .exits(2)
        .prints("never started");
    folder
        .tbbs(&format!("run ietf-shake-bytes {}", signer("")))
        .exits(2)
        .prints("does not declare");
}

#[test]
#[cfg_attr(not(feature = "peers"), ignore = "needs --features peers")]
fn search_clears_the_example_and_finds_a_missing_safeguard() {
    let folder = Folder::new();
    folder
        .tbbs(&format!("search --runs 100 {}", signer("")))
        .exits(0);
    let found = folder
        .tbbs(&format!(
            "search --first --json {}",
            signer("--without slot-guard")
        ))
        .exits(1)
        .json();
    let rerun = |arguments| {
        folder.tbbs(&format!(
            "run {} {}",
            found["findings"][0]["file"],
            signer(arguments)
        ))
    };
    rerun("--without slot-guard").exits(1);
    rerun("").exits(0);
}

#[cfg(unix)]
#[test]
fn a_signer_that_crashes_hangs_or_prints_garbage_gives_status_3_and_its_last_words() {
    const READY: &str =
        r#"read line; echo '{"type":"ready","version":1}'; echo '{"type":"done"}'; read line;"#;
    for (body, cause) in [
        ("exit 7".into(), "stopped early (exit status: 7)"),
        (format!("{READY} kill -KILL $$"), "stopped early (signal: 9"),
        (
            format!("{READY} sleep 100"),
            "did not finish its answer to \"sign\" within 2 s",
        ),
        ("echo hello; sleep 100".into(), "outside the protocol"),
        (
            format!(r#"{READY} echo '{{"type":"send","to":9,"bytes":"00"}}'; sleep 100"#),
            "`to` is not a peer",
        ),
        (r#"yes '{"type":"ignored"}'"#.into(), "lines without `done`"),
        (READY.replace(":1", ":2"), "speaks protocol version 2"),
    ] {
        let folder = Folder::new();
        folder.script(
            "signer",
            &format!("echo 'my last words' >&2; sleep 0.2; {body}"),
        );
        folder
            .tbbs("run withheld-share --signer ./signer --timeout 2")
            .exits(3)
            .complains(cause)
            .complains("| my last words");
        folder.assert_no_temporary_files();
    }
}

#[test]
fn a_signer_that_cannot_start_is_named_once() {
    let folder = Folder::new();
    let ran = folder
        .tbbs("run --filter tampering --signer ./missing")
        .exits(3);
    assert_eq!(
        ran.stderr.matches("cannot start the signer for P1").count(),
        1
    );
    folder.script("counting", "echo >> starts; exit 1");
    folder
        .tbbs("run --filter tampering --signer ./counting")
        .exits(3);
    assert_eq!(folder.read("starts"), "\n");
    folder.script("my-signer", "");
    folder
        .tbbs("run --signer my-signer")
        .exits(3)
        .complains("write ./my-signer");
}

#[test]
fn the_command_runs_without_a_shell() {
    let folder = Folder::new();
    folder
        .tbbs("run two-of-two --signer './no-such-signer; touch marker'")
        .exits(3)
        .complains("cannot start the signer");
    assert!(!folder.path("marker").exists());
}
