//! What has happened in a run.

use crate::{
    protocols::interfaces::{Crash, Refusal},
    statements::black_box::{
        program::Profile,
        scenario::{action::StepIndex, plan::Task},
        wire::message::Message,
    },
    uc::{ByParty, PartyId, PartySet},
};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Record {
    pub profile: Profile,
    /// Key generation is the first.
    pub phases: Vec<Phase>,
    pub events: Vec<Event>,
    /// For each `verify` step that has run, unless there was nothing to verify.
    pub verdicts: BTreeMap<usize, Option<Signed>>,
    /// Why each action that has hit nothing did not, by its index in the plan.
    pub misses: BTreeMap<usize, String>,
    pub script_error: Option<String>,
    /// The program has not taken the setting of a `misconfigure`.
    pub has_refused_a_setting: bool,
    /// What a grinder has expected of the copy that it picked, and not of the others.
    pub forecasts: Vec<Forecast>,
}

/// Key generation, or one request.
pub struct Phase {
    pub task: Task,
    pub origin: Origin,
    pub start: u64,
    /// Whether the environment has stopped waiting for it.
    pub is_settled: bool,
    /// The honest parties that have got it.
    pub asked: PartySet,
    /// The event that has ended it for each of them.
    pub endings: ByParty<usize>,
    /// Whether some party, corrupt or not, has turned it down at once.
    pub is_declined: bool,
    pub overlaps: bool,
    /// Whether a corrupt party has departed from the program while it ran.
    pub is_attacked: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    File(StepIndex),
    /// The harness's own `presign`, for a `sign` that has none.
    Preparation,
    /// The harness's own request, to see whether the key can be used.
    Probe,
}

pub struct Event {
    /// From 1 at the start of key generation.
    pub round: u64,
    /// `None` for an output that answers no open request.
    pub phase: Option<usize>,
    pub what: Happening,
}

pub enum Happening {
    Asked(PartySet),
    Sent(Message),
    /// What the adversary has done that no message shows.
    Remark(PartyId, String),
    Ended(PartyId, Ending),
    Restarted(PartyId),
    Secret {
        party: PartyId,
        name: String,
        bytes: Vec<u8>,
    },
    Verified {
        step: usize,
    },
}

#[derive(Clone)]
pub enum Ending {
    Key(Vec<u8>),
    Presignature,
    Signature(Signed),
    Ignored(Refusal),
    Abort {
        reason: Option<String>,
        culprit: Option<PartyId>,
    },
    Crash(Crash),
    /// It was still waiting when the run ended.
    Pending,
}

#[derive(Clone)]
pub struct Signed {
    pub bytes: Vec<u8>,
    /// `None` if it does not decode, or there is nothing to verify it with.
    pub valid: Option<bool>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Forecast {
    Key(Vec<u8>),
    /// The sum of one field over all parties. A key may encode it in another way.
    Sum(Vec<u8>),
}

impl Ending {
    /// As `expect` and results have it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Key(_) => "ok",
            Self::Presignature => "presignature",
            Self::Signature(_) => "signature",
            Self::Ignored(_) => "ignored",
            Self::Crash(crash) if crash.is_a_hang() => "hang",
            Self::Abort { .. } | Self::Crash(_) => "abort",
            Self::Pending => "pending",
        }
    }

    pub fn is_success(&self) -> bool {
        matches!(self, Self::Key(_) | Self::Presignature | Self::Signature(_))
    }

    pub fn signed(&self) -> Option<&Signed> {
        match self {
            Self::Signature(signed) => Some(signed),
            _ => None,
        }
    }

    /// Why it has failed, in the program's own words.
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::Abort { reason, .. } => reason.as_deref(),
            Self::Crash(crash) => Some(&crash.what),
            _ => None,
        }
    }

    pub fn culprit(&self) -> Option<PartyId> {
        match self {
            Self::Abort { culprit, .. } => *culprit,
            _ => None,
        }
    }
}

impl Phase {
    pub fn step(&self) -> StepIndex {
        match self.origin {
            Origin::File(step) => step,
            Origin::Preparation | Origin::Probe => None,
        }
    }

