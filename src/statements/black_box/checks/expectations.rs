//! Holds a run against what its scenario says should happen.

use crate::{
    protocols::interfaces::Cause,
    sim::{conclusion::Failure, expectation::unmet_setup, terms::World},
    statements::black_box::{
        run::record::{Ended, Ending, Record},
        scenario::plan::{Expected, Plan, Request, Step},
    },
    uc::{Abort, ByParty, Place},
};

impl Record {
    /// Why each honest party that has no key has none.
    pub fn setup_aborts(&self) -> ByParty<Abort> {
        let abort = |Ended {
                         event,
                         party,
                         ending,
                         ..
                     }: Ended<'_>| {
            let cause = match ending {
                Ending::Key(_) => return None,
                Ending::Crash(crash) if crash.is_a_hang() => Cause::Timeout,
                Ending::Crash(_) => Cause::Crash,
                Ending::Pending => Cause::NoResult,
                _ => Cause::Unspecified,
            };
            Some((
                party,
                Abort {
                    culprit: ending.culprit(),
                    ..Abort::new(cause, Place::Round(self.events[event].round))
                },
            ))
        };
        self.endings(&self.phases[0]).filter_map(abort).collect()
    }
}

/// In clauses.
pub fn unmet(plan: &Plan, record: &Record) -> Vec<Failure> {
    // After a crash, nothing else is as expected either.
    if record.has_crash() {
        return Vec::new();
    }
    let mut unmet: Vec<_> = record.script_error.iter().map(Failure::policy).collect();
    for (&index, cause) in &record.misses {
        unmet.push(Failure::policy(format!(
            "{} cannot apply: {cause}",
            plan.actions[index].title()
        )));
    }
    let aborts = record.setup_aborts();
    unmet.extend(unmet_setup(
        &plan.expect.setup,
        &aborts,
        aborts.values().next().copied(),
        World::Real,
    ));
    for (index, step) in plan.steps.iter().enumerate() {
        let failures = match step {
            Step::Request(request) => outputs(record, index, request)
                .into_iter()
                .map(Failure::policy)
                .collect(),
            Step::Verify {
                expect: Some(expected),
                ..
            } => Vec::from_iter(verdict(record, index, *expected)),
            Step::Verify { .. } | Step::Tick(_) | Step::Restart(_) => Vec::new(),
        };
        let placed = |failure: Failure| Failure {
            sentence: format!("step {}: {}", index + 1, failure.sentence),
            ..failure
        };
        unmet.extend(failures.into_iter().map(placed));
    }
    unmet
}

/// With no `expect` at all, a program may refuse whatever it likes.
fn outputs(record: &Record, step: usize, request: &Request) -> Vec<String> {
    let Some(phase) = record
        .phase_of(Some(step))
        .filter(|_| !request.expect.is_empty())
    else {
        return Vec::new();
    };
    let judge = |Ended { party, ending, .. }: Ended<'_>| {
        let got = ending.name();
        let Some(expected) = request.expect.get(&party) else {
            return matches!(ending, Ending::Ignored(_))
                .then(|| format!("{party} has no `expect`, and got {got}"));
        };
        let Expected { outcome, same_as } = expected.as_ref()?;
        if outcome != got {
            return Some(format!("expected {outcome} from {party}, got {got}"));
        }
        let earlier = (*same_as)?;
        let [own, theirs] = [ending.signed(), record.signature(earlier)]
            .map(|signed| signed.map(|signed| &signed.bytes));
        (own != theirs).then(|| {
            format!(
                "expected the signature of step {} from {party}, got another one",
                earlier + 1
            )
        })
    };
    record.endings(phase).filter_map(judge).collect()
}

fn verdict(record: &Record, step: usize, expected: Option<bool>) -> Option<Failure> {
    let got = record
        .verdicts
        .get(&step)?
        .as_ref()
        .map(|signed| signed.valid == Some(true));
    let words = |verdict: Option<bool>| {
        verdict.map_or("nothing to verify".into(), |valid| valid.to_string())
    };
    let sentence = format!("expected {}, got {}", words(expected), words(got));
    match (expected, got) {
        (Some(false), Some(true)) => Some(Failure::security(sentence)),
        _ => (expected != got).then(|| Failure::policy(sentence)),
    }
}
