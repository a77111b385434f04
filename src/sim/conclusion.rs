//! What the checks and the samples have shown, held against what the scenario expects.

use super::{
    file::{Expect, Worlds},
    sampling::Sampled,
    terms::{Check, Label, World, name_of},
    violation::{Gap, IN_THE_SAMPLES, Judgement, SIMULATOR_FAILED, Violation},
};
use std::collections::{BTreeMap, BTreeSet};

pub struct Conclusion {
    /// For each check that ran, how many things it looked at.
    pub instances: BTreeMap<Check, usize>,
    pub violations: Vec<Violation>,
    /// What the checks have left out.
    pub gaps: BTreeSet<Gap>,
    pub no_ideal_world: Option<NoIdealWorld>,
    pub sampled: Option<Sampled>,
    /// Whether the coupled runs differ in a way that the samples do not bear out.
    pub explained_by_chance: bool,
    /// Whether the two runs that are shown share their coins, and have been compared.
    pub is_coupled: bool,
    pub failures: Vec<String>,
    /// One for each failure.
    pub labels: Vec<Label>,
}

/// Why a run is judged by its properties alone. Both are sentences without their stops.
pub struct NoIdealWorld {
    pub why: String,
    /// The same for all runs of its kind.
    pub in_general: String,
}

/// One thing that is not as expected.
#[derive(Clone, PartialEq)]
pub struct Failure {
    pub label: Label,
    pub sentence: String,
}

impl Failure {
    pub fn within(&self, place: &str) -> Self {
        let sentence = format!("In {place}, {}.", self.sentence);
        Self { sentence, ..*self }
    }

    pub fn policy(sentence: impl Into<String>) -> Self {
        Self {
            label: Label::Policy,
            sentence: sentence.into(),
        }
    }

    pub fn security(sentence: impl Into<String>) -> Self {
        Self {
            label: Label::Security,
            sentence: sentence.into(),
        }
    }
}

/// Each world's failures, in clauses, as sentences. One that both worlds have is told once.
pub fn placed(unmet: &[(World, Vec<Failure>)]) -> Vec<Failure> {
    let mut failures = Vec::new();
    for (world, own) in unmet {
        for failure in own {
            let in_both =
                unmet.len() == 2 && unmet.iter().all(|(_, other)| other.contains(failure));
            let place = match (in_both, world) {
                (true, World::Ideal) => continue,
                (true, World::Real) => "both worlds".into(),
                _ => format!("the {} world", name_of(world)),
            };
            failures.push(failure.within(&place));
        }
    }
    failures
}

impl Conclusion {
    /// It has no failures until it is [held against](Self::hold_against) its scenario.
    pub fn new(
        Judgement {
            instances,
            violations,
            gaps,
        }: Judgement,
    ) -> Self {
        Self {
            instances,
            violations,
            gaps,
            no_ideal_world: None,
            sampled: None,
            explained_by_chance: false,
            is_coupled: true,
            failures: Vec::new(),
            labels: Vec::new(),
        }
    }

    /// `in_outcomes` are the failures that the statement has found in the parties' results.
    pub fn hold_against(&mut self, expect: &Expect, in_outcomes: Vec<Failure>) {
        for failure in self.unmet(expect).into_iter().chain(in_outcomes) {
            self.labels.push(failure.label);
            self.failures.push(failure.sentence);
        }
    }

    /// That of its worst failure.
    pub fn label(&self) -> Option<Label> {
        self.labels.iter().copied().max()
    }

