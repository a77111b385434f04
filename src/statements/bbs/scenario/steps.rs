//! The rules for each kind of step.

use super::{
    actions,
    file::{BlindFile, ClientKind, ScenarioFile, SignFile, StepFile, VerifyFile},
    message, outcomes,
    plan::{Blind, ClientCheat, Plan, Sign, Source, Step},
    references::{MAX_ROUNDS, labelled, labelled_anywhere, recipients},
};
use crate::{
    crypto::bbs::Message,
    input::problem::{At, Problem},
    protocols::interfaces::{Port, Request, SlotRequest},
    sim::{file::MAX_ACTIONS, terms::name_of},
    statements::bbs::terms::{Layer, Model, OutcomeKind},
    uc::{Address, PartySet},
};
use itertools::Itertools;
use serde_json::Value;

const MAX_SIGNERS: usize = 64;

/// `plan` holds the steps before this one.
pub fn step(plan: &Plan, file: &ScenarioFile, at: &At, step: &StepFile) -> Result<Step, Problem> {
    let preprocessing = plan.statement == Layer::Preprocessing;
    match step {
        StepFile::Sign(_) | StepFile::Verify(_) if preprocessing => {
            Err(at.problem("the `preprocessing` statement has no signatures; use `tuple` steps"))
        }
        StepFile::Sign(step) => Ok(Step::Sign(sign(plan, file, &at.then("sign"), step)?.into())),
        StepFile::Verify(step) => verify(plan, file, &at.then("verify"), step),
        StepFile::Tuple(step) => {
            at.require(
                preprocessing,
                "a `tuple` step needs the `preprocessing` statement",
            )?;
            let at = at.then("tuple");
            let (slot, to) = slot(plan, &at, step.ssid, &step.signers, step.to.as_deref())?;
            let possible = |_| [OutcomeKind::Tuple, OutcomeKind::Ignored].as_slice();
            let receivers: Vec<Address> = to.iter().map(Into::into).collect();
            Ok(Step::Tuple {
                slot,
                to,
                expect: outcomes::read(
                    plan,
                    &at,
                    step.expect.as_ref(),
                    &receivers,
                    &receivers,
                    possible,
                )?,
            })
        }
        StepFile::Tick(rounds) => Ok(Step::Tick(
            at.then("tick").count(*rounds, MAX_ROUNDS)? as u64
        )),
        StepFile::Restart(number) => {
            let at = at.then("restart");
            let party = plan.parties().one(&at, *number)?;
            at.require(
                !plan.corrupt.contains(party),
                format_args!("only honest parties restart, and party {number} is corrupt"),
            )?;
            Ok(Step::Restart(party))
        }
    }
}

fn slot(
    plan: &Plan,
    at: &At,
    ssid: i128,
    signers: &[i128],
    to: Option<&[u64]>,
) -> Result<(SlotRequest, PartySet), Problem> {
    at.then("signers").require(
        signers.len() <= MAX_SIGNERS,
        format_args!("`signers` is over the limit of {MAX_SIGNERS} entries"),
    )?;
    let named: PartySet = signers
        .iter()
        .filter_map(|&number| plan.session.committee.member(number))
        .collect();
    Ok((
        SlotRequest {
            ssid,
            signers: signers.to_vec(),
        },
        recipients(plan, at, to, named.minus(plan.corrupt))?,
    ))
}

/// The `message` and `header` of the step at `at`.
fn message(
    plan: &Plan,
    file: &ScenarioFile,
    at: &At,
    values: &[Value],
    header: Option<&Value>,
) -> Result<Message, Problem> {
    let header = message::header(at, file.scheme, header.or(file.header.as_ref()))?;
    let attributes = message::attributes(at, values)?;
    plan.session
        .suite
        .message(&attributes, &header)
        .map_err(|cause| at.then("message").problem(cause))
}

