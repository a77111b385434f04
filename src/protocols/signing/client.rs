//! A client, who alone receives the shares and does step 3: as in the remark after Construction 1, or
//! for partially blind signing (appendix C).

use super::{collector::Collector, rules::SigningRules};
use crate::{
    crypto::bbs::{Message, Share, Verifier, blind::BlindMessage},
    protocols::{
        draws::{Draw, Draws},
        interfaces::{Admitted, BlindRequest, Dropped, Session, SignOutput},
    },
    uc::{PartyId, PartySet, Tape},
};
use blstrs::{G1Projective, Scalar};
use ff::Field;
use group::Group;
use std::sync::Arc;

pub struct Client(Collector);

impl Client {
    pub fn new(session: &Session, verifier: Arc<Verifier>, rules: SigningRules) -> Self {
        Self(Collector::new(
            session,
            verifier,
            PartySet::default(),
            rules,
        ))
    }

    /// Waits for the shares of a request that the signers have in the clear.
    pub fn expect(&mut self, slot: Admitted, message: Message) {
        let s = self
            .0
            .session
            .suite
            .scheme()
            .has_s()
            .then_some(Scalar::ZERO);
        self.0.expect(slot, message, only(s));
    }

    /// The request for the signers, which hides the attributes at the indices in `hidden`.
    pub fn request(
        &mut self,
        slot: Admitted,
        message: &Message,
        hidden: &[usize],
        draws: &Draws,
        tape: &Tape,
    ) -> BlindRequest {
        let session = &self.0.session;
        let blinding = Scalar::random(&mut draws.stream(Draw::Blinding, tape.clone()));
        let blind = BlindMessage::new(
            &session.suite,
            message,
            hidden,
            blinding,
            BlindRequest::context(session, slot),
            &mut draws.stream(Draw::BlindNonces, tape.at("nonces")),
        );
        // s* = s′ + s, so the client's s′ enters like one more share.
        self.0.expect(slot, message.clone(), only(Some(blinding)));
        BlindRequest {
            slot,
            message: blind,
        }
    }

    pub fn receive(&mut self, from: PartyId, bytes: &[u8]) -> Result<(), Dropped> {
        self.0.receive(from, bytes)
    }

    pub fn end_round(&mut self) -> Vec<SignOutput> {
        self.0.end_round()
    }
}

fn only(s: Option<Scalar>) -> Share {
    Share {
        a: G1Projective::identity(),
        delta: Scalar::ZERO,
        e: Scalar::ZERO,
        s,
    }
}
