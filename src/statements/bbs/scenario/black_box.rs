//! The rules for scenarios whose parties are black boxes.

use super::{
    action_file::{ActionFile, ActionKind},
    attacks::{Round, RoundTamper},
    file::{ScenarioFile, StepFile},
    plan::Plan,
    references::{MAX_ROUNDS, labelled, recipients},
    setup_file::SetupActionFile,
};
use crate::{
    input::{
        json::parse_value,
        problem::{At, Problem},
    },
    sim::{
        file::Worlds,
        tamper::{How, Moment, TamperFile, Tampering, tampering},
        terms::name_of,
    },
    statements::bbs::terms::{Engine, Layer, Model},
    uc::PartySet,
};

/// Whether the file tampers by round, which only a black box has.
pub fn is_needed(file: &ScenarioFile) -> bool {
    let by_round =
        |action: &SetupActionFile| action.at.as_ref().is_some_and(|at| at.round().is_some());
    let tampers = |step: &StepFile| matches!(step, StepFile::Sign(sign) if sign.adversary.iter().any(|action| action.kind == ActionKind::Tamper));
    file.setup.iter().any(by_round) || file.steps.iter().any(tampers)
}

/// Refuses what belongs to our own protocols.
pub fn check(file: &ScenarioFile) -> Result<(), Problem> {
    let lacks = |at: At, what: &str, is_used: bool| {
        at.require(!is_used, format_args!("a black box has no {what}"))
    };
    let has_other_statement = !matches!(
        file.statement,
        Layer::Composed | Layer::Signing | Layer::Keygen
    );
    lacks(
        At::root("statement"),
        "preprocessing of ours",
        has_other_statement,
    )?;
    lacks(
        At::root("model"),
        "`printed` model",
        file.model == Model::Printed,
    )?;
    lacks(At::root("engine"), "engine", file.engine != Engine::Ideal)?;
    lacks(At::root("flaw"), "flaws to plant", file.flaw.is_some())?;
    lacks(
        At::root("sessions"),
        "further sessions",
        !file.sessions.is_empty(),
    )?;
    lacks(At::root("script"), "scripts", file.script.is_some())?;
    lacks(
        At::root("secrecy"),
        "`secrecy` check",
        file.secrecy == Some(true),
    )?;
    lacks(
        At::root("expect").then("worlds"),
        "ideal world",
        file.expect.worlds == Worlds::Differ,
    )?;
    for (index, step) in file.steps.iter().enumerate() {
        let at = At::root("steps").then(index);
        let restarts = matches!(step, StepFile::Restart(_))
            || matches!(step, StepFile::Sign(sign) if !sign.crash.is_empty());
        lacks(at.clone(), "restarts", restarts)?;
        lacks(
            at,
            "blind requests",
            matches!(step, StepFile::Sign(sign) if sign.blind.is_some()),
        )?;
    }
    Ok(())
}

/// An action of the step that comes next in `plan`. Its `to` is `default` unless it says otherwise.
pub fn in_signing(
    plan: &Plan,
    at: &At,
    action: &ActionFile,
    default: PartySet,
) -> Result<RoundTamper, Problem> {
    let ActionFile {
        party,
        to,
        at: round,
        field,
        by,
        bit,
        from,
        posing_as,
        ..
    } = action.clone();
    let kind = name_of(&action.kind);
    at.require(
        action.kind == ActionKind::Tamper,
        format_args!("`{kind}` needs our own protocol; a black box has only `tamper`"),
    )?;
    let how: How = parse_value(
        &at.then("how"),
        &at.needs(&kind, "how", action.how.clone())?.into(),
    )?;
    at.only(&name_of(&how), how.keys(), &action.given())?;
    at.then("how").require(
        how != How::Twin,
        "a `twin` needs a key of its own, so it starts in `setup`",
    )?;
    let file = TamperFile {
        party,
        kind,
        to,
        at: round,
        how: Some(how),
        field,
        index: None,
        by,
        bit,
        from,
        posing_as,
    };
    tamper(plan, at, &file, Some(plan.steps.len()), default)
}

pub fn tamper(
    plan: &Plan,
    at: &At,
    file: &TamperFile,
    step: Option<usize>,
    default: PartySet,
) -> Result<RoundTamper, Problem> {
    let party = plan.parties().actor(at, file.party)?;
    let kind = &file.kind;
    if kind == "withhold" {
        return Ok(RoundTamper {
            party,
            to: plan.honest(),
            at: Round { step, number: 1 },
            how: How::Silence,
            tampering: Tampering::Silence,
        });
    }
    at.require(
        kind == "tamper",
        format_args!("`{kind}` needs our own protocol; a black box has only `tamper`"),
    )?;

    let round = at.needs(kind, "at", file.at.as_ref())?.round();
    let round = round.ok_or_else(|| {
        at.then("at")
            .problem("for a black box, `at` is the number of a round")
    })?;
    let round = Round {
        step,
        number: at.then("at").count(round, MAX_ROUNDS)? as u64,
    };
    let how = at.needs(kind, "how", file.how)?;
    let has_twin = |other: &RoundTamper| other.party == party && other.how == How::Twin;
    at.require(
        how != How::Twin || !plan.round_tampers.iter().any(has_twin),
        "a party has at most one `twin`",
    )?;
    let earlier = |at: &At, from: &Moment| {
        let source = match from.round() {
            Some(number) => Round { number, ..round },
            None => Round {
                step: Some(labelled(plan, at, &from.name())?),
                ..round
            },
        };
        at.require(
            source.number > 0 && source < round,
            "`from` must be an earlier round",
        )?;
        Ok(source)
    };
    Ok(RoundTamper {
        party,
        to: recipients(plan, at, file.to.as_deref(), default)?,
        at: round,
        how,
        tampering: tampering(at, file, plan.parties(), earlier)?,
    })
}