fn sign(plan: &Plan, file: &ScenarioFile, at: &At, step: &SignFile) -> Result<Sign, Problem> {
    if let Some(label) = &step.label {
        let taken = labelled_anywhere(plan, at, label).is_ok();
        at.then("label").require(
            !taken,
            format_args!("an earlier step already has the label `{label}`"),
        )?;
    }
    let (slot, to) = slot(plan, at, step.ssid, &step.signers, step.to.as_deref())?;
    let request = Request {
        slot,
        message: message(plan, file, at, &step.message, step.header.as_ref())?,
        client: client(plan, at, step)?,
    };
    if request.client.is_some() {
        expressible(plan, &at.then("client"), &request)?;
    }
    let blind = step
        .blind
        .as_ref()
        .map(|spec| blind(plan, &at.then("blind"), spec, &request, to))
        .transpose()?;

    // Whoever combines the shares gets the signature; a client's signers only answer.
    let signers: Vec<Address> = to.iter().map(Into::into).collect();
    let has_client = blind.is_some() || request.client.is_some();
    let combiners = if has_client && request.client != Some(Port::CorruptClient) {
        vec![Address::Client]
    } else {
        signers.clone()
    };
    let possible = |address| match address {
        Address::Client => [OutcomeKind::Signature, OutcomeKind::Abort].as_slice(),
        _ if has_client => &[OutcomeKind::Share, OutcomeKind::Ignored],
        _ => &[
            OutcomeKind::Signature,
            OutcomeKind::Abort,
            OutcomeKind::Ignored,
            OutcomeKind::Pending,
        ],
    };
    let expect = outcomes::read(
        plan,
        at,
        step.expect.as_ref(),
        &combiners,
        &[signers, combiners.clone()].concat(),
        possible,
    )?;
    let waits = expect
        .values()
        .any(|expected| expected.kind == Some(OutcomeKind::Pending));
    let crashes = |step: &StepFile| matches!(step, StepFile::Sign(sign) if !sign.crash.is_empty());
    at.then("expect").require(
        !waits || plan.model == Model::Printed || file.steps.iter().any(crashes),
        "`pending` happens only after a `crash`, or in the `printed` model, which has no deadlines",
    )?;
    let crash = plan.parties().set(&at.then("crash"), &step.crash)?;
    at.then("crash").require(
        crash.minus(to).is_empty(),
        "only honest parties that get the request can crash over it",
    )?;
    at.then("crash").require(
        crash.is_empty() || plan.model == Model::Repaired,
        "the `printed` model has no crashes",
    )?;

    let listed = at.then("adversary");
    listed.require(
        step.adversary.len() <= MAX_ACTIONS,
        format_args!("a step has at most {MAX_ACTIONS} actions"),
    )?;
    listed.require(
        step.adversary.is_empty() || request.client != Some(Port::CorruptClient),
        "a corrupt client's shares go to no honest party, so there is nothing to act on",
    )?;
    let actions = actions::signing(plan, &listed, &step.adversary, &request, &combiners)?;
    let attributes = Value::from(step.message.clone()).to_string();
    Ok(Sign {
        label: step.label.clone(),
        request,
        attributes,
        to,
        wait: step.wait.unwrap_or(true),
        crash,
        blind,
        actions,

        expect,
    })
}

