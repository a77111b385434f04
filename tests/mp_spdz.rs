//! The MP-SPDZ driver: against stand-ins and recorded output, and, when asked, the real thing.
//!
//! ```sh
//! MP_SPDZ_HOME=/path/to/MP-SPDZ cargo test --test mp_spdz -- --ignored
//! ```
#![cfg(unix)]

mod common;

use common::{Folder, Ran, in_checkout, quoted};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::json;
use std::{fs, path::PathBuf, process::Command, thread::sleep, time::Duration};

const SEEDGEN: &str = "seedgen --engine mp-spdz --preset toy --slots 4";

/// A folder with an installation whose compiler and virtual machines are these shell scripts. The
/// machines get their side as `$4`.
fn stand_in(compiler: &str, machine: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("home/compile.py", "")
        .write("pids", "")
        .script("bin/python3", compiler);
    for name in ["home/semi-party.x", "home/mascot-party.x"] {
        folder.script(
            name,
            &format!("echo $$ >> {}\n{machine}", quoted(&folder.path("pids"))),
        );
    }
    folder
}

fn command(folder: &Folder, line: &str) -> Command {
    let mut command = folder.command(&format!("{line} --mp-spdz home"));
    command.env(
        "PATH",
        format!(
            "{}:{}",
            folder.path("bin").display(),
            std::env::var("PATH").unwrap()
        ),
    );
    command
}

/// Runs the command, and checks that it leaves nothing behind.
#[track_caller]
fn tbbs(folder: &Folder, line: &str) -> Ran {
    let ran = command(folder, line).output().unwrap().into();
    assert_nothing_is_left(folder);
    ran
}

#[track_caller]
fn assert_nothing_is_left(folder: &Folder) {
    folder.assert_no_temporary_files();
    assert_eq!(fs::read_dir(folder.path("home")).unwrap().count(), 3);
    for pid in folder.read("pids").lines() {
        assert!(
            kill(Pid::from_raw(pid.parse().unwrap()), None).is_err(),
            "{pid} still runs"
        );
    }
}

#[test]
fn a_missing_installation_is_named_with_the_remedy() {
    let folder = Folder::new();
    folder
        .tbbs(SEEDGEN)
        .exits(3)
        .complains("--mp-spdz or MP_SPDZ_HOME");
    folder
        .tbbs(&format!("{SEEDGEN} --mp-spdz tmp"))
        .exits(3)
        .complains("there is no compile.py");
    folder
        .write("home/compile.py", "")
        .tbbs(&format!("{SEEDGEN} --mp-spdz home"))
        .exits(3)
        .complains("there is no semi-party.x");
}

#[test]
fn a_compiler_or_machine_that_dies_or_hangs_is_named_with_the_remedy() {
    for (compiler, machine, cause) in [
        (
            r#"echo "ModuleNotFoundError: No module named 'gmpy2'" >&2; exit 1"#,
            "",
            "pip install gmpy2",
        ),
        ("echo 'SyntaxError' >&2; exit 1", "", "| SyntaxError"),
        (
            "exec sleep 100",
            "",
            "compiler gave no answer within 2 s; raise --timeout",
        ),
        ("", "echo 'out of triples' >&2; exit 9", "| out of triples"),
        (
            "",
            "[ $4 = 1 ] && sleep 0.3 && kill -KILL $$; exec sleep 100",
            "P2's machine toward P1) stopped early (signal: 9",
        ),
        (
            "",
            "trap '' TERM; exec sleep 100",
            "gave no answer within 2 s; raise --timeout",
        ),
    ] {
        tbbs(
            &stand_in(compiler, machine),
            &format!("{SEEDGEN} --timeout 2"),
        )
        .exits(3)
        .complains(cause);
    }
}

#[test]
fn a_failed_mac_check_is_an_abort_and_not_a_crash() {
    let folder = stand_in("", "echo 'MacCheck Failure' >&2; exit 1");
    tbbs(&folder, &format!("{SEEDGEN} --protocol mascot"))
        .exits(1)
        .complains("failed MP-SPDZ's MAC check");
}

#[test]
fn another_failed_check_is_an_abort_and_a_refusal_to_run_names_its_remedy() {
    for (said, status, told) in [
        ("Sacrifice fail", 1, "checks of OTs, triples or commitments"),
        ("The security of KOS15 is unclear", 3, "USE_KOS = 0"),
    ] {
        let folder = stand_in("", &format!("echo '{said}' >&2; exit 1"));
        tbbs(&folder, &format!("{SEEDGEN} --protocol mascot"))
            .exits(status)
            .complains(told);
    }
}

#[test]
fn a_builds_own_warning_is_in_the_result() {
    let folder = replaying("mascot", "echo 'WARNING: insecure preprocessing' >&2; cat");
    let entry = &recorded_run(&folder, "mascot").exits(0).scenarios()[0];
    assert_eq!(
        entry["mp_spdz"]["warning"],
        "WARNING: insecure preprocessing"
    );
}

#[test]
fn an_interrupt_leaves_no_process_or_file() {
    let folder = stand_in("", "exec sleep 100");
    let mut child = command(&folder, SEEDGEN).spawn().unwrap();
    while folder.read("pids").lines().count() < 2 && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(10));
    }
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 1);
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_nothing_is_left(&folder);
}

