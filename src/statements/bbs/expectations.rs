//! Holds a run against what its scenario says should happen.

use super::{
    environment::AdversaryLog,
    outcome::{Outcome, Reason},
    scenario::plan::{Expectations, Expected, Plan, Step},
    trace::{StepResult, Trace},
};
use crate::{
    crypto::bbs::Signature,
    sim::{
        conclusion::{Failure, placed},
        expectation::unmet_setup,
        file::Worlds,
        terms::{Label, World, name_of},
    },
    uc::Address,
};
use std::collections::{BTreeMap, BTreeSet};

/// What is kept of one world's run.
pub struct WorldRecord {
    pub world: World,
    pub trace: Trace,
    pub adversary_log: AdversaryLog,
    pub complaints: Vec<String>,
    /// What the labels of `same_as` stand for, by step.
    pub signatures: BTreeMap<usize, Signature>,
}

/// An outside program's reasons are its own affair.
pub fn unmet_in(plan: &Plan, worlds: &[&WorldRecord], compare_reasons: bool) -> Vec<Failure> {
    // After a crash, nothing else is as expected either.
    if worlds[0].trace.crashes().next().is_some() {
        return Vec::new();
    }
    let bound = worlds
        .iter()
        .filter(|record| record.world == World::Real || plan.expect.worlds != Worlds::Differ);
    let unmet: Vec<(World, Vec<Failure>)> = bound
        .map(|record| (record.world, unmet(plan, record, compare_reasons)))
        .collect();

    placed(&unmet)
}

fn unmet(plan: &Plan, record: &WorldRecord, compare_reasons: bool) -> Vec<Failure> {
    let mut unmet: Vec<_> = record.complaints.iter().map(Failure::policy).collect();
    let results = record.trace.setup_by_party().iter();
    let aborts = results.filter_map(|(&party, result)| Some((party, result.value.err()?)));
    let telling = record.trace.setup().value.err();
    unmet.extend(unmet_setup(
        &plan.expect.setup,
        &aborts.collect(),
        telling,
        record.world,
    ));
    for (index, (step, result)) in plan.steps.iter().zip(record.trace.steps()).enumerate() {
        let mut label = Label::Policy;
        let sentences = match step {
            Step::Sign(sign) => outputs(&sign.expect, result, record, compare_reasons),
            Step::Tuple { expect, .. } => outputs(expect, result, record, compare_reasons),
            Step::Verify {
                expect: Some(expected),
                ..
            } if *expected != result.valid() => {
                if result.valid() == Some(true) && *expected == Some(false) {
                    label = Label::Security;
                }
                let words = |verdict: Option<bool>| {
                    verdict.map_or("nothing to verify".into(), |valid| valid.to_string())
                };
                vec![format!(
                    "expected {}, got {}",
                    words(*expected),
                    words(result.valid())
                )]
            }
            _ => Vec::new(),
        };
        unmet.extend(sentences.into_iter().map(|sentence| Failure {
            label,
            sentence: format!("step {}: {sentence}", index + 1),
        }));
    }
    unmet
}

fn outputs(
    expect: &Expectations,
    result: &StepResult,
    record: &WorldRecord,
    compare_reasons: bool,
) -> Vec<String> {
    let judge = |address: &Address| {
        let outcome = result.outcome(*address);
        let got = outcome.map_or("no output".into(), |outcome| describe(&outcome));
        let Some(Expected {
            kind,
            reason,
            same_as,
        }) = expect.get(address)
        else {
            return matches!(outcome, Some(Outcome::Ignored(_)))
                .then(|| format!("{address} has no `expect`, and got {got}"));
        };
        let kind = kind.as_ref()?;
        let wanted = reason.as_ref().map_or_else(
            || name_of(kind),
            |reason| format!("{} ({reason})", name_of(kind)),
        );
        let right_reason = |outcome: &Outcome| {
            !compare_reasons
                || reason.is_none()
                || outcome.reason().map(|reason| reason.code) == *reason
        };
        match (
            outcome.filter(|outcome| outcome.kind() == *kind && right_reason(outcome)),
            same_as,
        ) {
            (None, _) => Some(format!("expected {wanted} from {address}, got {got}")),
            (Some(outcome), Some(step))
                if outcome.signature() != record.signatures.get(step).copied() =>
            {
                Some(format!(
                    "expected the signature of step {} from {address}, got another one",
                    step + 1
                ))
            }
            _ => None,
        }
    };
    result
        .outputs
        .keys()
        .chain(expect.keys())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .filter_map(judge)
        .collect()
}

fn describe(outcome: &Outcome) -> String {
    let kind = name_of(&outcome.kind());
    outcome.reason().map_or_else(
        || kind.clone(),
        |Reason { code, words }| format!("{kind} ({code}: {words})"),
    )
}
