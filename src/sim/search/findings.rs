//! The findings of a search: one for each cause, as far as runs can tell causes apart.

use super::{
    attacker::Attacker,
    symptom::{Gravity, Ingredients, Symptom, witness},
};
use crate::{
    sim::{
        account::Account,
        chance::Advantage,
        terms::{Check, Label, name_of},
    },
    uc::Fault,
};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// How often a symptom is followed up although it has so far always shrunk to another.
const MAX_PURSUITS: u32 = 3;

#[derive(Clone)]
pub struct Finding {
    /// The run that found it, from 1.
    pub run: u64,
    /// It expects secure behaviour, and so fails.
    pub scenario: Value,
    pub summary: String,
    /// Of the violation that `summary` tells of.
    pub code: String,
    pub label: Label,
    pub violations: Vec<Check>,
    /// If the run has measured one.
    pub advantage: Option<Advantage>,
    causes: BTreeSet<String>,
    weight: Gravity,
    needs: Ingredients,
}

#[derive(Clone, Default)]
pub struct Findings {
    list: Vec<Finding>,
    /// What each symptom has been traced to.
    traced: Vec<(Symptom, Ingredients)>,
    pursuits: BTreeMap<(Symptom, Ingredients), u32>,
}

impl std::ops::Deref for Findings {
    type Target = [Finding];

    fn deref(&self) -> &[Finding] {
        &self.list
    }
}

impl Findings {
    /// Whether to shrink this run, which counts as a pursuit.
    pub(super) fn pursues(&mut self, present: Ingredients, target: &Symptom) -> bool {
        let explains = |(known, needs): &(Symptom, Ingredients)| {
            known.cause == target.cause
                && known.weight >= target.weight
                && needs.is_subset(&present)
        };
        if self.traced.iter().any(explains) {
            return false;
        }
        let pursuits = self.pursuits.entry((target.clone(), present)).or_default();
        *pursuits += 1;
        *pursuits <= MAX_PURSUITS
    }

    /// Two findings with the same symptoms are one, unless each needs something that the other does not.
    /// The weightier stays, or else the one that needs less.
    pub(super) fn add<A: Attacker>(
        &mut self,
        attacker: &A,
        shrunk: &A::Trial,
        target: &Symptom,
        run: u64,
    ) -> Result<(), Fault> {
        let shown = attacker.symptoms(shrunk);
        let symptom = shown
            .get(target)
            .or(shown.first())
            .expect("shrinking keeps a symptom");
        let causes: BTreeSet<String> = shown.iter().map(|symptom| symptom.cause.clone()).collect();
        let mut needs = attacker.ingredients(shrunk);
        self.traced.push((symptom.clone(), needs.clone()));

        let is_same = |known: &Finding| {
            known.causes == causes
                && (known.needs.is_subset(&needs) || needs.is_subset(&known.needs))
        };
        let place = self
            .list
            .iter()
            .position(is_same)
            .unwrap_or(self.list.len());
        if let Some(known) = self.list.get_mut(place) {
            let is_better = symptom.weight > known.weight
                || symptom.weight == known.weight && needs.len() < known.needs.len();
            needs.retain(|ingredient| known.needs.contains(ingredient));
            known.needs = needs.clone();
            if !is_better {
                self.drop_explained(place);
                return Ok(());
            }
        }
        let conclusion = shrunk.conclusion();
        let violation = witness(conclusion, symptom);
        let name = format!("finding-{}-{}", place + 1, name_of(&violation.check));
        let scenario = attacker.saved(shrunk, name, violation.detail.clone())?;
        let label = if conclusion.breaks_security() {
            Label::Security
        } else {
            Label::Policy
        };
        let finding = Finding {
            run,
            scenario,
            summary: violation.detail.clone(),
            code: violation.code.clone(),
            label,
            violations: conclusion.violations(),
            advantage: conclusion
                .sampled
                .as_ref()
                .and_then(|sampled| sampled.advantage),
            causes,
            weight: symptom.weight,
            needs,
        };
        self.list
            .splice(place..self.list.len().min(place + 1), [finding]);
        self.drop_explained(place);
        Ok(())
    }

    /// Drops the later findings that need more than the one at `place` for the same symptoms.
    fn drop_explained(&mut self, place: usize) {
        let later = self.list.split_off(place + 1);
        let known = &self.list[place];
        let kept: Vec<_> = later
            .into_iter()
            .filter(|other| other.causes != known.causes || !known.needs.is_subset(&other.needs))
            .collect();
        self.list.extend(kept);
    }
}
