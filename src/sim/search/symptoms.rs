//! How a run fails, apart from who and when.
//!
//! One mistake trips many checks in many ways. So a run is known by the first rule that its real world
//! breaks. Only the `printed` model, whose ideal world is at fault too, is known by what trips.

use crate::{
    sim::{
        checks::Violation,
        run::Report,
        scenario::plan::Deviation,
        terms::{Check, Label, Model, Statement, name_of},
        trace::{Outcome, Shown, Trace},
    },
    uc::{AbortReason, Stage},
};
use std::collections::BTreeSet;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symptom {
    pub cause: String,
    pub weight: Weight,
}

/// A finding shows the worst that its cause was seen to do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Only the transcripts differ.
    Bytes,
    Policy,
    Security,
}

pub type Symptoms = BTreeSet<Symptom>;

fn kind(violation: &Violation) -> String {
    format!("{}/{}", name_of(&violation.check), violation.code)
}

fn weight(violation: &Violation) -> Weight {
    match (violation.label, violation.check) {
        (Label::Security, _) => Weight::Security,
        (_, Check::SameTranscript) => Weight::Bytes,
        _ => Weight::Policy,
    }
}

/// The earliest of the weightiest. A crash outweighs all, and a missing signature says least.
fn worst(report: &Report) -> Option<&Violation> {
    report.violations.iter().rev().max_by_key(|violation| {
        let Violation { check, .. } = violation;
        (
            *check == Check::NoCrash,
            weight(violation),
            *check != Check::Completeness,
        )
    })
}

/// The violation that shows one of the report's symptoms.
pub fn witness<'a>(report: &'a Report, symptom: &Symptom) -> &'a Violation {
    let named = report
        .violations
        .iter()
        .find(|violation| kind(violation) == symptom.cause);
    named
        .or(worst(report))
        .expect("a symptom comes from a violation")
}

/// A run in which an action could not apply shows nothing: its file would fail for that reason.
pub fn symptoms(report: &Report) -> Symptoms {
    let Some(worst) = worst(report).filter(|_| !report.has_complaints()) else {
        return Symptoms::new();
    };
    if report.scenario.plan.model == Model::Repaired {
        return [Symptom {
            cause: diagnose(report, worst),
            weight: weight(worst),
        }]
        .into();
    }
    // Nearly every other violation changes the transcript too.
    let telling = report.violations.iter().filter(|violation| {
        violation.check != Check::SameTranscript || worst.check == violation.check
    });
    telling
        .map(|violation| Symptom {
            cause: kind(violation),
            weight: Weight::Policy,
        })
        .collect()
}

fn diagnose(report: &Report, worst: &Violation) -> String {
    let first = &report.violations[0];
    if worst.check == Check::NoCrash {
        kind(worst)
    } else if report.scenario.plan.black_box {
        kind(first)
    } else if report.violations().contains(&Check::Freshness) {
        name_of(&Check::Freshness)
    } else if matches!(first.check, Check::Secrecy | Check::Binding) {
        name_of(&Check::Secrecy)
    } else if report.scenario.plan.backend().is_some() && first.round == 0 {
        let in_the_dkg = report
            .altered
            .first()
            .is_some_and(|tag| tag.stage == Stage::Keygen);
        if in_the_dkg { "the DKG" } else { "setup" }.into()
    } else {
        let rule = report
            .sessions()
            .find_map(|session| first_broken_rule(session, &session.ideal.as_ref().ok()?.trace));
        rule.unwrap_or_else(|| name_of(&worst.check))
    }
}

/// By what the ideal party did at the first output that differs.
fn first_broken_rule(report: &Report, ideal: &Trace) -> Option<String> {
    let real = &report.real.trace;
    let round = |trace: &Trace, output: &Shown<Outcome>| trace.events()[output.event].round;
    let outputs = real
        .steps()
        .iter()
        .zip(ideal.steps())
        .flat_map(|(real, ideal)| {
            real.outputs
                .iter()
                .filter_map(|(who, output)| Some((output, ideal.outputs.get(who)?)))
        });
    let has_bad_signature = report.violations().contains(&Check::Validity);
    let differing: Vec<_> = outputs
        .filter(|(got, due)| {
            got.value.kind() != due.value.kind()
                || round(real, got) != round(ideal, due) && got.value != Outcome::Pending
                || has_bad_signature
                    && got.value.signature() != due.value.signature()
                    && report.scenario.plan.statement == Statement::Signing
        })
        .collect();
    // A party that should have refused changes the other signers' outputs too.
    let refusal = differing
        .iter()
        .find(|(_, due)| matches!(due.value, Outcome::Ignored(_)));
    let &(got, due) = refusal.or(differing.first())?;

    let has_action = |is_it: fn(Deviation) -> bool| {
        report
            .scenario
            .plan
            .signs()
            .any(|(_, sign)| sign.actions.iter().any(|action| is_it(action.deviation)))
    };
    let is_late = got.value == Outcome::Pending || round(real, got) > round(ideal, due);
    let rule = match (got.value, due.value) {
        (_, Outcome::Ignored(refusal)) => return Some(name_of(&refusal)),
        (Outcome::Ignored(_), _) => "admission",
        (_, Outcome::Abort(AbortReason::MissingShare)) if is_late => "the deadline",
        _ if has_action(|deviation| matches!(deviation, Deviation::Flood(100..))) => "the buffer",
        _ if has_action(|deviation| matches!(deviation, Deviation::Malformed { .. })) => "decoding",
        (
            Outcome::Signature(_),
            Outcome::Abort(AbortReason::InvalidSignature | AbortReason::ZeroDelta),
        ) if has_bad_signature => "verification",
        _ => "which shares count",
    };
    Some(rule.into())
}
