//! What every run checks. Agreement alone proves little: two worlds with the same bug agree.

mod completeness;
mod evidence;
mod facts;

mod generation;
mod neighbours;
mod outcomes;
mod relations;
mod safety;
mod sessions;
mod setup;
mod span;
mod subject;
mod transcript;

use super::{environment::Played, secrecy, stack::Stack, terms::Layer};
use crate::sim::{
    terms::{Check, World},
    violation::{Findings, Gap, Judgement},
};
pub use facts::{Fact, SessionFact, facts};
use std::collections::BTreeSet;
use subject::Subject;

fn applicable(stack: &Stack<'_>) -> Vec<Check> {
    use Check::*;
    let plan = stack.plan;
    let mut checks = match plan.statement {
        Layer::Signing => vec![
            Completeness,
            Validity,
            Unforgeability,
            SingleUse,
            SameOutcomes,
            SameTranscript,
        ],
        Layer::Composed => vec![
            Completeness,
            Validity,
            Unforgeability,
            SingleUse,
            SameOutcomes,
            SameSetup,
        ],
        Layer::Preprocessing => vec![
            Completeness,
            SingleUse,
            SameOutcomes,
            SameSetup,
            SameRelations,
        ],
        Layer::Keygen | Layer::Seedgen => vec![Completeness, SameOutcomes, SameSetup],
    };
    if plan.backend().is_some() {
        checks.extend([Blame, TamperEvidence, SameMessages]);
        checks.extend((plan.statement != Layer::Seedgen).then_some(KeyAgreement));
        checks.extend((plan.statement != Layer::Keygen).then_some(Correlation));
    }
    checks.extend([Secrecy, Binding].into_iter().filter(|_| plan.secrecy));
    checks.extend((!plan.lineage.earlier.is_empty()).then_some(Freshness));
    checks.extend(stack.outside.signer.as_ref().map(|_| NoCrash));
    checks
}

/// `earlier` has the real runs of the sessions before this one.
pub fn run(
    stack: &Stack<'_>,
    real: &Played,
    ideal: Option<&Played>,
    earlier: &[Played],
) -> Judgement {
    let real = Subject::new(stack, World::Real, real);
    let ideal = ideal.map(|played| Subject::new(stack, World::Ideal, played));
    let each = |check: fn(&Subject<'_>, &mut Findings), findings: &mut Findings| {
        for subject in std::iter::once(&real).chain(&ideal) {
            check(subject, findings);
        }
    };
    let both = |check: fn([&Subject<'_>; 2], &mut Findings), findings: &mut Findings| {
        if let Some(ideal) = &ideal {
            check([&real, ideal], findings);
        }
    };

    let mut checks = applicable(stack);
    let comparisons = checks.extract_if(.., |check| ideal.is_none() && check.compares_worlds());
    let mut gaps: BTreeSet<_> = comparisons
        .map(|check| Gap::new(check, "It did not run, since there is no ideal world."))
        .collect();
    gaps.extend((stack.plan.secrecy_obstacle.iter()).map(|need| {
        Gap::new(
            Check::Secrecy,
            format!("It did not run, since it needs {need}."),
        )
    }));

    Judgement::of(&real, checks, gaps, |check, findings| match check {
        Check::NoCrash => safety::no_crash(&real, findings),
        Check::Freshness => sessions::freshness(&real, earlier, findings),
        Check::Completeness => {
            each(generation::completeness, findings);
            match stack.plan.statement {
                Layer::Preprocessing => each(relations::completeness, findings),
                _ => each(completeness::check, findings),
            }
        }
        Check::Validity => each(safety::validity, findings),
        Check::Unforgeability => {
            each(safety::unforgeability, findings);
            neighbours::check(&real, findings);
        }
        Check::SingleUse => each(safety::single_use, findings),
        Check::SameOutcomes => both(outcomes::check, findings),
        Check::SameTranscript => both(transcript::check, findings),
        Check::SameSetup if stack.plan.statement.is_setup_only() => {
            both(generation::same_fit, findings)
        }
        Check::SameSetup => each(setup::check, findings),
        Check::KeyAgreement => each(generation::key_agreement, findings),
        Check::Blame => generation::blame(&real, findings),
        Check::Correlation => generation::correlation(&real, findings),
        Check::TamperEvidence => {
            evidence::check(&real, findings);
            evidence::stops_at_once(&real, findings);
        }
        Check::Secrecy => generation::report(secrecy::examine(stack), &real, findings),
        Check::Binding => generation::report(secrecy::examine_hashes(stack), &real, findings),
        Check::SameMessages => both(generation::same_messages, findings),
        Check::SameRelations => both(relations::same_relations, findings),
        Check::Advantage => unreachable!("it is about the samples, and not about one run"),
        Check::KeyUsable | Check::NonceReuse | Check::Bias => {
            unreachable!("these are for black boxes")
        }
    })
}

impl Judgement {
    fn of(
        real: &Subject<'_>,
        mut checks: Vec<Check>,
        mut gaps: BTreeSet<Gap>,
        run: impl Fn(Check, &mut Findings),
    ) -> Self {
        // A crashed party gets no result, and to say so again would make two failures of one.
        if real.played.trace.crashes().next().is_some() {
            checks.retain(|&check| check != Check::Completeness);
            gaps.insert(Gap::new(
                Check::Completeness,
                "It did not run, since a program crashed.",
            ));
        }
        let mut judgement = Self {
            gaps,
            ..Self::default()
        };
        for check in checks {
            let mut findings = Findings::new(check);
            run(check, &mut findings);
            judgement.add(findings);
        }
        judgement.sort();
        judgement
    }
}
