//! What a search reached, so that one that reached nothing cannot pass for a clean one.

use super::scope::Scope;
use crate::{
    protocols::{
        schedule,
        seedgen::{Backend, MpcProtocol},
    },
    sim::{
        run::Report,
        scenario::file::{ActionKind, SetupKind, StepFile},
        terms::{Engine, Statement, name_of},
    },
    uc::{Cause, Primitive, Tag},
};
use clap::ValueEnum;
use serde::Serialize;
use std::collections::BTreeMap;

type Counts = BTreeMap<String, u64>;

/// Counts over the real world of every run.
#[derive(Clone, Default, Serialize)]
pub struct Coverage {
    pub outcomes: Counts,
    pub reasons: Counts,
    /// In runs where every action applied. A signer's counts only if some party admitted the request.
    pub actions: Counts,
    pub setup_actions: Counts,
    /// The messages of setup that an honest party got changed, without their numbers.
    pub tags: Counts,
    /// The PCF, clients and further sessions.
    pub features: Counts,
    /// Why honest parties aborted setup.
    pub causes: Counts,
}

/// What the search could have reached, and has not.
#[derive(Serialize)]
pub struct Unreached<'a> {
    pub tags: Vec<&'a str>,
    pub causes: Vec<&'a str>,
}

/// The messages of a statement's setup, if the engine has any.
fn tags(statement: Statement, engine: Engine) -> Vec<Tag> {
    let backend = match engine {
        Engine::Ideal => return Vec::new(),
        Engine::Native => Backend::Native,
        Engine::Hybrid => Backend::Hybrid,
        Engine::MpSpdz => Backend::MpSpdz(MpcProtocol::default()),
    };
    let keygen = schedule::KEYGEN
        .into_iter()
        .filter(|_| statement != Statement::Seedgen);
    keygen
        .chain(
            schedule::seedgen(backend, 2)
                .into_iter()
                .filter(|_| statement != Statement::Keygen),
        )
        .collect()
}

/// Whether a party can abort for this cause there.
fn is_possible(cause: Cause, statement: Statement, engine: Engine) -> bool {
    use Cause::*;
    let has_dkg = engine != Engine::Ideal && statement != Statement::Seedgen;
    let seeds =
        Some(engine).filter(|_| !matches!(statement, Statement::Keygen | Statement::Signing));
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
        NoKey | Unspecified | Crash | NoResult => false,
    }
}

impl Coverage {
    pub(super) fn new(scope: &Scope) -> Self {
        if scope.is_black_box {
            return Self::default();
        }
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

    pub fn unreached(&self) -> Unreached<'_> {
        let [tags, causes] = [&self.tags, &self.causes].map(|counts| {
            counts
                .iter()
                .filter(|(_, count)| **count == 0)
                .map(|(name, _)| name.as_str())
                .collect()
        });
        Unreached { tags, causes }
    }

    pub(super) fn add(&mut self, report: &Report) {
        let count = |counts: &mut Counts, name: String| *counts.entry(name).or_default() += 1;
        let file = &report.scenario.file;
        let trace = &report.real.trace;
        if trace.setup().value.is_err() {
            count(&mut self.outcomes, "setup-abort".into());
        }
        for meddling in report
            .scenario
            .plan
            .all_meddlings()
            .filter(|_| report.real.complaints.is_empty())
        {
            let phase = meddling.at.step.map_or("keygen", |_| "sign");
            count(&mut self.tags, format!("{phase}/{}", meddling.at.number));
            count(&mut self.actions, name_of(&meddling.how));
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
                }
                .into(),
            );
        }
        if file.preprocessing == Primitive::Pcf {
            count(&mut self.features, "pcf".into());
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
                    if valid { "verified" } else { "rejected" }.into(),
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
                    }
                    .into(),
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
