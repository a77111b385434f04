//! The statements that scenarios can name.

use super::{
    bbs::family::ThresholdBbs,
    black_box::{
        case::Case as BlackBoxCase,
        scenario::{file::BlackBoxFile, foreign::needs_a_black_box},
    },
    coin_toss::CoinToss,
    commitment::Commitment,
    corpus, moduli,
    ot::Ot,
    silent::{self, Silent},
    transfers::{BaseOt, SoftSpoken},
    triples::Triples,
};
use crate::{
    input::{
        Text, USUAL_MIB, is_rhai,
        json::parse_value,
        problem::{At, ScenarioError},
        suggestion::did_you_mean,
    },
    model::{Realisation, inner::Statement},
    runtime::program::Outside,
    sim::{
        family::{Family, FlawSummary, Summary},
        modelled::Modelled,
        scenario::{RunError, Scenario},
        scripted::{Script, StatementFile},
        search::{Brief, Budget, Finding},
        terms::members,
    },
    uc::Fault,
};
use itertools::Itertools;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};
use std::{path::Path, sync::Arc};

/// The statements that scenarios can name: the built-in ones, and those that you add.
#[derive(Clone)]
pub struct Catalogue {
    /// The first is that of a scenario which names no statement.
    families: Vec<Arc<dyn Family>>,
    /// The statement that a user has added last. A search that names none is about that.
    pub(crate) latest: Option<&'static str>,
}

impl Catalogue {
    /// The statements that the `tbbs` command has.
    pub fn built_in() -> Self {
        let bbs = Self {
            families: vec![Arc::new(ThresholdBbs)],
            latest: None,
        };
        Self {
            latest: None,
            ..bbs
                .with::<Commitment>()
                .with::<CoinToss>()
                .with::<Ot>()
                .with::<Triples>()
                .with::<BaseOt>()
                .with::<SoftSpoken>()
                .with::<Silent<silent::Trees>>()
                .with::<Silent<silent::SubfieldVole>>()
                .with::<Silent<silent::RandomOts>>()
                .with::<Silent<silent::ChosenOts>>()
                .with::<Silent<silent::Nisc>>()
                .with::<Silent<silent::ScalarVole>>()
                .with::<silent::OtFromVole>()
                .with::<moduli::TwoParties>()
                .with::<moduli::ThreeParties>()
                .with::<moduli::Oprf>()
                .with::<moduli::PrgDpf>()
                .with::<moduli::OwfSignature>()
        }
    }

    /// Adds a statement.
    ///
    /// # Panics
    /// If its name, or that of one of its flaws, is taken.
    #[must_use]
    pub fn with<R: Realisation>(mut self) -> Self {
        self.latest = Some(R::NAME);
        self.families.push(Arc::new(Modelled(Statement::of::<R>())));
        let statements = self
            .statements()
            .into_iter()
            .map(|statement| statement.name);
        let flaws = self.flaws().into_iter().map(|flaw| flaw.name);
        if let Some(name) = statements.duplicates().chain(flaws.duplicates()).next() {
            panic!(
                "the name `{name}` is taken: `tbbs statements` and `tbbs flaws` list those that are"
            );
        }
        self
    }

    /// Searches for attacks on a statement, as `tbbs search` does, with one of its flaws planted or none.
    /// Each finding is a small scenario that fails. `statement` is a name, or the path of a `.rhai` file.
    pub fn search(
        &self,
        statement: &str,
        flaw: Option<&str>,
        seed: u64,
        runs: u64,
    ) -> Result<Vec<Scenario>, RunError> {
        let mut settings = members(json!({ "statement": statement }));
        settings.extend(flaw.map(|flaw| ("flaw".into(), flaw.into())));
        let brief = Brief {
            settings,
            seed,
            outside: Outside::default(),
        };
        let search = self
            .family(Some(statement))
            .and_then(|family| family.search(brief));
        let budget = Budget {
            runs,
            time: None,
            stop_at_first: false,
        };
        let results = search
            .map_err(Fault)
            .and_then(|search| search.run(budget, &|_| ()))
            .map_err(RunError)?;
        let read = |finding: &Finding| {
            self.parse(&finding.scenario.to_string())
                .map_err(|error| RunError(Fault(error.to_string())))
        };
        results.findings.iter().map(read).collect()
    }

    /// Reads a scenario from JSON text, which may have comments and trailing commas. The `file` of a
    /// script or a statement is looked for from the working directory.
    pub fn parse(&self, json: &str) -> Result<Scenario, ScenarioError> {
        self.read(&Text::from_bytes("scenario", json.as_bytes(), USUAL_MIB)?)
    }

