//! What is unusual about a scenario. Two causes can share a symptom, and this tells them apart.

use crate::{
    sim::search::symptom::Ingredients,
    statements::bbs::{
        scenario::file::{SignFile, StepFile, TupleFile},
        terms::Model,
        trial::Trial,
    },
};
use std::collections::BTreeSet;

/// Coarse on purpose: every action that shows one flaw should count as the same finding.
#[derive(Clone, Copy, strum::IntoStaticStr)]
enum Ingredient {
    SetupAction,
    SigningAction,
    Restart,
    SsidOutOfRange,
    WrongSignerCount,
    RepeatedSlot,
}

pub fn ingredients(report: &Trial) -> Ingredients {
    let file = &report.scenario.file;
    let slots = report.scenario.plan.session.pcg.slots() as i128;
    let mut found = Ingredients::new();
    // There, a symptom names its cause by itself.
    if file.model == Model::Repaired {
        return found;
    }
    let mut used = BTreeSet::new();
    let mut note = |ingredient: Ingredient, present: bool| {
        found.extend(present.then_some(<&str>::from(ingredient)))
    };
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
