//! The adversary's own record of setup.

use crate::{
    crypto::fields::{Encoded, Kind},
    protocols::interfaces::{KeyShare, Seeded},
    sim::{tamper::Tamperer, view::SetupMessage},
    uc::{ByParty, PartyId, PartySet, Tag},
};
use blstrs::Scalar;
use std::{collections::BTreeSet, rc::Rc};

/// How a message that a party got differs from the one that an honest sender would have sent.
#[derive(Clone)]
pub struct Alteration {
    pub tag: Tag,
    pub to: PartyId,
    /// Of the fields that differ. `None` if the length does, or the message is missing.
    pub kinds: Option<BTreeSet<Kind>>,
}

impl Alteration {
    /// `None` if nothing differs.
    pub fn between(tag: Tag, to: PartyId, honest: &Encoded, sent: Option<&[u8]>) -> Option<Self> {
        let kinds = sent
            .filter(|sent| sent.len() == honest.bytes.len())
            .map(|sent| {
                let fields = honest.fields.iter();
                let differing = fields
                    .filter(|field| sent[field.bytes.clone()] != honest.bytes[field.bytes.clone()]);
                differing.map(|field| field.kind).collect()
            });
        (sent != Some(&honest.bytes)).then_some(Self { tag, to, kinds })
    }
}

#[derive(Default)]
pub struct SetupLog {
    /// From honest parties.
    pub received: Vec<Rc<SetupMessage>>,
    /// To honest parties, if a later session may want them.
    pub sent: Vec<Rc<SetupMessage>>,

    pub alterations: Vec<Alteration>,
    /// Whether a script or an `Adversary` has changed anything.
    pub improvised: bool,
    /// The messages that it has sent in another form.
    pub rewritten: BTreeSet<Tag>,
    pub keys: ByParty<KeyShare>,
    pub seeded: ByParty<Seeded>,
    /// What it was to do and could not.
    pub complaints: Vec<String>,
}

impl SetupLog {
    /// Has a party tell its `early` lies to these parties, and takes down what they change.
    pub fn lie(&mut self, liar: &Tamperer, tag: Tag, part: &mut Encoded, to: PartySet) {
        let honest = part.clone();
        liar.lie(tag, part, &mut self.complaints);
        let altered = |to| Alteration::between(tag, to, &honest, Some(&part.bytes));
        self.alterations.extend(to.iter().filter_map(altered));
    }

    pub fn key_shares(&self) -> ByParty<Scalar> {
        let keys = self.keys.iter();
        keys.map(|(&party, key)| (party, key.secret)).collect()
    }
}
