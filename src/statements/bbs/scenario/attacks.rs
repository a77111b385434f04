//! A plan's actions.

use super::{
    action_file::{Field, HeaderField, Malformation},
    setup_file::SetupKind,
};
use crate::uc::{Address, PartyId, PartySet};
use blstrs::Scalar;

#[derive(Clone)]
pub struct Action {
    pub party: PartyId,
    pub to: Vec<Address>,
    pub deviation: Deviation,
}

impl Action {
    /// How many shares it floods its recipients with.
    pub fn flood(&self) -> u64 {
        match self.deviation {
            Deviation::Flood(count) => count * self.to.len() as u64,
            _ => 0,
        }
    }
}

/// An action's effect. Steps are named by their index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deviation {
    Withhold,
    Unasked,
    Delay(u64),
    Shift(Field, i128),
    Malformed {
        how: Malformation,
        then_share: bool,
    },
    Stale(usize),
    Intrude,
    IdentityShare,
    Duplicate,
    Rescale,
    ZeroDelta,
    Identity,
    Replay(usize),
    WrongHeader {
        field: HeaderField,
        bit: usize,
        then_share: bool,
    },
    Flood(u64),
    Carry {
        step: usize,
        sender: PartyId,
        then_share: bool,
    },
}

impl Deviation {
    /// Whether it needs the honest parties' shares first.
    pub fn is_rushing(self) -> bool {
        matches!(
            self,
            Self::Rescale | Self::ZeroDelta | Self::Identity | Self::Replay(_)
        )
    }
}

#[derive(Clone, Copy)]
pub struct SetupAction {
    pub party: PartyId,
    pub kind: SetupKind,
    pub to: PartySet,
    pub value: Scalar,
    /// From 0.
    pub term: usize,
    /// From 0.
    pub level: usize,
    pub bit: bool,
}
