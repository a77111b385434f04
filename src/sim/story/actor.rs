//! The boxes of the UC picture.

use crate::uc::{PartyId, PartySet};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Actor {
    Environment,
    Parties(PartySet),
    Client,
    CorruptClient,
    Simulator,
    Functionality(&'static str),
}

/// How an actor is drawn.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// A party or a client.
    Honest,
    Corrupt,
    Trusted,
    Other,
}

impl From<PartyId> for Actor {
    fn from(party: PartyId) -> Self {
        Self::Parties(party.into())
    }
}

impl Actor {
    /// Several parties count as corrupt if one is.
    pub fn role(self, corrupt: PartySet) -> Role {
        match self {
            Self::Parties(parties) if !parties.and(corrupt).is_empty() => Role::Corrupt,
            Self::CorruptClient => Role::Corrupt,
            Self::Parties(_) | Self::Client => Role::Honest,
            Self::Functionality(_) => Role::Trusted,
            Self::Environment | Self::Simulator => Role::Other,
        }
    }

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
            Self::CorruptClient => f.write_str("Corrupt client"),
            Self::Simulator => f.write_str("S"),
            Self::Functionality(functionality) => functionality.fmt(f),
        }
    }
}
