//! A scenario from a file, under the flags that override it.

use super::{
    file::{ScenarioFile, SignFile, StepFile, VerifyFile},
    message,
    plan::Plan,
    setup_file::SetupKind,
    shape, validate,
};
use crate::{
    crypto::bbs::Scheme,
    input::{
        Text,
        problem::{Problem, ScenarioError},
        stem,
    },
    protocols::{
        interfaces::Primitive,
        schedule,
        seedgen::{MpcProtocol, OtProtocol},
    },
    sim::{
        file::{ExpectedSetup, OverallSetup, Worlds, drop_details, with_script},
        tamper::{Tamper, Tampering},
        terms::Object,
    },
    statements::bbs::terms::{Engine, Flaw, Model},
};
use serde::Deserialize;

/// A scenario that has been read and checked.
#[derive(Clone)]
pub struct Case {
    pub(crate) name: String,
    pub(crate) file: ScenarioFile,
    pub(crate) plan: Plan,
}

/// What command-line flags put in place of a file's own settings.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub samples: Option<u64>,
    pub engine: Option<Engine>,
    pub protocol: Option<MpcProtocol>,
    pub ot: Option<OtProtocol>,
    pub model: Option<Model>,
    pub scheme: Option<Scheme>,
    pub flaw: Option<Flaw>,
    pub preprocessing: Option<Primitive>,
}

impl Overrides {
    pub fn read(settings: &Object) -> Result<Self, String> {
        // The flags have been checked, so only another statement's flaw is unknown here.
        Self::deserialize(settings).map_err(|_| {
            format!("the flaw {} is in another statement", settings["flaw"]).replace('"', "`")
        })
    }
}

impl Case {
    pub fn from_text(text: &Text) -> Result<Self, ScenarioError> {
        let file: ScenarioFile = text.parse_shaped(shape::objection)?;
        with_script(text, file.script.clone(), |script| {
            Self::from_file(stem(&text.origin), ScenarioFile { script, ..file })
        })
    }

    pub(crate) fn from_file(default_name: &str, file: ScenarioFile) -> Result<Self, Problem> {
        Ok(Self {
            name: file.name.clone().unwrap_or_else(|| default_name.into()),
            plan: validate::plan(&file)?,
            file,
        })
    }

    /// Whether it says how setup ends after a change that is a guess at the recipient's secrets.
    fn expects_a_tampers_luck(&self) -> bool {
        let under_pads = schedule::under_pads(self.plan.session.pcg.depth());
        let is_guess = |tamper: &Tamper| {
            matches!(tamper.tampering, Tampering::Edit(_)) && under_pads.contains(&tamper.at)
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
                .for_each(drop_details);
        }
        file.ot = overrides
            .ot
            .or(file.ot.filter(|_| file.engine == Engine::Native));
        file.protocol = overrides
            .protocol
            .or(file.protocol.filter(|_| file.engine == Engine::MpSpdz));
        Self::from_file(&self.name, file).map_err(|problem| problem.cause)
    }
}

fn spell_out_integers(steps: &mut [StepFile]) {
    for step in steps {
        if let StepFile::Sign(SignFile { message, .. })
        | StepFile::Verify(VerifyFile { message, .. }) = step
        {
            message::spell_out_integers(message);
        }
    }
}
