//! Parties, sets of parties, and the committee that they form.

use crate::crypto::codec::{DecodeError, Reader, Wire};
use serde::{Serialize, Serializer};
use std::fmt;

/// A party's number, from 1 to 32. It is also the party's point in Shamir sharing, so 0, where
/// the secret lies, cannot be represented.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PartyId(u8);

impl PartyId {
    const MAX: u8 = 32;

    /// `None` outside 1 to 32.
    pub fn new(number: impl TryInto<u8>) -> Option<Self> {
        number
            .try_into()
            .ok()
            .filter(|number| (1..=Self::MAX).contains(number))
            .map(Self)
    }

    /// The number, from 1.
    pub fn number(self) -> u8 {
        self.0
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0) - 1
    }

    pub(crate) fn label(self) -> u32 {
        self.0.into()
    }
}

impl fmt::Display for PartyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "P{}", self.0)
    }
}

/// A value for each of some parties.
pub type ByParty<T> = std::collections::BTreeMap<PartyId, T>;

/// Where a message can come from or go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Address {
    /// A member of the committee.
    Party(PartyId),
    /// The client of a blind signature.
    Client,
}

impl From<PartyId> for Address {
    fn from(party: PartyId) -> Self {
        Self::Party(party)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Party(party) => party.fmt(f),
            Self::Client => f.write_str("client"),
        }
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Party(party) => serializer.collect_str(&party.0),
            Self::Client => serializer.collect_str(self),
        }
    }
}

/// A set of parties, such as a signer set T or the corrupt set C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartySet(u32);

impl PartySet {
    /// Whether `party` is a member.
    pub fn contains(self, party: PartyId) -> bool {
        self.0 >> party.index() & 1 == 1
    }

    /// The number of members.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no member.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, in ascending order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = PartyId> + Clone {
        (1..=PartyId::MAX)
            .map(PartyId)
            .filter(move |&party| self.contains(party))
    }

    /// The members that are also in `other`.
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The members that are not in `other`.
    pub fn minus(self, other: impl Into<Self>) -> Self {
        Self(self.0 & !other.into().0)
    }

    /// Every two members, the lower one first.
    pub(crate) fn pairs(self) -> impl Iterator<Item = [PartyId; 2]> {
        self.iter().flat_map(move |low| {
            let higher = self.iter().filter(move |&high| low < high);
            higher.map(move |high| [low, high])
        })
    }
}

impl From<PartyId> for PartySet {
    fn from(party: PartyId) -> Self {
        Self(1 << party.index())
    }
}

impl FromIterator<PartyId> for PartySet {
    fn from_iter<I: IntoIterator<Item = PartyId>>(parties: I) -> Self {
        Self(
            parties
                .into_iter()
                .fold(0, |bits, party| bits | Self::from(party).0),
        )
    }
}

impl fmt::Display for PartySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{{{}}}",
            self.iter()
                .map(|party| party.0.to_string())
                .collect::<Vec<_>>()
                .join(",")
        )
    }
}

impl Serialize for PartySet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Wire for PartySet {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.read().map(Self)
    }
}

/// Why n and t were refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommitteeError {
    #[error("there must be from 2 to 32 parties, not {0}")]
    Parties(u64),
    #[error("the threshold must be from 1 to the number of parties ({parties}), not {threshold}")]
    Threshold { threshold: u64, parties: u64 },
}

/// n parties, with the threshold t.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Committee {
    parties: usize,
    threshold: usize,
}

impl CommitteeError {
    /// The key at fault, in a file.
    pub fn key(&self) -> &'static str {
        if matches!(self, Self::Parties(_)) {
            "parties"
        } else {
            "threshold"
        }
    }
}

impl Committee {
    pub fn new(parties: u64, threshold: u64) -> Result<Self, CommitteeError> {
        if !(2..=PartyId::MAX.into()).contains(&parties) {
            Err(CommitteeError::Parties(parties))
        } else if !(1..=parties).contains(&threshold) {
            Err(CommitteeError::Threshold { threshold, parties })
        } else {
            Ok(Self {
                parties: parties as usize,
                threshold: threshold as usize,
            })
        }
    }

    /// n.
    pub fn size(self) -> usize {
        self.parties
    }

    /// t.
    pub fn threshold(self) -> usize {
        self.threshold
    }

    pub fn all(self) -> PartySet {
        PartySet(u32::MAX >> (32 - self.parties))
    }

    pub fn member(self, number: impl TryInto<u8>) -> Option<PartyId> {
        PartyId::new(number).filter(|&party| self.all().contains(party))
    }
}

impl fmt::Display for Committee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.threshold, self.parties)
    }
}