    pub fn is_open_for(&self, party: PartyId) -> bool {
        self.asked.contains(party) && !self.endings.contains_key(&party)
    }

    /// To follow "in".
    pub fn title(&self) -> String {
        match (self.origin, self.task.slot()) {
            (Origin::File(Some(step)), _) => format!("step {}", step + 1),
            (_, Some(slot)) => format!(
                "the harness's own `{}` for the signers {:?}",
                self.task.name(),
                slot.signers
            ),
            _ => "key generation".into(),
        }
    }
}

/// One honest party's output.
#[derive(Clone, Copy)]
pub struct Ended<'a> {
    pub event: usize,
    pub party: PartyId,
    pub phase: Option<&'a Phase>,
    pub ending: &'a Ending,
}

impl Record {
    fn ended(&self, event: usize) -> Option<Ended<'_>> {
        let Event {
            phase,
            what: Happening::Ended(party, ending),
            ..
        } = &self.events[event]
        else {
            return None;
        };
        Some(Ended {
            event,
            party: *party,
            phase: phase.map(|phase| &self.phases[phase]),
            ending,
        })
    }

    /// All, in order.
    pub fn outputs(&self) -> impl Iterator<Item = Ended<'_>> {
        (0..self.events.len()).filter_map(|event| self.ended(event))
    }

    /// By party.
    pub fn endings<'a>(&'a self, phase: &'a Phase) -> impl Iterator<Item = Ended<'a>> {
        phase
            .endings
            .values()
            .filter_map(|&event| self.ended(event))
    }

    pub fn ending(&self, phase: &Phase, party: PartyId) -> Option<&Ending> {
        Some(self.ended(*phase.endings.get(&party)?)?.ending)
    }

    pub fn phase_of(&self, step: StepIndex) -> Option<&Phase> {
        self.phases
            .iter()
            .find(|phase| phase.origin == Origin::File(step))
    }

    /// What key generation has given an honest party.
    pub fn key(&self, party: PartyId) -> Option<&[u8]> {
        match self.ending(self.phases.first()?, party)? {
            Ending::Key(key) => Some(key),
            _ => None,
        }
    }

    pub fn key_holders(&self) -> PartySet {
        self.phases[0]
            .asked
            .iter()
            .filter(|&party| self.key(party).is_some())
            .collect()
    }

    /// That of the first honest party that has one.
    pub fn public_key(&self) -> Option<&[u8]> {
        self.key(self.key_holders().iter().next()?)
    }

    /// Likewise.
    pub fn signature(&self, step: usize) -> Option<&Signed> {
        self.endings(self.phase_of(Some(step))?)
            .find_map(|ended| ended.ending.signed())
    }

    pub fn has_crash(&self) -> bool {
        self.outputs()
            .any(|ended| matches!(ended.ending, Ending::Crash(_)))
    }

    /// Whether a party restarts between the start of the phase with the index `first` and the end of `last`.
    pub fn restarts_during(&self, first: usize, last: &Phase) -> bool {
        let until_the_end = self
            .events
            .iter()
            .take(last.endings.values().copied().max().unwrap_or(0));
        let mut during = until_the_end.skip_while(|event| event.phase != Some(first));
        during.any(|event| matches!(event.what, Happening::Restarted(_)))
    }

    pub fn is_attacked(&self) -> bool {
        self.phases.iter().any(|phase| phase.is_attacked)
    }

    /// With their events, as they were delivered.
    pub fn messages(&self) -> impl Iterator<Item = (&Event, &Message)> {
        self.events.iter().filter_map(|event| match &event.what {
            Happening::Sent(message) => Some((event, message)),
            _ => None,
        })
    }

    /// The round of the event within its phase, from 1.
    pub fn round_in_phase(&self, event: &Event) -> u64 {
        event.round + 1 - self.phases[event.phase.unwrap_or(0)].start
    }

    /// As reports count: 0 until the last honest party has ended key generation.
    pub fn reported_round(&self, event: usize) -> u64 {
        let last = self.phases[0].endings.values().max();
        let keys_made = last.map_or(u64::MAX, |&event| self.events[event].round);
        self.events[event].round.saturating_sub(keys_made)
    }
}
