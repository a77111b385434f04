//! Running a scenario in both worlds.

use super::{
    adversary::{Adversary, Listed},
    coupled::Coupled,
    coupling::Uncompared,
    environment,
    sampler::{Distinguisher, Sampler},
    scenario::{Case, plan::Plan},
    stack::Stack,
    terms::{Layer, Model},
    trace::Trace,
    trial::Trial,
};
use crate::{
    crypto::bbs::Scheme,
    runtime::{
        outside::OutsideSigner,
        program::{Feature, Outside, OutsideProgram},
    },
    sim::terms::{World, name_of},
    uc::Fault,
};

impl Case {
    /// The scenario as it runs with these programs, or why it cannot.
    pub(crate) fn fitted(&self, outside: &Outside) -> Result<Self, String> {
        let obstacle = outside
            .signer
            .as_ref()
            .and_then(|signer| self.refuses(signer));
        obstacle.map_or_else(|| Ok(self.clone()), Err)
    }

    pub(crate) fn run_outside(&self, outside: &Outside) -> Result<Trial, Fault> {
        let listed = || Listed::new(&self.plan);
        let distinguisher =
            (listed().distinguishes()).then_some(Listed::distinguish as Distinguisher<_>);
        self.run_in(outside, listed, distinguisher, self.plan.script.is_some())
    }

    /// One coupled run settles it for an adversary that follows a list. One that `can_branch` on what it
    /// sees is judged on independent samples too.
    pub(super) fn run_in<A: Adversary>(
        &self,
        outside: &Outside,
        adversary: impl Fn() -> A,
        distinguisher: Option<Distinguisher<A>>,
        can_branch: bool,
    ) -> Result<Trial, Fault> {
        let plan = &self.plan;
        let coupled = Coupled::play(plan, outside, &adversary, distinguisher)?;
        let is_asked = plan.samples.is_some() || distinguisher.is_some();
        let takes_samples = match coupled.ideal {
            _ if coupled.has_complaints() => false,
            Ok(_) => is_asked || can_branch,
            // The samples stay within the simulators, even where this one run has not.
            Err(Uncompared::Uncovered(_) | Uncompared::GaveUp) => is_asked && can_branch,
            Err(_) => false,
        };
        let sampler = Sampler {
            plan,
            outside,
            adversary: &adversary,
            distinguisher,
        };
        let (sampled, difference) = takes_samples.then(|| sampler.run()).transpose()?.unzip();
        // Only under `signing` does the adversary get the same bytes in both worlds.
        let may_differ_by_chance = can_branch && plan.statement != Layer::Signing;
        Ok(Trial::of_sessions(
            self,
            coupled,
            sampled,
            difference.flatten(),
            may_differ_by_chance,
        ))
    }

    /// The real world's setup, with the corrupt parties behaving.
    pub(crate) fn honest_setup(&self, outside: &Outside) -> Result<Trace, Fault> {
        let plan = self.plan.behaving();
        let played = environment::play(
            &Stack::new(&plan, outside),
            World::Real,
            &mut Listed::new(&plan),
        )?;
        Ok(played.trace)
    }

    /// Why an outside signer cannot stand in for the honest parties here, if it cannot.
    fn refuses(&self, signer: &OutsideProgram) -> Option<String> {
        let plan = &self.plan;
        let obstacles = [
            (
                plan.statement == Layer::Preprocessing,
                "the `preprocessing` statement has no signers",
            ),
            (
                plan.statement.is_setup_only(),
                "the statement ends with setup, and has no signers",
            ),
            (
                plan.model == Model::Printed,
                "an outside signer is judged against the `repaired` model",
            ),
            (
                plan.flaw.is_some(),
                "a flaw cannot be planted in an outside signer",
            ),
            (
                plan.sessions().any(Plan::is_blind),
                "the signer protocol has no blind requests",
            ),
        ];
        let suite = &plan.session.suite;
        let features = [
            (suite.scheme() == Scheme::IetfShake, Feature::IetfShake),
            (suite.attributes() == 0, Feature::NoAttributes),
            (plan.sessions().any(Plan::has_client), Feature::Client),
        ];
        let lacking = |(is_needed, feature)| {
            let lacks = is_needed && !OutsideSigner::declares(signer, &plan.session, feature);
            lacks.then(|| {
                format!(
                    "the signer does not declare the feature `{}`",
                    name_of(&feature)
                )
            })
        };
        let obstacle = obstacles
            .into_iter()
            .find_map(|(applies, reason)| applies.then(|| reason.into()));
        obstacle.or_else(|| features.into_iter().find_map(lacking))
    }
}