    /// Reads a scenario file, in UTF-8 or UTF-16.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario, ScenarioError> {
        self.read(&Text::read(path.as_ref(), USUAL_MIB)?)
    }

    pub(crate) fn read(&self, text: &Text) -> Result<Scenario, ScenarioError> {
        let file: Value = text.parse()?;
        if file["statement"].is_object() {
            let reference = parse_value(&At::root("statement"), &file["statement"]);
            let StatementFile { file } = reference.map_err(|problem| text.locate(problem))?;
            return self
                .scripted(&Path::new(&text.origin).with_file_name(file))?
                .read(text);
        } else if file["statement"].as_str().is_some_and(is_rhai) {
            let cause = format!("a script is named as {{\"file\": {}}}", file["statement"]);
            return Err(text.locate(At::root("statement").problem(cause)));
        } else if can_have_a_black_box(&file) && needs_a_black_box(&file) {
            return BlackBoxCase::from_text(text).map(Scenario::new);
        }
        let family = self.family(file["statement"].as_str());
        family
            .map_err(|cause| text.locate(At::root("statement").problem(cause)))?
            .read(text)
    }

    /// With a black box at hand, a file that threshold BBS+ refuses may be meant for that.
    pub(crate) fn read_for(
        &self,
        text: &Text,
        outside: &Outside,
    ) -> Result<Scenario, ScenarioError> {
        let is_for_a_black_box =
            outside.black_box.is_some() && can_have_a_black_box(&text.parse()?);
        match self.read(text) {
            Err(_) if is_for_a_black_box => BlackBoxCase::from_text(text).map(Scenario::new),
            read => read,
        }
    }

    pub(crate) fn families(&self) -> impl Iterator<Item = &dyn Family> {
        self.families.iter().map(|family| &**family)
    }

    pub(crate) fn statements(&self) -> Vec<Summary> {
        self.families()
            .flat_map(|family| family.statements())
            .collect()
    }

    pub(crate) fn flaws(&self) -> Vec<FlawSummary> {
        self.families().flat_map(|family| family.flaws()).collect()
    }

    pub(crate) fn script(&self, path: &Path) -> Result<Script, ScenarioError> {
        Script::load(path, &|name| {
            let model = self.family(Some(name))?.model().cloned();
            model.ok_or_else(|| {
                format!("a script cannot call `{name}`, whose box takes many requests")
            })
        })
    }

    pub(crate) fn scripted(&self, path: &Path) -> Result<Modelled, ScenarioError> {
        self.script(path)?.statement().map(Modelled)
    }

    /// `statement` is a name, or the path of a script.
    pub(crate) fn family(&self, statement: Option<&str>) -> Result<Arc<dyn Family>, String> {
        if let Some(path) = statement.filter(|path| is_rhai(path)) {
            return Ok(Arc::new(
                self.scripted(path.as_ref())
                    .map_err(|error| error.to_string())?,
            ));
        }
        let has_it = |family: &&Arc<dyn Family>| {
            statement.is_none_or(|name| family.statements().iter().any(|known| known.name == name))
        };
        let family = self.families.iter().find(has_it).cloned();
        family.ok_or_else(|| {
            let names = self.statements().into_iter().map(|known| known.name);
            unknown("statement", statement.unwrap_or_default(), names.collect())
        })
    }

    pub(crate) fn flaw(&self, name: &str) -> Result<FlawSummary, String> {
        let flaw = self.flaws().into_iter().find(|flaw| flaw.name == name);
        flaw.ok_or_else(|| {
            unknown(
                "flaw",
                name,
                self.flaws().into_iter().map(|flaw| flaw.name).collect(),
            )
        })
    }

    /// One JSON Schema for all statements. A key may have any shape that one of them gives it.
    pub(crate) fn schema(&self) -> Value {
        let mut generator = SchemaGenerator::default();
        let mut schemas: Vec<Value> = (self.families.iter())
            .map(|family| family.schema(&mut generator).into())
            .collect();
        schemas.push(Modelled::script_schema(&mut generator).into());
        schemas.push(BlackBoxFile::json_schema(&mut generator).into());
        let properties = || {
            schemas
                .iter()
                .filter_map(|schema| schema["properties"].as_object())
        };
        let shapes = |key: &String| {
            let shapes: Vec<_> = properties()
                .filter_map(|own| own.get(key))
                .unique()
                .collect();
            let shape = match shapes[..] {
                [only] => only.clone(),
                _ => json!({ "anyOf": shapes }),
            };
            (key.clone(), shape)
        };
        let required = |schema: &Value| json!({ "required": schema["required"], "properties": { "statement": schema["properties"]["statement"] } });
        let keys = |schema: &Value| schema["required"].as_array().cloned().unwrap_or_default();
        let required_by_all = schemas.iter().map(keys).reduce(|mut common, own| {
            common.retain(|key| own.contains(key));
            common
        });
        json!({
            "$schema": generator.settings().meta_schema,
            "title": "tbbs scenario",
            "description": "A corruption scenario, to be run in the real and the ideal world.",
            "type": "object",
            "properties": properties().flat_map(|own| own.keys()).unique().map(shapes).collect::<Value>(),
            "additionalProperties": false,
            "required": required_by_all,
            "anyOf": schemas.iter().map(required).collect::<Value>(),
            "$defs": generator.take_definitions(true),
            // For Visual Studio Code.
            "allowComments": true,
            "allowTrailingCommas": true,
        })
    }
}

/// Whether a black box can stand in for the statement's parties.
pub fn is_about_signing(statement: &str) -> bool {
    ThresholdBbs
        .statements()
        .iter()
        .any(|known| known.name == statement)
}

fn can_have_a_black_box(file: &Value) -> bool {
    !file["statement"].is_object() && file["statement"].as_str().is_none_or(is_about_signing)
}

fn unknown(noun: &str, name: &str, known: Vec<String>) -> String {
    let hint = did_you_mean(name, known.iter().map(String::as_str));
    format!("unknown value `{name}`: `tbbs {noun}s` lists no such {noun}{hint}")
}

impl Scenario {
    /// Reads a scenario of a built-in statement, as [`Catalogue::parse`] does.
    pub fn from_json(json: &str) -> Result<Self, ScenarioError> {
        Catalogue::built_in().parse(json)
    }

    /// Reads a scenario of a built-in statement, as [`Catalogue::load`] does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Catalogue::built_in().load(path)
    }

    /// The scenario of the built-in corpus with this name.
    pub fn built_in(name: &str) -> Option<Self> {
        Catalogue::built_in()
            .read(&corpus::find(name)?.text().ok()?)
            .ok()
    }
}
