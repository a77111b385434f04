//! The built-in suite and the search, for a black box and a committee.

use super::{
    case::Case,
    scenario::file::BlackBoxFile,
    search::{Campaign, Suite},
};
use crate::{
    crypto::bbs::Scheme,
    runtime::program::{Outside, OutsideProgram},
    sim::{
        scenario::{RunError, Scenario},
        search::{Budget, Finding, Search},
    },
    uc::{Committee, Fault},
};
use serde::Deserialize;

/// A black box, and the committee in which to attack it.
#[derive(Clone, Debug)]
pub struct Target {
    outside: Outside,
    threshold: u64,
    parties: u64,
    scheme: Scheme,
}

impl Target {
    /// `threshold` of `parties` copies of `program`, which signs `bbs+` unless it names another kind of signature.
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

    /// For a program that makes another kind of BBS signature.
    pub fn with_scheme(self, scheme: Scheme) -> Self {
        Self { scheme, ..self }
    }

    /// The built-in suite: honest runs, and each kind of tampering in each round. The program is run
    /// to learn its rounds.
    pub fn suite(&self) -> Result<Vec<Scenario>, RunError> {
        let suite = Suite::new(&self.outside, self.committee()?, self.scheme);
        suite.map(|suite| suite.scenarios()).map_err(RunError)
    }

    /// Makes `runs` attacks, and returns one small scenario that fails for each cause found.
    pub fn search(&self, seed: u64, runs: u64) -> Result<Vec<Scenario>, RunError> {
        let campaign = Campaign {
            outside: self.outside.clone(),
            committee: self.committee()?,
            scheme: Some(self.scheme),
            seed,
        };
        let budget = Budget {
            runs,
            time: None,
            stop_at_first: false,
        };
        let results = campaign.run(budget, &|_| ()).map_err(RunError)?;
        let load = |finding: &Finding| {
            let file =
                BlackBoxFile::deserialize(&finding.scenario).expect("the search has written it");
            Scenario::new(Case::new("finding", file).expect("the search has run it"))
        };
        Ok(results.findings.iter().map(load).collect())
    }

    fn committee(&self) -> Result<Committee, RunError> {
        Committee::new(self.parties, self.threshold)
            .map_err(|error| RunError(Fault(error.to_string())))
    }
}
