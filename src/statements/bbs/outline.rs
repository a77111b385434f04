//! What each world is made of. [`super::stack`] nests the simulators by this, and reports draw it.

use super::{
    scenario::plan::Plan,
    terms::{Engine, Layer},
};
use crate::{
    protocols::interfaces::Interface::{self, KeyGen, Prep, Setup, Tsig},
    sim::terms::World,
    uc::Helper,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Simulator {
    S1,
    S2,
    Keys,
    Seeds,
}

impl Simulator {
    /// The functionality whose protocol it stands in for.
    pub fn target(self) -> Interface {
        match self {
            Self::S1 => Tsig,
            Self::S2 => Prep,
            Self::Keys => KeyGen,
            Self::Seeds => Setup,
        }
    }
}

impl Plan {
    /// The interfaces at which the real world has a protocol, from the top down.
    pub fn protocols(&self) -> Vec<Interface> {
        let all: &[_] = match self.statement {
            Layer::Signing => &[Tsig],
            Layer::Composed => &[Tsig, Prep, KeyGen, Setup],
            Layer::Preprocessing => &[Prep, KeyGen, Setup],
            Layer::Keygen => &[KeyGen],
            Layer::Seedgen => &[Setup],
        };
        let runs = |interface: &Interface| match interface {
            Tsig | Prep => true,
            KeyGen => self.engine != Engine::Ideal && self.has_dkg(),
            Setup => self.engine != Engine::Ideal,
        };
        all.iter().copied().filter(runs).collect()
    }

    /// One for each of those protocols, the outermost first.
    pub fn simulators(&self) -> Vec<Simulator> {
        let all = [
            Simulator::S1,
            Simulator::S2,
            Simulator::Keys,
            Simulator::Seeds,
        ];
        let protocols = self.protocols();
        all.into_iter()
            .filter(|simulator| protocols.contains(&simulator.target()))
            .collect()
    }

    /// That of a simulator's router. The two for setup stand side by side, as their protocols do.
    pub fn depth_of(&self, simulator: Simulator) -> usize {
        let is_outside = |other: &&Simulator| {
            **other != simulator && matches!(other, Simulator::S1 | Simulator::S2)
        };
        1 + self.simulators().iter().take_while(is_outside).count()
    }

    /// The functionalities that a world has as such.
    pub fn boxes(&self, world: World) -> &'static [Interface] {
        match (world, self.statement) {
            (World::Real, Layer::Signing) => &[Prep],
            (World::Real, _) if self.engine != Engine::Ideal => &[],
            (World::Real, _) if self.has_dkg() => &[KeyGen, Setup],
            (World::Real, _) => &[Setup],
            (World::Ideal, Layer::Keygen) => &[KeyGen],
            (World::Ideal, Layer::Seedgen) => &[Setup],
            (World::Ideal, Layer::Preprocessing) => &[Prep],
            (World::Ideal, _) => &[Tsig],
        }
    }

    /// What the real world's seed generation calls.
    pub fn helpers(&self) -> &'static [Helper] {
        match self.engine {
            _ if !self.protocols().contains(&Setup) => &[],
            Engine::Hybrid => &[Helper::RANDOM_OT, Helper::ZERO_TEST],
            Engine::MpSpdz => &[Helper::PROGRAMS],
            Engine::Ideal | Engine::Native => &[],
        }
    }
}
