//! A scenario from a file, under the flags that override it.

use super::{
    file::{
        OverallSetup, ScenarioFile, ScriptFile, SetupKind, SignFile, StepFile, VerifyFile, Worlds,
    },
    plan::{ExpectedSetup, Plan, Tamper, Tampering},
    setup_results, shape, validate,
};
use crate::input::problem::{At, Problem, ScenarioError};
use crate::input::{Text, USUAL_MIB};
use crate::{
    crypto::bbs::Scheme,
    protocols::{schedule, seedgen::MpcProtocol},
    sim::terms::{Engine, Flaw, Model},
    uc::Primitive,
};
use serde::Deserialize;
use serde_json::Value;
use std::path::Path;

/// A scenario that has been read and checked.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) name: String,
    pub(crate) file: ScenarioFile,
    pub(crate) plan: Plan,
}

/// What command-line flags put in place of a file's own settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub samples: Option<u64>,
    pub engine: Option<Engine>,
    pub protocol: Option<MpcProtocol>,
    pub model: Option<Model>,
    pub scheme: Option<Scheme>,
    pub flaw: Option<Flaw>,
    pub preprocessing: Option<Primitive>,
}

impl Scenario {
    /// Reads a scenario from JSON text, which may have comments and trailing commas. A script's
    /// `file` is looked for from the working directory.
    pub fn from_json(json: &str) -> Result<Self, ScenarioError> {
        Self::from_bytes("scenario", json.as_bytes())
    }

    /// Reads a scenario file, in UTF-8 or UTF-16.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Self::from_text(&Text::read(path.as_ref(), USUAL_MIB)?)
    }

    /// The name in the file, or else the file's stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `origin` names the file in errors.
    pub(crate) fn from_bytes(origin: &str, bytes: &[u8]) -> Result<Self, ScenarioError> {
        Self::from_text(&Text::from_bytes(origin, bytes, USUAL_MIB)?)
    }

    fn from_text(text: &Text) -> Result<Self, ScenarioError> {
        let mut file: ScenarioFile = text.parse_shaped(shape::objection)?;
        let script = own_file(file.script.as_ref(), Path::new(&text.origin));
        let script = script.map_err(|cause| text.locate(At::root("script").problem(cause)))?;
        // From here on the scenario holds its script, so that it can be saved anywhere.
        if let Some(script) = &script {
            file.script = Some(script.content.lines().collect());
        }
        Self::from_file(stem(&text.origin), file).map_err(|mut problem| {
            if let Some(script) =
                script.filter(|_| problem.at.0.first().is_some_and(|key| key == "script"))
            {
                problem.cause = format!("{}: {}", script.origin, problem.cause);
            }
            text.locate(problem)
        })
    }

    pub(crate) fn from_file(default_name: &str, file: ScenarioFile) -> Result<Self, Problem> {
        Ok(Self {
            name: file.name.clone().unwrap_or_else(|| default_name.into()),
            plan: validate::plan(&file, false)?,
            file,
        })
    }

    /// The file's text, to save.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self.file))
    }

    /// The scenario with black boxes for parties, or why it cannot have them.
    pub(crate) fn for_black_box(&self) -> Result<Self, String> {
        let plan = validate::plan(&self.file, true).map_err(|problem| problem.cause)?;
        Ok(Self {
            plan,
            ..self.clone()
        })
    }

    /// Whether it says how setup ends after a change that is a guess at the recipient's secrets.
    fn expects_a_tampers_luck(&self) -> bool {
        let under_pads = schedule::under_pads(self.plan.session.pcg.depth());
        let is_guess = |tamper: &Tamper| {
            matches!(tamper.tampering, Tampering::Edit(_)) && under_pads.contains(&tamper.tag)
        };
        self.plan.tampers.iter().any(is_guess)
            && !matches!(
                self.plan.expect.setup,
                ExpectedSetup::Overall(OverallSetup::Any)
            )
    }

    /// The scenario under `overrides`, or why they cannot apply to it.
    pub(crate) fn with(&self, overrides: Overrides) -> Result<Self, String> {
        let mut file = self.file.clone();
        file.seed = overrides.seed.unwrap_or(file.seed);
        if file.seed != self.file.seed
            && (file
                .sessions
                .iter()
                .flat_map(|session| &session.setup)
                .chain(&file.setup))
            .any(|action| action.kind == SetupKind::Guess)
        {
            return Err("whether a `guess` is right depends on the seed".into());
        }
        if file.seed != self.file.seed && self.expects_a_tampers_luck() {
            return Err("whether a change under an OT's pad passes depends on the seed".into());
        }
        file.samples = overrides.samples.or(file.samples);
        file.model = overrides.model.unwrap_or(file.model);
        file.scheme = overrides.scheme.unwrap_or(file.scheme);
        if file.scheme != self.file.scheme {
            if file.script.is_some() || file.model == Model::Printed {
                return Err(
                    "scripts and the `printed` model's gaps are written for one scheme".into(),
                );
            }
            if file.setup.iter().any(|action| action.index.is_some()) {
                return Err("a `tamper` with an `index` is written for one scheme".into());
            }
            if file.scheme.is_ietf() {
                spell_out_integers(&mut file.steps);
            }
        }
        file.preprocessing = overrides.preprocessing.unwrap_or(file.preprocessing);
        file.flaw = overrides.flaw.or(file.flaw);
        file.engine = overrides.engine.unwrap_or(file.engine);
        if file.engine != self.file.engine && file.expect.worlds == Worlds::NotCompared {
            file.expect.worlds = Worlds::Agree;
        }
        // A functionality and the protocol in its place notice the same attack in different ways.
        let has_boxes = |engine| matches!(engine, Engine::Ideal | Engine::Hybrid);
        if file.engine != self.file.engine
            && (has_boxes(file.engine) || has_boxes(self.file.engine))
        {
            file.sessions
                .iter_mut()
                .flat_map(|session| &mut session.expect.setup)
                .chain(&mut file.expect.setup)
                .for_each(setup_results::drop_details);
        }
        file.protocol = overrides
            .protocol
            .or(file.protocol.filter(|_| file.engine == Engine::MpSpdz));
        Self::from_file(&self.name, file).map_err(|problem| problem.cause)
    }
}

/// The script's text, if the scenario at `scenario` names a file for it.
fn own_file(script: Option<&Value>, scenario: &Path) -> Result<Option<Text>, String> {
    let Some(reference) = script.filter(|script| script.is_object()) else {
        return Ok(None);
    };
    let ScriptFile { file } =
        ScriptFile::deserialize(reference).map_err(|error| error.to_string())?;
    let text = Text::read(&scenario.with_file_name(file), USUAL_MIB);
    text.map(Some).map_err(|error| error.to_string())
}

/// `ietf` signs only strings. The prefix keeps 7 apart from "7".
fn spell_out_integers(steps: &mut [StepFile]) {
    for step in steps {
        if let StepFile::Sign(SignFile { message, .. })
        | StepFile::Verify(VerifyFile { message, .. }) = step
        {
            message
                .iter_mut()
                .filter(|value| value.is_number())
                .for_each(|value| *value = format!("integer {value}").into());
        }
    }
}

/// A path's file name without its extension.
pub fn stem(origin: &str) -> &str {
    Path::new(origin)
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or(origin)
}