/// Runs the scenario whose machines' output is in tests/recorded. What they open depends only on
/// the scenario's seed.
fn recorded_run(folder: &Folder, protocol: &str) -> Ran {
    let file = json!({
        "parties": 2,
        "threshold": 2,
        "engine": "mp-spdz",
        "protocol": protocol,
        "scheme": "bbs",
        "pcg": { "slots": 2, "tau": 1 },
        "steps": [{
            "sign": { "ssid": 1, "signers": [1, 2], "message": ["m"], "expect": "signature" },
        }],
    });
    tbbs(
        folder.write("recorded.json", file.to_string()),
        "run recorded.json --json",
    )
}

fn replaying(protocol: &str, filter: &str) -> Folder {
    let recording = in_checkout(&format!("tests/recorded/{protocol}"));
    stand_in(
        "",
        &format!("{filter} < {recording}.out; cat {recording}-$4.err >&2"),
    )
}

#[test]
fn recorded_output_gives_a_signature_and_the_reported_traffic() {
    for protocol in ["semi", "mascot"] {
        let entry = &recorded_run(&replaying(protocol, "cat"), protocol)
            .exits(0)
            .scenarios()[0];
        let stderr = fs::read_to_string(format!(
            "{}/tests/recorded/{protocol}-0.err",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        let megabytes: f64 = stderr
            .split("Data sent = ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap();
        // The rest is the key checks, which do not go through MP-SPDZ.
        let rest = entry["communication"]["setup"]["parties"]["1"]["bytes"]
            .as_f64()
            .unwrap()
            - megabytes * 1e6;
        assert!((1000.0..2000.0).contains(&rest), "{rest}");
    }
}

#[test]
fn wrong_output_gives_no_keys() {
    for (protocol, filter) in [
        ("semi", "sed s/7/8/"),
        ("mascot", "sed s/7/8/"),
        ("semi", "sed 's/^out/out x/'"),
    ] {
        assert_eq!(
            recorded_run(&replaying(protocol, filter), protocol)
                .exits(1)
                .scenarios()[0]["real"]["setup"],
            "abort"
        );
    }
}

fn installation() -> PathBuf {
    std::path::absolute(
        std::env::var_os("MP_SPDZ_HOME").expect("MP_SPDZ_HOME names an installation"),
    )
    .unwrap()
}

#[test]
#[ignore = "needs MP-SPDZ"]
fn real_mp_spdz_passes_its_scenarios() {
    let folder = Folder::new();
    let line = format!(
        "run {} --json --mp-spdz {}",
        in_checkout("mpc/scenarios"),
        quoted(&installation())
    );
    let entries = folder.tbbs(&line).exits(0).scenarios();
    assert!(entries.len() >= 18 && entries.iter().all(|entry| entry["verdict"] == "pass"));
    folder.assert_no_temporary_files();
}

#[test]
#[ignore = "needs MP-SPDZ"]
fn real_mp_spdz_signs_over_encrypted_channels() {
    for flags in [
        "--protocol semi --scheme ietf --preset regular --c 2 --tau 2",
        "--protocol mascot --preset toy",
    ] {
        let line = format!(
            "seedgen --engine mp-spdz {flags} --slots 8 --parties 3 --threshold 2 --transport tcp \
             --json --mp-spdz {}",
            quoted(&installation())
        );
        assert_eq!(
            Folder::new().tbbs(&line).exits(0).json()["runs"][0]["signature_valid"],
            true
        );
    }
}

/// With `RECORD=1`, this writes tests/recorded anew.
#[test]
#[ignore = "needs MP-SPDZ"]
fn real_mp_spdz_prints_what_was_recorded() {
    let home = quoted(&installation());
    let recorded = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/recorded");
    for protocol in ["semi", "mascot"] {
        let taps = Folder::new();
        let tap = quoted(&taps.path(protocol));
        let compiler =
            format!(r#"shift 2; PATH=${{PATH#*:}} exec python3 -B {home}/compile.py "$@""#);
        let machine = format!(
            r#"LD_LIBRARY_PATH={home} {home}/{protocol}-party.x "$@" 2> {tap}-$4.err | tee {tap}-$4.out; cat {tap}-$4.err >&2"#
        );
        recorded_run(&stand_in(&compiler, &machine), protocol).exits(0);
        let opened = |side: u8| {
            let printed = taps.read(&format!("{protocol}-{side}.out"));
            printed
                .split_inclusive('\n')
                .filter(|line| line.starts_with("out") || *line == "end\n")
                .collect::<String>()
        };
        if std::env::var_os("RECORD").is_some() {
            fs::write(recorded.join(format!("{protocol}.out")), opened(0)).unwrap();
            for name in [0, 1].map(|side| format!("{protocol}-{side}.err")) {
                let statistics = taps
                    .read(&name)
                    .replace(&format!("{}/", installation().display()), "");
                fs::write(recorded.join(&name), statistics).unwrap();
            }
        }
        let expected = fs::read_to_string(recorded.join(format!("{protocol}.out"))).unwrap();
        assert!(opened(0) == expected && opened(1) == expected);
    }
}
