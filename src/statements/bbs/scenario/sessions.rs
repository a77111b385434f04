//! The rules for `sessions`, and for which session a step belongs to.

use super::{
    actions,
    file::{ScenarioFile, SessionFile, StepFile},
    plan::{Elsewhere, Lineage, Plan, Step},
    references::{expected_setup, labelled_anywhere, session_named},
    setup_actions, steps,
};
use crate::{
    input::problem::{At, Problem},
    statements::bbs::terms::{Layer, Model},
};

pub const FIRST: &str = "main";
const MAX_SESSIONS: usize = 8;

/// Adds the later sessions to `first`, and the steps to each.
pub fn read(first: Plan, file: &ScenarioFile) -> Result<Plan, Problem> {
    let at = At::root("sessions");
    if !file.sessions.is_empty() {
        at.require(
            file.sessions.len() < MAX_SESSIONS,
            format_args!("a scenario has at most {MAX_SESSIONS} sessions"),
        )?;
        at.require(
            first.model == Model::Repaired,
            "further sessions need the `repaired` model",
        )?;
        at.require(
            first.statement.has_signers() || first.statement == Layer::Keygen,
            "further sessions need the statement `composed`, `signing` or `keygen`",
        )?;
    }
    let mut plans = vec![first];
    for (index, session) in file.sessions.iter().enumerate() {
        plans[index].lineage.is_followed = true;
        plans.push(later(&plans, &at.then(index), session)?);
    }
    for (index, step) in file.steps.iter().enumerate() {
        let at = At::root("steps").then(index);
        let owner = owner(&plans, &at, step)?;
        let own = steps::step(&plans[owner], file, &at, step)?;
        let elsewhere = match &own {
            Step::Sign(sign) => Step::Elsewhere(Elsewhere {
                session: owner,
                label: sign.label.clone(),
                wait: Some(sign.wait),
            }),
            Step::Verify { .. } => Step::Elsewhere(Elsewhere {
                session: owner,
                label: None,
                wait: None,
            }),
            for_all => for_all.clone(),
        };
        for (session, plan) in plans.iter_mut().enumerate() {
            plan.steps.push(if session == owner {
                own.clone()
            } else {
                elsewhere.clone()
            });
        }
        actions::check_floods(&plans, &at)?;
    }
    plans.iter().try_for_each(actions::check_rushing)?;
    let first = plans.remove(0);
    Ok(Plan {
        later: plans,
        ..first
    })
}

fn names(plans: &[Plan]) -> Vec<String> {
    plans.iter().map(|plan| plan.lineage.name.clone()).collect()
}

fn later(earlier: &[Plan], at: &At, file: &SessionFile) -> Result<Plan, Problem> {
    let names = names(earlier);
    at.then("name").require(
        !names.contains(&file.name),
        format_args!("an earlier session already has the name `{}`", file.name),
    )?;
    let key_from = file
        .key
        .as_ref()
        .map(|name| session_named(&at.then("key"), &names, name))
        .transpose()?;
    at.then("key").require(
        key_from.is_none() || earlier[0].statement != Layer::Keygen,
        "under `keygen`, a session that keeps a key has nothing to do",
    )?;
    let root = key_from.map_or(earlier.len(), |parent| earlier[parent].lineage.root);
    let lineage = Lineage {
        earlier: names,
        key_from,
        root,
        name: file.name.clone(),
        is_followed: false,
    };

    let mut plan = Plan {
        lineage,
        secrecy: false,
        ..earlier[0].behaving()
    };
    plan.session.id = plan.tape().at("sid").bytes();
    setup_actions::read(&mut plan, &at.then("setup"), &file.setup)?;
    plan.expect.setup = expected_setup(&plan, at, file.expect.setup.as_ref())?;
    Ok(plan)
}

/// Sessions with one key share their record of signatures, so the one that has made a signature
/// verifies it for them all.
fn owner(plans: &[Plan], at: &At, step: &StepFile) -> Result<usize, Problem> {
    let named = |kind: &str, name: &Option<String>| {
        name.as_ref()
            .map(|name| session_named(&at.then(kind).then("session"), &names(plans), name))
            .transpose()
    };
    match step {
        StepFile::Sign(sign) => Ok(named("sign", &sign.session)?.unwrap_or(0)),
        StepFile::Verify(verify) => {
            let asked = named("verify", &verify.session)?;
            let Some(label) = &verify.signature else {
                return Ok(asked.unwrap_or(0));
            };
            let maker = plans[0].owner(labelled_anywhere(
                &plans[0],
                &at.then("verify").then("signature"),
                label,
            )?);
            Ok(asked
                .filter(|&asked| plans[asked].lineage.root != plans[maker].lineage.root)
                .unwrap_or(maker))
        }
        _ => Ok(0),
    }
}
