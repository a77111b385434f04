//! A scenario's `expect`, as it is written and once it is checked.

use super::{
    macros::{choice, object},
    parties::Parties,
};
use crate::{
    input::{
        json::parse_value,
        problem::{At, Problem},
    },
    sim::terms::Check,
    uc::{ByParty, PartyId, PartySet},
};
use schemars::JsonSchema;
use serde_json::Value;
use std::collections::BTreeMap;

object! {
    /// What the scenario as a whole must come to.
    ExpectFile {
        ;
        /// `ok` by default.
        #[schemars(with = "Option<ExpectSetupSchema>")]
        setup: Option<Value>,
        worlds: Worlds,
        /// Exactly the checks that trip. By default none, or any if the worlds are to differ.
        violations: Option<Vec<Check>>,
    }
}

choice! {
    OverallSetup {
        /// Every honest party finishes.
        #[default]
        Ok,
        /// Some honest party aborts.
        Abort,
        /// Either.
        Any,
    }
}

choice! {
    SetupOutcome {
        #[default]
        Ok,
        Abort,
    }
}

object! {
    /// What setup comes to for one honest party. All but `outcome` binds only the
    /// real world.
    PartySetupFile {
        outcome: SetupOutcome,
        ;
        /// Why it aborts.
        reason: Option<String>,
        /// The tag of the message at which it aborts, or the functionality's name.
        at: Option<String>,
        /// The party that it sees cheat.
        culprit: Option<u64>,
        /// Exactly the parties that it does not hear from.
        missing: Option<Vec<u64>>,
    }
}

choice! {
    Worlds {
        /// They do not differ. A run with no ideal world meets this too.
        #[default]
        Agree,
        /// The run has an ideal world, and they do not differ.
        Compared,
        /// The environment can tell them apart.
        Differ,
        /// No simulator covers the run.
        NotCompared,
    }
}

/// One result for the committee, or one for each of some honest parties' numbers.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub enum ExpectSetupSchema {
    Overall(OverallSetup),
    Each(BTreeMap<String, PartySetupSchema>),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub enum PartySetupSchema {
    Name(SetupOutcome),
    Object(PartySetupFile),
}

/// What the scenario as a whole must come to.
#[derive(Clone)]
pub struct Expect {
    pub setup: ExpectedSetup,
    pub worlds: Worlds,
    pub violations: Option<Vec<Check>>,
}

#[derive(Clone)]
pub enum ExpectedSetup {
    Overall(OverallSetup),
    /// A party that is not named may come to anything.
    Each(ByParty<PartySetup>),
}

impl Default for ExpectedSetup {
    fn default() -> Self {
        Self::Overall(OverallSetup::Ok)
    }
}

/// What setup must come to for one party. What is `None` may be anything.
#[derive(Clone)]
pub struct PartySetup {
    pub outcome: SetupOutcome,
    pub reason: Option<String>,
    pub at: Option<String>,
    pub culprit: Option<PartyId>,
    pub missing: Option<PartySet>,
}

pub fn read_setup(
    parties: Parties,
    owner: &At,
    expect: Option<&Value>,
) -> Result<ExpectedSetup, Problem> {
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
                let honest = parties
                    .honest()
                    .iter()
                    .find(|party| party.number().to_string() == *key);
                let cause = format_args!("`{key}` is not the number of an honest party");
                Ok((
                    honest.ok_or_else(|| at.problem(cause))?,
                    one_party(parties, &at, value)?,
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

fn one_party(parties: Parties, at: &At, value: &Value) -> Result<PartySetup, Problem> {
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

    let culprit = file
        .culprit
        .map(|number| parties.one(&at.then("culprit"), number));
    let missing = file
        .missing
        .map(|numbers| parties.set(&at.then("missing"), &numbers));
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
