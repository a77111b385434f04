//! The symptoms of a run of threshold BBS+.
//!
//! One mistake trips many checks in many ways. So a run is known by the first rule that its real world
//! breaks. Only the `printed` model, whose ideal world is at fault too, is known by what trips.

use crate::{
    protocols::interfaces::{AbortReason, Stage},
    sim::{
        search::symptom::{Gravity, Symptom, Symptoms, kind, weight, worst},
        terms::{Check, name_of},
        violation::Violation,
    },
    statements::bbs::{
        outcome::Outcome,
        scenario::attacks::Deviation,
        terms::{Layer, Model},
        trace::{Shown, Trace},
        trial::Trial,
    },
};

/// A run in which an action could not apply shows nothing: its file would fail for that reason.
pub fn symptoms(report: &Trial) -> Symptoms {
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
            weight: Gravity::Policy,
        })
        .collect()
}

fn diagnose(report: &Trial, worst: &Violation) -> String {
    let first = &report.violations[0];
    if worst.check == Check::NoCrash {
        kind(worst)
    } else if report.violations().contains(&Check::Freshness) {
        name_of(&Check::Freshness)
    } else if matches!(first.check, Check::Secrecy | Check::Binding) {
        name_of(&Check::Secrecy)
    } else if report.scenario.plan.backend().is_some() && first.round == 0 {
        let in_the_dkg = report
            .altered
            .first()
            .is_some_and(|tag| tag.stage() == Stage::Keygen);
        if in_the_dkg { "the DKG" } else { "setup" }.into()
    } else {
        let rule = report
            .sessions()
            .find_map(|session| first_broken_rule(session, &session.ideal.as_ref().ok()?.trace));
        rule.unwrap_or_else(|| name_of(&worst.check))
    }
}

/// By what the ideal party did at the first output that differs.
fn first_broken_rule(report: &Trial, ideal: &Trace) -> Option<String> {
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
                    && report.scenario.plan.statement == Layer::Signing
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
