//! The honest clients as one node. Each request has a client of its own, known by the request's step.

use super::{client::Client, rules::SigningRules};
use crate::{
    crypto::bbs::Verifier,
    protocols::interfaces::{Body, Dropped, Frame, Outbox, Port, Session},
    uc::{Fault, Node, PartyId},
};
use std::{collections::BTreeMap, sync::Arc};

pub struct Clients {
    session: Session,
    verifier: Arc<Verifier>,
    rules: SigningRules,
    pub waiting: BTreeMap<usize, Client>,
}

impl Clients {
    pub fn new(session: &Session, verifier: Arc<Verifier>, rules: SigningRules) -> Self {
        Self {
            session: session.clone(),
            verifier,
            rules,
            waiting: BTreeMap::new(),
        }
    }

    pub fn fresh(&self) -> Client {
        Client::new(&self.session, self.verifier.clone(), self.rules)
    }

    /// To the client of `step`, or to all if the message belongs to no step.
    fn take_share(
        &mut self,
        step: Option<usize>,
        from: PartyId,
        bytes: &[u8],
    ) -> Result<(), Dropped> {
        let mut verdict = Ok(());
        for (&own, client) in &mut self.waiting {
            if step.is_none_or(|step| step == own) {
                verdict = client.receive(from, bytes);
            }
        }
        verdict
    }
}

impl Node<Body> for Clients {
    fn ports(&self) -> Vec<Port> {
        vec![Port::Client]
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.from, frame.body, frame.step) {
            (Port::Environment, Body::Sign(request), Some(step)) => {
                if let Some(slot) = request.slot.parsed(self.session.committee) {
                    let mut client = self.fresh();
                    client.expect(slot, request.message);
                    self.waiting.insert(step, client);
                }
            }
            (Port::Party(_, from), Body::Share(bytes), step) => {
                out.object(self.take_share(step, from, &bytes))
            }
            _ => {}
        }
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        self.waiting.retain(|&step, client| {
            let Some(output) = client.end_round().pop() else {
                return true;
            };
            out.post(
                Frame::new(Port::Client, Port::Environment, Body::Signed(output)).in_step(step),
            );
            false
        });
        Ok(())
    }
}
