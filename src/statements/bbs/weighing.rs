//! What the independent samples add to the checks of the coupled run, and what they take away.

use super::{
    checks::{Fact, SessionFact},
    coupling::Coverage,
    stack::Stack,
};
use crate::sim::{
    sampling::{Difference, Sampled},
    terms::Label,
    violation::{Findings, Gap, IN_THE_SAMPLES, Judgement},
};

/// Amends the sessions' judgements, and returns whether chance explains a difference in them. `stack` is
/// the first session's.
pub fn weigh_samples(
    judgements: &mut [Judgement],
    stack: &Stack<'_>,
    sampled: Option<&Sampled>,
    difference: Option<&Difference<SessionFact>>,
    may_differ_by_chance: bool,
) -> bool {
    let mut violations = judgements.iter().flat_map(|session| &session.violations);
    let coupled_runs_differ = violations.any(|violation| violation.compares_facts());

    let is_unconfirmed = coupled_runs_differ && may_differ_by_chance && difference.is_none();
    for session in judgements.iter_mut().filter(|_| is_unconfirmed) {
        (session.violations).retain(|violation| !violation.compares_facts());
    }
    let Some(sampled) = sampled else { return false };

    // A difference that the coupled run has shown is told from there, round by round.
    if let Some(difference) = difference.filter(|_| !coupled_runs_differ) {
        let (session, fact) = &difference.fact;
        let mut findings = Findings::new(fact.check());
        findings.instances = sampled.samples as usize;
        findings.differ(IN_THE_SAMPLES, 0, [None; 2], difference.sentence(fact));
        if matches!(fact, Fact::Setup { .. }) {
            findings.relabel(Label::Security);
        }
        judgements[*session].add(findings);
    }

    let first = &mut judgements[0];
    sampled.amend(first);
    if !Coverage::of(stack.plan).is_complete() {
        let reason = "In the samples, the adversary neither sees nor changes a message that the `hybrid` engine lacks.";
        first.gaps.insert(Gap::new(sampled.check(), reason));
    }
    is_unconfirmed
}
