//! A black box's scenario, as the engine takes it.

use super::scenario::file::ENGINE;
use super::{
    scenario::{file::BlackBoxFile, foreign, plan::Plan, read},
    trial::{NEEDS_A_BLACK_BOX, Trial},
    wire::{
        kind::Kind,
        message::{Field, ROOT, Recipient},
        tree::Node,
    },
};
use crate::statements::bbs::scenario::shape;
use crate::{
    input::{
        Text,
        json::{self, parse_value},
        problem::{At, Problem, ScenarioError},
        stem,
    },
    runtime::program::Outside,
    sim::{
        account::Report,
        file::with_script,
        scenario::{Experiment, ListedField, Scenario, Sending, Sendings},
        terms::{Object, members},
    },
    uc::{Estimate, Fault},
};
use itertools::Itertools;
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub file: BlackBoxFile,
    pub plan: Plan,
    /// The suite has written it, so it is nobody's mistake if an action hits nothing.
    pub is_generated: bool,
}

impl Case {
    pub fn from_text(text: &Text) -> Result<Self, ScenarioError> {
        foreign::check(&text.parse()?).map_err(|problem| text.locate(problem))?;
        let file: BlackBoxFile = text.parse_shaped(objection)?;
        with_script(text, file.script.clone(), |script| {
            Self::new(stem(&text.origin), BlackBoxFile { script, ..file })
        })
    }

    /// A scenario of threshold BBS+ with black boxes for parties, or why it cannot have them.
    pub fn from_ours(name: &str, file: &Value) -> Result<Self, String> {
        let read = || {
            foreign::check(file)?;
            At::default().require(
                file["script"].is_null(),
                r#"its script is written for threshold BBS+; if it is for a black box, add "engine": "black-box""#,
            )?;
            Self::new(name, parse_value(&At::default(), file)?)
        };
        read().map_err(|problem| problem.cause)
    }

    pub fn new(default_name: &str, file: BlackBoxFile) -> Result<Self, Problem> {
        Ok(Self {
            name: file.name.clone().unwrap_or_else(|| default_name.into()),
            plan: read::plan(&file)?,
            file,
            is_generated: false,
        })
    }

    pub fn attempt(&self, outside: &Outside) -> Result<Trial, Fault> {
        Trial::run(&self.name, &self.file, &self.plan, outside)
    }
}

/// The kinds of value are those of threshold BBS+, but the steps and the values of actions are others.
fn objection(path: &[&str], node: &json::Node<'_>) -> Option<&'static str> {
    match path {
        ["setup", _, "value"] => None,
        ["setup", index, "by"] => shape::objection(&["adversary", index, "by"], node),
        ["steps", _] => shape::objection(path, node).and(Some(
            "a step is an object with exactly one of the keys `sign`, `presign`, `refresh`, `verify`, `tick` and `restart`",
        )),
        _ => shape::objection(path, node),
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
        let BlackBoxFile {
            description,
            scheme,
            ..
        } = &self.file;
        members(json!({
            "description": description, "statement": self.file.statement(), "model": "repaired", "scheme": scheme, "engine": ENGINE,
        }))
    }

    fn overridden(&self, settings: &Object) -> Result<Scenario, String> {
        let file: Value = members(&self.file)
            .into_iter()
            .chain(settings.clone())
            .collect();
        let read = || {
            foreign::check(&file)?;
            let mut file: BlackBoxFile = parse_value(&At::default(), &file)?;
            if file.scheme != self.file.scheme && file.scheme.is_ietf() {
                file.spell_out_integers();
            }
            Self::new(&self.name, file)
        };
        read()
            .map(|case| {
                Scenario::new(Self {
                    is_generated: self.is_generated,
                    ..case
                })
            })
            .map_err(|problem| problem.cause)
    }

    fn fitted_to(&self, outside: &Outside) -> Result<Scenario, String> {
        outside.black_box.as_ref().ok_or(NEEDS_A_BLACK_BOX)?;
        Ok(Scenario::new(self.clone()))
    }

    fn estimate(&self) -> Estimate {
        Estimate::default()
    }

    fn play(&self, outside: &Outside) -> Result<Report, Fault> {
        self.attempt(outside)?
            .concluded(outside, self.is_generated)
            .map(Report::new)
    }

    fn messages(&self, outside: &Outside) -> Result<Sendings, Fault> {
        let record = Plan {
            actions: Vec::new(),
            script: None,
            ..self.plan.clone()
        }
        .play(outside)?;
        let (corrupt, format) = (self.plan.parties.corrupt, record.profile.format());
        let mut list = Vec::new();
        for (event, message) in record
            .messages()
            .filter(|(_, message)| corrupt.contains(message.from))
        {
            let alike = || {
                record
                    .messages()
                    .filter(|(other, alike)| other.round == event.round && alike.is_like(message))
            };
            let listed = |field: Field| {
                let others: Vec<_> = alike()
                    .filter_map(|(_, other)| Some(other.field(&field.name, format).ok()?.value))
                    .collect();
                let (kind, count) = match (&field.value, field.kind(&others, format.curve)) {
                    (Node::List(entries), _) => ("entry", entries.len()),
                    (_, Kind::Point(_)) => ("point", 1),
                    (_, Kind::Scalar(..)) => ("scalar", 1),
                    (Node::Bytes(bytes), _) => ("byte", bytes.len()),
                    (Node::Number(_), _) => ("number", 1),
                    (Node::Text(_), _) => ("text", 1),
                    (Node::Flag(_), _) => ("flag", 1),
                    _ => return None,
                };
                Some(ListedField {
                    name: field.name,
                    kind: kind.into(),
                    count,
                })
            };
            let fields = message
                .fields(format)
                .into_iter()
                .filter(|field| field.name != ROOT || matches!(field.value, Node::List(_)));
            list.push(Sending {
                phase: event.phase.map(|phase| record.phases[phase].task.name()),
                tag: message.tag.clone().unwrap_or_default(),
                round: record.round_in_phase(event),
                from: message.from,
                to: match message.to {
                    Recipient::All => None,
                    Recipient::One(to) => Some(to),
                },
                bytes: message.bytes.len(),
                fields: fields.filter_map(listed).collect(),
                is_call: false,
            });
        }
        let once = |sent: &Sending| {
            (
                sent.phase,
                sent.round,
                sent.tag.clone(),
                sent.from,
                sent.to,
                sent.fields
                    .iter()
                    .map(|field| field.name.clone())
                    .collect_vec(),
            )
        };
        Ok(Sendings {
            list: list.into_iter().unique_by(once).collect(),
            note: corrupt.is_empty().then_some(Sendings::NOBODY_CORRUPT),
        })
    }
}
