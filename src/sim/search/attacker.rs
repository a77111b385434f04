//! What the search needs of a statement.

use super::{
    coverage::Coverage,
    symptom::{Ingredients, Symptom, Symptoms},
};
use crate::{sim::account::Account, uc::Fault};
use serde_json::Value;

/// It writes scenarios, and runs them. It is never told which flaw is planted.
pub trait Attacker: Sync {
    type File;
    type Trial: Account;

    /// It depends on the search's seed and on `index` alone.
    fn candidate(&self, index: u64) -> Self::File;

    /// Whether that candidate keeps every thread busy by itself.
    fn is_heavy(&self, _index: u64) -> bool {
        false
    }

    /// `None` if the file is not a valid scenario.
    fn attempt(&self, file: &Self::File) -> Result<Option<Self::Trial>, Fault>;

    /// Empty if nothing has gone wrong.
    fn symptoms(&self, trial: &Self::Trial) -> Symptoms;

    fn ingredients(&self, _trial: &Self::Trial) -> Ingredients {
        Ingredients::new()
    }

    /// Files that are one change simpler, the largest changes first. Not all are valid.
    fn simplifications(&self, trial: &Self::Trial) -> Vec<Self::File>;

    /// Whether `smaller` can stand for `larger` as a witness of `target`.
    fn can_replace(&self, larger: &Self::Trial, smaller: &Self::Trial, target: &Symptom) -> bool;

    /// The run's file, with the outcomes that secure behaviour has.
    fn saved(&self, trial: &Self::Trial, name: String, description: String)
    -> Result<Value, Fault>;

    fn count(&self, trial: &Self::Trial, coverage: &mut Coverage);
}
