//! The rules for scenarios whose parties are black boxes.

use super::{
    file::{
        ActionFile, ActionKind, How, ScenarioFile, SetupActionFile, SetupKind, StepFile, Worlds,
    },
    plan::{Change, Edit, Effect, Meddling, Plan, Round},
    references::{MAX_ROUNDS, actor, labelled, party, recipients},
    tamper,
};
use crate::input::json::parse_value;
use crate::input::problem::{At, Problem};
use crate::{
    sim::terms::{Engine, Model, Statement, name_of},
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
        Statement::Composed | Statement::Signing | Statement::Keygen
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
) -> Result<Meddling, Problem> {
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
    let how = parse_value(
        &at.then("how"),
        &at.needs(&kind, "how", action.how.clone())?.into(),
    )?;
    at.only(&name_of(&how), tamper::keys(how), &action.given())?;
    at.then("how").require(
        how != How::Twin,
        "a `twin` needs a key of its own, so it starts in `setup`",
    )?;
    let file = SetupActionFile {
        party,
        kind: SetupKind::Tamper,
        to,
        at: round,
        how: Some(how),
        field,
        by,
        bit,
        from,
        posing_as,
        ..SetupActionFile::default()
    };
    meddling(plan, at, &file, Some(plan.steps.len()), default)
}

pub fn meddling(
    plan: &Plan,
    at: &At,
    file: &SetupActionFile,
    step: Option<usize>,
    default: PartySet,
) -> Result<Meddling, Problem> {
    let party = actor(plan, at, file.party)?;
    let kind = name_of(&file.kind);
    if file.kind == SetupKind::Withhold {
        return Ok(Meddling {
            party,
            to: plan.honest(),
            at: Round { step, number: 1 },
            how: How::Silence,
            effect: Effect::Silence,
        });
    }
    at.require(
        file.kind == SetupKind::Tamper,
        format_args!("`{kind}` needs our own protocol; a black box has only `tamper`"),
    )?;
    at.then("early").require(
        file.early.is_none(),
        "a black box cannot be made to lie `early`",
    )?;
    let round = at.needs(&kind, "at", file.at.as_ref())?.round();
    let round = round.ok_or_else(|| {
        at.then("at")
            .problem("for a black box, `at` is the number of a round")
    })?;
    let round = Round {
        step,
        number: at.then("at").count(round, MAX_ROUNDS)? as u64,
    };
    let how = at.needs(&kind, "how", file.how)?;
    Ok(Meddling {
        party,
        to: recipients(plan, at, file.to.as_deref(), default)?,
        at: round,
        how,
        effect: effect(plan, at, file, how, round)?,
    })
}

fn effect(
    plan: &Plan,
    at: &At,
    file: &SetupActionFile,
    how: How,
    round: Round,
) -> Result<Effect, Problem> {
    let name = name_of(&how);
    let field = file.field.clone();
    let edit = |change| {
        Effect::Edit(Edit {
            change,
            field: field.clone(),
            index: file.index,
            early: false,
        })
    };
    at.then("index").require(
        file.index.is_none() || field.is_some(),
        "`index` needs a `field`",
    )?;
    Ok(match how {
        How::Carry => return Err(at.then("how").problem("a black box has no other sessions")),
        How::Drop => Effect::Drop,
        How::Silence => Effect::Silence,
        How::Truncate => Effect::Truncate,
        How::Extend => Effect::Extend,
        How::Duplicate => Effect::Duplicate,
        How::Delay => Effect::Delay,
        How::Reflect => Effect::Reflect,
        How::Twin => {
            let has_twin = |other: &Meddling| {
                u64::from(other.party.number()) == file.party && other.how == How::Twin
            };
            at.require(
                !plan.meddlings.iter().any(has_twin),
                "a party has at most one `twin`",
            )?;
            Effect::Twin
        }
        How::Replay => {
            let from = at.needs(&name, "from", file.from.as_ref())?;
            let source = match from.round() {
                Some(number) => Round { number, ..round },
                None => Round {
                    step: Some(labelled(plan, &at.then("from"), &from.name())?),
                    ..round
                },
            };
            at.then("from").require(
                source.number > 0 && source < round,
                "`from` must be an earlier round",
            )?;
            Effect::Replay(source)
        }
        How::Relabel => {
            let number = at.needs(&name, "as", file.posing_as)?;
            at.then("as")
                .require(number != file.party, "`as` must be another party")?;
            Effect::Relabel {
                other: party(&at.then("as"), plan.session.committee, number)?,
                field,
            }
        }
        How::Cancel => Effect::Cancel {
            field: at.needs(&name, "field", field)?,
        },
        How::Flip => edit(Change::Flip(file.bit.unwrap_or(0))),
        How::Zero => edit(Change::Zero),
        How::Negate => edit(Change::Negate),
        How::Random => edit(Change::Random),
        How::Add => edit(Change::Add(file.by.unwrap_or(1))),
    })
}
