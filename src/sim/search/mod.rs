//! The attack search: random scenarios through every check, and each finding shrunk to a small file.
//!
//! The generator is given the model, the statement and the engine, and never the flaw.

mod coverage;
mod dice;
mod findings;
mod flood;
mod generate;
mod ingredients;
mod probes;
mod scope;
mod setup;
mod shrink;
mod suite;
mod symptoms;
mod targets;

pub use coverage::Coverage;
pub use findings::{Finding, Findings};
pub use suite::Suite;

use super::{
    run::{Outside, Report, in_parallel},
    scenario::{Scenario, file::ScenarioFile},
    terms::{Engine, Flaw, Model, Statement},
};
use crate::{
    crypto::bbs::Scheme,
    uc::{Committee, Fault, Primitive, Tape},
};
use dice::Dice;

use scope::Scope;
use std::time::{Duration, Instant};
use symptoms::symptoms;
use targets::Targets;

/// Runs are made in batches and then read in order, so the findings do not depend on timing.
const BATCH: u64 = 32;

pub struct Search {
    pub model: Model,
    /// Each run takes one of these.
    pub statements: Vec<Statement>,
    /// `None` for every scheme.
    pub scheme: Option<Scheme>,
    /// `None` for all but `mp-spdz`.
    pub engine: Option<Engine>,
    /// `None` for both.
    pub preprocessing: Option<Primitive>,
    pub flaw: Option<Flaw>,
    /// For a black box.
    pub committee: Option<Committee>,
    pub seed: u64,
    pub runs: u64,
    pub time: Option<Duration>,
    pub stop_at_first: bool,
    pub outside: Outside,
}

#[derive(Clone)]
pub struct Results {
    pub runs: u64,
    pub findings: Findings,
    pub coverage: Coverage,
}

impl Search {
    /// `progress` is told of the results after each batch, and of each finding before and after it is shrunk.
    pub fn run(&self, progress: impl Fn(&Results)) -> Result<Results, Fault> {
        let start = Instant::now();
        let has_time = || self.time.is_none_or(|limit| start.elapsed() < limit);
        let scope = self.scope();
        let suite = self
            .committee
            .map(|committee| Suite::new(&self.outside, committee, self.scheme.unwrap_or_default()))
            .transpose()?;
        let listed = match &suite {
            Some(suite) => suite.shuffled(self.dice(u64::MAX)),
            None => setup::named_attacks(&scope, |index| self.dice(u64::MAX - index)),
        };
        let probes = if suite.is_some() {
            Vec::new()
        } else {
            probes::probes(&scope, self.seed % (1 << 16))
        };
        // One follows each of the first batches, as a batch of its own: it keeps every thread busy.
        let probe = |index: u64| {
            probes
                .get((index / (BATCH + 1)) as usize)
                .filter(|_| index % (BATCH + 1) == BATCH)
        };
        let targets = Targets::default();
        let candidate = |index: u64| {
            let earlier_probes = probes.len().min((index / (BATCH + 1)) as usize);
            let file = probe(index)
                .or(listed.get(index as usize - earlier_probes))
                .cloned()
                .unwrap_or_else(|| match &suite {
                    Some(suite) => suite.random(self.dice(index)),
                    None => self.random(&scope, &targets, index),
                });
            ScenarioFile {
                flaw: self.flaw,
                ..file
            }
        };
        let mut results = self.before_any_run();
        while results.runs < self.runs && has_time() {
            let batch = if probe(results.runs).is_some() {
                1
            } else {
                BATCH
            };
            let indices: Vec<u64> = (results.runs..self.runs.min(results.runs + batch)).collect();
            let attempts = in_parallel(&indices, |&index| {
                has_time().then(|| self.attempt(&candidate(index)))
            });
            for report in attempts.into_iter().flatten() {
                results.runs += 1;
                let Some(report) = report? else { continue };
                results.coverage.add(&report);
                for target in symptoms(&report) {
                    if !results.findings.pursues(&report, &target) {
                        continue;
                    }
                    let mut as_found = results.clone();
                    as_found
                        .findings
                        .add(&report, &target, results.runs, &self.outside)?;
                    progress(&as_found);

                    let shrunk = shrink::shrink(&report, &target, |file| {
                        if has_time() {
                            self.attempt(file)
                        } else {
                            Ok(None)
                        }
                    })?;
                    results.findings.add(
                        shrunk.as_ref().unwrap_or(&report),
                        &target,
                        results.runs,
                        &self.outside,
                    )?;
                    progress(&results);
                    if self.stop_at_first {
                        return Ok(results);
                    }
                }
            }
            progress(&results);
        }
        Ok(results)
    }

    pub fn before_any_run(&self) -> Results {
        Results {
            runs: 0,
            findings: Findings::default(),
            coverage: Coverage::new(&self.scope()),
        }
    }

    fn dice(&self, index: u64) -> Dice {
        Dice(
            Tape::from_seed(self.seed)
                .at("search")
                .numbered(&index)
                .rng(),
        )
    }

    fn scope(&self) -> Scope {
        Scope {
            model: self.model,
            statements: self.statements.clone(),
            scheme: self.scheme,
            engine: self.engine,
            preprocessing: self.preprocessing,
            is_black_box: self.committee.is_some(),
            allow_blind: self.outside.signer.is_none() && self.scheme.is_none_or(Scheme::has_s),
        }
    }

    fn random(&self, scope: &Scope, targets: &Targets, index: u64) -> ScenarioFile {
        let mut dice = self.dice(index);
        let statement = dice.pick(&scope.statements).unwrap_or_default();
        match dice.weighted(&scope.engines(statement)) {
            Engine::Ideal
                if statement == Statement::Signing
                    && self.model == Model::Repaired
                    && index % flood::EVERY == flood::EVERY - 1 =>
            {
                flood::scenario(dice, scope)
            }
            Engine::Ideal => generate::scenario(dice, scope, statement),
            engine => setup::scenario(
                dice,
                scope,
                (statement, engine),
                index.wrapping_add(self.seed),
                targets,
                &self.outside,
            ),
        }
    }

    /// `None` if the file is not a valid scenario, or has another scheme than the one asked for.
    fn attempt(&self, file: &ScenarioFile) -> Result<Option<Report>, Fault> {
        Scenario::from_file("candidate", file.clone())
            .ok()
            .filter(|_| self.scheme.is_none_or(|scheme| scheme == file.scheme))
            .and_then(|scenario| scenario.fitted(&self.outside).ok())
            .map(|scenario| scenario.run_outside(&self.outside))
            .transpose()
    }
}
