//! Why a party gave up key generation or setup: what it saw, where, and from whom.

use super::{
    packet::Tag,
    party::{PartyId, PartySet},
    port::Functionality,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;

/// What made a party abort key generation or setup.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// A message or an input did not come.
    Silence,
    /// A message does not decode.
    Malformed,
    /// Two parties hold different values that every party was to get alike.
    Disagreement,
    /// An opening is not what was committed to.
    BadOpening,
    /// A dealer's polynomial does not have t coefficients.
    WrongDegree,
    /// A proof of knowledge does not hold.
    BadProof,
    /// A share is not on the dealer's polynomial.
    BadShare,
    /// A punctured tree's leaves do not match the hash of their tags.
    BadTree,
    /// The chooser of the OTs did not use the same choices throughout.
    OtCheck,
    /// The sender in the outer product did not use the same vector throughout.
    DigitCheck,
    /// A pair's keys are not what its key shares and noise give.
    KeyCheck,
    /// MP-SPDZ's MAC check failed.
    MacCheck,
    /// Another of MP-SPDZ's checks failed: of OTs, triples or commitments.
    #[value(skip)]
    MpcCheck,
    /// MP-SPDZ opened values that no correct computation gives.
    BadOutput,
    /// F_Setup's inputs do not match the public key shares.
    KeyShares,
    /// F_Setup got a wrong guess at a noise position.
    WrongGuess,
    /// The session whose key this one keeps has given the party none.
    #[value(skip)]
    NoKey,
    /// A black box aborted, for a reason of its own.
    #[value(skip)]
    Unspecified,
    /// A black box crashed or hung.
    #[value(skip)]
    Crash,
    /// A black box gave neither a key nor an abort.
    #[value(skip)]
    NoResult,
}

impl Cause {
    fn in_words(self) -> &'static str {
        match self {
            Self::Silence => "sent nothing by the deadline",
            Self::Malformed => "sent a malformed message",
            Self::Disagreement => "the parties did not all get the same values",
            Self::BadOpening => "revealed something other than it committed to",
            Self::WrongDegree => "dealt a polynomial of the wrong degree",
            Self::BadProof => "gave a proof that does not hold for it in this session",
            Self::BadShare => "sent a share that is not on its polynomial",
            Self::BadTree => "sent a tree whose leaves do not match their tags",
            Self::OtCheck => "failed the consistency check of the OT extension",
            Self::DigitCheck => "failed the consistency check of the outer product",
            Self::KeyCheck => {
                "failed the key check: its key share, noise, tree sums or payloads are inconsistent"
            }
            Self::MacCheck => "failed MP-SPDZ's MAC check",
            Self::MpcCheck => "failed one of MP-SPDZ's checks of OTs, triples or commitments",
            Self::BadOutput => "a pair's program opened values that cannot be right",
            Self::KeyShares => "the key shares do not match the lists of public key shares",
            Self::WrongGuess => "guessed a noise position wrongly",
            Self::Unspecified => "failed a check of the program's own",
            Self::NoKey => "the earlier session has left no key to keep",
            Self::Crash => "the program crashed",
            Self::NoResult => "the program gave neither a key nor an abort",
        }
    }
}

/// Where a party aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Message(Tag),
    Functionality(Functionality),
    /// Of a black box.
    Round(u64),
}

impl From<Tag> for Place {
    fn from(tag: Tag) -> Self {
        Self::Message(tag)
    }
}

impl From<Functionality> for Place {
    fn from(functionality: Functionality) -> Self {
        Self::Functionality(functionality)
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
    pub cause: Cause,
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
    pub fn new(cause: Cause, at: impl Into<Place>) -> Self {
        Self {
            cause,
            at: at.into(),
            culprit: None,
            missing: PartySet::default(),
        }
    }

    pub fn caught(culprit: PartyId, cause: Cause, at: impl Into<Place>) -> Self {
        Self {
            culprit: Some(culprit),
            ..Self::new(cause, at)
        }
    }

    pub fn silence(missing: impl Into<PartySet>, at: impl Into<Place>) -> Self {
        Self {
            missing: missing.into(),
            ..Self::new(Cause::Silence, at)
        }
    }

    /// Whether the party may only have noticed another party's abort.
    pub fn is_secondhand(&self) -> bool {
        self.cause == Cause::Silence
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
            self.cause.in_words(),
            self.at
        )
    }
}

fn is_empty(parties: &PartySet) -> bool {
    parties.is_empty()
}
