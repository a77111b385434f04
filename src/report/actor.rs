//! The boxes of the UC picture, and which of them is behind each port.

use crate::{
    sim::{scenario::plan::Plan, terms::Engine, trace::World},
    uc::{
        Functionality::{self, Prep, Tsig},
        PartyId, PartySet, Port,
    },
};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Actor {
    Environment,
    Parties(PartySet),
    Client,
    Simulator,
    Functionality(Functionality),
}

impl From<PartyId> for Actor {
    fn from(party: PartyId) -> Self {
        Self::Parties(party.into())
    }
}

impl Actor {
    /// The lifelines that it stands for.
    pub fn members(self) -> Vec<Self> {
        match self {
            Self::Parties(parties) => parties.iter().map(Self::from).collect(),
            _ => vec![self],
        }
    }

    /// Both, if they are different parties.
    pub fn with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Parties(ours), Self::Parties(theirs)) if ours.and(theirs).is_empty() => {
                Some(Self::Parties(ours.iter().chain(theirs.iter()).collect()))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Environment => f.write_str("Z"),
            Self::Parties(parties) if parties.len() == 1 => {
                parties.iter().try_for_each(|party| party.fmt(f))
            }
            Self::Parties(parties) => write!(f, "P{parties}"),
            Self::Client => f.write_str("Client"),
            Self::Simulator => f.write_str("S"),
            Self::Functionality(functionality) => functionality.fmt(f),
        }
    }
}

/// The actors of one world. All simulators together are S, and the adversary is the corrupt parties.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub plan: &'a Plan,
    pub world: World,
}

impl Cast<'_> {
    fn boxes(self) -> &'static [Functionality] {
        self.plan.boxes(self.world)
    }

    /// From left to right.
    pub fn lifelines(self) -> Vec<Actor> {
        let mut lifelines = vec![Actor::Environment];
        lifelines.extend(self.plan.has_client().then_some(Actor::Client));
        lifelines.extend(self.plan.session.committee.all().iter().map(Actor::from));
        lifelines.extend(self.boxes().iter().copied().map(Actor::Functionality));
        lifelines.extend((self.world == World::Ideal).then_some(Actor::Simulator));
        lifelines
    }

    pub fn is_corrupt(self, actor: Actor) -> bool {
        matches!(actor, Actor::Parties(parties) if !parties.and(self.plan.corrupt).is_empty())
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
            Port::CorruptClient => Actor::Client,
            Port::Adversary => Actor::Simulator,
            _ if depth > 0 => Actor::Simulator,

            // Toward the environment, an ideal party passes on what the functionality says.
            Port::Party(functionality, _)
                if self.boxes().contains(&functionality) && other != Port::Environment =>
            {
                Actor::Functionality(functionality)
            }
            Port::Party(_, party) => party.into(),
            Port::Backdoor(functionality) => Actor::Functionality(functionality),
            Port::Verifier if self.world == World::Ideal => Actor::Functionality(Tsig),
            Port::Environment | Port::Verifier | Port::Helper(_) => Actor::Environment,
            Port::Client if self.world == World::Ideal && other != Port::Environment => {
                Actor::Functionality(Tsig)
            }
            Port::Client => Actor::Client,
        }
    }
}
