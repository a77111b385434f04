//! What S1 and its printed version know about the corrupt signers and the signatures so far.

use super::{
    briefing::Briefing,
    ending::{Ended, Ending},
};
use crate::{
    crypto::bbs::{Message, Presignature, Share, Signature, Verifier},
    functionalities::prep::{FPrep, corrupt_tuples},
    protocols::interfaces::{
        Admitted, Body, Frame, Interface::Tsig, Port, Session, Tables, TupleFn,
    },
    uc::{PartyId, PartySet},
};
use std::{cell::OnceCell, rc::Rc, sync::Arc};

pub struct Ledger {
    tables: Tables,
    pub corrupt: PartySet,
    tuple: Rc<OnceCell<TupleFn>>,
    ending: Ending,
    verifier: Option<Arc<Verifier>>,
    registered: Vec<(Message, Signature)>,
}

impl Ledger {
    /// `f_prep` is the simulator's own.
    pub fn new(briefing: &Briefing, f_prep: &FPrep) -> Self {
        Self {
            tables: briefing.tables.clone(),
            corrupt: briefing.corrupt,
            tuple: f_prep.tuple_function(),
            ending: Ending::new(briefing.honest()),
            verifier: None,
            registered: Vec::new(),
        }
    }

    pub fn session(&self) -> &Session {
        self.tables.session()
    }

    /// KeyGen: what to tell F_tsig when F_Prep gives an honest party this output.
    pub fn end_keygen(&mut self, party: PartyId, output: &Body) -> Vec<Body> {
        let Some(Ended { mut stops, result }) = self.ending.add(party, output) else {
            return Vec::new();
        };
        self.verifier = result
            .ok()
            .map(|public_key| self.tables.verifier(public_key));
        stops.push(result.map_or_else(Body::Abort, Body::PublicKey));
        stops
    }

    pub fn verifier(&self) -> Option<Arc<Verifier>> {
        self.verifier.clone()
    }

    pub fn share(&self, tuple: Presignature, message: &Message) -> Option<Share> {
        let base = self.verifier.as_ref()?.base(message);
        Some(tuple.sign(&self.session().suite, &base))
    }

    /// The signature that results from the `honest` shares if the corrupt signers behave.
    pub fn untampered(
        &self,
        request: Admitted,
        message: &Message,
        honest: impl IntoIterator<Item = Share>,
    ) -> Option<Signature> {
        let slot = request.slot(self.session());
        let tuples = corrupt_tuples(self.tuple.get()?, self.corrupt, slot, request.signers);
        let corrupt = tuples
            .into_values()
            .filter_map(|tuple| self.share(Presignature::new(tuple), message));
        corrupt
            .chain(honest)
            .reduce(|sum, share| sum + share)?
            .into_signature()
    }

    pub fn record(&mut self, message: Message, signature: Signature) {
        self.registered.push((message, signature));
    }

    pub fn knows(&self, message: &Message, signature: &Signature) -> bool {
        (self.registered.iter()).any(|(signed, known)| signed == message && known == signature)
    }

    /// `fail`, for a valid signature that was never registered: that is a forgery.
    pub fn fail_on(&self, message: &Message, signature: &Signature) -> Option<Body> {
        let forged =
            !self.knows(message, signature) && self.verifier.as_ref()?.verify(message, signature);
        forged.then_some(Body::Fail(*signature))
    }
}

/// `fail` goes to the environment, and all else to F_tsig.
pub fn from_simulator(body: Body) -> Frame {
    let to = match body {
        Body::Fail(_) => Port::Environment,
        _ => Tsig.backdoor(),
    };
    Frame::new(Port::Adversary, to, body)
}
