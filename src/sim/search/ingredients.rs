//! What is unusual about a scenario. Two causes can share a symptom, and this tells them apart.

use super::symptoms::symptoms;
use crate::{
    sim::{
        run::Report,
        scenario::{
            file::{SignFile, StepFile, TupleFile},
            plan::Step,
        },
        terms::{Model, name_of},
    },
    uc::Refusal,
};
use std::collections::BTreeSet;

/// Coarse on purpose: every action that shows one flaw should count as the same finding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ingredient {
    SetupAction,
    SigningAction,
    Restart,
    SsidOutOfRange,
    WrongSignerCount,
    RepeatedSlot,
    /// A slot is asked for under two signer sets.
    OtherSigners,
}

pub type Ingredients = BTreeSet<Ingredient>;

pub fn ingredients(report: &Report) -> Ingredients {
    match report.scenario.plan.model {
        Model::Printed => of_a_gap(report),
        Model::Repaired => of_a_second_use(report),
    }
}

/// A symptom of the `repaired` model names its rule, and only the guard of slots can break in several ways.
fn of_a_second_use(report: &Report) -> Ingredients {
    let plan = &report.scenario.plan;
    let restarts = |step: &Step| {
        matches!(step, Step::Restart(_))
            || matches!(step, Step::Sign(sign) if !sign.crash.is_empty())
    };
    let slots = || plan.steps.iter().filter_map(Step::slot);
    let has_other_signers = slots()
        .any(|one| slots().any(|other| one.ssid == other.ssid && one.signers != other.signers));
    let is_about_slots = symptoms(report)
        .iter()
        .any(|symptom| symptom.cause == name_of(&Refusal::SlotUsed));
    let present = [
        (Ingredient::Restart, plan.steps.iter().any(restarts)),
        (Ingredient::OtherSigners, has_other_signers),
    ];
    present
        .into_iter()
        .filter_map(|(ingredient, is_present)| (is_about_slots && is_present).then_some(ingredient))
        .collect()
}

fn of_a_gap(report: &Report) -> Ingredients {
    let file = &report.scenario.file;
    let slots = report.scenario.plan.session.pcg.slots() as i128;
    let mut found = Ingredients::new();
    let mut used = BTreeSet::new();
    let mut note = |ingredient, present: bool| found.extend(present.then_some(ingredient));
    note(Ingredient::SetupAction, !file.setup.is_empty());
    for step in &file.steps {
        note(
            Ingredient::SigningAction,
            matches!(step, StepFile::Sign(sign) if !sign.adversary.is_empty()),
        );
        note(Ingredient::Restart, matches!(step, StepFile::Restart(_)));
        if let StepFile::Sign(SignFile { ssid, signers, .. })
        | StepFile::Tuple(TupleFile { ssid, signers, .. }) = step
        {
            note(Ingredient::SsidOutOfRange, !(0..slots).contains(ssid));
            note(
                Ingredient::WrongSignerCount,
                signers.len() as u64 != file.threshold,
            );
            note(
                Ingredient::RepeatedSlot,
                !used.insert(ssid.rem_euclid(slots)),
            );
        }
    }
    found
}
