//! Why a party gave up: what it saw, where, and from whom.

use super::{
    packet::Tag,
    party::{PartyId, PartySet},
};
use serde::{Serialize, Serializer};
use std::fmt;

/// What made a party abort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Grounds {
    /// As scenarios and results name it.
    pub code: &'static str,
    /// To follow the names of the parties at fault.
    #[serde(skip)]
    pub words: &'static str,
}

impl Grounds {
    pub const SILENCE: Self = Self {
        code: "silence",
        words: "sent nothing by the deadline",
    };
    pub const MALFORMED: Self = Self {
        code: "malformed",
        words: "sent a malformed message",
    };
    pub const DISAGREEMENT: Self = Self {
        code: "disagreement",
        words: "the parties did not all get the same values",
    };
}

/// Where a party aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Message(Tag),
    Functionality(&'static str),
    /// Of a black box.
    Round(u64),
}

impl From<Tag> for Place {
    fn from(tag: Tag) -> Self {
        Self::Message(tag)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(tag) => tag.fmt(f),
            Self::Functionality(functionality) => functionality.fmt(f),
            Self::Round(round) => write!(f, "round {round}"),
        }
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One party's abort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Abort {
    #[serde(rename = "reason")]
    pub cause: Grounds,
    pub at: Place,
    /// A party that this one saw cheat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub culprit: Option<PartyId>,
    /// The parties that it did not hear from. They may be honest, and have aborted first.
    #[serde(skip_serializing_if = "is_empty")]
    pub missing: PartySet,
}

impl Abort {
    /// For a fault that cannot be pinned on one party.
    pub fn new(cause: impl Into<Grounds>, at: impl Into<Place>) -> Self {
        Self {
            cause: cause.into(),
            at: at.into(),
            culprit: None,
            missing: PartySet::default(),
        }
    }

    pub fn caught(culprit: PartyId, cause: impl Into<Grounds>, at: impl Into<Place>) -> Self {
        Self {
            culprit: Some(culprit),
            ..Self::new(cause, at)
        }
    }

    pub fn silence(missing: impl Into<PartySet>, at: impl Into<Place>) -> Self {
        Self {
            missing: missing.into(),
            ..Self::new(Grounds::SILENCE, at)
        }
    }

    /// Whether the party may only have noticed another party's abort.
    pub fn is_secondhand(&self) -> bool {
        self.cause == Grounds::SILENCE
    }
}

impl fmt::Display for Abort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named: Vec<String> = (self.culprit.into_iter().chain(self.missing.iter()))
            .map(|party| format!("{party} "))
            .collect();
        write!(
            f,
            "{}{} (at {})",
            named.join("and "),
            self.cause.words,
            self.at
        )
    }
}

fn is_empty(parties: &PartySet) -> bool {
    parties.is_empty()
}
