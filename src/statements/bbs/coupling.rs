//! What ties the ideal world's run to the real one's, and which runs have an ideal world at all.
//!
//! In the coupled run, an attack that works by chance must work in both worlds or in neither. Beside the
//! tapes, which both worlds read by label, the honest messages that are under pads are carried over. So
//! that run cannot show a leak in those messages. Independent samples, which carry nothing over, and the
//! `secrecy` check can.

use super::{adversary::setup::SetupLog, scenario::plan::Plan};
use crate::{
    protocols::{
        interfaces::{End, Stage},
        schedule,
        seedgen::{Backend, checks::CONFIRM},
    },
    sim::{
        conclusion::NoIdealWorld,
        file::Worlds,
        tamper::{Tamper, Tampering},
    },
    uc::Tag,
};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Coupling {
    pub uniform: BTreeMap<(End, Tag), Vec<u8>>,
}

impl Coupling {
    pub fn new(plan: &Plan, real: &SetupLog) -> Self {
        let under_pads = schedule::under_pads(plan.session.pcg.depth());
        let uniform = real
            .received
            .iter()
            .filter(|message| under_pads.contains(&message.packet.tag))
            .map(|message| {
                let end = End {
                    me: message.from,
                    peer: message.to,
                };
                ((end, message.packet.tag), message.bytes().to_vec())
            });
        Self {
            uniform: uniform.collect(),
        }
    }
}

/// Why a run has no ideal world, and is judged by its properties alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Uncompared {
    #[error("Blind signing has no theorem and no ideal world")]
    Blind,
    #[error("No simulator covers a change to {0}")]
    Uncovered(Tag),
    #[error("The scenario expects no comparison after a change to the OTs, so none is made")]
    Declined,
    #[error("The simulator found no offsets for which the cheat passes")]
    GaveUp,

    #[error("A program crashed, so the worlds are not compared")]
    Crashed,
    #[error("No simulator covers a change between MP-SPDZ's machines")]
    Wire,
}

impl Uncompared {
    pub fn in_words(self) -> NoIdealWorld {
        let in_general = match self {
            Self::Uncovered(_) => {
                "No simulator covers a changed message, so the worlds are not compared".into()
            }
            _ => self.to_string(),
        };
        NoIdealWorld {
            why: self.to_string(),
            in_general,
        }
    }
}

/// The messages of a real setup that the simulators have too.
pub struct Coverage<'a> {
    plan: &'a Plan,
    covered: Vec<Tag>,
}

impl<'a> Coverage<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let mut covered = plan.schedule();
        if let Some(backend) = plan.backend().filter(|&backend| backend != Backend::Hybrid) {
            let mut simulated = plan.schedule_under(backend.simulated());
            // Saved scenarios that change a message of SoftSpoken may expect `not-compared`, and keep that verdict.
            let declines = plan.expect.worlds == Worlds::NotCompared && backend == Backend::NATIVE;
            simulated.retain(|tag| !(declines && tag.stage() == Stage::Pairing));
            let depth = plan.session.pcg.depth();
            covered
                .retain(|&tag| simulated.contains(&tag) && !schedule::is_call(backend, depth, tag));
        }
        Self { plan, covered }
    }

    pub fn is_complete(&self) -> bool {
        self.covered.len() == self.plan.schedule().len()
    }

    /// Those that come in both worlds or in neither. The encrypted key checks take more rounds than
    /// F_zero, so there one honest party's abort stops another before it confirms.
    pub fn alike(&self) -> Vec<Tag> {
        let aborts_spread_sooner = !self.is_complete() && self.plan.honest().len() > 1;
        let tags = self.covered.iter().copied();
        tags.filter(|&tag| !(aborts_spread_sooner && tag == CONFIRM))
            .collect()
    }

    /// A message that the adversary has changed or used, and that no simulator has.
    pub fn first_gap(&self, real: &SetupLog) -> Option<Tag> {
        let altered = || real.alterations.iter().map(|alteration| alteration.tag);
        let applied =
            (self.plan.tampers.iter()).filter(|tamper| altered().any(|tag| tag == tamper.at));
        let mut touched = altered().chain(applied.filter_map(source));
        touched.find(|tag| !self.is_complete() && !self.covered.contains(tag))
    }

    /// A twin changes every later message, and so some that are not covered.
    fn covers(&self, tamper: &Tamper) -> bool {
        let mut tags = source(tamper).into_iter().chain([tamper.at]);
        self.is_complete()
            || tamper.tampering != Tampering::Twin && tags.all(|tag| self.covered.contains(&tag))
    }
}

/// The message that it sends again.
fn source(tamper: &Tamper) -> Option<Tag> {
    match tamper.tampering {
        Tampering::Replay(tag) | Tampering::Carry { tag, .. } => Some(tag),
        _ => None,
    }
}

impl Plan {
    /// Without the actions that no simulator covers, so that every run has an ideal world.
    pub fn within_the_simulators(&self) -> Self {
        let coverage = Coverage::of(self);
        let covered = self.tampers.iter().filter(|tamper| coverage.covers(tamper));
        Self {
            tampers: covered.cloned().collect(),
            later: self.later.iter().map(Self::within_the_simulators).collect(),
            ..self.clone()
        }
    }
}
