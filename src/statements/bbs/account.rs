//! A run of threshold BBS+, as reports take it.

use super::{json, scenario::Case, story, trial::Trial};
use crate::sim::{
    account::{Account, SessionTraffic, Setting},
    conclusion::Conclusion,
    story::{Chapter, Definition},
    terms::{Object, members, name_of},
};

impl Account for Trial {
    fn conclusion(&self) -> &Conclusion {
        &self.conclusion
    }

    fn setting(&self) -> Setting<'_> {
        let Case { name, file, plan } = &self.scenario;
        Setting {
            name,
            description: file.description.as_deref(),
            statement: name_of(&plan.statement),
            seed: plan.seed,
            committee: plan.session.committee,
            corrupt: plan.corrupt,
            script: plan.script.as_deref(),
            facts: self.facts(),
            caveat: self.caveat(),
        }
    }

    fn happened(&self) -> String {
        self.in_brief()
    }

    fn details(&self) -> Object {
        members(json::details(self))
    }

    fn traffic_by_session(&self) -> Vec<SessionTraffic> {
        self.sessions().map(Self::session_traffic).collect()
    }

    fn chapters(&self) -> Vec<Chapter> {
        self.sessions().map(story::chapter).collect()
    }

    fn definitions(&self) -> Vec<Definition> {
        story::definitions::of(&self.scenario.plan)
    }

    fn idleness(&self) -> Option<&'static str> {
        let has_no_key = |session: &Self| session.real.trace.public_key().is_none();
        (self.has_signer && self.sessions().all(has_no_key))
            .then_some("setup aborts, so the signer is never started")
    }
}