fn client(plan: &Plan, at: &At, step: &SignFile) -> Result<Option<Port>, Problem> {
    let at = at.then("client");
    let client = match &step.client {
        None | Some(Value::Bool(false)) => return Ok(None),
        Some(Value::Bool(true)) => Port::Client,
        Some(word) if word == "corrupt" => Port::CorruptClient,
        Some(_) => return Err(at.problem(r#"`client` is true, false or "corrupt""#)),
    };
    at.require(step.blind.is_none(), "a blind step has a client already")?;
    at.require(
        plan.model == Model::Repaired,
        "the `printed` model has no client",
    )?;

    Ok(Some(client))
}

fn expressible(plan: &Plan, at: &At, request: &Request) -> Result<(), Problem> {
    let session = &plan.session;
    at.require(request.slot.parsed(session.committee).is_some() && request.message.scalars.len() == session.suite.attributes(),
        "a client's request can only have an ssid from 0, distinct signers of the committee, and k attributes")
}

fn blind(
    plan: &Plan,
    at: &At,
    spec: &BlindFile,
    request: &Request,
    to: PartySet,
) -> Result<Blind, Problem> {
    let suite = &plan.session.suite;
    let scheme = name_of(&suite.scheme());
    at.require(
        suite.h0().is_some(),
        format_args!("blind signing needs `bbs+`: `{scheme}` has no h0, so a commitment would not hide the attributes"),
    )?;
    expressible(plan, at, request)?;
    let index = |at: At, number| Ok::<_, Problem>(at.count(number, suite.attributes())? - 1);
    let hidden = spec
        .hidden
        .iter()
        .map(|&number| index(at.then("hidden"), number))
        .collect::<Result<Vec<_>, _>>()?;
    if let Some(twice) = spec.hidden.iter().duplicates().next() {
        return Err(at
            .then("hidden")
            .problem(format_args!("attribute {twice} is named twice")));
    }
    let Some(client) = &spec.client else {
        return Ok(Blind {
            hidden,
            cheat: None,
        });
    };

    let at = at.then("client");
    let kind = name_of(&client.kind);
    let given = [
        ("attribute", client.attribute.is_some()),
        ("into", client.into.is_some()),
        ("from", client.from.is_some()),
        ("to", client.to.is_some()),
    ];
    let cheat = match client.kind {
        ClientKind::Fold => {
            at.only(&kind, &["attribute", "into"], &given)?;
            let place = index(
                at.then("attribute"),
                at.needs(&kind, "attribute", client.attribute)?,
            )?;
            at.then("attribute").require(
                !hidden.contains(&place),
                "`fold` changes a public attribute, and this one is hidden",
            )?;
            let into = message::attribute(
                &at.then("into"),
                at.needs(&kind, "into", client.into.as_ref())?,
            )?;
            let mut wanted = request.message.clone();
            wanted.scalars[place] = suite
                .message(&[into], &[])
                .map_err(|cause| at.problem(cause))?
                .scalars[0];
            ClientCheat::Fold {
                attribute: place,
                wanted,
            }
        }
        ClientKind::ReplayProof => {
            at.only(&kind, &["from"], &given)?;
            let step = labelled(
                plan,
                &at.then("from"),
                at.needs(&kind, "from", client.from.as_ref())?,
            )?;
            at.then("from").require(
                plan.sign(step).is_some_and(|sign| sign.blind.is_some()),
                "that step is not blind, so it has no proof",
            )?;
            ClientCheat::ReplayProof { step }
        }
        ClientKind::Split => {
            at.only(&kind, &["to"], &given)?;
            let others = recipients(
                plan,
                &at,
                Some(at.needs(&kind, "to", client.to.as_deref())?),
                to,
            )?;
            at.then("to").require(
                others.minus(to).is_empty(),
                "`split` can only name parties that get the request",
            )?;
            ClientCheat::Split { to: others }
        }
    };
    Ok(Blind {
        hidden,
        cheat: Some(cheat),
    })
}

fn verify(plan: &Plan, file: &ScenarioFile, at: &At, step: &VerifyFile) -> Result<Step, Problem> {
    let source = match (&step.signature, &step.forgery) {
        (Some(label), None) => Source::Step(labelled_anywhere(plan, &at.then("signature"), label)?),
        (None, Some(name)) => Source::Forgery(name.clone()),
        _ => return Err(at.problem("`verify` needs either `signature` or `forgery`")),
    };
    let message = message(plan, file, at, &step.message, step.header.as_ref())?;
    Ok(Step::Verify {
        source,
        message,
        attributes: Value::from(step.message.clone()).to_string(),
        expect: step.expect,
    })
}
