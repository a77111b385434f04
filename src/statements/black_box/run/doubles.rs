//! The further copies through which a corrupt party tells a consistent lie.

use super::grind::Grinder;
use crate::{
    runtime::program::OutsideProgram,
    statements::black_box::{
        program::{Instance, Setting},
        scenario::{action::Double, plan::Task},
        wire::message::Message,
    },
    uc::{Fault, PartyId, Tape},
};

pub enum Understudy {
    /// It hears all that the party hears.
    Twin(Box<Instance>),
    Grinder(Grinder),
    /// A whole committee of the adversary's own, which hears nothing of the real one.
    Shadows(Vec<Instance>),
}

impl Understudy {
    /// `seeds` are those of the corrupt parties. `None` if the program does not take the shadows' setting.
    pub fn start(
        double: &Double,
        party: PartyId,
        program: &OutsideProgram,
        setting: &Setting,
        seeds: &Tape,
    ) -> Result<Option<Self>, Fault> {
        let start = |seeds: Tape| Instance::start(program, setting, party, seeds.of(party).bytes());
        Ok(match double {
            Double::Twin => Some(Self::Twin(start(seeds.at("twin"))?.into())),
            Double::Ground => Some(Self::Grinder(Grinder::new(|index| {
                start(seeds.at("grind").numbered(&index))
            })?)),
            Double::Misconfigured(setting) => {
                let seeds = seeds.at("shadow");
                let shadow =
                    |party| Instance::start(program, setting, party, seeds.of(party).bytes()).ok();
                setting
                    .committee
                    .all()
                    .iter()
                    .map(shadow)
                    .collect::<Option<_>>()
                    .map(Self::Shadows)
            }
        })
    }

    fn copies(&mut self) -> Vec<&mut Instance> {
        match self {
            Self::Twin(twin) => vec![twin],
            Self::Grinder(Grinder { candidates, scouts }) => {
                candidates.iter_mut().chain(scouts).collect()
            }
            Self::Shadows(shadows) => shadows.iter_mut().collect(),
        }
    }

    /// Returns whether all its copies are still running.
    pub fn ask(&mut self, task: &Task) -> bool {
        for copy in self.copies() {
            if task.concerns(copy.party) && (copy.has_key || *task == Task::Keygen) {
                copy.tell(&task.line());
            }
        }
        self.copies().iter().all(|copy| copy.is_running())
    }

    /// What it would have `party` send in this round.
    pub fn outbox(&mut self, party: PartyId) -> Vec<Message> {
        let speaker = self.copies().into_iter().find(|copy| copy.party == party);
        speaker.map_or(Vec::new(), |speaker| speaker.outbox.clone())
    }

    pub fn end_round(&mut self, delivered: &[Message]) {
        let is_apart = matches!(self, Self::Shadows(_));
        let own: Vec<Message> = self
            .copies()
            .into_iter()
            .flat_map(|copy| copy.outbox.drain(..))
            .collect();
        for copy in self.copies() {
            copy.hear(if is_apart { &own } else { delivered });
        }
    }
}
