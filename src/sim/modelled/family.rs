//! A model, as one of the engine's families of statements.

use super::{
    account::{costs, own_traffic},
    case::{Case, rehearse},
    file::ModelFile,
    search::Hunt,
    trial::Trial,
};
use crate::runtime::panics::catch;
use crate::{
    input::{Text, problem::ScenarioError, stem},
    model::inner::Statement,
    runtime::program::Outside,
    sim::{
        account::Report,
        family::{Family, FlawSummary, Measured, Measurement, Summary},
        file::with_script,
        scenario::{Experiment, Scenario, Sending, Sendings},
        search::{Brief, Dice, Search},
        terms::{Claim, Object, members},
        view::SetupMessage,
    },
    uc::{ByParty, Estimate, Fault},
};
use itertools::Itertools;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};
use std::{collections::BTreeMap, time::Instant};

pub struct Modelled(pub Statement);

impl Modelled {
    /// Of a scenario whose statement is a script.
    pub fn script_schema(generator: &mut SchemaGenerator) -> Schema {
        ModelFile::json_schema(generator)
    }

    /// The smallest committee, in which the last party that may be corrupt is, and behaves.
    pub fn first_scenario(&self) -> Result<Scenario, String> {
        let Self(statement) = self;
        let parties = *statement.functionality.parties.start() as u64;
        let case = |corrupt| {
            let file = ModelFile {
                parties,
                corrupt,
                ..ModelFile::default()
            };
            Case::new(statement, statement.name, file).map_err(|problem| problem.cause)
        };
        let is_tolerated = |Case { stage, .. }: &Case| {
            statement
                .code
                .tolerates(&stage.setup.session, stage.setup.corrupt)
        };
        let mut cases = (1..=parties).rev().flat_map(|party| case(vec![party]));
        cases
            .find(is_tolerated)
            .map_or_else(|| case(Vec::new()), Ok)
            .map(Scenario::new)
    }
}

impl Family for Modelled {
    fn model(&self) -> Option<&Statement> {
        Some(&self.0)
    }

    fn statements(&self) -> Vec<Summary> {
        let Self(statement) = self;
        let hybrids = statement.hybrids_within(&|_| true);

        vec![Summary {
            name: statement.name.into(),
            description: statement.description,
            functionality: statement.functionality.name,
            hybrids: statement
                .hybrids
                .iter()
                .map(|hybrid| hybrid.functionality.name)
                .collect(),
            claim: if statement.is_passive_by_default() {
                Claim::Passive
            } else {
                Claim::Active
            },
            protocols: hybrids
                .iter()
                .filter_map(|hybrid| Some(hybrid.protocol.as_ref()?.name))
                .unique()
                .collect(),
            parameters: statement
                .settable(&|_| true)
                .iter()
                .map(|each| (each.name.into(), each.step(0)))
                .collect(),
        }]
    }

    fn flaws(&self) -> Vec<FlawSummary> {
        let summary = |&(name, description): &(&str, &str)| FlawSummary {
            name: name.into(),
            statement: self.0.name.into(),
            statements: vec![self.0.name.into()],
            engine: "ideal".into(),
            description: description.into(),
        };
        self.0.flaws.iter().map(summary).collect()
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        let mut schema = ModelFile::json_schema(generator);
        schema.get_mut("properties").expect("a file is an object")["statement"] =
            json!({ "const": self.0.name, "description": self.0.description });
        schema
    }

    fn read(&self, text: &Text) -> Result<Scenario, ScenarioError> {
        let file: ModelFile = text.parse()?;
        let case = |script| {
            Case::new(
                &self.0,
                stem(&text.origin),
                ModelFile {
                    script,
                    ..file.clone()
                },
            )
        };
        with_script(text, file.script.clone(), case).map(Scenario::new)
    }

    fn search(
        &self,
        Brief {
            settings,
            seed,
            outside,
            ..
        }: Brief,
    ) -> Result<Box<dyn Search>, String> {
        let least = ModelFile {
            parties: *self.0.functionality.parties.start() as u64,
            ..ModelFile::default()
        };
        let file = overridden(self.0.name, &least, &settings)?;
        let case = Case::new(&self.0, "search", file).map_err(|problem| problem.cause)?;
        case.fitted_to(&outside)?;
        let hunt = Hunt {
            statement: self.0.clone(),
            flaw: case.file.flaw,
            seed,
        };
        match hunt.tolerated_setting(&mut Dice::new(seed, 0)) {
            Some(_) => Ok(Box::new(hunt)),
            None => Err(format!(
                "`{}` tolerates no corrupt party among the smallest committees that its box allows",
                self.0.name
            )),
        }
    }

