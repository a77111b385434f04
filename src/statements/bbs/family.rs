//! The five statements of threshold BBS+, as the engine takes them.

use super::{
    measure,
    scenario::{Case, Overrides, file::ScenarioFile},
    search,
    terms::{Engine, Flaw, Layer},
    trace::{Event, Trace},
};
use crate::{
    input::{Text, problem::ScenarioError},
    protocols::interfaces::{Body, Cause},
    runtime::program::Outside,
    sim::{
        account::Report,
        family::{Family, FlawSummary, Measurement, Summary},
        scenario::{Experiment, Scenario, Sending, Sendings},
        search::{Brief, Search},
        terms::{Claim, Object, members, name_of},
    },
    statements::black_box,
    uc::{Estimate, Fault, PartySet},
};
use clap::ValueEnum;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

pub struct ThresholdBbs;

impl Family for ThresholdBbs {
    fn statements(&self) -> Vec<Summary> {
        let summary = |&layer: &Layer| {
            let (description, functionality, hybrids) = match layer {
                Layer::Composed => (
                    "Threshold BBS+ signing with its preprocessing.",
                    "F_tsig",
                    vec!["F_KG", "F_Setup"],
                ),
                Layer::Signing => (
                    "Theorem 1: the signing protocol π_TBBS+.",
                    "F_tsig",
                    vec!["F_Prep"],
                ),
                Layer::Preprocessing => (
                    "Theorem 2: the preprocessing π_Prep.",
                    "F_Prep",
                    vec!["F_KG", "F_Setup"],
                ),
                Layer::Keygen => (
                    "Distributed key generation for threshold BBS+.",
                    "F_KG",
                    vec![],
                ),
                Layer::Seedgen => (
                    "Distributed generation of the PCG's seeds.",
                    "F_Setup",
                    vec!["F_ROT", "F_zero"],
                ),
            };
            Summary {
                name: name_of(&layer),
                description,
                functionality,
                hybrids,
                claim: Claim::Active,
                protocols: Vec::new(),
                parameters: measure::parameters(layer),
            }
        };
        Layer::value_variants().iter().map(summary).collect()
    }

    fn flaws(&self) -> Vec<FlawSummary> {
        let summary = |flaw: &Flaw| FlawSummary {
            name: name_of(flaw),
            statement: name_of(&flaw.statements()[0]),
            statements: flaw.statements().iter().map(name_of).collect(),
            engine: name_of(
                &flaw
                    .part()
                    .engines()
                    .map_or(Engine::Ideal, |engines| engines[0]),
            ),
            description: flaw.description(),
        };
        Flaw::all().iter().map(summary).collect()
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        // The shared `expect` takes any reason, and an editor should still offer ours.
        let causes = generator.subschema_for::<Option<Cause>>();
        let schema = ScenarioFile::json_schema(generator);
        let reason = &mut generator.definitions_mut()["PartySetupFile"]["properties"]["reason"];
        *reason = json!({ "anyOf": [causes, reason] });
        schema
    }

    fn read(&self, text: &Text) -> Result<Scenario, ScenarioError> {
        Case::from_text(text).map(Scenario::new)
    }

    fn search(&self, brief: Brief) -> Result<Box<dyn Search>, String> {
        Ok(Box::new(search::Campaign::briefed(brief)?))
    }

    fn measurement(&self, statement: &str, settings: &Object) -> Result<Measurement, String> {
        measure::measurement(Layer::from_str(statement, false)?, settings)
    }
}

impl Experiment for Case {
    fn name(&self) -> &str {
        &self.name
    }

    fn file(&self) -> Value {
        json!(self.file)
    }

    fn listing(&self) -> Object {
        let ScenarioFile {
            description,
            statement,
            model,
            scheme,
            engine,
            ..
        } = &self.file;
        members(json!({
            "description": description, "statement": statement, "model": model, "scheme": scheme, "engine": engine,
        }))
    }

    fn overridden(&self, settings: &Object) -> Result<Scenario, String> {
        self.with(Overrides::read(settings)?).map(Scenario::new)
    }

    fn fitted_to(&self, outside: &Outside) -> Result<Scenario, String> {
        match outside.black_box {
            Some(_) => {
                let file = serde_json::to_value(&self.file).map_err(|error| error.to_string())?;
                black_box::case::Case::from_ours(&self.name, &file).map(Scenario::new)
            }
            None => self.fitted(outside).map(Scenario::new),
        }
    }

    fn estimate(&self) -> Estimate {
        self.plan.estimate()
    }

    fn play(&self, outside: &Outside) -> Result<Report, Fault> {
        self.run_outside(outside).map(Report::new)
    }

    fn messages(&self, outside: &Outside) -> Result<Sendings, Fault> {
        let list = sent_by(self.plan.corrupt, &self.honest_setup(outside)?);
        let note = (self.plan.engine == Engine::Ideal)
            .then_some("under the `ideal` engine, parties send each other nothing in setup; try --engine native")
            .or(self.plan.corrupt.is_empty().then_some(Sendings::NOBODY_CORRUPT));
        Ok(Sendings { list, note })
    }
}

fn sent_by(senders: PartySet, trace: &Trace) -> Vec<Sending> {
    let listed = |event: &Event| {
        let frame = event.frame();
        let (packet, to) = match &frame.body {
            Body::Packet(packet) => (packet, frame.to.party()?),
            Body::Call { peer, input } => (input, *peer),
            _ => return None,
        };
        Some(Sending {
            phase: None,
            tag: packet.tag.to_string(),
            round: event.entry.round,
            from: frame
                .from
                .party()
                .filter(|&sender| senders.contains(sender))?,
            to: Some(to),
            is_call: frame.to.party().is_none(),
            bytes: event.entry.bytes,
            fields: packet
                .content
                .fields
                .iter()
                .cloned()
                .map(Into::into)
                .collect(),
        })
    };
    trace.events().iter().filter_map(listed).collect()
}
