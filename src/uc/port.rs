//! The places that frames go to and come from.

use super::party::{PartyId, PartySet};
use std::fmt;

/// One of the paper's four functionalities. It also names an interface, which a protocol can offer
/// in the functionality's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Functionality {
    KeyGen,
    Setup,
    Prep,
    Tsig,
}

impl Functionality {
    /// Where `party` reaches this interface.
    pub fn of(self, party: PartyId) -> Port {
        Port::Party(self, party)
    }

    /// These parties' ports, and the adversary's.
    pub fn ports(self, parties: PartySet) -> Vec<Port> {
        let ends = parties.iter().map(|party| self.of(party));
        ends.chain([self.backdoor()]).collect()
    }

    /// Where the adversary reaches this functionality.
    pub fn backdoor(self) -> Port {
        Port::Backdoor(self)
    }
}

impl fmt::Display for Functionality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::KeyGen => "F_KG",
            Self::Setup => "F_Setup",
            Self::Prep => "F_Prep",
            Self::Tsig => "F_tsig",
        })
    }
}

/// What seed generation calls in the middle of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    /// The pairs' MP-SPDZ programs.
    Programs,
    /// F_ROT.
    RandomOt,
    /// F_zero.
    ZeroTest,
}

/// An address on a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Port {
    /// Whoever runs the router: the environment, or a simulator around its own copy of a world.
    Environment,
    Adversary,
    /// One party's end of an interface. A caller cannot tell whether the functionality answers
    /// there or a protocol does.
    Party(Functionality, PartyId),
    /// A functionality's adversarial interface.
    Backdoor(Functionality),
    /// Whoever is asked whether a signature is valid.
    Verifier,
    /// The honest clients. Each step has its own.
    Client,
    /// A client that is the adversary. No node hosts it.
    CorruptClient,
    Helper(Helper),
}

impl Port {
    pub fn party(self) -> Option<PartyId> {
        match self {
            Self::Party(_, party) => Some(party),
            _ => None,
        }
    }
}
