//! How one part of a scenario refers to parties, rounds and earlier steps.

use super::plan::{Plan, Step};
use crate::{
    input::{
        json::parse_value,
        problem::{At, Problem},
        suggestion::did_you_mean,
    },
    protocols::interfaces::Cause,
    sim::file::{ExpectedSetup, read_setup},
    uc::PartySet,
};
use serde_json::Value;

pub const MAX_ROUNDS: usize = 1000;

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

/// Reads the `expect.setup` of the object at `owner`.
pub fn expected_setup(
    plan: &Plan,
    owner: &At,
    expect: Option<&Value>,
) -> Result<ExpectedSetup, Problem> {
    let at = owner.then("expect").then("setup");
    for (party, result) in expect.and_then(Value::as_object).into_iter().flatten() {
        parse_value::<Option<Cause>>(&at.then(party), &result["reason"])?;
    }
    read_setup(plan.parties(), owner, expect)
}

/// The `to` of a request or of an action in it, which by default is for `signers`.
pub fn recipients(
    plan: &Plan,
    at: &At,
    to: Option<&[u64]>,
    signers: PartySet,
) -> Result<PartySet, Problem> {
    at.then("to").require(
        to.is_some() || !signers.is_empty(),
        "`signers` names no honest party, so say with `to` who gets the request",
    )?;
    plan.parties().recipients(at, to, signers)
}
