//! A `tamper` action once it is checked.

use super::file::How;
use crate::uc::{PartyId, PartySet, Tag};

/// A change to one message, on each link from `party` to one of `to`.
#[derive(Clone)]
pub struct Tamper {
    pub party: PartyId,
    pub to: PartySet,
    pub at: Tag,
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
    /// Makes a list one entry longer or shorter.
    Resize {
        field: String,
        is_longer: bool,
    },

    Reflect,
    Replay(Tag),
    Twin,
    /// What `sender` sent there: the party itself to the same recipient, or another to the party.
    Carry {
        session: usize,
        tag: Tag,
        sender: PartyId,
    },
    Relabel {
        other: PartyId,
        field: Option<String>,
    },
    Cancel {
        field: String,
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
