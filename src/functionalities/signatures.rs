//! F_tsig's key generation and verification, which are the same as printed and as repaired.

use crate::{
    crypto::bbs::{Message, Signature, Verifier},
    protocols::interfaces::{Body, Interface::Tsig, Outbox, Port, Refusal, Tables, Validity},
    uc::PartySet,
};
use std::{collections::BTreeMap, sync::Arc};

enum Key {
    Awaited,
    /// The algorithm V that the simulator chose.
    Chosen(Arc<Verifier>),
    Aborted,
}

pub struct Signatures {
    tables: Tables,
    honest: PartySet,
    key: Key,
    /// The records (m, σ, β).
    verdicts: BTreeMap<(Message, Vec<u8>), bool>,
}

impl Signatures {
    pub fn new(tables: &Tables, honest: PartySet) -> Self {
        Self {
            tables: tables.clone(),
            honest,
            key: Key::Awaited,
            verdicts: BTreeMap::new(),
        }
    }

    pub fn ports(&self) -> Vec<Port> {
        [Tsig.ports(self.honest), vec![Port::Verifier]].concat()
    }

    /// Takes what has come to `port` and is not about signing.
    pub fn receive(&mut self, port: Port, body: Body, out: &mut Outbox) {
        let undecided = matches!(self.key, Key::Awaited);
        match (port, body) {
            (Port::Party(..), body @ (Body::Init | Body::Restart)) => {
                out.send(port, Port::Adversary, body)
            }
            (Port::Backdoor(_), Body::PublicKey(key)) if undecided => {
                self.key = Key::Chosen(self.tables.verifier(key));
                self.tell_everyone(&Body::Ready(key), out);
            }
            (Port::Backdoor(_), abort @ Body::Abort(_)) if undecided => {
                self.key = Key::Aborted;
                self.tell_everyone(&abort, out);
            }
            // Whatever was never registered is invalid, now and for ever.
            (Port::Verifier, Body::Verify(query)) => {
                let signature = query.signature;
                let valid = self.settle(&query.message, &signature, false);
                out.send(port, Port::Adversary, Body::Verify(query));
                out.output(port, Body::Validity(Validity { signature, valid }));
            }
            _ => {}
        }
    }

    pub fn require_key(&self) -> Result<(), Refusal> {
        matches!(self.key, Key::Chosen(_))
            .then_some(())
            .ok_or(Refusal::NoSetup)
    }

    /// V(m, σ).
    pub fn verifies(&self, message: &Message, signature: &Signature) -> bool {
        matches!(&self.key, Key::Chosen(verifier) if verifier.verify(message, signature))
    }

    /// Records `verdict` unless there is one already, and returns the one on record.
    pub fn settle(&mut self, message: &Message, signature: &Signature, verdict: bool) -> bool {
        let record = (message.clone(), signature.to_bytes());
        *self.verdicts.entry(record).or_insert(verdict)
    }

    fn tell_everyone(&self, output: &Body, out: &mut Outbox) {
        for party in self.honest.iter() {
            out.output(Tsig.of(party), output.clone());
        }
    }
}
