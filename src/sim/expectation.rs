//! Whether a world's setup has come to what the scenario expects.

use super::{
    conclusion::Failure,
    file::{ExpectedSetup, OverallSetup, PartySetup, SetupOutcome},
    terms::World,
};
use crate::uc::{Abort, ByParty, PartyId};

/// `aborts` has those of the honest parties, and `telling` is the one to name for them all.
pub fn unmet_setup(
    expected: &ExpectedSetup,
    aborts: &ByParty<Abort>,
    telling: Option<Abort>,
    world: World,
) -> Vec<Failure> {
    match (expected, telling) {
        (ExpectedSetup::Overall(OverallSetup::Ok), Some(abort)) => {
            vec![Failure::policy(format!(
                "setup was to succeed, but it aborted: {abort}"
            ))]
        }
        (ExpectedSetup::Overall(OverallSetup::Abort), None) => {
            vec![Failure::security("setup was to abort, but it succeeded")]
        }
        (ExpectedSetup::Overall(_), _) => Vec::new(),
        (ExpectedSetup::Each(parties), _) => {
            let judge =
                |(party, expected)| party_setup(party, expected, aborts.get(party).copied(), world);
            parties.iter().filter_map(judge).collect()
        }
    }
}

/// An ideal party gets a bare abort, so who caught whom, where and why binds only the real world.
fn party_setup(
    party: &PartyId,
    expected: &PartySetup,
    abort: Option<Abort>,
    world: World,
) -> Option<Failure> {
    let abort = match (expected.outcome, abort) {
        (SetupOutcome::Ok, None) => return None,
        (SetupOutcome::Ok, Some(abort)) => {
            return Some(Failure::policy(format!(
                "{party} was to finish setup, but it aborted: {abort}"
            )));
        }
        (SetupOutcome::Abort, None) => {
            return Some(Failure::security(format!(
                "{party} was to abort setup, but it finished"
            )));
        }
        (SetupOutcome::Abort, Some(abort)) => abort,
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
            .as_ref()
            .filter(|reason| *reason != abort.cause.code)
            .map(|reason| format!("for the reason {reason}")),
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
        let code = abort.cause.code;
        Failure::policy(format!(
            "{party} was to abort setup {}, but its abort is {code}: {abort}",
            unmet.join(" and ")
        ))
    })
}
