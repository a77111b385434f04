//! The search on a black box.

use super::{coverage, suite::Suite};
use crate::{
    crypto::bbs::Scheme,
    runtime::program::Outside,
    sim::{
        search::{
            Attacker, Budget, Coverage, Dice, Results, Search, drive,
            symptom::{Ingredients, Symptom, Symptoms, kind, weight},
        },
        terms::{Check, Object, members},
        violation::Violation,
    },
    statements::black_box::{
        case::Case,
        scenario::file::{BlackBoxAction, BlackBoxFile, ENGINE},
        trial::Trial,
    },
    uc::{Committee, Fault},
};
use serde_json::{Value, json};
use std::time::Instant;

/// One run in this many has no attack, and a new seed.
const HONEST_EVERY: u64 = 6;

/// One fault trips several of these. A run is known by the first that it trips, which says most.
const CONSEQUENCES: [Check; 9] = [
    Check::NoCrash,
    Check::KeyAgreement,
    Check::KeyUsable,
    Check::Unforgeability,
    Check::Validity,
    Check::Blame,
    Check::Completeness,
    Check::Binding,
    Check::TamperEvidence,
];

pub struct Campaign {
    pub outside: Outside,
    pub committee: Committee,
    pub scheme: Option<Scheme>,
    pub seed: u64,
}

impl Search for Campaign {
    fn subject(&self) -> Object {
        members(
            json!({ "model": "repaired", "statements": ["composed"], "scheme": self.scheme, "engine": ENGINE, "flaw": null }),
        )
    }

    fn caveat(&self) -> Option<&'static str> {
        None
    }

    /// Only a run of the program can tell.
    fn reachable(&self) -> Coverage {
        Coverage::default()
    }

    fn run(&self, budget: Budget, progress: &dyn Fn(&Results)) -> Result<Results, Fault> {
        let start = Instant::now();
        let suite = Suite::new(
            &self.outside,
            self.committee,
            self.scheme.unwrap_or_default(),
        )?;
        let results = Results {
            coverage: coverage::reachable(&suite),
            ..self.before_any_run()
        };
        let listed = suite.shuffled(Dice::new(self.seed, u64::MAX));
        // However long the program took to show its messages, some time is left to attack it.
        let time = budget
            .time
            .map(|limit| limit.saturating_sub(start.elapsed()).max(limit / 2));
        let count = listed.len() as u64;
        let with_the_untried = |mut results: Results| {
            results.coverage.untried = Some(count.saturating_sub(listed_among(results.runs)));
            results
        };
        let attacks = Attacks {
            campaign: self,
            suite,
            listed,
        };
        let progress = |results: &Results| progress(&with_the_untried(results.clone()));
        drive(&attacks, results, Budget { time, ..budget }, &progress).map(with_the_untried)
    }
}

/// How many of the first `runs` come from the list, while that lasts.
fn listed_among(runs: u64) -> u64 {
    runs - runs / HONEST_EVERY
}

struct Attacks<'a> {
    campaign: &'a Campaign,
    suite: Suite,
    listed: Vec<BlackBoxFile>,
}

impl Attacker for Attacks<'_> {
    type File = BlackBoxFile;
    type Trial = Trial;

    fn candidate(&self, index: u64) -> BlackBoxFile {
        let dice = Dice::new(self.campaign.seed, index);
        match self.listed.get(listed_among(index) as usize) {
            _ if index % HONEST_EVERY == HONEST_EVERY - 1 => self.suite.random_honest(dice),
            Some(listed) => listed.clone(),
            None => self.suite.random(dice),
        }
    }

    fn attempt(&self, file: &BlackBoxFile) -> Result<Option<Trial>, Fault> {
        let Ok(case) = Case::new("candidate", file.clone()) else {
            return Ok(None);
        };
        let trial = case.attempt(&self.campaign.outside);
        let mut trial =
            trial.map_err(|fault| Fault(format!("{fault}\nin the scenario {}", json!(file))))?;
        trial.conclusion.hold_against(&case.plan.expect, Vec::new());
        Ok(Some(trial))
    }

    fn symptoms(
        &self,
        Trial {
            plan, conclusion, ..
        }: &Trial,
    ) -> Symptoms {
        // A program may count on its caller to name enough signers.
        let is_misused = plan.requests().any(|(_, request)| {
            request
                .task
                .slot()
                .is_some_and(|slot| !slot.is_proper(plan.parties.committee))
        });
        let counts =
            |violation: &&Violation| !is_misused || violation.check == Check::Unforgeability;
        let rank = |violation: &&Violation| {
            CONSEQUENCES
                .iter()
                .position(|check| *check == violation.check)
        };
        let (linked, others): (Vec<_>, Vec<_>) = conclusion
            .violations
            .iter()
            .filter(counts)
            .partition(|violation| rank(violation).is_some());
        let symptom = |violation: &Violation| Symptom {
            cause: kind(violation),
            weight: weight(violation),
        };
        linked
            .into_iter()
            .min_by_key(rank)
            .into_iter()
            .chain(others)
            .map(symptom)
            .collect()
    }

    /// A dealer with another setting finds other faults than a changed value does.
    fn ingredients(&self, trial: &Trial) -> Ingredients {
        let has_a_crash = trial.record.has_crash();
        let liars = trial
            .file
            .setup
            .iter()
            .filter(|action| action.how.is_none() && !has_a_crash)
            .map(|_| "misconfigure");
        let changes = trial
            .file
            .setup
            .iter()
            .filter(|action| action.field.is_some() && !has_a_crash)
            .map(|_| "change");
        liars.chain(changes).collect()
    }

    fn simplifications(&self, trial: &Trial) -> Vec<BlackBoxFile> {
        let mut simpler = Vec::new();
        let mut with =
            |change: &dyn Fn(&mut BlackBoxFile)| change(simpler.push_mut(trial.file.clone()));
        let steps = trial.file.steps.len();
        with(&|file| file.steps.clear());
        with(&|file| file.steps.truncate(steps / 2));
        with(&|file| drop(file.steps.drain(..steps / 2)));
        with(&|file| file.secrecy = None);
        for (list, actions) in trial.file.clone().action_lists().iter().enumerate() {
            for index in (0..actions.len()).rev() {
                with(&|file| drop(file.action_lists()[list].remove(index)));
                let plainer: [fn(&mut BlackBoxAction); 3] = [
                    |action| action.also = None,
                    |action| action.onward = None,
                    |action| action.bit = None,
                ];
                plainer
                    .iter()
                    .for_each(|change| with(&|file| change(&mut file.action_lists()[list][index])));
            }
        }
        (0..steps)
            .rev()
            .for_each(|index| with(&|file| drop(file.steps.remove(index))));
        with(&|file| file.seed = 0);
        simpler.retain(|file| *file != trial.file);
        simpler
    }

    fn can_replace(&self, _: &Trial, smaller: &Trial, target: &Symptom) -> bool {
        self.symptoms(smaller).contains(target)
    }

    fn saved(&self, trial: &Trial, name: String, description: String) -> Result<Value, Fault> {
        Ok(json!(BlackBoxFile {
            name: Some(name),
            description: Some(description),
            ..trial.file.clone()
        }))
    }

    fn count(&self, trial: &Trial, coverage: &mut Coverage) {
        coverage::add(coverage, trial);
    }
}
