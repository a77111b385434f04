//! Running the `tbbs` binary in a folder of its own.
#![allow(dead_code, reason = "each test file uses a part")]

use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};
use tbbs::{Report, Scenario};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("tmp")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A shell script that stands in for an outside program. A child writes it: a file that this
    /// process had open while another test forked could not be executed.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let install = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
        assert!(
            Command::new("sh")
                .args(["-c", install])
                .arg(self.path(name))
                .arg(body)
                .status()
                .unwrap()
                .success()
        );
        self.path(name)
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tbbs"));
        command
            .args(shell_words::split(line).unwrap())
            .current_dir(self.0.path());
        command
            .env("TMPDIR", self.path("tmp"))
            .env_remove("MP_SPDZ_HOME");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn tbbs(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    pub fn assert_no_temporary_files(&self) {
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0);
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(
        Output {
            status,
            stdout,
            stderr,
        }: Output,
    ) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: status.code(),
            stdout,
            stderr,
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in:\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The entries of `tbbs run --json`.
    pub fn scenarios(&self) -> Vec<Value> {
        self.json()["scenarios"].as_array().unwrap().clone()
    }
}

/// A path of the checkout, as one word of a command line.
pub fn in_checkout(path: &str) -> String {
    quoted(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
}

pub fn quoted(path: &Path) -> String {
    shell_words::quote(path.to_str().unwrap()).into()
}

/// The run of a built-in scenario with these keys replaced.
pub fn changed(name: &str, keys: Value) -> Report {
    let mut file: Value =
        serde_json::from_str(&Scenario::built_in(name).unwrap().to_json()).unwrap();
    file.as_object_mut()
        .unwrap()
        .extend(keys.as_object().unwrap().clone());
    Scenario::from_json(&file.to_string())
        .unwrap()
        .run()
        .unwrap()
}

/// The runs of `tbbs measure`.
pub fn measured(line: &str) -> Vec<Value> {
    let runs = Folder::new()
        .tbbs(&format!("measure {line} --json"))
        .exits(0)
        .json()["runs"]
        .take();
    runs.as_array().unwrap().clone()
}

/// Parts of the paths of the scenarios that take seconds.
pub const SLOW: [&str; 8] = [
    "scenarios/moduli/",
    "scenarios/silent/",
    "scenarios/triples/",
    "secret-seeds",
    "secret-transfers",
    "paper-preset",
    "many-slots",
    "scenarios/native/",
];

/// The corpus's files, quoted and in order, but for those with one of these parts in their path.
pub fn corpus_without(parts: &[&str]) -> Vec<String> {
    let entries = |folder: PathBuf| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let files = entries(Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios")).flat_map(entries);
    let mut files: Vec<String> = files.map(|file| quoted(&file)).collect();
    files.retain(|file| !parts.iter().any(|part| file.contains(part)));
    files.sort();
    files
}

pub fn quick_corpus() -> String {
    corpus_without(&SLOW).join(" ")
}

/// `cargo test` builds the examples, but `cargo test --test outside_signer` does not.
pub fn example(name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--example", name, "--message-format", "json"]);
    cargo
        .args(cfg!(feature = "peers").then_some("--features=peers"))
        .args(cfg!(feature = "benches").then_some("--features=benches"))
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    // What Cargo tells a test about its package would make build scripts run again.
    for (name, _) in std::env::vars().filter(|(name, _)| {
        name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") || name == "OUT_DIR"
    }) {
        cargo.env_remove(name);
    }
    let built = Ran::from(cargo.output().unwrap()).exits(0);
    let mut messages = built
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let artifact = messages
        .find(|message| message["target"]["name"] == name && message["executable"].is_string())
        .unwrap();
    artifact["executable"].as_str().unwrap().into()
}
