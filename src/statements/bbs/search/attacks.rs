//! The candidates of a search of threshold BBS+: the listed attacks first, and then random ones.
//!
//! The generators are given the model, the statement and the engine, and never the flaw.

use super::{
    campaign::Campaign, expecting::expecting_security, flood, generate, ingredients::ingredients,
    probes::probes, scope::Scope, setup, shrink::simplifications, symptoms::symptoms,
    targets::Targets,
};
use crate::{
    sim::{
        search::{
            Attacker, BATCH, Budget, Coverage, Dice, Results, Search, drive,
            symptom::{Ingredients, Symptom, Symptoms},
        },
        terms::{Object, members},
    },
    statements::bbs::{
        scenario::{Case, file::ScenarioFile},
        terms::{Engine, Layer, Model},
        trial::Trial,
    },
    uc::Fault,
};
use serde_json::{Value, json};

impl Search for Campaign {
    fn subject(&self) -> Object {
        let Scope {
            model,
            statements,
            scheme,
            engine,
            ..
        } = &self.scope;
        members(
            json!({ "model": model, "statements": statements, "scheme": scheme, "engine": engine, "flaw": self.flaw }),
        )
    }

    fn caveat(&self) -> Option<&'static str> {
        Some("Search uses insecure toy PCG parameters.")
    }

    fn reachable(&self) -> Coverage {
        Coverage::new(&self.scope)
    }

    fn run(&self, budget: Budget, progress: &dyn Fn(&Results)) -> Result<Results, Fault> {
        let Self { scope, seed, .. } = self;
        let dice = |index| Dice::new(*seed, u64::MAX - index);
        let attacks = Attacks {
            campaign: self,
            listed: setup::named_attacks(scope, dice),
            probes: probes(scope, seed % (1 << 16)),
            targets: Targets::default(),
        };
        drive(&attacks, self.before_any_run(), budget, progress)
    }
}

/// One attack in this many has coins of its own. The others share one seed, so the
/// [memo](crate::crypto::memo) has most of what their honest parties compute.
const FRESH_EVERY: u64 = 16;

struct Attacks<'a> {
    campaign: &'a Campaign,

    listed: Vec<ScenarioFile>,
    probes: Vec<ScenarioFile>,
    targets: Targets,
}

impl Attacks<'_> {
    /// One follows each of the first batches.
    fn probe(&self, index: u64) -> Option<&ScenarioFile> {
        let probe = self.probes.get((index / (BATCH + 1)) as usize);
        probe.filter(|_| index % (BATCH + 1) == BATCH)
    }

    fn random(&self, index: u64) -> ScenarioFile {
        let Campaign {
            scope,
            seed,
            outside,
            ..
        } = self.campaign;
        let mut dice = Dice::new(*seed, index);
        let statement = dice.pick(&scope.statements).unwrap_or_default();
        match dice.weighted(&scope.engines(statement)) {
            Engine::Ideal
                if statement == Layer::Signing
                    && scope.model == Model::Repaired
                    && index % flood::EVERY == flood::EVERY - 1 =>
            {
                flood::scenario(dice, scope)
            }
            Engine::Ideal => generate::scenario(dice, scope, statement),
            engine => setup::scenario(
                dice,
                scope,
                (statement, engine),
                index.wrapping_add(*seed),
                &self.targets,
                outside,
            ),
        }
    }
}

impl Attacker for Attacks<'_> {
    type File = ScenarioFile;
    type Trial = Trial;

    fn candidate(&self, index: u64) -> ScenarioFile {
        let earlier_probes = self.probes.len().min((index / (BATCH + 1)) as usize);
        let listed = self
            .probe(index)
            .or(self.listed.get(index as usize - earlier_probes));
        let file = listed.cloned().unwrap_or_else(|| self.random(index));
        // An outside signer may go wrong on rare coins, and the memo saves it nothing.
        let is_fresh =
            file.seed.is_multiple_of(FRESH_EVERY) || self.campaign.outside.signer.is_some();
        let seed = if is_fresh {
            file.seed
        } else {
            self.campaign.seed % (1 << 16)
        };
        ScenarioFile {
            flaw: self.campaign.flaw,
            seed,
            ..file
        }
    }

    fn is_heavy(&self, index: u64) -> bool {
        self.probe(index).is_some()
    }

    fn attempt(&self, file: &ScenarioFile) -> Result<Option<Trial>, Fault> {
        let Campaign { scope, outside, .. } = self.campaign;
        Case::from_file("candidate", file.clone())
            .ok()
            .filter(|_| scope.scheme.is_none_or(|scheme| scheme == file.scheme))
            .and_then(|case| case.fitted(outside).ok())
            .map(|case| case.run_outside(outside))
            .transpose()
    }

    fn symptoms(&self, trial: &Trial) -> Symptoms {
        symptoms(trial)
    }

    fn ingredients(&self, trial: &Trial) -> Ingredients {
        ingredients(trial)
    }

    fn simplifications(&self, trial: &Trial) -> Vec<ScenarioFile> {
        let file = &trial.scenario.file;
        let mut simpler = simplifications(file);
        simpler.retain(|other| other != file);
        simpler
    }

    /// Under `printed` it must show `target` and gain no symptom. Otherwise it need only be as bad: a
    /// run's symptom can come from an action that has no part in the failure.
    fn can_replace(&self, larger: &Trial, smaller: &Trial, target: &Symptom) -> bool {
        let (file, found) = (&larger.scenario.file, symptoms(smaller));
        let oversized = file.parties > 4 || file.steps.len() > 4;
        match file.model {
            Model::Printed => {
                found.contains(target) && (oversized || found.is_subset(&symptoms(larger)))
            }
            Model::Repaired => found.iter().any(|symptom| symptom.weight >= target.weight),
        }
    }

    fn saved(&self, trial: &Trial, name: String, description: String) -> Result<Value, Fault> {
        let file = expecting_security(trial, &self.campaign.outside)?;
        Ok(json!(ScenarioFile {
            name: Some(name),
            description: Some(description),
            ..file
        }))
    }

    fn count(&self, trial: &Trial, coverage: &mut Coverage) {
        coverage.add(trial);
    }
}
