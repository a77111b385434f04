//! A scenario once it is checked.

use super::action::Action;
use crate::{
    crypto::codec::in_hex,
    sim::file::{Expect, Parties},
    statements::black_box::{
        program::{Extra, Profile, Setting},
        verifier::Statement,
    },
    uc::{ByParty, Committee, PartyId, PartySet, Tape},
};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Plan {
    pub setting: Setting,
    pub parties: Parties,
    pub seed: u64,
    /// Of all phases, in the file's order.
    pub actions: Vec<Action>,
    pub script: Option<String>,
    pub steps: Vec<Step>,
    pub samples_secrets: bool,
    pub expect: Expect,
}

#[derive(Clone)]
pub enum Step {
    Request(Request),
    Verify {
        /// The step whose signature it is. A black box's adversary offers no forgery.
        source: Option<usize>,
        statement: Statement,
        expect: Option<Option<bool>>,
    },
    Tick(u64),
    Restart(PartyId),
}

#[derive(Clone)]
pub struct Request {
    pub task: Task,
    pub label: Option<String>,
    /// The honest parties that get it.
    pub to: PartySet,
    pub wait: bool,
    /// `None` for a party that may come to anything.
    pub expect: ByParty<Option<Expected>>,
}

#[derive(Clone)]
pub struct Expected {
    pub outcome: String,
    /// The step that has the same signature.
    pub same_as: Option<usize>,
}

/// What the parties are asked to do.
#[derive(Clone, PartialEq)]
pub enum Task {
    Keygen,
    Refresh,
    Presign(Slot),
    Sign(Slot, Statement),
}

/// As the file has it, since a program must cope with requests that make no sense.
#[derive(Clone, PartialEq)]
pub struct Slot {
    pub ssid: i128,
    pub signers: Vec<i128>,
}

impl Slot {
    pub fn members(&self, committee: Committee) -> PartySet {
        self.signers
            .iter()
            .filter_map(|&number| committee.member(number))
            .collect()
    }

    /// Whether it names at least t distinct parties, and nobody else.
    pub fn is_proper(&self, committee: Committee) -> bool {
        let count = self.members(committee).len();
        self.ssid >= 0 && count == self.signers.len() && count >= committee.threshold()
    }
}

impl Task {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Keygen => "keygen",
            Self::Refresh => "refresh",
            Self::Presign(_) => "presign",
            Self::Sign(..) => "sign",
        }
    }

    pub fn slot(&self) -> Option<&Slot> {
        match self {
            Self::Keygen | Self::Refresh => None,
            Self::Presign(slot) | Self::Sign(slot, _) => Some(slot),
        }
    }

    pub fn statement(&self) -> Option<&Statement> {
        match self {
            Self::Sign(_, statement) => Some(statement),
            _ => None,
        }
    }

    /// Those who are to take part.
    pub fn members(&self, committee: Committee) -> PartySet {
        self.slot()
            .map_or(committee.all(), |slot| slot.members(committee))
    }

    pub fn concerns(&self, party: PartyId) -> bool {
        self.slot()
            .is_none_or(|slot| slot.signers.contains(&party.number().into()))
    }

    /// What a program is told.
    pub fn line(&self) -> Value {
        let mut line = json!({ "type": self.name() });
        if let Some(Slot { ssid, signers }) = self.slot() {
            line["ssid"] = json!(ssid);
            line["signers"] = json!(signers);
        }
        if let Some(Statement { scalars, bytes }) = self.statement() {
            line["message"] = scalars.scalars.iter().map(in_hex).collect();
            line["header"] = hex::encode(&scalars.header).into();
            line["client"] = false.into();
            line["bytes"] = hex::encode(bytes).into();
        }
        line
    }
}

impl Profile {
    pub fn can(&self, task: &Task) -> bool {
        match task {
            Task::Keygen => true,
            Task::Refresh => self.has(Extra::Refresh),
            Task::Presign(_) => self.has(Extra::Presign),
            Task::Sign(..) => self.algorithm().is_some(),
        }
    }
}

impl Plan {
    pub fn tape(&self) -> Tape {
        Tape::from_seed(self.seed)
    }

    /// With the indices of their steps.
    pub fn requests(&self) -> impl Iterator<Item = (usize, &Request)> {
        self.steps
            .iter()
            .enumerate()
            .filter_map(|(index, step)| match step {
                Step::Request(request) => Some((index, request)),
                _ => None,
            })
    }
}
