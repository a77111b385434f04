//! The built-in suite and the search, for a black box and a committee.

use super::{
    run::{Outside, RunError},
    scenario::{Scenario, file::ScenarioFile},
    search::{Search, Suite},
    terms::{Model, Statement},
};
use crate::{
    crypto::bbs::Scheme,
    runtime::outside::OutsideProgram,
    uc::{Committee, Fault},
};

/// A black box, and the committee in which to attack it.
#[derive(Clone, Debug)]
pub struct Target {
    outside: Outside,
    threshold: u64,
    parties: u64,
    scheme: Scheme,
}

impl Target {
    /// `threshold` of `parties` copies of `program`, which signs `bbs+` if it signs at all.
    pub fn new(program: &OutsideProgram, threshold: u64, parties: u64) -> Self {
        let outside = Outside {
            black_box: Some(program.clone()),
            ..Outside::default()
        };
        Self {
            outside,
            threshold,
            parties,
            scheme: Scheme::BbsPlus,
        }
    }

    /// For a program that makes another kind of signature.
    pub fn with_scheme(self, scheme: Scheme) -> Self {
        Self { scheme, ..self }
    }

    /// The built-in suite: honest runs, and each kind of tampering in each round. The program is run
    /// to learn its rounds.
    pub fn suite(&self) -> Result<Vec<Scenario>, RunError> {
        let suite = Suite::new(&self.outside, self.committee()?, self.scheme).map_err(RunError)?;
        Ok(scenarios(suite.files()))
    }

    /// Makes `runs` attacks, and returns one small scenario that fails for each cause found.
    pub fn search(&self, seed: u64, runs: u64) -> Result<Vec<Scenario>, RunError> {
        let search = Search {
            model: Model::Repaired,
            statements: vec![Statement::Composed],
            scheme: Some(self.scheme),
            engine: None,
            preprocessing: None,
            flaw: None,
            committee: Some(self.committee()?),
            seed,
            runs,
            time: None,
            stop_at_first: false,
            outside: self.outside.clone(),
        };
        let results = search.run(|_| ()).map_err(RunError)?;
        Ok(scenarios(
            results
                .findings
                .iter()
                .map(|finding| finding.scenario.clone()),
        ))
    }

    fn committee(&self) -> Result<Committee, RunError> {
        Committee::new(self.parties, self.threshold)
            .map_err(|error| RunError(Fault(error.to_string())))
    }
}

pub fn scenarios(files: impl IntoIterator<Item = ScenarioFile>) -> Vec<Scenario> {
    let load = |file| {
        Scenario::from_file("attack", file).expect("the suite and the search write valid files")
    };
    files.into_iter().map(load).collect()
}
