//! A plan's actions.

use super::file::{Field, HeaderField, How, Malformation, SetupKind};
use crate::uc::{Address, PartyId, PartySet, Tag};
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

/// A change to one message, on each link from `party` to one of `to`.
#[derive(Clone)]
pub struct Tamper {
    pub party: PartyId,
    pub to: PartySet,
    pub tag: Tag,
    /// Its name in the file.
    pub how: How,
    pub tampering: Tampering,
}

#[derive(Clone, PartialEq)]
pub enum Tampering {
    Drop,
    Silence,
    Truncate,
    Extend,
    Reflect,
    Replay(Tag),
    Twin,
    /// What `sender` sent there: the party itself to the same recipient, or another to the party.
    Carry {
        session: usize,
        tag: Tag,
        sender: PartyId,
    },
    Edit(Edit),
}

#[derive(Clone, PartialEq)]
pub struct Edit {
    pub change: Change,
    /// `None` for every field.
    pub field: Option<String>,
    /// `None` for every entry.
    pub index: Option<u64>,
    /// Made before the party is bound to the value.
    pub early: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Flip(u64),
    Zero,
    Random,
    Add(i128),
    Negate,
}

/// A `tamper` with what a black box sends in one round.
#[derive(Clone)]
pub struct Meddling {
    pub party: PartyId,
    pub to: PartySet,
    pub at: Round,
    /// Its name in the file.
    pub how: How,
    pub effect: Effect,
}

/// A round of a black box, counted from 1 at a request or, with no step, at `keygen`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Round {
    pub step: Option<usize>,
    pub number: u64,
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    Drop,
    Silence,
    Truncate,
    Extend,
    Duplicate,
    Delay,
    Reflect,
    Replay(Round),
    Twin,
    Relabel {
        other: PartyId,
        field: Option<String>,
    },
    Cancel {
        field: String,
    },
    Edit(Edit),
}
