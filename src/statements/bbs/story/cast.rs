//! Which box of the UC picture is behind each port.

use crate::uc::PartySet;
use crate::{
    protocols::interfaces::{
        Interface::{self, Prep, Tsig},
        Port,
    },
    sim::{
        story::{Actor, Role},
        terms::World,
    },
    statements::bbs::{scenario::plan::Plan, terms::Engine},
};

impl From<Interface> for Actor {
    fn from(interface: Interface) -> Self {
        Self::Functionality(interface.name())
    }
}

/// The actors of one world. All simulators together are S, and the adversary is the corrupt parties.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub plan: &'a Plan,
    pub world: World,
    /// Whether an abort comes with its reason and its culprit. A box gives neither.
    pub tells_why: bool,
}

impl Cast<'_> {
    fn boxes(self) -> &'static [Interface] {
        self.plan.boxes(self.world)
    }

    /// From left to right.
    pub fn lifelines(self) -> Vec<Actor> {
        let mut lifelines = vec![Actor::Environment];
        let has = |client| {
            self.plan
                .signs()
                .any(|(_, sign)| sign.request.client == Some(client))
        };
        lifelines.extend((has(Port::Client) || self.plan.is_blind()).then_some(Actor::Client));
        lifelines.extend(has(Port::CorruptClient).then_some(Actor::CorruptClient));
        lifelines.extend(self.plan.session.committee.all().iter().map(Actor::from));
        lifelines.extend(self.boxes().iter().copied().map(Actor::from));
        lifelines.extend((self.world == World::Ideal).then_some(Actor::Simulator));
        lifelines
    }

    pub fn is_corrupt(self, actor: Actor) -> bool {
        actor.role(self.plan.corrupt) == Role::Corrupt
    }

    /// The box that this actor only passes inputs and outputs for, if it is an honest one of the ideal world.
    pub fn box_behind(self, actor: Actor) -> Option<Actor> {
        let passes_on = self.world == World::Ideal && actor.role(self.plan.corrupt) == Role::Honest;
        passes_on.then(|| self.boxes()[0].into())
    }

    /// Whoever sends and gets these parties' protocol messages. They are all honest or all corrupt.
    pub fn playing(self, parties: PartySet) -> Actor {
        let parties = Actor::Parties(parties);
        self.box_behind(parties)
            .map_or(parties, |_| Actor::Simulator)
    }

    /// The depth of the routers that the adversary itself is on.
    fn simulators(self) -> usize {
        let innermost = self
            .plan
            .simulators()
            .pop()
            .filter(|_| self.world == World::Ideal);
        innermost.map_or(0, |simulator| self.plan.depth_of(simulator))
    }

    /// Who is behind `port` in a frame with `other`, on a router at this depth.
    pub fn behind(self, port: Port, other: Port, depth: usize) -> Actor {
        let is_corrupt = |party| self.plan.corrupt.contains(party);
        match port {
            Port::Adversary if depth == self.simulators() => Actor::Parties(self.plan.corrupt),
            Port::Party(Tsig | Prep, party) if is_corrupt(party) => party.into(),
            Port::Party(_, party) if is_corrupt(party) && self.plan.engine != Engine::Ideal => {
                party.into()
            }
            Port::CorruptClient => Actor::CorruptClient,
            Port::Adversary => Actor::Simulator,
            _ if depth > 0 => Actor::Simulator,

            // Toward the environment, an ideal party passes on what the functionality says.
            Port::Party(functionality, _)
                if self.boxes().contains(&functionality) && other != Port::Environment =>
            {
                Actor::from(functionality)
            }
            Port::Party(_, party) => party.into(),
            Port::Backdoor(functionality) => Actor::from(functionality),
            Port::Verifier if self.world == World::Ideal => Actor::from(Tsig),
            Port::Environment | Port::Verifier | Port::Helper(_) => Actor::Environment,
            Port::Client if self.world == World::Ideal && other != Port::Environment => {
                Actor::from(Tsig)
            }
            Port::Client => Actor::Client,
        }
    }
}
