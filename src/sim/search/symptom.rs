//! How a run fails, apart from who and when.

use crate::sim::{
    conclusion::Conclusion,
    terms::{Check, Label, name_of},
    violation::Violation,
};
use std::collections::BTreeSet;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symptom {
    pub cause: String,
    pub weight: Gravity,
}

/// A finding shows the worst that its cause was seen to do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// Only the transcripts differ.
    Bytes,
    Policy,
    Security,
}

pub type Symptoms = BTreeSet<Symptom>;

pub fn kind(violation: &Violation) -> String {
    format!("{}/{}", name_of(&violation.check), violation.code)
}

pub fn weight(violation: &Violation) -> Gravity {
    match (violation.label, violation.check) {
        (Label::Security, _) => Gravity::Security,
        (_, Check::SameTranscript) => Gravity::Bytes,
        _ => Gravity::Policy,
    }
}

/// The earliest of the weightiest. A crash outweighs all, and a missing result says least.
pub fn worst(conclusion: &Conclusion) -> Option<&Violation> {
    conclusion.violations.iter().rev().max_by_key(|violation| {
        let Violation { check, .. } = violation;
        (
            *check == Check::NoCrash,
            weight(violation),
            *check != Check::Completeness,
        )
    })
}

/// The violation that shows one of the report's symptoms.
pub fn witness<'a>(conclusion: &'a Conclusion, symptom: &Symptom) -> &'a Violation {
    let named = conclusion
        .violations
        .iter()
        .find(|violation| kind(violation) == symptom.cause);
    named
        .or(worst(conclusion))
        .expect("a symptom comes from a violation")
}

/// What is unusual about a scenario. Two causes can share a symptom, and this tells them apart.
pub type Ingredients = BTreeSet<&'static str>;
