//! The rules for a scenario's settings and steps.

use super::{
    file::{BlackBoxAction, BlackBoxFile, BlackBoxRequest, BlackBoxStep},
    plan::{Expected, Plan, Request, Slot, Step, Task},
    read_action::{self, MAX_ROUNDS, labelled},
};
use crate::{
    crypto::bbs::{Attribute, Suite},
    input::{
        json::parse_value,
        problem::{At, Problem},
    },
    sim::{
        file::{Expect, MAX_ACTIONS, Parties, read_setup, script_source},
        terms::members,
    },
    statements::{
        bbs::scenario::message,
        black_box::{program::Setting, run::script, verifier::Statement},
    },
    uc::{ByParty, Committee, PartySet, Tape},
};
use serde::Deserialize;
use serde_json::Value;

const MAX_STEPS: usize = 1000;
const MAX_SIGNERS: usize = 64;

pub fn plan(file: &BlackBoxFile) -> Result<Plan, Problem> {
    let committee = Committee::new(file.parties, file.threshold)
        .map_err(|error| At::root(error.key()).problem(error))?;
    let parties = Parties::read(committee, &file.corrupt)?;
    let first_message = file.steps.iter().find_map(|step| match step {
        BlackBoxStep::Sign(sign) => sign.message.as_ref(),
        _ => None,
    });
    let fewest = usize::from(!file.scheme.is_ietf());
    let attributes = file
        .attributes
        .unwrap_or(first_message.map_or(1, Vec::len).max(fewest) as u64);
    let suite = Suite::new(file.scheme, attributes)
        .map_err(|cause| At::root("attributes").problem(cause))?;
    let script = file
        .script
        .as_ref()
        .map(|source| script_source(source, &script::dialect()));

    let mut plan = Plan {
        setting: Setting {
            sid: Tape::from_seed(file.seed).at("sid").bytes(),
            committee,
            suite,
        },
        parties,
        seed: file.seed,
        actions: Vec::new(),
        script: script.transpose()?,
        steps: Vec::new(),
        samples_secrets: file.secrecy == Some(true),
        expect: Expect {
            setup: read_setup(parties, &At::default(), file.expect.setup.as_ref())?,
            worlds: file.expect.worlds,
            violations: file.expect.violations.clone(),
        },
    };
    At::root("secrecy").require(
        !plan.samples_secrets || !parties.corrupt.is_empty(),
        "the `secrecy` check needs a corrupt party, whose view it tests",
    )?;
    add_actions(&mut plan, &At::root("setup"), &file.setup, None)?;
    let count = file.steps.len();
    At::root("steps").require(
        count <= MAX_STEPS,
        format_args!("{count} steps are over the limit of {MAX_STEPS}"),
    )?;
    for (index, step) in file.steps.iter().enumerate() {
        let step = read_step(&mut plan, file, &At::root("steps").then(index), step)?;
        plan.steps.push(step);
    }
    Ok(plan)
}

fn add_actions(
    plan: &mut Plan,
    at: &At,
    actions: &[BlackBoxAction],
    asked: Option<PartySet>,
) -> Result<(), Problem> {
    at.require(
        actions.len() <= MAX_ACTIONS,
        format_args!("a list has at most {MAX_ACTIONS} actions"),
    )?;
    for (index, action) in actions.iter().enumerate() {
        let actions = read_action::read(plan, &at.then(index), action, asked)?;
        plan.actions.extend(actions);
    }
    Ok(())
}

