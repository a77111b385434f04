//! What a search of threshold BBS+ can reach, and what a run has.

use super::scope::Scope;
use crate::{
    protocols::{
        interfaces::{Cause, Primitive},
        schedule,
        seedgen::{Backend, MpcProtocol},
    },
    sim::{
        search::{Counts, Coverage, count},
        terms::name_of,
    },
    statements::bbs::{
        scenario::{action_file::ActionKind, file::StepFile, setup_file::SetupKind},
        terms::{Engine, Layer},
        trial::Trial,
    },
    uc::Tag,
};
use clap::ValueEnum;

/// The messages of a statement's setup, if the engine has any.
fn tags(statement: Layer, engine: Engine) -> Vec<Tag> {
    let backend = match engine {
        Engine::Ideal => return Vec::new(),
        Engine::Native => Backend::NATIVE,
        Engine::Hybrid => Backend::Hybrid,
        Engine::MpSpdz => Backend::MpSpdz(MpcProtocol::default()),
    };
    let keygen = schedule::KEYGEN
        .into_iter()
        .filter(|_| statement != Layer::Seedgen);
    keygen
        .chain(
            schedule::seedgen(backend, 2)
                .into_iter()
                .filter(|_| statement != Layer::Keygen),
        )
        .collect()
}

/// Whether a party can abort for this cause there.
fn is_possible(cause: Cause, statement: Layer, engine: Engine) -> bool {
    use Cause::*;
    let has_dkg = engine != Engine::Ideal && statement != Layer::Seedgen;
    let seeds = Some(engine).filter(|_| !matches!(statement, Layer::Keygen | Layer::Signing));
    match cause {
        Silence => true,
        Malformed | Disagreement | BadOpening => engine != Engine::Ideal,
        WrongDegree | BadShare => has_dkg,
        BadProof => has_dkg || matches!(seeds, Some(Engine::Native | Engine::MpSpdz)),
        BadTree | DigitCheck => matches!(seeds, Some(Engine::Native | Engine::Hybrid)),
        OtCheck => seeds == Some(Engine::Native),
        KeyCheck => seeds.is_some_and(|engine| engine != Engine::Ideal),
        MacCheck | MpcCheck | BadOutput => seeds == Some(Engine::MpSpdz),
        KeyShares | WrongGuess => seeds == Some(Engine::Ideal),
        NoKey | Unspecified | Timeout | Crash | NoResult => false,
    }
}

impl Coverage {
    pub(super) fn new(scope: &Scope) -> Self {
        let zero = |name: String| (name, 0);
        let settings = || {
            scope.statements.iter().flat_map(|&statement| {
                scope
                    .engines(statement)
                    .into_iter()
                    .map(move |(engine, _)| (statement, engine))
            })
        };
        let causes = Cause::value_variants().iter().filter(|&&cause| {
            settings().any(|(statement, engine)| is_possible(cause, statement, engine))
        });
        let outcomes = [
            "signature",
            "abort",
            "ignored",
            "tuple",
            "share",
            "setup-abort",
            "verified",
            "rejected",
        ];
        Self {
            outcomes: outcomes.map(String::from).map(zero).into(),
            reasons: Counts::new(),
            features: Counts::new(),
            unnoticed: Counts::new(),
            untried: None,
            tags: settings()
                .flat_map(|(statement, engine)| tags(statement, engine))
                .map(|tag| zero(tag.family().to_string()))
                .collect(),
            causes: causes.map(name_of).map(zero).collect(),
            actions: ActionKind::value_variants()
                .iter()
                .map(name_of)
                .map(zero)
                .collect(),
            setup_actions: SetupKind::value_variants()
                .iter()
                .map(name_of)
                .map(zero)
                .collect(),
        }
    }

    pub(super) fn add(&mut self, report: &Trial) {
        let file = &report.scenario.file;
        let trace = &report.real.trace;
        if trace.setup().value.is_err() {
            count(&mut self.outcomes, "setup-abort");
        }

        for tag in &report.altered {
            count(&mut self.tags, tag.family().to_string());
        }
        for abort in trace
            .setup_by_party()
            .values()
            .filter_map(|result| result.value.err())
        {
            count(&mut self.causes, name_of(&abort.cause));
        }
        file.setup
            .iter()
            .for_each(|action| count(&mut self.setup_actions, name_of(&action.kind)));
        for session in &file.sessions {
            count(
                &mut self.features,
                if session.key.is_some() {
                    "kept-key"
                } else {
                    "other-key"
                },
            );
        }
        if file.preprocessing == Primitive::Pcf {
            count(&mut self.features, "pcf");
        }
        for (index, step) in file.steps.iter().enumerate() {
            let result = &report.owner(index).real.trace.steps()[index];
            for outcome in result.outputs.values().map(|output| output.value) {
                count(&mut self.outcomes, name_of(&outcome.kind()));
                outcome
                    .reason()
                    .into_iter()
                    .for_each(|reason| count(&mut self.reasons, reason.code));
            }
            result.valid().into_iter().for_each(|valid| {
                count(
                    &mut self.outcomes,
                    if valid { "verified" } else { "rejected" },
                )
            });
            let (StepFile::Sign(sign), true) = (step, !report.has_complaints()) else {
                continue;
            };
            if let Some(client) = &sign.client {
                count(
                    &mut self.features,
                    if client == true {
                        "client"
                    } else {
                        "corrupt-client"
                    },
                );
            }
            for client in sign.blind.iter().flat_map(|blind| &blind.client) {
                count(
                    &mut self.actions,
                    format!("client:{}", name_of(&client.kind)),
                );
            }
            if report
                .scenario
                .plan
                .honest()
                .iter()
                .any(|party| result.admitted(party))
            {
                sign.adversary
                    .iter()
                    .for_each(|action| count(&mut self.actions, name_of(&action.kind)));
            }
        }
    }
}
