//! A folder with a program under test, and the parts of scenarios for it.

use crate::common::{Folder, Ran};
use serde_json::{Value, json};
use std::{process::Command, sync::LazyLock};

pub const DKG: &str = include_str!("../../examples/python_dkg.py");
pub const TOY: &str = include_str!("toy.py");

/// The interpreter itself, since a version manager's wrapper takes longer to start than a run.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let asked = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable)"])
        .output();
    shell_words::quote(Ran::from(asked.unwrap()).stdout.trim()).into()
});

pub struct Lab(pub Folder);

impl Lab {
    pub fn with(program: &str) -> Self {
        let folder = Folder::new();
        folder.write("party.py", program).write(
            "tbbs_party.py",
            include_str!("../../examples/tbbs_party.py"),
        );
        Self(folder)
    }

    /// The example, in which `sound` has become `faulty`.
    pub fn dkg_with(sound: &str, faulty: &str) -> Self {
        assert!(DKG.contains(sound));
        Self::with(&DKG.replacen(sound, faulty, 1))
    }

    pub fn command(faults: &str) -> String {
        shell_words::quote(&format!("{} -S party.py {faults}", *PYTHON)).into()
    }

    pub fn tbbs(&self, line: &str, faults: &str) -> Ran {
        self.0
            .tbbs(&format!("{line} --black-box {}", Self::command(faults)))
    }

    /// Saves a 2-of-3 scenario with P3 corrupt, unless `keys` say otherwise.
    pub fn save(&self, keys: &Value) -> &Self {
        let mut file =
            json!({ "parties": 3, "threshold": 2, "corrupt": [3], "expect": { "setup": "any" } });
        file.as_object_mut()
            .unwrap()
            .extend(keys.as_object().unwrap().clone());
        self.0.write("a.json", file.to_string());
        self
    }

    pub fn result(&self, keys: &Value, faults: &str) -> Value {
        self.save(keys)
            .tbbs("run a.json --json", faults)
            .scenarios()
            .remove(0)
    }
}

/// P3's, with these further keys.
pub fn tamper(at: impl Into<Value>, how: &str, keys: Value) -> Value {
    let mut action = json!({ "party": 3, "do": "tamper", "at": at.into(), "how": how });
    action
        .as_object_mut()
        .unwrap()
        .extend(keys.as_object().unwrap().clone());
    action
}

pub fn in_setup(at: impl Into<Value>, how: &str, keys: Value) -> Value {
    json!({ "setup": [tamper(at, how, keys)] })
}

pub fn sign(ssid: u64, signers: &[u64], adversary: &[Value]) -> Value {
    json!({ "sign": { "ssid": ssid, "signers": signers, "message": [format!("m{ssid}")], "adversary": adversary } })
}

#[track_caller]
pub fn assert_passes(result: &Value) {
    assert_eq!(result["verdict"], "pass", "{}", result["failures"]);
}

#[track_caller]
pub fn assert_trips(result: &Value, check: &str) {
    let has_it = result["violations"]
        .as_array()
        .unwrap()
        .contains(&check.into());
    assert!(
        has_it && result["verdict"] == "fail",
        "no {check} in {result:#}"
    );
}
