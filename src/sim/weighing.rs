//! What the independent samples add to the checks of the coupled run, and what they take away.

use super::{
    checks::{Fact, Findings, Gap, IN_THE_SAMPLES, Judgement},
    coupling::Coverage,
    sampling::Sampled,
    stack::Stack,
    terms::{Check, Label},
};

/// Amends the sessions' judgements, and returns whether chance explains a difference in them. `stack` is
/// the first session's.
pub fn weigh_samples(
    judgements: &mut [Judgement],
    stack: &Stack<'_>,
    sampled: Option<&Sampled>,
    may_differ_by_chance: bool,
) -> bool {
    let difference = sampled.and_then(|sampled| sampled.difference.as_ref());
    let mut violations = judgements.iter().flat_map(|session| &session.violations);
    let coupled_runs_differ = violations.any(|violation| violation.compares_facts());

    let is_unconfirmed = coupled_runs_differ && may_differ_by_chance && difference.is_none();
    for session in judgements.iter_mut().filter(|_| is_unconfirmed) {
        (session.violations).retain(|violation| !violation.compares_facts());
    }
    let Some(sampled) = sampled else { return false };
    let samples = sampled.samples;

    // A difference that the coupled run has shown is told from there, round by round.
    if let Some(((session, fact), tally)) = difference.filter(|_| !coupled_runs_differ) {
        let mut findings = Findings::new(fact.check());
        let detail = format!(
            "Of {} independent samples, {} have it only in the real world and {} only in the ideal one that {fact}.",
            tally.samples, tally.real_only, tally.ideal_only
        );
        findings.differ(IN_THE_SAMPLES, 0, [None; 2], detail);
        if matches!(fact, Fact::Setup { .. }) {
            findings.relabel(Label::Security);
        }
        let judgement = &mut judgements[*session];
        *judgement.instances.entry(fact.check()).or_default() += samples as usize;
        judgement.violations.extend(findings.violations);
    }

    let first = &mut judgements[0];
    if let Some(advantage) = sampled.advantage {
        let mut findings = Findings::new(Check::Advantage);
        if advantage.is_significant() {
            findings.differ(IN_THE_SAMPLES, 0, [None; 2], advantage.to_string());
        }
        first.instances.insert(Check::Advantage, samples as usize);
        first.violations.extend(findings.violations);
    }

    let check = sampled
        .advantage
        .map_or(Check::SameOutcomes, |_| Check::Advantage);
    if !Coverage::of(stack.plan).is_complete() {
        let reason = "In the samples, the adversary neither sees nor changes a message that the `hybrid` engine lacks.";
        first.gaps.insert(Gap::new(check, reason));
    }
    if let Some((runs, cause)) = &sampled.failures {
        let reason = format!(
            "The adversary failed in {runs} runs of the samples, which count as they ended. The first error was: {cause}."
        );
        first.gaps.insert(Gap::new(check, reason));
    }
    is_unconfirmed
}