fn read_step(
    plan: &mut Plan,
    file: &BlackBoxFile,
    at: &At,
    step: &BlackBoxStep,
) -> Result<Step, Problem> {
    let (kind, request, own_keys): (_, _, &[_]) = match step {
        BlackBoxStep::Tick(rounds) => {
            return Ok(Step::Tick(
                at.then("tick").count(*rounds, MAX_ROUNDS)? as u64
            ));
        }
        BlackBoxStep::Restart(number) => {
            let at = at.then("restart");
            let party = plan.parties.one(&at, *number)?;
            at.require(
                !plan.parties.corrupt.contains(party),
                format_args!("only honest parties restart, and party {number} is corrupt"),
            )?;
            return Ok(Step::Restart(party));
        }
        BlackBoxStep::Verify(verify) => {
            let at = at.then("verify");
            at.require(
                verify.signature.is_some() != verify.forgery.is_some(),
                "`verify` needs either `signature` or `forgery`",
            )?;
            let source = verify
                .signature
                .as_ref()
                .map(|label| labelled(plan, &at.then("signature"), label));
            return Ok(Step::Verify {
                source: source.transpose()?,
                statement: statement(plan, file, &at, &verify.message, verify.header.as_ref())?,
                expect: verify.expect,
            });
        }
        BlackBoxStep::Sign(request) => ("sign", request, &["ssid", "signers", "message", "header"]),
        BlackBoxStep::Presign(request) => ("presign", request, &["ssid", "signers"]),
        BlackBoxStep::Refresh(request) => ("refresh", request, &[]),
    };
    let at = at.then(kind);
    let given = members(request);
    let given = ["ssid", "signers", "message", "header"].map(|key| (key, given.contains_key(key)));
    at.only(kind, own_keys, &given)?;
    if let Some(label) = &request.label {
        let is_free = labelled(plan, &at, label).is_err();
        at.then("label").require(
            is_free,
            format_args!("an earlier step already has the label `{label}`"),
        )?;
    }

    let (task, success) = match step {
        BlackBoxStep::Sign(_) => {
            let message = at.needs(kind, "message", request.message.as_ref())?;
            let statement = statement(plan, file, &at, message, request.header.as_ref())?;
            (
                Task::Sign(slot(&at, kind, request)?, statement),
                "signature",
            )
        }
        BlackBoxStep::Presign(_) => (Task::Presign(slot(&at, kind, request)?), "presignature"),
        _ => (Task::Refresh, "ok"),
    };
    let honest = task
        .members(plan.parties.committee)
        .and(plan.parties.honest());
    at.then("to").require(
        request.to.is_some() || !honest.is_empty(),
        "`signers` names no honest party, so say with `to` who gets the request",
    )?;
    let to = plan
        .parties
        .recipients(&at, request.to.as_deref(), honest)?;
    add_actions(plan, &at.then("adversary"), &request.adversary, Some(to))?;
    Ok(Step::Request(Request {
        task,
        label: request.label.clone(),
        to,
        wait: request.wait.unwrap_or(true),
        expect: expectations(
            plan,
            &at.then("expect"),
            request.expect.as_ref(),
            to,
            success,
        )?,
    }))
}

fn slot(at: &At, kind: &str, request: &BlackBoxRequest) -> Result<Slot, Problem> {
    let signers = at.needs(kind, "signers", request.signers.clone())?;
    at.then("signers").require(
        signers.len() <= MAX_SIGNERS,
        format_args!("`signers` is over the limit of {MAX_SIGNERS} entries"),
    )?;
    Ok(Slot {
        ssid: at.needs(kind, "ssid", request.ssid)?,
        signers,
    })
}

fn statement(
    plan: &Plan,
    file: &BlackBoxFile,
    at: &At,
    values: &[Value],
    header: Option<&Value>,
) -> Result<Statement, Problem> {
    let header = message::header(at, file.scheme, header.or(file.header.as_ref()))?;
    let attributes = message::attributes(at, values)?;
    let as_bytes = |attribute: &Attribute| match attribute {
        Attribute::Text(text) => text.clone().into_bytes(),
        Attribute::Integer(integer) => integer.to_string().into_bytes(),
        Attribute::Bytes(bytes) => bytes.clone(),
    };
    let scalars = plan.setting.suite.message(&attributes, &header);
    Ok(Statement {
        scalars: scalars.map_err(|cause| at.then("message").problem(cause))?,
        bytes: attributes.iter().flat_map(as_bytes).collect(),
    })
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an outcome's name, or an object with the key `outcome`"
)]
struct OutcomeFile {
    outcome: String,
    /// A program's reasons are its own affair.
    #[serde(rename = "reason")]
    _reason: Option<String>,
    same_as: Option<String>,
}

/// One outcome binds all of `asked`. An object may name any of them.
fn expectations(
    plan: &Plan,
    at: &At,
    expect: Option<&Value>,
    asked: PartySet,
    success: &str,
) -> Result<ByParty<Option<Expected>>, Problem> {
    let one = |at: &At, value: &Value| {
        let (outcome, same_as) = match value {
            _ if value == "any" => return Ok(None),
            Value::String(outcome) => (outcome.clone(), None),
            _ => parse_value(at, value).map(|file: OutcomeFile| (file.outcome, file.same_as))?,
        };
        at.require(
            [success, "abort", "ignored", "pending"].contains(&&*outcome),
            format_args!("`{outcome}` cannot happen here; the outcomes are {success}, abort, ignored, pending"),
        )?;
        let same_as = same_as
            .map(|label| labelled(plan, &at.then("same_as"), &label))
            .transpose()?;
        Ok(Some(Expected { outcome, same_as }))
    };
    match expect {
        None => Ok(ByParty::new()),
        Some(Value::Object(each)) if !each.contains_key("outcome") => {
            let entry = |(key, value): (&String, _)| {
                let at = at.then(key);
                let party = asked
                    .iter()
                    .find(|party| party.number().to_string() == *key);
                let cause = format_args!(
                    "`{key}` is not the number of an honest party that gets this request"
                );
                Ok((party.ok_or_else(|| at.problem(cause))?, one(&at, value)?))
            };
            each.iter().map(entry).collect()
        }
        Some(value) => asked
            .iter()
            .map(|party| Ok((party, one(at, value)?)))
            .collect(),
    }
}
