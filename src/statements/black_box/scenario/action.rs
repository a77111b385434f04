//! An action once it is checked.

use super::file::Order;
use crate::{
    statements::black_box::{program::Setting, wire::edit::Edit},
    uc::{PartyId, PartySet},
};

/// The index of a step, or `None` for key generation.
pub type StepIndex = Option<usize>;

#[derive(Clone)]
pub struct Action {
    pub party: PartyId,
    /// The recipients, or for `mishear` the sender.
    pub peers: PartySet,
    pub step: StepIndex,
    pub when: When,
    pub lasts: Lasts,
    /// From 0, among the round's messages to one recipient.
    pub nth: Option<usize>,
    /// Empty for the whole message.
    pub field: String,
    pub index: Option<usize>,
    pub effect: Effect,
    pub also: Option<Order>,
    /// Whether it changes what the party receives, and not what it sends.
    pub is_incoming: bool,
    /// Its `how`, or else its `do`.
    pub name: String,
}

#[derive(Clone, PartialEq, strum::Display)]
pub enum When {
    /// From 1 at the start of the phase.
    #[strum(to_string = "{0}")]
    Round(u64),
    #[strum(to_string = "{0}")]
    Tag(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lasts {
    OneRound,
    ThePhase,
    TheRun,
}

#[derive(Clone)]
pub enum Effect {
    Drop,
    Delay,
    Duplicate,
    Agree,
    Edit(Edit),
    /// The message, or its field, comes from elsewhere.
    Take(Source),
}

#[derive(Clone)]
pub enum Source {
    /// What the recipient has sent to the party.
    Recipient,
    /// What this party has sent to it.
    Party(PartyId),
    /// Its own in this round of the same phase.
    Round(u64),
    /// Its own in the same round of this phase.
    Phase(StepIndex),
    Double(Double),
}

/// A further copy of the party.
#[derive(Clone)]
pub enum Double {
    Twin,
    /// The best of several twins.
    Ground,
    /// It lives among shadow peers with this setting.
    Misconfigured(Box<Setting>),
}

impl Action {
    pub fn double(&self) -> Option<&Double> {
        match &self.effect {
            Effect::Take(Source::Double(double)) => Some(double),
            _ => None,
        }
    }

    /// What a changed message is marked with.
    pub fn note(&self) -> String {
        let mut note = self.name.clone();
        if !self.field.is_empty() {
            note += &format!(" of `{}`", self.field);
        }
        if let Effect::Take(Source::Party(other)) = self.effect {
            note += &format!(" as {other}'s");
        }
        note + if self.also.is_some() {
            ", as a second message"
        } else {
            ""
        }
    }

    /// The subject of a sentence about it.
    pub fn title(&self) -> String {
        let step = self
            .step
            .map_or(String::new(), |step| format!("step {}: ", step + 1));
        let when = match &self.when {
            When::Round(round) => format!("in round {round}"),
            When::Tag(tag) => format!("at `{tag}`"),
        };
        format!("{step}{}'s `{}` {when}", self.party, self.name)
    }
}
