//! Where the frames of threshold BBS+ go, and the stages that its messages belong to.

use crate::uc::{self, Helper, PartyId, PartySet, Place, Tag, Topic};
use serde::{Deserialize, Serialize};
use std::fmt;

pub type Port = uc::Port<Interface>;

/// One of the paper's four functionalities. It also names an interface, which a protocol can offer
/// in the functionality's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interface {
    KeyGen,
    Setup,
    Prep,
    Tsig,
}

impl Interface {
    pub const fn name(self) -> &'static str {
        match self {
            Self::KeyGen => "F_KG",
            Self::Setup => "F_Setup",
            Self::Prep => "F_Prep",
            Self::Tsig => "F_tsig",
        }
    }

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

impl fmt::Display for Interface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl From<Interface> for Place {
    fn from(interface: Interface) -> Self {
        Self::Functionality(interface.name())
    }
}

impl Helper {
    /// The pairs' MP-SPDZ programs.
    pub const PROGRAMS: Self = Self("MP-SPDZ");
    pub const RANDOM_OT: Self = Self("F_ROT");
    pub const ZERO_TEST: Self = Self("F_zero");
}

/// The part of a run that traffic is charged to.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::FromRepr,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Stage {
    Keygen,
    /// Base OTs and PRF keys.
    Pairing,
    Positions,
    Tree,
    Payloads,
    Checks,
    Signing,
}

impl Stage {
    pub const fn tag(self, name: &'static str) -> Tag {
        Topic {
            rank: self as usize,
            name: self.into_str(),
        }
        .tag(name)
    }
}

impl Tag {
    pub fn stage(self) -> Stage {
        Stage::from_repr(self.topic.rank).expect("the tag is of a stage")
    }
}
