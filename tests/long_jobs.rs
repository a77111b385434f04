//! A job that is too long is refused, and one that is cut short loses nothing that it has finished.
#![cfg(unix)]

mod common;

use common::{Folder, Ran};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::json;
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

/// Minutes of work.
const SLOW: &str = r#"{ "parties": 2, "threshold": 2, "pcg": { "preset": "paper", "slots": 1048576 },
    "steps": [{ "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"] } }] }"#;

fn signal(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

fn interrupted(child: Child, by: Signal) -> Ran {
    signal(&child, by);
    Ran::from(child.wait_with_output().unwrap()).exits(128 + by as i32)
}

/// Reads standard error up to a line that has `text`, and returns all of that.
fn until_it_says(child: &mut Child, text: &str) -> String {
    let mut stderr = BufReader::with_capacity(1, child.stderr.as_mut().unwrap());
    let mut said = String::new();
    while !said.contains(text) {
        assert!(stderr.read_line(&mut said).unwrap() > 0, "{said}");
    }
    said
}

#[test]
fn every_command_refuses_too_much_work_at_once() {
    let folder = Folder::new();
    let steps: Vec<_> = (0..16)
        .map(|ssid| json!({ "tuple": { "ssid": ssid, "signers": [1, 2] } }))
        .collect();
    let spanned = json!({ "parties": 3, "threshold": 2, "statement": "preprocessing", "pcg": { "preset": "paper", "slots": 1 << 20 }, "steps": steps });
    folder.write("span.json", spanned.to_string());
    folder
        .tbbs("committee 127.0.0.1:1 127.0.0.1:2 --out .")
        .exits(0);
    let large = "--preset paper --slots 2^22 --tau 256";
    for line in [
        "run span.json".into(),
        format!("seedgen {large}"),
        format!("bench expand {large}"),
        format!("bench online {large}"),
        format!("party --committee committee.json --identity party-1.pem {large}"),
    ] {
        folder
            .tbbs(&line)
            .exits(2)
            .complains("and the limit is 2^4");
    }
}

#[test]
fn a_long_run_reports_progress_and_an_interrupt_keeps_what_is_finished() {
    let folder = Folder::new();
    folder
        .write("a.json", folder.tbbs("show two-of-two").stdout)
        .write("b.json", SLOW);
    let mut child = folder
        .command("run . --threads 1 --json --junit r.xml --html r.html")
        .spawn()
        .unwrap();
    assert!(until_it_says(&mut child, "1 of 2 done").starts_with("estimate: roughly"));

    let result = interrupted(child, Signal::SIGINT).json();
    assert_eq!(
        [&result["complete"], &result["summary"]["pass"]],
        [&json!(false), &json!(1)]
    );
    let junit = folder.read("r.xml");
    assert!(
        junit.contains(r#"name="two-of-two""#)
            && junit.contains(r#"name="incomplete""#)
            && junit.contains(r#"errors="1""#)
    );
    assert!(folder.read("r.html").contains(r#""complete":false"#));
}

#[test]
fn an_interrupted_sweep_writes_its_finished_points() {
    let folder = Folder::new();
    let line =
        "seedgen --preset toy --tau 1,64 --slots 2^16 --threads 1 --json --csv r.csv --svg r.svg";
    let mut child = folder.command(line).spawn().unwrap();
    until_it_says(&mut child, "1 of 2 done");

    let result = interrupted(child, Signal::SIGTERM).json();
    assert_eq!(
        (
            &result["complete"],
            result["runs"].as_array().unwrap().len()
        ),
        (&json!(false), 1)
    );
    assert!(
        folder
            .read("r.csv")
            .lines()
            .skip(1)
            .all(|line| line.ends_with(",false"))
    );
    assert!(folder.read("r.svg").contains("incomplete"));
}

#[test]
fn a_search_saves_a_finding_while_it_runs_and_outlives_a_hangup_under_nohup() {
    let folder = Folder::new();
    let mut nohup = Command::new("nohup");
    nohup
        .arg(env!("CARGO_BIN_EXE_tbbs"))
        .args("search --flaw no-deadline --seconds 120 --json".split(' '));
    let mut child = nohup
        .current_dir(folder.path("."))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !fs::read_dir(folder.path("findings")).is_ok_and(|mut files| files.next().is_some()) {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(10));
    }
    signal(&child, Signal::SIGHUP);
    sleep(Duration::from_millis(300));

    let result = interrupted(child, Signal::SIGTERM).json();
    assert_eq!(result["complete"], false);
    folder
        .tbbs(&format!(
            "run {}",
            result["findings"][0]["file"].as_str().unwrap()
        ))
        .exits(1);
}

#[test]
fn the_time_limit_ends_a_batch_early() {
    let result = Folder::new()
        .tbbs("search --engine native --statement composed --seconds 0.01 --threads 1 --json")
        .exits(0)
        .json();
    assert!(result["runs"].as_u64().unwrap() <= 1);
}

#[cfg(target_os = "linux")]
#[test]
fn one_output_that_fails_does_not_cancel_the_others() {
    let folder = Folder::new();
    for (line, files) in [
        (
            "run two-of-two --junit a.xml --html a.html",
            ["a.xml", "a.html"],
        ),
        (
            "seedgen --estimate-only --csv a.csv --svg a.svg",
            ["a.csv", "a.svg"],
        ),
    ] {
        let full = fs::File::create("/dev/full").unwrap();
        Ran::from(folder.command(line).stdout(full).output().unwrap())
            .exits(2)
            .complains("cannot write the result");
        assert!(files.iter().all(|file| !folder.read(file).is_empty()));
    }
    folder
        .tbbs("run two-of-two --junit /dev/full --html b.html")
        .exits(2)
        .prints("1 passed");
    assert!(folder.path("b.html").exists());
}

/// As GNU `timeout` does it.
#[test]
fn two_signals_at_once_before_any_result_still_leave_a_report() {
    for line in [
        "seedgen --preset paper --slots 2^18 --threads 1 --json",
        "search --engine native --statement composed --threads 1 --json",
    ] {
        let folder = Folder::new();
        let child = folder.command(line).spawn().unwrap();
        sleep(Duration::from_secs(1));
        signal(&child, Signal::SIGTERM);
        sleep(Duration::from_micros(200));
        assert_eq!(
            interrupted(child, Signal::SIGTERM).json()["complete"],
            false
        );
    }
}
