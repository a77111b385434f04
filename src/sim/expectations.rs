//! Holds a run against what its scenario says should happen.

use super::environment::Testimony;
use super::{
    checks::{IN_THE_SAMPLES, Violation},
    coupling::Uncompared,
    scenario::{
        file::{OverallSetup, SetupOutcome, Worlds},
        plan::{Expect, Expectations, Expected, ExpectedSetup, PartySetup, Plan, Step},
    },
    terms::{Label, name_of},
    trace::{Outcome, Reason, SetupResult, StepResult, Trace, World},
};
use crate::{
    crypto::bbs::Signature,
    uc::{Address, PartyId},
};
use std::collections::{BTreeMap, BTreeSet};

/// What is kept of one world's run.
pub struct WorldRecord {
    pub world: World,
    pub trace: Trace,
    pub testimony: Testimony,
    pub complaints: Vec<String>,
    /// What the labels of `same_as` stand for, by step.
    pub signatures: BTreeMap<usize, Signature>,
}

/// One thing that is not as expected.
#[derive(Clone, PartialEq)]
pub struct Failure {
    pub label: Label,
    pub sentence: String,
}

impl Failure {
    fn policy(sentence: impl Into<String>) -> Self {
        Self {
            label: Label::Policy,
            sentence: sentence.into(),
        }
    }

    fn security(sentence: impl Into<String>) -> Self {
        Self {
            label: Label::Security,
            sentence: sentence.into(),
        }
    }
}

/// An outside program's reasons are its own affair.
pub fn unmet_in(plan: &Plan, worlds: &[&WorldRecord], compare_reasons: bool) -> Vec<Failure> {
    let mut failures = Vec::new();
    // After a crash, nothing else is as expected either.
    if worlds[0].trace.crashes().next().is_some() {
        return failures;
    }
    let bound = worlds
        .iter()
        .filter(|record| record.world == World::Real || plan.expect.worlds != Worlds::Differ);
    let unmet: Vec<(World, Vec<Failure>)> = bound
        .map(|record| (record.world, unmet(plan, record, compare_reasons)))
        .collect();
    for (world, own) in &unmet {
        for failure in own {
            let in_both =
                unmet.len() == 2 && unmet.iter().all(|(_, other)| other.contains(failure));
            let place = match (in_both, world) {
                (true, World::Ideal) => continue,
                (true, World::Real) => "both worlds".into(),
                _ if plan.black_box => "this run".into(),
                _ => format!("the {} world", name_of(world)),
            };
            failures.push(Failure {
                label: failure.label,
                sentence: format!("In {place}, {}.", failure.sentence),
            });
        }
    }
    failures
}

pub fn of_checks(
    expect: &Expect,
    uncompared: Option<&Uncompared>,
    violations: &[Violation],
) -> Vec<Failure> {
    let mut failures = Vec::new();
    let mut reported = BTreeSet::new();
    let is_compared = uncompared.is_none();
    let to_differ = expect.worlds == Worlds::Differ;
    match violations
        .iter()
        .find(|violation| violation.separates_worlds())
    {
        Some(first) if !to_differ => {
            reported.insert((first.check, first.label));
            let place = match first.code.as_str() {
                IN_THE_SAMPLES => "the samples".into(),
                _ => format!("round {}", first.round),
            };
            let sentence = format!(
                "The worlds part in {place} ({}). {}",
                name_of(&first.check),
                first.detail
            );
            failures.push(Failure {
                label: first.label,
                sentence,
            });
        }
        None if to_differ && !is_compared => failures.push(Failure::policy(
            "The worlds were to differ, but they were not compared.",
        )),
        None if to_differ => failures.push(Failure::policy(
            "The worlds were to differ, but they agree.",
        )),
        _ => {}
    }
    if expect.worlds == Worlds::NotCompared && is_compared {
        failures.push(Failure::policy(
            "The worlds were not to be compared, but a simulator covers the run.",
        ));
    }
    if let Some(why) = uncompared.filter(|_| expect.worlds == Worlds::Compared) {
        failures.push(Failure::policy(format!(
            "The worlds were to be compared, but this run has no ideal world. {why}."
        )));
    }
    let allowed = |check| {
        expect
            .violations
            .as_ref()
            .map_or(to_differ, |listed| listed.contains(&check))
    };
    for Violation {
        check,
        label,
        detail,
        ..
    } in violations
    {
        if !allowed(*check) && reported.insert((*check, *label)) {
            failures.push(Failure {
                label: *label,
                sentence: format!("The check {} tripped. {detail}", name_of(check)),
            });
        }
    }
    for check in expect.violations.iter().flatten() {
        if violations.iter().all(|violation| violation.check != *check) {
            failures.push(Failure::policy(format!(
                "The check {} was to trip, but it did not.",
                name_of(check)
            )));
        }
    }
    failures
}

