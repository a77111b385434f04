//! The runs of the `secrecy` check. Each takes seconds and needs no luck, so a search makes each once.

use super::scope::Scope;
use crate::statements::bbs::{
    scenario::file::{BlindFile, ScenarioFile, SignFile, StepFile},
    terms::{Engine, Layer, Model},
};

pub fn probes(scope: &Scope, seed: u64) -> Vec<ScenarioFile> {
    let mut probes = Vec::new();
    let mut add = |statement, engine, parties, corrupt, steps| {
        probes.push(ScenarioFile {
            parties,
            // A dealer's polynomial needs two random coefficients for them to be compared.
            threshold: if statement == Layer::Keygen {
                parties
            } else {
                2
            },
            corrupt: vec![corrupt],
            statement,
            engine,
            model: scope.model,
            scheme: scope.scheme.unwrap_or_default(),
            secrecy: Some(true),
            seed,
            steps,
            ..ScenarioFile::default()
        });
    };

    // Under the other statements the check would test the same protocols again.
    let has_own_statement = scope
        .statements
        .iter()
        .any(|statement| statement.is_setup_only());
    let with_protocols = scope.statements.iter().filter(|statement| {
        statement.is_setup_only() || !has_own_statement && scope.engine.is_some()
    });
    for &statement in with_protocols {
        for (engine, _) in scope.engines(statement) {
            // Both sides of a pair, and two peers for one honest party.
            let committees: &[[u64; 2]] = match (statement, engine) {
                (Layer::Keygen, _) => &[[3, 3]],
                (_, Engine::Hybrid) => &[[2, 2], [3, 3], [2, 1]],
                (_, Engine::Native) => &[[2, 2], [3, 3]],
                _ => &[],
            };
            for &[parties, corrupt] in committees {
                add(statement, engine, parties, corrupt, Vec::new());
            }
        }
    }

    let with_signers = scope
        .statements
        .iter()
        .find(|statement| statement.has_signers());
    if let Some(&statement) =
        with_signers.filter(|_| scope.allow_blind && scope.model == Model::Repaired)
    {
        let request = SignFile {
            signers: vec![1, 2],
            message: vec!["a".into(), "b".into()],
            blind: Some(BlindFile {
                hidden: vec![1],
                client: None,
            }),
            ..SignFile::default()
        };
        add(
            statement,
            Engine::Ideal,
            2,
            2,
            vec![StepFile::Sign(request)],
        );
    }
    probes
}
