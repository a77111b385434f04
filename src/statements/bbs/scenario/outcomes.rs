//! The rules for a step's `expect`.

use super::{
    file::OutcomeFile,
    plan::{Expectations, Expected, Plan},
    references::labelled,
};
use crate::{
    input::{
        json::parse_value,
        problem::{At, Problem},
    },
    protocols::interfaces::{AbortReason, Refusal},
    sim::terms::name_of,
    statements::bbs::terms::OutcomeKind,
    uc::Address,
};
use serde_json::Value;

/// One outcome binds `default`. An object may name any of `receivers`.
pub fn read(
    plan: &Plan,
    step: &At,
    expect: Option<&Value>,
    default: &[Address],
    receivers: &[Address],
    possible: impl Fn(Address) -> &'static [OutcomeKind],
) -> Result<Expectations, Problem> {
    let at = step.then("expect");
    let entry =
        |at: &At, address, value| Ok((address, outcome(plan, at, value, possible(address))?));
    match expect {
        None => Ok(Expectations::new()),
        Some(any) if any == "any" => Ok(receivers
            .iter()
            .map(|&address| (address, Expected::default()))
            .collect()),
        Some(Value::Object(each))
            if !["outcome", "reason", "same_as"]
                .iter()
                .any(|key| each.contains_key(*key)) =>
        {
            (each.iter())
                .map(|(key, value)| {
                    let address = receivers.iter().find(|address| name_of(address) == *key);
                    let cause = format_args!(
                        "`{key}` is not the number of an honest party that gets this request"
                    );
                    entry(
                        &at.then(key),
                        *address.ok_or_else(|| at.then(key).problem(cause))?,
                        value,
                    )
                })
                .collect()
        }
        Some(value) => default
            .iter()
            .map(|&address| entry(&at, address, value))
            .collect(),
    }
}

fn outcome(
    plan: &Plan,
    at: &At,
    value: &Value,
    possible: &[OutcomeKind],
) -> Result<Expected, Problem> {
    let OutcomeFile {
        outcome: kind,
        reason,
        same_as,
    } = match value {
        Value::String(_) => OutcomeFile {
            outcome: parse_value(at, value)?,
            ..OutcomeFile::default()
        },
        Value::Object(_) => parse_value(at, value)?,
        _ => return Err(at.problem("an outcome is a name, or an object with the key `outcome`")),
    };
    let names: Vec<String> = possible.iter().map(name_of).collect();
    at.require(
        possible.contains(&kind),
        format_args!(
            "`{}` cannot happen here; the outcomes are {}",
            name_of(&kind),
            names.join(", ")
        ),
    )?;

    if let Some(reason) = &reason {
        let at = at.then("reason");
        let code = Value::from(reason.as_str());
        match kind {
            OutcomeKind::Abort => parse_value::<AbortReason>(&at, &code).map(drop)?,
            OutcomeKind::Ignored => parse_value::<Refusal>(&at, &code).map(drop)?,
            _ => return Err(at.problem("only `abort` and `ignored` have a reason")),
        }
    }
    at.then("same_as").require(
        same_as.is_none() || kind == OutcomeKind::Signature,
        "only `signature` has `same_as`",
    )?;
    Ok(Expected {
        kind: Some(kind),
        reason,
        same_as: same_as
            .map(|label| labelled(plan, &at.then("same_as"), &label))
            .transpose()?,
    })
}
