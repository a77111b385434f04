//! What an adversary sees and can change in a protocol of many rounds.

use super::file::parties::Parties;
use crate::{
    crypto::fields::Encoded,
    uc::{ByParty, Committee, Helper, Packet, PartyId, PartySet, Tape},
};
use blstrs::Scalar;
use itertools::Itertools;

/// A message between parties in setup, or a corrupt party's call to a hybrid or a program.
#[derive(Clone, Debug)]
pub struct SetupMessage {
    pub(crate) from: PartyId,
    pub(crate) to: PartyId,
    pub(crate) packet: Packet,
    /// Who gets it in place of the peer, if it is a call.
    pub(crate) helper: Option<Helper>,
    pub(crate) notes: Vec<String>,
}

impl SetupMessage {
    /// The sender.
    pub fn from(&self) -> PartyId {
        self.from
    }

    /// The recipient, or the peer that a call is about.
    pub fn to(&self) -> PartyId {
        self.to
    }

    /// Its name, as `tbbs messages` lists it.
    pub fn tag(&self) -> String {
        self.packet.tag.to_string()
    }

    /// All of it.
    pub fn bytes(&self) -> &[u8] {
        &self.packet.content.bytes
    }

    /// All of it, to change in any way.
    pub fn bytes_mut(&mut self) -> &mut Vec<u8> {
        &mut self.packet.content.bytes
    }

    /// The bytes of the field with this name. Scalars are big-endian, and points compressed.
    pub fn field(&self, name: &str) -> Option<&[u8]> {
        let content = &self.packet.content;
        content.bytes.get(content.field(name)?.bytes.clone())
    }

    /// The same bytes, to change.
    pub fn field_mut(&mut self, name: &str) -> Option<&mut [u8]> {
        let content = &mut self.packet.content;
        let place = content.field(name)?.bytes.clone();
        content.bytes.get_mut(place)
    }

    /// How it differs from `original`, in words. `None` if it does not.
    pub(crate) fn changes_to(&self, original: &Self) -> Option<String> {
        let names = original
            .packet
            .content
            .fields
            .iter()
            .map(|field| &field.name);
        let changed = names.filter(|name| self.field(name) != original.field(name));
        let changed = changed.map(|name| format!("`{name}`")).join(", ");
        let words = if changed.is_empty() {
            "the length"
        } else {
            &changed
        };
        (self.bytes() != original.bytes()).then(|| format!("changes {words}"))
    }

    pub(crate) fn is_on_the_link_of(&self, other: &Self) -> bool {
        (self.from, self.to, self.packet.tag) == (other.from, other.to, other.packet.tag)
    }

    pub(crate) fn content_mut(&mut self) -> &mut Encoded {
        &mut self.packet.content
    }
}

/// What a rushing adversary knows in one round of setup. It does not say which world this is.
#[derive(Clone)]
pub struct SetupView {
    pub(crate) committee: Committee,
    pub(crate) corrupt: PartySet,
    pub(crate) round: u64,
    pub(crate) received: Vec<std::rc::Rc<SetupMessage>>,
    pub(crate) key_shares: ByParty<Scalar>,
    pub(crate) tape: Tape,
}

impl SetupView {
    /// Before the first round.
    pub(crate) fn new(Parties { committee, corrupt }: Parties, tape: &Tape) -> Self {
        Self {
            committee,
            corrupt,
            round: 0,
            received: Vec::new(),
            key_shares: ByParty::new(),
            tape: tape.at("the strategy in setup"),
        }
    }

    /// Of setup, from 1. Engines differ in their rounds, so go by a message's tag where you can.
    pub fn round(&self) -> u64 {
        self.round
    }

    /// The whole committee.
    pub fn parties(&self) -> PartySet {
        self.committee.all()
    }

    /// t.
    pub fn threshold(&self) -> usize {
        self.committee.threshold()
    }

    /// The parties that the adversary controls.
    pub fn corrupt(&self) -> PartySet {
        self.corrupt
    }

    /// Every message from an honest party to a corrupt one, up to and including this round's.
    pub fn received(&self) -> impl DoubleEndedIterator<Item = &SetupMessage> {
        self.received.iter().map(|message| &**message)
    }

    /// A corrupt party's key share, once it has one.
    pub fn key_share(&self, party: PartyId) -> Option<Scalar> {
        self.key_shares.get(&party).copied()
    }

    /// A random scalar that depends only on the scenario's seed and on `label`.
    pub fn random(&self, label: &str) -> Scalar {
        self.tape.at(label).scalar()
    }
}
