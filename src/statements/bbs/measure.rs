//! `tbbs measure` for threshold BBS+: an honest run of the real world with no trusted party.

use super::{
    adversary::Listed,
    checks, environment,
    scenario::{Case, file::ScenarioFile},
    stack::Stack,
    terms::{Engine, Layer},
};
use crate::{
    runtime::program::Outside,
    sim::{
        family::{Measured, Measurement},
        terms::{Object, World, members},
    },
    uc::{Cost, PartyId},
};
use serde::Deserialize;
use serde_json::json;
use std::time::Instant;

/// With their defaults.
pub fn parameters(layer: Layer) -> Object {
    match layer {
        Layer::Keygen | Layer::Signing => Object::new(),
        _ => members(json!({ "slots": 4096 })),
    }
}

pub fn measurement(layer: Layer, settings: &Object) -> Result<Measurement, String> {
    let mut all =
        members(json!({ "parties": 2, "threshold": settings.get("parties").unwrap_or(&json!(2)) }));
    all.extend(parameters(layer).into_iter().chain(settings.clone()));
    let signers: Vec<_> = (1..=all["threshold"].as_u64().unwrap_or(0).min(32)).collect();
    let steps = match layer {
        Layer::Keygen | Layer::Seedgen => json!([]),
        Layer::Preprocessing => json!([{ "tuple": { "ssid": 0, "signers": signers } }]),
        _ => json!([{ "sign": { "ssid": 0, "signers": signers, "message": ["m"] } }]),
    };
    let file = json!({
        "parties": all["parties"], "threshold": all["threshold"], "statement": layer, "steps": steps,
        "engine": if layer == Layer::Signing { Engine::Ideal } else { Engine::Native },
        "pcg": all.get("slots").map_or(json!({}), |slots| json!({ "preset": "regular", "slots": slots })),
    });
    let file = ScenarioFile::deserialize(file).map_err(|error| error.to_string())?;
    let Case { plan, .. } =
        Case::from_file("measurement", file).map_err(|problem| problem.cause)?;

    Ok(Box::new(move || {
        let outside = Outside::default();
        let start = Instant::now();
        let stack = Stack::new(&plan, &outside);
        let played = environment::play(&stack, World::Real, &mut Listed::new(&plan))?;
        let seconds = start.elapsed().as_secs_f64();

        let parties = plan.session.committee.all();
        let stages = played.trace.traffic(parties).stages;
        let cost = |party: PartyId| -> Cost {
            stages
                .values()
                .filter_map(|costs| costs.get(&party.into()))
                .copied()
                .sum()
        };
        Ok(Measured {
            settings: all,
            bytes_sent: parties
                .iter()
                .map(|party| (party, cost(party).bytes))
                .collect(),
            rounds: parties
                .iter()
                .map(|party| cost(party).rounds)
                .max()
                .unwrap_or(0),
            seconds,
            security: None,
            own: None,
            figures: Object::new(),
            checked: checks::run(&stack, &played, None, &[])
                .violations
                .is_empty(),
        })
    }))
}