    pub fn worlds_word(&self) -> &'static str {
        match self.no_ideal_world {
            _ if self.worlds_differ() => "differ",
            Some(_) => "not-compared",
            None => "agree",
        }
    }

    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    pub fn failures(&self) -> &[String] {
        &self.failures
    }

    pub fn breaks_security(&self) -> bool {
        self.labels.contains(&Label::Security)
    }

    pub fn violations(&self) -> Vec<Check> {
        let tripped: BTreeSet<_> = self
            .violations
            .iter()
            .map(|violation| violation.check)
            .collect();
        tripped.into_iter().collect()
    }

    pub fn worlds_differ(&self) -> bool {
        self.violations.iter().any(Violation::separates_worlds)
    }

    /// What to show first: where the worlds part, or else the first violation.
    pub fn headline(&self) -> Option<&Violation> {
        let mut violations = self.violations.iter();
        violations
            .find(|violation| violation.separates_worlds())
            .or(self.violations.first())
    }

    /// What the verdict on the worlds rests on, in sentences.
    pub fn strength(&self) -> String {
        let coupled = match &self.no_ideal_world {
            Some(lack) => format!("{}.", lack.why),
            None if !self.is_coupled => {
                "One run of each world is shown, and the verdict rests on samples alone.".into()
            }
            None => "The worlds are compared on one coupled run, in which they share their coins."
                .into(),
        };
        let Some(sampled) = &self.sampled else {
            return coupled;
        };
        let samples = sampled.samples;
        let finding = match sampled.greatest_advantage {
            _ if sampled.tell_the_worlds_apart() => "tell them apart".into(),
            1.0.. => "are too few to rule out any advantage".into(),
            bound => format!("rule out an advantage above {bound:.3}"),
        };
        let chance = self
            .explained_by_chance
            .then_some("The coupled runs differ, but the samples show no more than chance.".into());
        let sentences = [
            coupled,
            format!("Independent samples of both worlds, {samples} in all, {finding}."),
        ];
        let advantage = sampled.advantage.map(|advantage| advantage.to_string());
        sentences
            .into_iter()
            .chain(chance)
            .chain(advantage)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// What the comparison and the checks have not come to.
    fn unmet(&self, expect: &Expect) -> Vec<Failure> {
        let violations = &self.violations;
        let uncompared = self.no_ideal_world.as_ref().map(|lack| &lack.why);
        let mut failures = Vec::new();
        let mut reported = BTreeSet::new();
        let is_compared = uncompared.is_none();
        let to_differ = expect.worlds == Worlds::Differ;
        match violations
            .iter()
            .find(|violation| violation.separates_worlds())
        {
            Some(first) if !to_differ => {
                reported.insert((first.check, first.label));
                let place = match first.code.as_str() {
                    IN_THE_SAMPLES => "the samples".into(),
                    SIMULATOR_FAILED if first.round == 0 => "an ideal run".into(),
                    _ => format!("round {}", first.round),
                };
                let sentence = format!(
                    "The worlds part in {place} ({}). {}",
                    name_of(&first.check),
                    first.detail
                );
                failures.push(Failure {
                    label: first.label,
                    sentence,
                });
            }
            None if to_differ && !is_compared => failures.push(Failure::policy(
                "The worlds were to differ, but they were not compared.",
            )),
            None if to_differ => failures.push(Failure::policy(
                "The worlds were to differ, but they agree.",
            )),
            _ => {}
        }
        if expect.worlds == Worlds::NotCompared && is_compared {
            failures.push(Failure::policy(
                "The worlds were not to be compared, but a simulator covers the run.",
            ));
        }
        if let Some(why) = uncompared.filter(|_| expect.worlds == Worlds::Compared) {
            failures.push(Failure::policy(format!(
                "The worlds were to be compared, but this run has no ideal world. {why}."
            )));
        }
        let allowed = |check| {
            expect
                .violations
                .as_ref()
                .map_or(to_differ, |listed| listed.contains(&check))
        };
        for Violation {
            check,
            label,
            detail,
            ..
        } in violations
        {
            if !allowed(*check) && reported.insert((*check, *label)) {
                failures.push(Failure {
                    label: *label,
                    sentence: format!("The check {} tripped. {detail}", name_of(check)),
                });
            }
        }
        for check in expect.violations.iter().flatten() {
            if violations.iter().all(|violation| violation.check != *check) {
                failures.push(Failure::policy(format!(
                    "The check {} was to trip, but it did not.",
                    name_of(check)
                )));
            }
        }
        failures
    }
}
