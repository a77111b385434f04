//! `tbbs run --json`. It holds no times, so equal input gives equal bytes.

use super::entry::{Entry, EntryResult, Verdict, count, is_complete};
use crate::{
    crypto::{
        bbs::{Message, TupleValues},
        codec::Wire,
    },
    sim::{
        run::Report,
        scenario::plan::{Lineage, Step},
        terms::name_of,
        trace::{Event, Outcome, Reason, SetupResult, Shown, StepResult, Trace, World},
    },
    uc::{Address, Body, Cost, PartyId, Primitive, Stage, Traffic},
};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

pub fn in_hex(value: &impl Wire) -> String {
    hex::encode(value.encode())
}

fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(map) = value {
        map
    } else {
        Map::new()
    }
}

pub fn document(entries: &[Entry]) -> Value {
    let summary: Map<_, _> = [
        Verdict::Pass,
        Verdict::Fail,
        Verdict::Error,
        Verdict::Skipped,
    ]
    .iter()
    .map(|verdict| (name_of(verdict), count(entries, *verdict).into()))
    .collect();
    json!({
        "version": 1,
        "complete": is_complete(entries),
        "summary": summary,
        "scenarios": entries.iter().map(entry).collect::<Vec<_>>(),
    })
}

fn entry(entry: &Entry) -> Value {
    let mut map = object(json!({
        "name": entry.name,
        "file": entry.file,
        "verdict": entry.verdict(),
        "failures": [],
        "violations": [],
    }));
    map.extend(object(match &entry.result {
        EntryResult::Ran(report) => report.json_value(),
        EntryResult::Skipped(reason) => json!({ "reason": reason }),
        EntryResult::BadFile(error) => {
            json!({ "failures": entry.causes(), "error": error.to_string(), "line": error.line() })
        }
        EntryResult::Unfinished(_) => {
            json!({ "failures": entry.causes(), "error": entry.causes().concat() })
        }
        EntryResult::Fault(fault) => {
            json!({ "failures": entry.causes(), "error": fault.to_string() })
        }
    }));
    if entry.verdict() == Verdict::Fail {
        map.insert("reproduce".into(), entry.command.clone().into());
    }
    map.into()
}

impl Report {
    /// This scenario's entry of `tbbs run --json`, without `file`.
    pub fn to_json(&self) -> String {
        self.json_value().to_string()
    }

    pub(super) fn worlds_word(&self) -> &'static str {
        match &self.ideal {
            _ if self.worlds_differ() => "differ",
            Err(_) => "not-compared",
            Ok(_) => "agree",
        }
    }

    fn json_value(&self) -> Value {
        let plan = &self.scenario.plan;
        let file = &self.scenario.file;
        let session = &plan.session;
        let sampled = self.sampled.as_ref();
        let mut pcg = object(json!(session.pcg));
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
            "name": self.scenario.name,
            "description": file.description,
            "seed": plan.seed,
            "verdict": if self.passed() { Verdict::Pass } else { Verdict::Fail },
            "failures": self.failures,
            "labels": self.labels,
            "label": self.label(),
            "violations": self.violations(),
            "worlds": self.worlds_word(),
            "comparison": {
                "coupled": self.ideal.is_ok(),
                "samples": sampled.map_or(0, |sampled| sampled.samples),
                "greatest_advantage": sampled.map(|sampled| sampled.greatest_advantage),
                "summary": self.strength(),
            },
            "advantage": sampled.and_then(|sampled| sampled.advantage),
            "explained_by_chance": self.explained_by_chance,
            "checks": self.instances.keys().collect::<Vec<_>>(),
            "instances": self.instances,
            "evidence": self.violations,
            "unchecked": self.gaps,
            "parties": file.parties,
            "threshold": file.threshold,
            "corrupt": plan.corrupt,
            "statement": plan.statement,
            "model": plan.model,
            "scheme": file.scheme,
            "engine": if plan.black_box { "black-box".into() } else { name_of(&plan.engine) },
            "mp_spdz": self.mp_spdz,
            "preprocessing": session.preprocessing,
            "flaw": plan.flaw,
            "pcg": (!plan.black_box).then_some(pcg),
            "generators": session.suite.generators().iter().map(in_hex).collect::<Vec<_>>(),
            "real": world(self, World::Real),
            "ideal": world(self, World::Ideal),
            "sessions": self.later.iter().map(later_session).collect::<Vec<_>>(),
            "communication": communication(&self.traffic()),
        })
    }
}

fn trace(report: &Report, world: World) -> Option<&Trace> {
    report
        .worlds()
        .nth(world as usize)
        .map(|record| &record.trace)
}

/// With the steps of every session.
fn world(report: &Report, world: World) -> Option<Value> {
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

fn later_session(report: &Report) -> Value {
    let Lineage {
        name,
        key_from,
        earlier,
        ..
    } = &report.scenario.plan.lineage;
    json!({ "name": name, "key": key_from.map(|parent| &earlier[parent]), "real": setup(report, World::Real), "ideal": setup(report, World::Ideal), "communication": communication(&report.traffic()) })
}

fn setup(report: &Report, world: World) -> Option<Map<String, Value>> {
    let trace = trace(report, world)?;
    let mut map = object(match trace.setup().value {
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
    map.extend(object(
        json!({ "setup_by_party": by_party, "public_key": public_key.map(hex::encode) }),
    ));
    Some(map)
}

fn party_setup(trace: &Trace, party: PartyId, result: &Shown<SetupResult>) -> Value {
    let outcome = if result.value.is_ok() { "ok" } else { "abort" };
    let mut map = object(json!({ "outcome": outcome }));
    map.extend(object(json!(result.value.err())));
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
    let mut map = object(json!({ "outcome": outcome.kind() }));
    map.extend(object(match (outcome, outcome.reason()) {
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
    if let Body::GaveUp(gave_up) = &event.frame().body {
        map.extend(
            gave_up
                .reason
                .clone()
                .map(|words| ("detail".into(), words.into())),
        );
        map.extend(
            gave_up
                .culprit
                .map(|culprit| ("culprit".into(), json!(culprit))),
        );
    }
    map.insert("round".into(), event.round.into());
    map.into()
}

/// Each sender's traffic in key generation, in setup and in signing.
pub fn phases(traffic: &Traffic) -> [(&'static str, BTreeMap<Address, Cost>); 3] {
    let mut phases =
        ["keygen", "setup", "signing"].map(|name| (name, BTreeMap::<Address, Cost>::new()));
    for (stage, costs) in &traffic.stages {
        let phase = match stage {
            Stage::Keygen => 0,
            Stage::Signing => 2,
            _ => 1,
        };
        costs
            .iter()
            .for_each(|(&sender, &cost)| *phases[phase].1.entry(sender).or_default() += cost);
    }
    phases
}

fn communication(traffic: &Traffic) -> Value {
    let counts = |cost: &Cost| {
        json!({
            "messages": cost.messages,
            "bytes": cost.bytes,
            "rounds": cost.rounds,
        })
    };
    let phase = |(name, costs): (&'static str, BTreeMap<Address, Cost>)| {
        let rounds = costs.values().map(|cost| cost.rounds).max().unwrap_or(0);
        let mut total = object(counts(&Cost {
            rounds,
            ..costs.values().copied().sum()
        }));
        total.insert(
            "parties".into(),
            json!(
                costs
                    .iter()
                    .map(|(sender, cost)| (sender, counts(cost)))
                    .collect::<BTreeMap<_, _>>()
            ),
        );
        (name, total)
    };
    phases(traffic).into_iter().map(phase).collect()
}
