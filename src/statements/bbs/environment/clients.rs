//! The clients of blind steps, honest or cheating. Each step has its own, and they share one port.

use crate::{
    crypto::bbs::{Verifier, blind::BlindMessage},
    protocols::{
        interfaces::{BlindRequest, Body, Frame, Interface::Tsig, Outbox, Port},
        signing::{Client, Clients},
    },
    statements::bbs::{
        scenario::plan::{ClientCheat, Plan},
        wiring::Wiring,
    },
    uc::{Fault, Node},
};
use std::{collections::BTreeMap, sync::Arc};

pub struct BlindClients {
    plan: Plan,
    wiring: Wiring,
    clients: Clients,
    /// What each step's client sent.
    sent: BTreeMap<usize, BlindMessage>,
}

impl BlindClients {
    pub fn new(plan: &Plan, wiring: &Wiring, verifier: Arc<Verifier>) -> Self {
        Self {
            plan: plan.clone(),
            wiring: wiring.clone(),
            clients: Clients::new(&plan.session, verifier, wiring.client),
            sent: BTreeMap::new(),
        }
    }

    /// Has the client of a blind step ask the signers.
    fn ask(&mut self, step: usize, out: &mut Outbox) -> Option<()> {
        let plan = &self.plan;
        let session = &plan.session;
        let sign = plan.sign(step)?;
        let blind = sign.blind.as_ref()?;
        let slot = sign.request.slot.parsed(session.committee)?;

        let tape = plan.tape().at("client").numbered(&(step as u64));
        let new_client = || self.clients.fresh();
        let draws = &self.wiring.parties.draws;
        let request_by = |client: &mut Client, tape| {
            client.request(slot, sign.wanted(), &blind.hidden, draws, &tape)
        };

        let mut client = new_client();
        let mut request = request_by(&mut client, tape.clone());

        let mut notes = Vec::new();
        let mut split = None;
        match &blind.cheat {
            None => {}
            &Some(ClientCheat::Fold {
                attribute,
                ref wanted,
            }) => {
                let stated = sign.request.message.scalars[attribute];
                request.message.public[attribute] = Some(stated);
                request.message.commitment +=
                    session.suite.h(attribute) * (wanted.scalars[attribute] - stated);
                notes.push(format!(
                    "a change of attribute {} is folded into the commitment",
                    attribute + 1
                ));
            }
            Some(ClientCheat::ReplayProof { step }) => {
                request.message = self.sent.get(step)?.clone();
                notes.push(format!("the commitment and proof of step {}", step + 1));
            }
            Some(ClientCheat::Split { to }) => {
                split = Some((*to, request_by(&mut new_client(), tape.at("second"))))
            }
        }

        let frame = |party, request: &BlindRequest| {
            Frame::new(
                Port::Client,
                Tsig.of(party),
                Body::BlindRequest(request.encode()),
            )
        };
        for party in sign.to.iter().chain(slot.signers.and(plan.corrupt).iter()) {
            out.post(match &split {
                Some((to, other)) if to.contains(party) => frame(party, other)
                    .noted(vec!["another commitment than the other signers get".into()]),
                _ => frame(party, &request).noted(notes.clone()),
            });
        }
        self.clients.waiting.insert(step, client);
        self.sent.insert(step, request.message);
        Some(())
    }
}

impl Node<Body> for BlindClients {
    fn ports(&self) -> Vec<Port> {
        self.clients.ports()
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (&frame.body, frame.step) {
            (Body::Sign(request), Some(step)) if request.client.is_none() => {
                self.ask(step, out);
                Ok(())
            }
            _ => self.clients.receive(frame, out),
        }
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        self.clients.end_round(out)
    }
}
