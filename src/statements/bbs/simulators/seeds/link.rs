//! All that passed between one honest and one corrupt party, up to the zero test.

use crate::{
    crypto::{
        fields::{Atom, Encoded},
        hash::Oracle,
    },
    protocols::{
        interfaces::{RandomOts, Session},
        seedgen::{
            PairInput,
            native::retrace::{Both, Ot},
        },
    },
    uc::{Packet, PartyId, Tag},
};
use blstrs::Scalar;
use std::collections::BTreeMap;

/// The state of the simulator's copy of the honest party, whose inputs are dummies.
#[derive(Default)]
pub struct Dummy {
    pub input: Option<PairInput>,
    pub digits: Vec<u8>,
    pub payload_shares: Vec<Scalar>,
    /// From when it calls the zero test, until that is answered.
    pub is_testing: bool,
}

pub struct Encounter {
    pub session: Session,
    pub parties: Both<PartyId>,
    /// What F_ROT gave the corrupt party.
    pub ots: Option<RandomOts>,
    rounds: BTreeMap<Tag, Both<Encoded>>,
    /// The honest party's message of this round, until the answer comes.
    unanswered: Option<Packet>,
}

impl Encounter {
    pub fn new(session: &Session, parties: Both<PartyId>) -> Self {
        Self {
            session: session.clone(),
            parties,
            ots: None,
            rounds: BTreeMap::new(),
            unanswered: None,
        }
    }

    pub fn sent(&mut self, packet: &Packet) {
        self.unanswered = Some(packet.clone());
    }

    /// Like the honest party, it takes the round's first message for one of the same shape as its own.
    pub fn answered(&mut self, bytes: &[u8]) {
        if let Some(Packet {
            tag,
            content: honest,
        }) = self.unanswered.take()
        {
            let corrupt = Encoded {
                bytes: bytes.to_vec(),
                fields: honest.fields.clone(),
            };
            self.rounds.insert(tag, Both { honest, corrupt });
        }
    }

    pub fn values<T: Atom>(&self, tag: Tag, field: &str) -> Option<Both<Vec<T>>> {
        let Both { honest, corrupt } = self.rounds.get(&tag)?;
        Some(Both {
            honest: honest.all(field)?,
            corrupt: corrupt.all(field)?,
        })
    }

    pub fn bits(&self, tag: Tag, field: &str) -> Option<Both<Vec<bool>>> {
        let Both { honest, corrupt } = self.rounds.get(&tag)?;
        Some(Both {
            honest: honest.bits(field)?,
            corrupt: corrupt.bits(field)?,
        })
    }

    /// The OTs that the choices `tag` spend, from the one with index `first` on.
    pub fn spent(&self, tag: Tag, first: usize) -> Option<Vec<Ot>> {
        Some(Ot::spent(
            self.ots.as_ref()?,
            first,
            &self.bits(tag, "flips")?,
        ))
    }

    /// The oracle for this purpose, by who is the sender.
    pub fn oracles(&self, purpose: &'static str) -> Both<Oracle> {
        let Both { honest, corrupt } = self.parties;
        Both {
            honest: self.session.directed(purpose, honest, corrupt),
            corrupt: self.session.directed(purpose, corrupt, honest),
        }
    }
}
