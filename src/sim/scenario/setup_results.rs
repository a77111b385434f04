//! The rules for `expect.setup`.

use super::{
    file::{PartySetupFile, SetupOutcome},
    plan::{ExpectedSetup, PartySetup, Plan},
    references::{parties, party},
};
use crate::input::json::parse_value;
use crate::input::problem::{At, Problem};

use serde_json::Value;

pub fn read(plan: &Plan, owner: &At, expect: Option<&Value>) -> Result<ExpectedSetup, Problem> {
    let at = owner.then("expect").then("setup");
    match expect {
        None => Ok(ExpectedSetup::default()),
        Some(name @ Value::String(_)) => parse_value(&at, name).map(ExpectedSetup::Overall),
        Some(Value::Object(each)) => {
            at.require(
                !each.is_empty(),
                "this names no party; write `any` to accept every result",
            )?;
            let entry = |(key, value): (&String, &Value)| {
                let at = at.then(key);
                let honest = plan
                    .honest()
                    .iter()
                    .find(|party| party.number().to_string() == *key);
                let cause = format_args!("`{key}` is not the number of an honest party");
                Ok((
                    honest.ok_or_else(|| at.problem(cause))?,
                    one_party(plan, &at, value)?,
                ))
            };
            each.iter()
                .map(entry)
                .collect::<Result<_, _>>()
                .map(ExpectedSetup::Each)
        }
        Some(_) => Err(at.problem(
            "this is `ok`, `abort`, `any`, or an object with a result for each party's number",
        )),
    }
}

fn one_party(plan: &Plan, at: &At, value: &Value) -> Result<PartySetup, Problem> {
    let file: PartySetupFile = match value {
        Value::String(_) => PartySetupFile {
            outcome: parse_value(at, value)?,
            ..PartySetupFile::default()
        },
        Value::Object(_) => parse_value(at, value)?,
        _ => {
            return Err(at.problem(
                "a party's result is `ok`, `abort`, or an object with the key `outcome`",
            ));
        }
    };
    let bare = PartySetupFile {
        outcome: file.outcome,
        ..PartySetupFile::default()
    };
    at.require(
        file.outcome == SetupOutcome::Abort || file == bare,
        "only `abort` has `reason`, `at`, `culprit` or `missing`",
    )?;

    let committee = plan.session.committee;
    let culprit = file
        .culprit
        .map(|number| party(&at.then("culprit"), committee, number));
    let missing = file
        .missing
        .map(|numbers| parties(&at.then("missing"), committee, &numbers));
    Ok(PartySetup {
        outcome: file.outcome,
        reason: file.reason,
        at: file.at,
        culprit: culprit.transpose()?,
        missing: missing.transpose()?,
    })
}

/// Keeps each party's outcome, and drops who caught whom, where and why.
pub fn drop_details(expect: &mut Value) {
    for result in expect
        .as_object_mut()
        .into_iter()
        .flat_map(|each| each.values_mut())
    {
        if let Some(outcome) = result.get("outcome") {
            *result = outcome.clone();
        }
    }
}
