//! How one part of a scenario refers to parties, rounds and earlier steps.

use super::plan::{Plan, Step};
use crate::input::problem::{At, Problem};
use crate::input::suggestion::did_you_mean;
use crate::uc::{Committee, PartyId, PartySet};

pub const MAX_ROUNDS: usize = 1000;

pub fn party(at: &At, committee: Committee, number: u64) -> Result<PartyId, Problem> {
    committee.member(number).ok_or_else(|| {
        at.problem(format_args!(
            "there is no party {number}: they are numbered from 1 to {}",
            committee.size()
        ))
    })
}

pub fn parties(at: &At, committee: Committee, numbers: &[u64]) -> Result<PartySet, Problem> {
    numbers
        .iter()
        .enumerate()
        .try_fold(PartySet::default(), |set, (index, &number)| {
            let party = party(&at.then(index), committee, number)?;
            at.then(index).require(
                !set.contains(party),
                format_args!("party {number} is listed twice"),
            )?;
            Ok(set.iter().chain([party]).collect())
        })
}

/// The `to` of the object at `at`: honest parties, and at least one.
pub fn recipients(
    plan: &Plan,
    at: &At,
    to: Option<&[u64]>,
    default: PartySet,
) -> Result<PartySet, Problem> {
    let at = at.then("to");
    let Some(numbers) = to else {
        at.require(
            !default.is_empty(),
            "`signers` names no honest party, so say with `to` who gets the request",
        )?;
        return Ok(default);
    };
    let set = parties(&at, plan.session.committee, numbers)?;
    at.require(!set.is_empty(), "`to` must not be empty")?;
    match set.and(plan.corrupt).iter().next() {
        Some(party) => Err(at.problem(format_args!(
            "`to` lists honest parties, and party {} is corrupt",
            party.number()
        ))),
        None => Ok(set),
    }
}

/// The index of the earlier `sign` step with this label.
pub fn labelled(plan: &Plan, at: &At, label: &str) -> Result<usize, Problem> {
    let found = plan
        .signs()
        .find(|(_, sign)| sign.label.as_deref() == Some(label));
    found.map(|(step, _)| step).ok_or_else(|| {
        let hint = did_you_mean(
            label,
            plan.signs().filter_map(|(_, sign)| sign.label.as_deref()),
        );
        at.problem(format_args!(
            "unknown label `{label}`: no earlier `sign` step has it{hint}"
        ))
    })
}

pub const MAX_ACTIONS: usize = 256;

/// The `party` of the action at `at`.
pub fn actor(plan: &Plan, at: &At, number: u64) -> Result<PartyId, Problem> {
    let at = at.then("party");
    let party = party(&at, plan.session.committee, number)?;
    at.require(
        plan.corrupt.contains(party),
        format_args!(
            "party {number} is honest, and only corrupt parties take actions; add it to `corrupt`"
        ),
    )?;
    Ok(party)
}

/// The index of a session among `names`.
pub fn session_named(at: &At, names: &[String], name: &str) -> Result<usize, Problem> {
    names.iter().position(|known| known == name).ok_or_else(|| {
        at.problem(format_args!(
            "no session `{name}` can be meant here{}",
            did_you_mean(name, names.iter().map(String::as_str))
        ))
    })
}

/// The index of the earlier `sign` step with this label, in whichever session.
pub fn labelled_anywhere(plan: &Plan, at: &At, label: &str) -> Result<usize, Problem> {
    let elsewhere = plan.steps.iter().position(
        |step| matches!(step, Step::Elsewhere(other) if other.label.as_deref() == Some(label)),
    );
    elsewhere.map_or_else(|| labelled(plan, at, label), Ok)
}
