//! The real world's messages and results, for tests of outside programs.

use super::report::Report;
use crate::uc::{Address, Body, PartyId};

/// A message between parties, as its recipient got it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sent {
    /// The round in which it arrived, from 1 at the start of key generation.
    pub round: u64,
    /// The index of the step that it belongs to, from 0.
    pub step: Option<usize>,
    /// The sender.
    pub from: PartyId,
    /// The recipient.
    pub to: Address,
    /// Its name, if it has one.
    pub tag: Option<String>,
    /// Empty for a message of our own setup that has over 4 KiB.
    pub bytes: Vec<u8>,
    /// What the adversary did to it.
    pub tampering: Vec<String>,
}

/// What key generation came to for one honest party.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyOutcome {
    /// It output this public key.
    Key(Vec<u8>),
    /// It aborted, crashed or never finished.
    #[non_exhaustive]
    Abort {
        /// In a black box's own words, if it gave any.
        reason: String,
        /// The party that it blames.
        culprit: Option<PartyId>,
    },
}

impl Report {
    /// Every message that a party sent in the real world, in order.
    pub fn transcript(&self) -> Vec<Sent> {
        let events = self.real.trace.events().iter();
        events
            .filter_map(|event| {
                let frame = event.frame();
                Some(Sent {
                    round: event.entry.round,
                    step: event.step,
                    from: frame.from.party()?,
                    to: frame.to.party().map_or(Address::Client, Address::Party),
                    tag: match &frame.body {
                        Body::Packet(packet) => Some(packet.tag.to_string()),
                        Body::Opaque(message) => message.tag.clone(),
                        _ => None,
                    },
                    bytes: frame.body.on_the_wire()?.to_vec(),
                    tampering: frame.notes.clone(),
                })
            })
            .collect()
    }

    /// What key generation and setup came to for an honest party in the real world.
    pub fn key_outcome(&self, party: PartyId) -> Option<KeyOutcome> {
        let trace = &self.real.trace;
        let result = trace.setup_by_party().get(&party)?;
        let Err(abort) = result.value else {
            return trace.key_bytes(party).map(KeyOutcome::Key);
        };
        let reason = trace.events()[result.event]
            .own_words()
            .unwrap_or_else(|| abort.to_string());
        Some(KeyOutcome::Abort {
            reason,
            culprit: abort.culprit,
        })
    }
}
