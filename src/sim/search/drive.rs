//! The search's loop: batches of candidates, and each finding shrunk.

use super::{attacker::Attacker, coverage::Coverage, findings::Findings, symptom::Symptom};
use crate::{
    runtime::program::Outside,
    sim::{parallel::in_parallel, terms::Object},
    uc::Fault,
};
use std::time::{Duration, Instant};

/// Runs are made in batches and then read in order, so the findings do not depend on timing.
pub const BATCH: u64 = 32;

/// What a search is asked to attack.
pub struct Brief {
    /// Keys that every scenario is to have, such as `statement` and `flaw`.
    pub settings: Object,
    pub seed: u64,
    pub outside: Outside,
}

#[derive(Clone, Copy)]
pub struct Budget {
    pub runs: u64,
    pub time: Option<Duration>,
    pub stop_at_first: bool,
}

#[derive(Clone)]
pub struct Results {
    pub runs: u64,
    pub findings: Findings,
    pub coverage: Coverage,
}

/// A search that is ready to start.
pub trait Search: Sync {
    /// What it attacks, as the keys of its JSON result from `model` to `flaw`.
    fn subject(&self) -> Object;

    /// A sentence that a reader of its results must know.
    fn caveat(&self) -> Option<&'static str>;

    /// All that it could reach, with counts of zero.
    fn reachable(&self) -> Coverage;

    /// `progress` is told of the results after each batch, and of each finding before and after it is shrunk.
    fn run(&self, budget: Budget, progress: &dyn Fn(&Results)) -> Result<Results, Fault>;

    fn before_any_run(&self) -> Results {
        Results {
            runs: 0,
            findings: Findings::default(),
            coverage: self.reachable(),
        }
    }
}

pub fn drive<A: Attacker>(
    attacker: &A,
    mut results: Results,
    budget: Budget,
    progress: &dyn Fn(&Results),
) -> Result<Results, Fault> {
    let start = Instant::now();
    let has_time = || budget.time.is_none_or(|limit| start.elapsed() < limit);
    while results.runs < budget.runs && has_time() {
        let batch = if attacker.is_heavy(results.runs) {
            1
        } else {
            BATCH
        };
        let indices: Vec<u64> = (results.runs..budget.runs.min(results.runs + batch)).collect();
        let attempts = in_parallel(&indices, |&index| {
            has_time().then(|| attacker.attempt(&attacker.candidate(index)))
        });
        for trial in attempts.into_iter().flatten() {
            results.runs += 1;
            let Some(trial) = trial? else { continue };
            attacker.count(&trial, &mut results.coverage);

            for target in attacker.symptoms(&trial) {
                if !results
                    .findings
                    .pursues(attacker.ingredients(&trial), &target)
                {
                    continue;
                }
                let mut as_found = results.clone();
                as_found
                    .findings
                    .add(attacker, &trial, &target, results.runs)?;
                progress(&as_found);

                let shrunk = shrink(attacker, &trial, &target, has_time)?;
                let smallest = shrunk.as_ref().unwrap_or(&trial);
                results
                    .findings
                    .add(attacker, smallest, &target, results.runs)?;
                progress(&results);
                if budget.stop_at_first {
                    return Ok(results);
                }
            }
        }
        progress(&results);
    }
    Ok(results)
}

/// The run of the smallest scenario found that still shows `target`, or `None` if no smaller one does.
fn shrink<A: Attacker>(
    attacker: &A,
    original: &A::Trial,
    target: &Symptom,
    has_time: impl Fn() -> bool,
) -> Result<Option<A::Trial>, Fault> {
    let mut best = None;
    'smaller: loop {
        let current = best.as_ref().unwrap_or(original);
        for file in attacker
            .simplifications(current)
            .iter()
            .take_while(|_| has_time())
        {
            let trial = attacker.attempt(file)?;
            if let Some(trial) = trial.filter(|trial| attacker.can_replace(current, trial, target))
            {
                best = Some(trial);
                continue 'smaller;
            }
        }
        return Ok(best);
    }
}