fn unmet(plan: &Plan, record: &WorldRecord, compare_reasons: bool) -> Vec<Failure> {
    let mut unmet: Vec<_> = record.complaints.iter().map(Failure::policy).collect();
    unmet.extend(setup(&plan.expect.setup, record));
    for (index, (step, result)) in plan.steps.iter().zip(record.trace.steps()).enumerate() {
        // A black box that does not sign has played no step.
        if plan.black_box && result.start.is_none() && result.verdict.is_none() {
            continue;
        }
        let mut label = Label::Policy;
        let sentences = match step {
            // A black box may refuse whatever it likes after an attack.
            Step::Sign(sign) if plan.black_box && sign.expect.is_empty() => Vec::new(),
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

fn setup(expected: &ExpectedSetup, record: &WorldRecord) -> Vec<Failure> {
    match (expected, record.trace.setup().value) {
        (ExpectedSetup::Overall(OverallSetup::Ok), Err(abort)) => {
            vec![Failure::policy(format!(
                "setup was to succeed, but it aborted: {abort}"
            ))]
        }
        (ExpectedSetup::Overall(OverallSetup::Abort), Ok(_)) => {
            vec![Failure::security("setup was to abort, but it succeeded")]
        }
        (ExpectedSetup::Overall(_), _) => Vec::new(),
        (ExpectedSetup::Each(parties), _) => {
            let results = record.trace.setup_by_party();
            let judge = |(party, expected)| {
                party_setup(party, expected, &results[party].value, record.world)
            };
            parties.iter().filter_map(judge).collect()
        }
    }
}

/// An ideal party gets a bare abort, so who caught whom, where and why binds only the real world.
fn party_setup(
    party: &PartyId,
    expected: &PartySetup,
    result: &SetupResult,
    world: World,
) -> Option<Failure> {
    let abort = match (expected.outcome, result) {
        (SetupOutcome::Ok, Ok(_)) => return None,
        (SetupOutcome::Ok, Err(abort)) => {
            return Some(Failure::policy(format!(
                "{party} was to finish setup, but it aborted: {abort}"
            )));
        }
        (SetupOutcome::Abort, Ok(_)) => {
            return Some(Failure::security(format!(
                "{party} was to abort setup, but it finished"
            )));
        }
        (SetupOutcome::Abort, Err(abort)) => abort,
    };
    let PartySetup {
        reason,
        at,
        culprit,
        missing,
        ..
    } = expected;
    let unmet = [
        reason
            .filter(|reason| *reason != abort.cause)
            .map(|reason| format!("for the reason {}", name_of(&reason))),
        at.as_ref()
            .filter(|at| **at != abort.at.to_string())
            .map(|at| format!("at {at}")),
        culprit
            .filter(|culprit| Some(*culprit) != abort.culprit)
            .map(|culprit| format!("with the culprit {culprit}")),
        missing
            .filter(|missing| *missing != abort.missing)
            .map(|missing| format!("with {missing} missing")),
    ];
    let unmet: Vec<String> = unmet.into_iter().flatten().collect();
    (world == World::Real && !unmet.is_empty()).then(|| {
        let code = name_of(&abort.cause);
        Failure::policy(format!(
            "{party} was to abort setup {}, but its abort is {code}: {abort}",
            unmet.join(" and ")
        ))
    })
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
