//! From a script's file to a statement, with the hybrids that it names.

use super::{
    code::ScriptedCode,
    functionality::{ALLOWS, RANDOM_INPUT, ScriptedRules},
    settings::Settings,
    source::{Part, Source},
};
use crate::{
    input::{Text, USUAL_MIB, is_rhai, problem::ScenarioError},
    model::{
        Hybrid,
        inner::{Blueprint, Statement},
    },
    sim::file::object,
};
use itertools::Itertools;
use std::{path::Path, sync::Arc};

/// How deep hybrids in other files may nest.
const MAX_DEPTH: usize = 3;

object! {
    /// A statement that is written as a script.
    StatementFile {
        /// Its path, from the scenario's folder.
        file: String,
        ;
    }
}

/// Finds a statement that is written in Rust by its name, or says why not.
pub type Models<'a> = &'a dyn Fn(&str) -> Result<Statement, String>;

/// A script that has been read.
#[derive(Clone)]
pub struct Script {
    own: Arc<Source>,
    settings: Settings,
    hybrids: Vec<Hybrid>,
    /// The parts that another text replaces.
    replaced: Vec<(Part, Arc<Source>)>,
}

impl Script {
    pub fn load(path: &Path, models: Models<'_>) -> Result<Self, ScenarioError> {
        Self::load_at(path, models, 0)
    }

    fn load_at(path: &Path, models: Models<'_>, depth: usize) -> Result<Self, ScenarioError> {
        let own = Source::extending(Text::read(path, USUAL_MIB)?, None)?;
        let settings = Settings::of(&own)?;
        let refuse = |cause: String| own.error(settings.line_of_hybrids, cause);
        let hybrid = |&name: &&str| match is_rhai(name) {
            false => models(name).map(Statement::into_hybrid).map_err(refuse),
            true if !path.with_file_name(name).exists() => {
                Err(refuse(format!("there is no file {name} beside this one")))
            }
            true if depth == MAX_DEPTH => Err(refuse(format!(
                "hybrids nest more than {MAX_DEPTH} files deep, or a file names itself"
            ))),
            true => Self::load_at(&path.with_file_name(name), models, depth + 1)?.hybrid(),
        };
        let hybrids: Vec<Hybrid> = settings.hybrids.iter().map(hybrid).try_collect()?;

        let boxes = || hybrids.iter().map(|hybrid| &hybrid.functionality);
        if let Some(name) = boxes().map(|each| each.name).duplicates().next() {
            return Err(refuse(format!("two hybrids have a box called {name}")));
        }
        for Blueprint { name, parties, .. } in boxes() {
            if let Some(size) = settings
                .parties
                .clone()
                .find(|size| !parties.contains(size))
            {
                return Err(refuse(format!(
                    "`PARTIES` allows {size} parties, and {name} does not"
                )));
            }
        }
        Ok(Self {
            own,
            settings,
            hybrids,
            replaced: Vec::new(),
        })
    }

    /// With these parts from another text, which can call this one's other functions. The parts that stay
    /// never see a function of the other text.
    pub fn with(self, parts: &[Part], other: Text) -> Result<Self, ScenarioError> {
        let other = Source::extending(other, Some((Arc::clone(&self.own), parts.into())))?;
        let replaced = parts
            .iter()
            .map(|&part| (part, Arc::clone(&other)))
            .collect();
        Ok(Self { replaced, ..self })
    }

    fn source(&self, part: Part) -> Result<Arc<Source>, ScenarioError> {
        let replaced = self.replaced.iter().find(|(own, _)| *own == part);
        let source = replaced.map_or(&self.own, |(_, other)| other);
        source.require(part).map(|()| Arc::clone(source))
    }

    fn blueprint(&self) -> Result<Blueprint, ScenarioError> {
        let optional = |function| Ok(self.own.defines(function)?.then(|| Arc::clone(&self.own)));
        let rules = ScriptedRules {
            definition: self.source(Part::Functionality)?,
            random_input: optional(RANDOM_INPUT)?,
            allows: optional(ALLOWS)?,
        };
        let settings = &self.settings;
        Ok(Blueprint {
            name: settings.functionality,
            definition: rules
                .definition
                .excerpt(Part::Functionality.signature())
                .unwrap_or_default()
                .into(),
            parties: settings.parties.clone(),
            has_threshold: settings.has_threshold,
            pauses: settings.pauses,
            checks_outputs: false,
            is_corruptible: settings.has_chosen_outputs,
            parameters: settings.parameters[..].into(),
            rules: Arc::new(rules),
        })
    }

    pub fn statement(&self) -> Result<Statement, ScenarioError> {
        let settings = self.settings.clone();
        Ok(Statement {
            name: settings.name,
            description: settings.description,
            is_passive: settings.is_passive,
            file: std::path::absolute(&self.own.origin).ok(),
            functionality: self.blueprint()?,
            hybrids: self.hybrids.clone(),
            parameters: &[],
            sweep: &[],
            flaws: settings.flaws,
            attacks: settings.attacks,
            code: Arc::new(ScriptedCode {
                protocol: self.source(Part::Protocol)?,
                simulator: self.source(Part::Simulator)?,
                corruptible: settings.corruptible,
            }),
        })
    }

    /// A script without a protocol is a box that always stays one.
    fn hybrid(&self) -> Result<Hybrid, ScenarioError> {
        match self.own.defines(Part::Protocol.signature())? {
            true => self.statement().map(Statement::into_hybrid),
            false => Ok(Hybrid::new(self.blueprint()?, None)),
        }
    }
}