    fn measurement(&self, statement: &str, settings: &Object) -> Result<Measurement, String> {
        let mut parameters = BTreeMap::from_iter(settings.clone());
        let mut number = |name| parameters.remove(name).and_then(|value| value.as_u64());
        let file = ModelFile {
            parties: number("parties").unwrap_or(*self.0.functionality.parties.start() as u64),
            threshold: number("threshold"),
            // A hybrid that stayed a box would cost nothing.
            protocols: self
                .statements()
                .remove(0)
                .protocols
                .into_iter()
                .map(String::from)
                .collect(),
            parameters,
            ..ModelFile::default()
        };
        let case = Case::within(
            |parameter| parameter.most_measured,
            &self.0,
            statement,
            file,
        )
        .map_err(|problem| problem.cause)?;
        Ok(Box::new(move || measure(&case)))
    }
}

fn measure(Case { stage, file, .. }: &Case) -> Result<Measured, Fault> {
    let start = Instant::now();
    let record = rehearse(stage)?;
    let seconds = start.elapsed().as_secs_f64();
    let (session, costs) = (&stage.setup.session, costs(&record));
    let rules = &stage.statement.functionality.rules;
    let outputs: ByParty<_> = record
        .outputs()
        .filter_map(|(party, output)| Some((party, output?.clone())))
        .collect();
    let mut settings = members(json!({ "parties": file.parties }));
    settings.extend(
        stage
            .statement
            .functionality
            .has_threshold
            .then(|| ("threshold".into(), session.threshold().into())),
    );
    settings.extend(members(&session.parameters));
    let figures = catch(|| stage.statement.code.figures(session))
        .map_err(|panic| Fault(panic.to_string()))?;
    Ok(Measured {
        settings,
        bytes_sent: session
            .parties()
            .iter()
            .map(|party| (party, costs.get(&party).map_or(0, |cost| cost.bytes)))
            .collect(),
        rounds: record.on_the_wire().map(|(round, _)| round).dedup().count() as u64,
        checked: outputs.len() == session.parties().len()
            && catch(|| rules.allows(session, &stage.inputs, &outputs))
                .map_err(|panic| Fault(panic.to_string()))?,
        seconds,
        security: stage.statement.code.vet(session).map_err(Fault)?,
        own: (!figures.is_empty()).then(|| own_traffic(&record, stage.statement.name)),
        figures: figures
            .into_iter()
            .map(|(title, figure)| (title.into(), figure.into()))
            .collect(),
    })
}

/// The file under the command line's flags. A flag that only restates its default is ignored.
fn overridden(statement: &str, file: &ModelFile, settings: &Object) -> Result<ModelFile, String> {
    let mut file = file.clone();
    for (key, value) in settings {
        match (key.as_str(), value.as_str()) {
            ("seed", _) => file.seed = value.as_u64().unwrap_or(file.seed),
            ("samples", _) => file.samples = value.as_u64(),
            ("flaw", name) => file.flaw = name.map(String::from),
            ("statement", _) | ("engine", Some("ideal")) | ("model", Some("repaired")) => {}
            _ => {
                return Err(format!("--{key} does not apply to `{statement}`"));
            }
        }
    }
    Ok(file)
}

impl Experiment for Case {
    fn name(&self) -> &str {
        &self.name
    }

    fn file(&self) -> Value {
        json!(self.file)
    }

    fn listing(&self) -> Object {
        let (description, statement) = (&self.file.description, self.stage.statement.name);
        members(
            json!({ "description": description, "statement": statement, "model": "repaired", "scheme": "none", "engine": "ideal" }),
        )
    }

    fn overridden(&self, settings: &Object) -> Result<Scenario, String> {
        let case = Self::new(
            &self.stage.statement,
            &self.name,
            overridden(self.stage.statement.name, &self.file, settings)?,
        );
        case.map(Scenario::new).map_err(|problem| problem.cause)
    }

    fn fitted_to(&self, outside: &Outside) -> Result<Scenario, String> {
        match outside.signer.is_some() || outside.black_box.is_some() {
            true => Err(format!(
                "no outside program can play a party of `{}`",
                self.stage.statement.name
            )),
            false => Ok(Scenario::new(self.clone())),
        }
    }

    fn estimate(&self) -> Estimate {
        Estimate::default()
    }

    fn play(&self, _: &Outside) -> Result<Report, Fault> {
        Trial::of(self).map(Report::new)
    }

    fn messages(&self, _: &Outside) -> Result<Sendings, Fault> {
        let corrupt = self.stage.setup.corrupt;
        let sending = |(
            round,
            SetupMessage {
                from,
                to,
                packet,
                helper,
                ..
            },
        ): (u64, SetupMessage)| Sending {
            phase: None,
            tag: packet.tag.to_string(),
            bytes: packet.content.bytes.len(),
            fields: packet
                .content
                .fields
                .into_iter()
                .filter(|field| field.count > 0)
                .map(Into::into)
                .collect(),
            is_call: helper.is_some(),
            round,
            from,
            to: Some(to),
        };
        let messages = rehearse(&self.stage)?.messages.into_iter();
        let list = messages
            .filter(|(_, message)| corrupt.contains(message.from))
            .map(sending)
            .collect();
        Ok(Sendings {
            list,
            note: corrupt.is_empty().then_some(Sendings::NOBODY_CORRUPT),
        })
    }
}
