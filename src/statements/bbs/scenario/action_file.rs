//! The entries of a step's `adversary` as they are written.

use crate::sim::{
    file::{choice, object},
    tamper::Moment,
};
use clap::ValueEnum;
use schemars::JsonSchema;

object! {
    /// What a corrupt party does instead of sending its share.
    ActionFile {
        party: u64,
        #[serde(rename = "do")]
        kind: ActionKind,
        ;
        /// The honest recipients that this concerns; by default the step's `to`.
        to: Option<Vec<u64>>,
        /// For `delay`; 1 by default.
        rounds: Option<u64>,
        /// For `shift` and `wrong-header`.
        #[schemars(with = "Option<FieldSchema>")]
        field: Option<String>,
        /// For `shift`; 1 by default.
        #[schemars(with = "Option<i64>")]
        by: Option<i128>,
        /// For `malformed`.
        #[schemars(with = "Option<Malformation>")]
        how: Option<String>,
        /// For `wrong-header`: which bit, from 0.
        bit: Option<u64>,
        /// For `flood`: how many shares; 4200 by default.
        count: Option<u64>,

        /// For `carry`: the signer whose share it is.
        #[serde(rename = "as")]
        posing_as: Option<u64>,
        /// For `malformed` and `wrong-header`: the good share follows.
        then_share: Option<bool>,
        /// For `stale`: the label of an earlier `sign`.
        from: Option<Moment>,
        /// For `replay`: the label of an earlier `sign`.
        signature: Option<String>,
    }
}

choice! {
    #[derive(ValueEnum)]
    ActionKind {
        /// Sends nothing.
        #[default]
        Withhold,
        /// Sends nothing, and gets no request from the environment.
        Unasked,
        /// Sends `rounds` later.
        Delay,
        /// Adds `by` to `field`.
        Shift,
        /// Sends bad bytes.
        Malformed,
        /// Sends its share from the step `from`.
        Stale,
        /// Sends a share although it is not a signer.
        Intrude,
        /// Sends the identity as its A.
        IdentityShare,
        /// Sends its share, then a different one.
        Duplicate,
        /// Changes its A and δ so that the result stays as it was.
        Rescale,
        /// Makes the δ shares sum to zero.
        ZeroDelta,
        /// Makes the product of the A shares the identity.
        Identity,
        /// Steers the result to the earlier `signature`.
        Replay,
        /// Flips the bit `bit` of the header's `field`.
        WrongHeader,
        /// First sends `count` shares for other slots.
        Flood,
        /// Sends a share from the step `from` of another session, unchanged.
        Carry,

    }
}

choice! {
    #[derive(ValueEnum)]
    HeaderField {
        #[default]
        Sid,
        Ssid,
        Signers,
    }
}

choice! { #[derive(ValueEnum)] Field { #[default] Delta, E, S, #[serde(rename = "A")] A, } }
choice! {
    #[derive(ValueEnum)]
    Malformation {
        #[default]
        Truncated,
        TrailingBytes,
        OffCurve,
        OutsideSubgroup,
        UnreducedScalar,
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum FieldSchema {
    Share(Field),
    Header(HeaderField),
}

impl ActionFile {
    /// Each optional key, and whether the file has it.
    pub fn given(&self) -> [(&'static str, bool); 11] {
        [
            ("to", self.to.is_some()),
            ("rounds", self.rounds.is_some()),
            ("field", self.field.is_some()),
            ("by", self.by.is_some()),
            ("how", self.how.is_some()),
            ("bit", self.bit.is_some()),
            ("count", self.count.is_some()),
            ("as", self.posing_as.is_some()),
            ("then_share", self.then_share.is_some()),
            ("from", self.from.is_some()),
            ("signature", self.signature.is_some()),
        ]
    }
}

impl HeaderField {
    /// Where it is in a share's encoding.
    pub fn bytes(self) -> std::ops::Range<usize> {
        match self {
            Self::Sid => 0..32,
            Self::Ssid => 32..40,
            Self::Signers => 40..44,
        }
    }
}
