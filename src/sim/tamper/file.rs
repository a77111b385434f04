//! The adversary's actions as they are written.

use crate::sim::file::{choice, object};
use clap::ValueEnum;

object! {
    /// What a corrupt party does.
    TamperFile {
        party: u64,
        /// `tamper`, `withhold`, or one of the statement's own attacks.
        #[serde(rename = "do")]
        kind: String,
        ;
        /// The honest parties that this concerns; by default the lowest-numbered one.
        to: Option<Vec<u64>>,
        /// The message's tag, as `tbbs messages` lists it.
        at: Option<Moment>,
        how: Option<How>,
        /// By default the whole message.
        field: Option<String>,
        /// One entry of `field`, from 0; by default all.
        index: Option<u64>,
        /// For `flip`: which bit, from 0.
        bit: Option<u64>,
        /// For `add`; 1 by default.
        #[schemars(with = "Option<i64>")]
        by: Option<i128>,
        /// For `replay`: the tag of an earlier message.
        from: Option<Moment>,
        /// For `relabel`: another party.
        #[serde(rename = "as")]
        posing_as: Option<u64>,
    }
}

impl TamperFile {
    /// Each optional key, and whether the file has it.
    pub fn given(&self) -> [(&'static str, bool); 9] {
        [
            ("to", self.to.is_some()),
            ("bit", self.bit.is_some()),
            ("at", self.at.is_some()),
            ("how", self.how.is_some()),
            ("field", self.field.is_some()),
            ("index", self.index.is_some()),
            ("by", self.by.is_some()),
            ("from", self.from.is_some()),
            ("as", self.posing_as.is_some()),
        ]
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
        /// Leaves out the last byte, or in a model the last entry of `field`.
        Truncate,
        /// Adds a byte, or in a model an entry to `field` that is zero or the identity.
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

        /// Sends the message of the party `as`, or takes `field` from that.
        #[value(skip)]
        Relabel,
        /// Makes `field` sum to zero with the other parties' values.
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

impl How {
    /// The keys that an action can have with it.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            How::Replay => &["to", "at", "how", "from"],
            How::Flip => &["to", "at", "how", "field", "index", "early", "bit"],
            How::Add => &["to", "at", "how", "field", "index", "early", "by"],
            How::Zero | How::Random | How::Negate => {
                &["to", "at", "how", "field", "index", "early"]
            }
            How::Carry => &["to", "at", "how", "session", "from", "as"],
            How::Relabel => &["to", "at", "how", "field", "as"],
            How::Cancel => &["to", "at", "how", "field"],
            How::Drop | How::Silence | How::Truncate | How::Extend | How::Reflect | How::Twin => {
                &["to", "at", "how"]
            }
        }
    }
}
