//! What a report says about a run as a whole.

use super::cast::Cast;
use crate::sim::story::Actor;
use crate::{
    protocols::interfaces::Primitive,
    sim::terms::{World, name_of},
    statements::bbs::{
        expectations::WorldRecord,
        terms::{Layer, OutcomeKind},
        trial::Trial,
    },
};
use std::collections::BTreeMap;

impl Trial {
    /// The setting, as short phrases.
    pub fn facts(&self) -> Vec<String> {
        let plan = &self.scenario.plan;
        let has_corrupt_client = self
            .cast(&self.real)
            .lifelines()
            .contains(&Actor::CorruptClient);
        let mut facts = vec![
            plan.session.committee.to_string(),
            match (plan.corrupt.is_empty(), has_corrupt_client) {
                (true, false) => "nobody corrupt".into(),
                (true, true) => "a corrupt client".into(),
                (false, false) => format!("corrupt {}", plan.corrupt),
                (false, true) => format!("corrupt {} and a corrupt client", plan.corrupt),
            },
            format!("statement {}", name_of(&plan.statement)),
            format!("model {}", name_of(&plan.model)),
            format!("scheme {}", name_of(&plan.session.suite.scheme())),
            format!("seed {}", plan.seed),
        ];

        facts.extend(
            plan.flaw
                .map(|flaw| format!("planted flaw {}", name_of(&flaw))),
        );
        if plan.statement != Layer::Signing {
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
    pub fn session_title(&self) -> Option<String> {
        let lineage = &self.scenario.plan.lineage;
        let key = lineage.key_from.map_or(String::new(), |parent| {
            format!(", with the key of {}", lineage.earlier[parent])
        });
        (!self.scenario.file.sessions.is_empty()).then(|| format!("Session {}{key}", lineage.name))
    }

    pub fn in_brief(&self) -> String {
        if self
            .sessions()
            .all(|session| session.real.trace.setup().value.is_err())
        {
            return "setup aborts".into();
        }
        let mut counts = BTreeMap::<OutcomeKind, usize>::new();
        for output in self
            .sessions()
            .flat_map(|session| session.real.trace.steps())
            .flat_map(|step| step.outputs.values())
        {
            *counts.entry(output.value.kind()).or_default() += 1;
        }
        let phrase = |(kind, count): (OutcomeKind, usize)| {
            let plural = count > 1 && !matches!(kind, OutcomeKind::Ignored | OutcomeKind::Pending);
            format!(
                "{count} {}{}",
                name_of(&kind),
                if plural { "s" } else { "" }
            )
        };
        if counts.is_empty() {
            "setup succeeds".into()
        } else {
            counts
                .into_iter()
                .map(phrase)
                .collect::<Vec<_>>()
                .join(", ")
        }
    }

    pub fn caveat(&self) -> Option<String> {
        let plan = &self.scenario.plan;
        match plan.session.preprocessing {
            Primitive::Pcf => Some("PCF: insecure toy parameters".into()),
            Primitive::Pcg => plan
                .has_pcg()
                .then(|| format!("PCG: {}", plan.session.pcg.security())),
        }
    }

    pub(super) fn cast(&self, record: &WorldRecord) -> Cast<'_> {
        Cast {
            plan: &self.scenario.plan,
            world: record.world,
            tells_why: record.world == World::Real,
        }
    }
}
