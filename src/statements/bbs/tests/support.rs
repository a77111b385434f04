//! What the tests share.

use crate::{
    input::{Text, USUAL_MIB, problem::ScenarioError},
    runtime::program::Outside,
    statements::{
        bbs::{
            scenario::{Case, Overrides},
            trial::Trial,
        },
        corpus,
    },
    uc::Fault,
};
use serde_json::Value;

/// As [`crate::Scenario`] has them, but with the plan and the traces in reach.
impl Case {
    pub fn from_json(json: &str) -> Result<Self, ScenarioError> {
        Self::from_text(&Text::from_bytes("scenario", json.as_bytes(), USUAL_MIB)?)
    }

    pub fn built_in(name: &str) -> Option<Self> {
        Some(Self::from_text(&corpus::find(name)?.text().unwrap()).unwrap())
    }

    pub fn run(&self) -> Result<Trial, Fault> {
        self.run_outside(&Outside::default())
    }
}

pub fn scenario(file: Value) -> Case {
    Case::from_json(&file.to_string()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn run(file: Value) -> Trial {
    scenario(file).run().unwrap()
}

pub fn built_in(name: &str, overrides: Overrides) -> Trial {
    Case::built_in(name)
        .expect(name)
        .with(overrides)
        .unwrap()
        .run()
        .unwrap()
}

#[track_caller]
pub fn assert_passes(report: &Trial) {
    assert!(
        report.passed(),
        "{}: {:#?}",
        report.scenario.name,
        report.failures
    );
}
