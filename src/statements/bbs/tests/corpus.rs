//! The built-in corpus covers the format and the gaps. tests/commands.rs runs it.

use crate::{
    input::Text,
    sim::{file::Worlds, terms::name_of},
    statements::{
        bbs::{
            scenario::{
                Case,
                action_file::{ActionKind, Malformation},
                file::{ScenarioFile, StepFile},
                setup_file::SetupKind,
            },
            terms::{Engine, Layer, Model},
        },
        corpus::ENTRIES,
    },
};
use clap::ValueEnum;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;

fn is_about_bbs(text: &Text) -> bool {
    let file: Value = text.parse().unwrap();
    file.get("statement")
        .is_none_or(|name| Layer::deserialize(name).is_ok())
}

pub fn all() -> Vec<Case> {
    ENTRIES
        .iter()
        .map(|entry| entry.text().unwrap())
        .filter(is_about_bbs)
        .map(|text| Case::from_text(&text).unwrap_or_else(|error| panic!("{error}")))
        .collect()
}

#[test]
fn every_scenario_has_its_own_name_a_lesson_and_expectations() {
    assert_eq!(
        ENTRIES
            .iter()
            .map(|entry| entry.name())
            .collect::<BTreeSet<_>>()
            .len(),
        ENTRIES.len()
    );
    let entries = ENTRIES
        .iter()
        .filter(|entry| is_about_bbs(&entry.text().unwrap()));
    for (entry, Case { name, file, .. }) in entries.zip(all()) {
        assert_eq!(name, entry.name());
        assert!(
            file.description.is_some_and(|lesson| lesson.ends_with('.')),
            "{name}"
        );
        assert_ne!(
            file.engine,
            Engine::MpSpdz,
            "{name} needs an outside program"
        );
        let silent = |step: &StepFile| match step {
            StepFile::Sign(step) => step.expect.is_none(),
            StepFile::Tuple(step) => step.expect.is_none(),
            StepFile::Verify(step) => step.expect.is_none(),
            StepFile::Tick(_) | StepFile::Restart(_) => false,
        };
        assert!(
            !file.steps.iter().any(silent),
            "{name} has a step that expects nothing"
        );
    }
}

#[test]
fn every_action_occurs() {
    fn missing<T: ValueEnum + serde::Serialize + PartialEq>(used: Vec<T>) -> Vec<String> {
        T::value_variants()
            .iter()
            .filter(|variant| !used.contains(variant))
            .map(name_of)
            .collect()
    }
    let files: Vec<_> = all().into_iter().map(|scenario| scenario.file).collect();
    let steps = files.iter().flat_map(|file| &file.steps);
    let actions = steps.flat_map(|step| {
        if let StepFile::Sign(sign) = step {
            &sign.adversary[..]
        } else {
            &[]
        }
    });
    let missing = [
        missing::<ActionKind>(actions.clone().map(|action| action.kind).collect()),
        missing::<Malformation>(
            actions
                .filter_map(|action| Malformation::from_str(action.how.as_ref()?, false).ok())
                .collect(),
        ),
        missing::<SetupKind>(
            files
                .iter()
                .flat_map(|file| &file.setup)
                .map(|action| action.kind)
                .collect(),
        ),
    ];
    assert_eq!(missing.concat(), [""; 0]);
}

/// A scenario without its model, its words and its expectations.
fn attack(scenario: &Case) -> ScenarioFile {
    let mut file = scenario.file.clone();
    (file.name, file.description, file.model, file.expect) = Default::default();
    for step in &mut file.steps {
        match step {
            StepFile::Sign(step) => step.expect = None,
            StepFile::Tuple(step) => step.expect = None,
            StepFile::Verify(step) => step.expect = None,
            StepFile::Tick(_) | StepFile::Restart(_) => {}
        }
    }
    file
}

#[test]
fn each_of_the_eleven_gaps_differs_as_printed_and_agrees_once_repaired() {
    let mut numbers = BTreeSet::new();
    for gap in all().iter().filter(|scenario| {
        scenario.name.starts_with("gap-") && scenario.plan.model == Model::Printed
    }) {
        numbers.insert(gap.name[4..6].parse::<u8>().unwrap());
        assert!(
            gap.plan.expect.worlds == Worlds::Differ && gap.plan.expect.violations.is_some(),
            "{}",
            gap.name
        );
        assert!(gap.run().unwrap().worlds_differ(), "{}", gap.name);
        let repaired = Case::built_in(&format!("{}-repaired", gap.name)).unwrap();
        assert_eq!(
            (repaired.plan.model, attack(&repaired)),
            (Model::Repaired, attack(gap))
        );
        assert_eq!(repaired.run().unwrap().violations(), [], "{}", gap.name);
    }
    assert_eq!(numbers, (1..=11).collect());
}
