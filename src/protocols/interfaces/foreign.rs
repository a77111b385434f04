//! What passes to and from a program that is not ours.

use super::places::Stage;
use crate::uc::{Cost, PartyId};
use serde::Deserialize;
use std::ops::Range;

/// A black box's message to a peer.
#[derive(Clone, Debug)]
pub struct Opaque {
    pub stage: Stage,
    /// The program's own name for it.
    pub tag: Option<String>,
    pub bytes: Vec<u8>,
    pub fields: Vec<Hint>,
}

impl Opaque {
    /// About how many bytes it takes to keep.
    pub fn footprint(&self) -> usize {
        let field = |hint: &Hint| size_of::<Hint>() + hint.name.len() + hint.kind.len();
        let fields: usize = self.fields.iter().map(field).sum();
        size_of::<Self>() + self.bytes.len() + self.tag.as_ref().map_or(0, String::len) + fields
    }
}

/// Where a black box says that a field is.
#[derive(Clone, Debug, Deserialize)]
pub struct Hint {
    pub name: String,
    offset: u32,
    length: u32,
    #[serde(default)]
    pub kind: String,
}

impl Hint {
    pub fn range(&self) -> Range<usize> {
        let start = self.offset as usize;
        start..start + self.length as usize
    }
}

/// A black box's abort.
#[derive(Clone, Debug)]
pub struct GaveUp {
    /// `None` in key generation.
    pub ssid: Option<u64>,
    pub reason: Option<String>,
    pub culprit: Option<PartyId>,
}

/// A program has died or hung over what its peers did.
#[derive(Clone, Debug)]
pub struct Crash {
    /// What it did, to follow its name.
    pub what: String,
    /// The same for crashes at one place, whatever the values.
    pub site: String,
}

/// What one party's MP-SPDZ machine toward one peer says that it sent.
#[derive(Clone, Debug)]
pub struct Usage {
    pub party: PartyId,
    pub stages: Vec<(Stage, Cost)>,
    /// The part of all that which went into preprocessing.
    pub preprocessing: Cost,
    /// Its warning that it is insecure.
    pub warning: Option<String>,
}
