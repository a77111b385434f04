//! What a JSON result says of threshold BBS+.

use super::{
    outcome::{Outcome, Reason},
    scenario::plan::{Lineage, Step},
    trace::{Event, SetupResult, Shown, StepResult, Trace},
    trial::Trial,
};
use crate::{
    crypto::{
        bbs::{Message, TupleValues},
        codec::in_hex,
    },
    protocols::interfaces::Primitive,
    sim::terms::{Object, World, members},
    uc::{Address, PartyId},
};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The keys that follow `statement`.
pub fn details(trial: &Trial) -> Value {
    let plan = &trial.scenario.plan;
    let file = &trial.scenario.file;
    let session = &plan.session;

    let mut pcg = members(json!(session.pcg));
    let is_pcf = session.preprocessing == Primitive::Pcf;
    pcg.insert(
        "security".into(),
        if is_pcf {
            "insecure toy parameters".into()
        } else {
            session.pcg.security().into()
        },
    );
    pcg.insert(
        "security_bits".into(),
        json!((!is_pcf).then(|| session.pcg.security_bits())),
    );
    json!({
    "model": plan.model,
        "scheme": file.scheme,
        "engine": plan.engine,
        "mp_spdz": trial.mp_spdz,
        "preprocessing": session.preprocessing,
        "flaw": plan.flaw,
        "pcg": pcg,
        "generators": session.suite.generators().iter().map(in_hex).collect::<Vec<_>>(),
        "real": world(trial, World::Real),
        "ideal": world(trial, World::Ideal),
        "sessions": trial.later.iter().map(later_session).collect::<Vec<_>>(),
        "communication": trial.session_traffic().json(),
    })
}

fn trace(report: &Trial, world: World) -> Option<&Trace> {
    report
        .worlds()
        .nth(world as usize)
        .map(|record| &record.trace)
}

/// With the steps of every session.
fn world(report: &Trial, world: World) -> Option<Value> {
    let mut map = setup(report, world)?;
    let of_its_session = |index| {
        let owner = report.owner(index);
        let trace = trace(owner, world)?;
        let mut step = step(
            trace,
            &owner.scenario.plan.steps[index],
            &trace.steps()[index],
        );
        if report.scenario.plan.owner(index) > 0 {
            step["session"] = owner.scenario.plan.lineage.name.clone().into();
        }
        Some(step)
    };
    map.insert(
        "steps".into(),
        (0..report.scenario.plan.steps.len())
            .filter_map(of_its_session)
            .collect(),
    );
    Some(map.into())
}

fn later_session(report: &Trial) -> Value {
    let Lineage {
        name,
        key_from,
        earlier,
        ..
    } = &report.scenario.plan.lineage;
    json!({ "name": name, "key": key_from.map(|parent| &earlier[parent]), "real": setup(report, World::Real), "ideal": setup(report, World::Ideal), "communication": report.session_traffic().json() })
}

fn setup(report: &Trial, world: World) -> Option<Object> {
    let trace = trace(report, world)?;
    let mut map = members(match trace.setup().value {
        Ok(_) => json!({ "setup": "ok" }),
        Err(abort) => json!({ "setup": "abort", "reason": abort.to_string() }),
    });
    let by_party: BTreeMap<Address, _> = (trace.setup_by_party().iter())
        .map(|(&party, result)| (party.into(), party_setup(trace, party, result)))
        .collect();
    let public_key = report
        .scenario
        .plan
        .honest()
        .iter()
        .find_map(|party| trace.key_bytes(party));
    map.extend(members(
        json!({ "setup_by_party": by_party, "public_key": public_key.map(hex::encode) }),
    ));
    Some(map)
}

fn party_setup(trace: &Trace, party: PartyId, result: &Shown<SetupResult>) -> Value {
    let outcome = if result.value.is_ok() { "ok" } else { "abort" };
    let mut map = members(json!({ "outcome": outcome }));
    map.extend(members(json!(result.value.err())));
    map.extend(
        trace
            .key_bytes(party)
            .map(|key| ("public_key".into(), hex::encode(key).into())),
    );
    map.extend(
        trace.events()[result.event]
            .own_words()
            .map(|words| ("detail".into(), words.into())),
    );
    map.into()
}

fn step(trace: &Trace, step: &Step, result: &StepResult) -> Value {
    let scalars = |message: &Message| message.scalars.iter().map(in_hex).collect::<Vec<_>>();
    let outputs: BTreeMap<_, _> = (result.outputs.iter())
        .map(|(address, shown)| (address, output(&shown.value, &trace.events()[shown.event])))
        .collect();
    match step {
        Step::Sign(sign) => json!({ "message": scalars(sign.wanted()), "outputs": outputs }),
        Step::Tuple { .. } => json!({ "outputs": outputs }),
        Step::Verify { message, .. } => json!({
            "valid": result.valid(),
            "message": scalars(message),
            "signature": result.verified().map(|verdict| hex::encode(verdict.signature.to_bytes())),
        }),
        Step::Elsewhere(_) => json!({}),
        Step::Tick(rounds) => json!({ "tick": rounds }),
        Step::Restart(party) => json!({ "restart": party }),
    }
}

fn output(outcome: &Outcome, event: &Event) -> Value {
    let mut map = members(json!({ "outcome": outcome.kind() }));
    map.extend(members(match (outcome, outcome.reason()) {
        (Outcome::Signature(signature), _) => {
            json!({ "signature": hex::encode(signature.to_bytes()) })
        }
        (
            Outcome::Tuple(TupleValues {
                a,
                e,
                s,
                delta,
                alpha,
            }),
            _,
        ) => {
            let [a, e, s, delta, alpha] = [a, e, s, delta, alpha].map(in_hex);
            json!({ "tuple": { "a": a, "e": e, "s": s, "delta": delta, "alpha": alpha } })
        }
        (_, Some(Reason { code, words })) => json!({ "reason": code, "detail": words }),
        _ => json!({}),
    }));
    if let Some(output) = event.output.filter(|output| !output.missing.is_empty()) {
        map.insert("missing".into(), json!(output.missing));
    }

    map.insert("round".into(), event.round.into());
    map.into()
}
