//! What a report says about a run as a whole.

use super::actor::Cast;
use crate::{
    sim::{
        checks::Violation,
        run::{Report, WorldRecord},
        terms::{Statement, name_of},
    },
    uc::Primitive,
};

impl Report {
    /// What to show first: where the worlds part, or else the first violation.
    pub(super) fn headline(&self) -> Option<&Violation> {
        let mut violations = self.violations.iter();
        violations
            .find(|violation| violation.separates_worlds())
            .or(self.violations.first())
    }

    /// What the verdict on the worlds rests on, in sentences.
    pub(super) fn strength(&self) -> String {
        let coupled = match &self.ideal {
            Err(why) => format!("{why}."),
            Ok(_) => "The worlds are compared on one coupled run, in which they share their coins."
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

    /// The setting, as short phrases.
    pub(super) fn facts(&self) -> Vec<String> {
        let plan = &self.scenario.plan;
        let mut facts = vec![
            plan.session.committee.to_string(),
            if plan.corrupt.is_empty() {
                "nobody corrupt".into()
            } else {
                format!("corrupt {}", plan.corrupt)
            },
            if plan.black_box {
                "black boxes".into()
            } else {
                format!("statement {}", name_of(&plan.statement))
            },
            format!("scheme {}", name_of(&plan.session.suite.scheme())),
            format!("seed {}", plan.seed),
        ];
        if plan.black_box {
            return facts;
        }
        facts.insert(3, format!("model {}", name_of(&plan.model)));
        facts.extend(
            plan.flaw
                .map(|flaw| format!("planted flaw {}", name_of(&flaw))),
        );
        if plan.statement != Statement::Signing {
            facts.push(format!("engine {}", name_of(&plan.engine)));
            facts.push(match plan.session.preprocessing {
                Primitive::Pcg => plan.session.pcg.to_string(),
                Primitive::Pcf => format!(
                    "a PCF with {} slots (insecure toy parameters)",
                    plan.session.pcg.slots()
                ),
            });
        }
        facts
    }

    /// `None` if the scenario has only one.
    pub(super) fn session_title(&self) -> Option<String> {
        let lineage = &self.scenario.plan.lineage;
        let key = lineage.key_from.map_or(String::new(), |parent| {
            format!(", with the key of {}", lineage.earlier[parent])
        });
        (!self.scenario.file.sessions.is_empty()).then(|| format!("Session {}{key}", lineage.name))
    }

    pub(super) fn cast(&self, record: &WorldRecord) -> Cast<'_> {
        Cast {
            plan: &self.scenario.plan,
            world: record.world,
        }
    }
}
