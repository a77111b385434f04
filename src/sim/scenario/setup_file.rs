//! The entries of `setup` as they are written.

use super::macros::{choice, object};
use crate::uc::Functionality;
use clap::ValueEnum;

object! {
    /// What a corrupt party does in key generation or setup.
    SetupActionFile {
        party: u64,
        #[serde(rename = "do")]
        kind: SetupKind,
        ;
        /// The honest parties that this concerns; by default the lowest-numbered one.
        to: Option<Vec<u64>>,
        /// For `chosen-key-share` and `chosen-noise`.
        #[schemars(with = "Option<i64>")]
        value: Option<i128>,
        /// For `guess`, `wrong-tree-sum` and `wrong-payload`: a term of the victim's a, from 1. For
        /// `shifted-payload`: one of its own.
        term: Option<u64>,
        /// For `guess` and `wrong-tree-sum`: a level of the tree, from 1 at the top.
        level: Option<u64>,
        /// For `guess`: 0 or 1. For `flip`: which bit, from 0.
        bit: Option<u64>,
        /// For `tamper`: the message's tag, as `tbbs messages` lists it, or a black box's round.
        at: Option<Moment>,
        /// For `tamper`.
        how: Option<How>,
        /// For `flip`, `zero`, `random`, `add` and `negate`; by default the whole message.
        field: Option<String>,
        /// One entry of `field`, from 0; by default all. For `flip-wire`: a byte, from 0.
        index: Option<u64>,
        /// For `add`; 1 by default.
        #[schemars(with = "Option<i64>")]
        by: Option<i128>,
        /// For `replay`: the tag or the round of an earlier message.
        from: Option<Moment>,
        /// For `carry`: the earlier session that the message is from.
        session: Option<String>,
        /// For `relabel`: another party. For `carry`: the honest party whose message it is.
        #[serde(rename = "as")]
        posing_as: Option<u64>,
        /// For `flip`, `zero`, `random`, `add` and `negate`: the party makes the change before it commits to
        /// the value, and stands by it toward all.
        early: Option<bool>,
    }
}

choice! {
    #[derive(ValueEnum)]
    SetupKind {
        /// Never takes part.
        #[default]
        Withhold,
        /// Gives setup another key share.
        WrongKeyShare,
        /// Gives setup another list of public key shares.
        WrongPublicKeys,
        /// Picks `value` as its key share.
        ChosenKeyShare,
        /// Uses one fixed value for all three seeds.
        SameSeeds,
        /// Deals a share that is not on its polynomial.
        BadShare,
        /// Deals a polynomial of degree t.
        WrongDegree,
        /// Reveals a key that cancels the honest parties' keys.
        RogueKey,
        /// Repeats an honest party's commitment and opening.
        CopiedCommitment,
        /// Commits to different polynomials toward different parties.
        SplitCommitment,
        /// Uses a proof that it made for another session.
        ReplayedProof,
        /// Uses other noise toward some parties.
        DifferentNoise,
        /// Lies about both sums of one level of one tree.
        WrongTreeSum,
        /// Lies about the leaf sum that fixes one tree's payload.
        WrongPayload,
        /// Lies about one sum, which goes unnoticed if a position's bit is `bit`.
        Guess,
        /// Uses noise with every offset 0 and every payload `value`.
        ChosenNoise,
        /// Feeds one payload of its a, less 1, to the outer product.
        ShiftedPayload,
        /// Feeds another key share, and claims the noise that makes up for it if it can foresee μ.
        CompensatedKeyShare,
        /// Flips the bit `bit` of the byte `index` of all that its MP-SPDZ machine sends `to`'s.
        #[value(skip)]
        FlipWire,
        /// Changes the message `at`.
        Tamper,
    }
}

impl SetupActionFile {
    /// Each optional key, and whether the file has it.
    pub fn given(&self) -> [(&'static str, bool); 14] {
        [
            ("session", self.session.is_some()),
            ("to", self.to.is_some()),
            ("value", self.value.is_some()),
            ("term", self.term.is_some()),
            ("level", self.level.is_some()),
            ("bit", self.bit.is_some()),
            ("at", self.at.is_some()),
            ("how", self.how.is_some()),
            ("field", self.field.is_some()),
            ("index", self.index.is_some()),
            ("by", self.by.is_some()),
            ("from", self.from.is_some()),
            ("as", self.posing_as.is_some()),
            ("early", self.early.is_some()),
        ]
    }
}

impl SetupKind {
    /// The functionality whose replacement this action attacks, if it is one that only a protocol's
    /// messages allow.
    pub fn tampers_with(self) -> Option<Functionality> {
        use SetupKind::*;
        match self {
            BadShare | WrongDegree | RogueKey | CopiedCommitment | SplitCommitment
            | ReplayedProof => Some(Functionality::KeyGen),
            DifferentNoise | WrongTreeSum | WrongPayload => Some(Functionality::Setup),
            _ => None,
        }
    }

    /// Whether it has no meaning toward the paper's boxes.
    pub fn needs_a_protocol(self) -> bool {
        use SetupKind::*;
        matches!(
            self,
            ChosenNoise | ShiftedPayload | CompensatedKeyShare | Tamper
        )
    }
}

choice! {
    #[derive(ValueEnum)]
    How {
        /// Does not send this message.
        #[default]
        Drop,
        /// Sends neither this message nor any later one.
        Silence,
        /// Leaves out the last byte.
        Truncate,
        /// Adds a byte.
        Extend,
        /// Sends the recipient's own message back.
        Reflect,
        /// Sends its earlier message `from` again.
        Replay,
        /// Flips the bit `bit`.
        Flip,
        /// Sends zeros, or the identity.
        Zero,
        /// Sends random values that decode.
        Random,
        /// Adds `by`, or that multiple of the generator.
        Add,
        /// Sends the inverse of each scalar or point in its group.
        Negate,
        /// From this message on, a second copy of the party with other coins talks to `to`.
        Twin,
        /// Sends a message of the earlier `session`.
        #[value(skip)]
        Carry,
        /// Black boxes only: sends the message twice.
        #[value(skip)]
        Duplicate,
        /// Black boxes only: sends it one round late.
        #[value(skip)]
        Delay,
        /// Black boxes only: sends the message of the party `as`, or takes `field` from that.
        #[value(skip)]
        Relabel,
        /// Black boxes only: makes `field` sum to zero with the other parties' values.
        #[value(skip)]
        Cancel,
    }
}

/// A tag or a label, or a black box's round from 1.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a name in quotes, or the number of a round"
)]
pub enum Moment {
    Name(String),
    Round(u64),
}

impl Moment {
    pub fn name(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Round(round) => round.to_string(),
        }
    }

    /// With or without quotes.
    pub fn round(&self) -> Option<u64> {
        self.name().parse().ok()
    }
}

impl From<String> for Moment {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}
