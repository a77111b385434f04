//! One run, as the distinguishers have it. All runs of an experiment have the same items in order.

use crate::{
    crypto::{
        codec::encode_all,
        fields::{Atom, Kind},
        watch::Query,
    },
    uc::{Address, PartyId},
};
use blstrs::Scalar;

/// A test on single bits needs this many runs, which give a column of 64 differences.
pub const MANY_RUNS: u64 = 65;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An honest party's secret input.
    Input,
    /// Another value that no peer may learn.
    Secret,
    /// One that a peer may learn, but must not foresee.
    Fresh,
    /// A public one that must not serve twice.
    Unique,
    /// Part of an honest party's message to a corrupt one.
    Received,
    /// Such a part that is no news, since the recipient has hashed it already: an echo or a solution.
    Echoed,
    /// What a corrupt party computes.
    Known,
}

impl Role {
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Input | Self::Secret)
    }

    pub fn is_in_view(self) -> bool {
        matches!(self, Self::Received | Self::Known)
    }
}

/// A run of values of one kind. A bit takes a byte.
pub struct Item {
    pub name: String,
    /// The honest party or the client that it comes from, or the corrupt party that computes it.
    pub owner: Address,
    pub role: Role,
    pub kind: Kind,
    pub bytes: Vec<u8>,
    /// If it was sent.
    pub place: Option<Position>,
}

#[derive(Clone, PartialEq)]
pub struct Position {
    /// Such as "keygen/reveal from P1".
    pub message: String,
    pub recipient: Option<PartyId>,
    pub field: String,
}

impl Item {
    pub fn of<T: Atom>(name: String, owner: impl Into<Address>, role: Role, values: &[T]) -> Self {
        Self {
            name,
            owner: owner.into(),
            role,
            kind: T::KIND,
            bytes: encode_all(values),
            place: None,
        }
    }

    pub fn of_bits(
        name: String,
        owner: impl Into<Address>,
        role: Role,
        bits: impl IntoIterator<Item = bool>,
    ) -> Self {
        Self {
            name,
            owner: owner.into(),
            role,
            kind: Kind::Bit,
            bytes: bits.into_iter().map(u8::from).collect(),
            place: None,
        }
    }

    /// Names it after its place.
    pub fn sent(self, place: Position) -> Self {
        let recipient = place
            .recipient
            .map_or(String::new(), |party| format!(" to {party}"));
        Self {
            name: format!("`{}` of {}{recipient}", place.field, place.message),
            place: Some(place),
            ..self
        }
    }

    pub fn entries(&self) -> std::slice::Chunks<'_, u8> {
        self.bytes.chunks(match self.kind {
            Kind::G2 => 96,
            Kind::G1 => 48,
            Kind::Scalar | Kind::Digest => 32,
            Kind::Block => 16,
            _ => 1,
        })
    }

    pub fn count(&self) -> usize {
        self.entries().len()
    }

    /// Whether its entries are too long to be equal by chance.
    pub fn is_wide(&self) -> bool {
        self.entries().next().is_some_and(|entry| entry.len() >= 16)
    }

    /// Empty unless it has scalars.
    pub fn scalars(&self) -> Vec<Scalar> {
        self.elements(Scalar::from_be_bytes_mod_order)
    }

    /// Likewise, for the scalars of any curve.
    pub fn elements<F>(&self, read: fn(&[u8]) -> F) -> Vec<F> {
        let entries = self.entries().filter(|_| self.kind == Kind::Scalar);
        entries.map(read).collect()
    }
}

#[derive(Default)]
pub struct Sample {
    pub items: Vec<Item>,
    pub sid: [u8; 32],
    pub honest_queries: Vec<Query>,
    pub corrupt_queries: Vec<Query>,
}

impl Sample {
    /// The items of some roles, with their indices.
    pub fn with(
        &self,
        wanted: impl Fn(Role) -> bool + Clone,
    ) -> impl Iterator<Item = (usize, &Item)> + Clone {
        self.items
            .iter()
            .enumerate()
            .filter(move |(_, item)| wanted(item.role))
    }
}

pub struct Leak {
    /// The distinguisher.
    pub code: &'static str,
    /// A clause.
    pub detail: String,
}

pub type Tested = Result<(), Leak>;

pub fn leak(code: &'static str, detail: String) -> Tested {
    Err(Leak { code, detail })
}
