//! The built-in suite and the search, for a black box and a committee.

use super::{
    scenario::{Case, file::ScenarioFile},
    search::{Campaign, Suite},
};
use crate::{
    crypto::bbs::Scheme,
    runtime::program::{Outside, OutsideProgram},
    sim::{
        scenario::{RunError, Scenario},
        search::{Brief, Budget, Finding, Search},
        terms::members,
    },
    uc::{Committee, Fault},
};
use serde::Deserialize;
use serde_json::json;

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
        suite(&self.outside, self.committee()?, self.scheme).map_err(RunError)
    }

    /// Makes `runs` attacks, and returns one small scenario that fails for each cause found.
    pub fn search(&self, seed: u64, runs: u64) -> Result<Vec<Scenario>, RunError> {
        let brief = Brief {
            settings: members(json!({ "statement": "composed", "scheme": self.scheme })),
            seed,
            outside: self.outside.clone(),
            committee: Some(self.committee()?),
        };
        let campaign = Campaign::briefed(brief).expect("these settings fit each other");
        let budget = Budget {
            runs,
            time: None,
            stop_at_first: false,
        };
        let results = campaign.run(budget, &|_| ()).map_err(RunError)?;
        let file = |finding: &Finding| {
            ScenarioFile::deserialize(&finding.scenario).expect("the search has written it")
        };
        Ok(results.findings.iter().map(file).map(load).collect())
    }

    fn committee(&self) -> Result<Committee, RunError> {
        Committee::new(self.parties, self.threshold)
            .map_err(|error| RunError(Fault(error.to_string())))
    }
}

/// The built-in suite for the black box in `outside`.
pub fn suite(
    outside: &Outside,
    committee: Committee,
    scheme: Scheme,
) -> Result<Vec<Scenario>, Fault> {
    let files = Suite::new(outside, committee, scheme)?.files();
    Ok(files.into_iter().map(load).collect())
}

fn load(file: ScenarioFile) -> Scenario {
    Scenario::new(
        Case::from_file("attack", file).expect("the suite and the search write valid files"),
    )
}
