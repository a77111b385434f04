//! F_tsig (appendix H), with deadlines, the admission rule, and the paper's one `sig` message
//! split into `register` and `deliver`. docs/paper.md says why. Its clients are our addition: a signer
//! that is asked for one only answers, and the output goes to the client under the same rules.

use super::signatures::Signatures;
use crate::{
    crypto::bbs::{Message, Signature},
    protocols::interfaces::{
        AbortReason, Admission, Admitted, Body, Frame, Guard, Interface::Tsig, Outbox, Port,
        Refusal, Registration, Rejection, Request, SignOutput, Tables,
    },
    uc::{ByParty, Committee, Fault, Node, PartyId, PartySet},
};
use std::collections::BTreeMap;

/// How many rounds a request waits after its own.
const PATIENCE: u32 = 1;

/// Who waits for an output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Asker {
    Party(PartyId),
    /// The honest client of this step.
    Client(usize),
}

struct Asked {
    signers: PartySet,
    /// The honest client that it is for, if any.
    for_whom: Option<Asker>,
    message: Message,
    /// The rounds that have ended since the request, until it is answered.
    waiting: Option<u32>,
}

pub struct FTsig {
    committee: Committee,
    corrupt: PartySet,
    signatures: Signatures,
    guards: ByParty<Guard>,
    asked: BTreeMap<(Asker, u64), Asked>,
    registered: BTreeMap<Admitted, (Message, Signature)>,
    /// Delivered in this round, and output at its end.
    delivered: Vec<(Asker, SignOutput)>,
}

impl FTsig {
    pub fn new(tables: &Tables, corrupt: PartySet) -> Self {
        let session = tables.session();
        let honest = session.committee.all().minus(corrupt);
        Self {
            committee: session.committee,
            corrupt,
            signatures: Signatures::new(tables, honest),
            guards: honest
                .iter()
                .map(|party| (party, Guard::new(party, session)))
                .collect(),
            asked: BTreeMap::new(),
            registered: BTreeMap::new(),
            delivered: Vec::new(),
        }
    }

    fn admit(
        &mut self,
        party: PartyId,
        request: &Request,
        step: Option<usize>,
    ) -> Result<(), Refusal> {
        self.signatures.require_key()?;
        let guard = self.guards.get_mut(&party).ok_or(Refusal::UnknownParty)?;
        let admitted = guard.admit(&request.slot, Some(request.message.scalars.len()))?;
        let asked = Asked {
            signers: admitted.signers,
            message: request.message.clone(),
            for_whom: step
                .filter(|_| request.client == Some(Port::Client))
                .map(Asker::Client),
            waiting: request.client.is_none().then_some(0),
        };
        self.asked
            .insert((Asker::Party(party), admitted.ssid), asked);
        Ok(())
    }

    /// A client has no slots, so it takes on any request.
    fn admit_client(&mut self, step: usize, request: &Request) {
        if let Some(Admitted { ssid, signers }) = request.slot.parsed(self.committee) {
            let client = Asker::Client(step);
            self.asked.insert(
                (client, ssid),
                Asked {
                    signers,
                    for_whom: Some(client),
                    message: request.message.clone(),
                    waiting: Some(0),
                },
            );
        }
    }

    fn register(
        &mut self,
        Registration {
            request,
            message,
            signature,
        }: Registration,
    ) -> Result<(), Rejection> {
        if self.registered.contains_key(&request) {
            return Err(Rejection::AlreadyRegistered);
        }

        // With fewer than t corruptions, t signers include an honest one.
        let agrees = |party| {
            let asked = self.asked.get(&(Asker::Party(party), request.ssid));
            asked.is_some_and(|asked| asked.signers == request.signers && asked.message == message)
        };
        let honest = request.signers.minus(self.corrupt);
        if request.signers.len() != self.committee.threshold() || !honest.iter().all(agrees) {
            return Err(Rejection::NotRequested);
        }

        let valid = self.signatures.verifies(&message, &signature)
            && self.signatures.settle(&message, &signature, true);
        if !valid {
            return Err(Rejection::Invalid);
        }
        self.registered.insert(request, (message, signature));
        Ok(())
    }

    fn deliver(&mut self, asker: Asker, output: SignOutput) -> Result<(), Rejection> {
        let asked = (self.asked.get(&(asker, output.ssid)))
            .filter(|asked| asked.waiting.is_some())
            .ok_or(Rejection::NotPending)?;

        if let Ok(signature) = output.result {
            let mut registered = self.registered.values();
            if !registered.any(|(message, known)| *message == asked.message && *known == signature)
            {
                return Err(Rejection::NotRegistered);
            }
        }

        // Without a corrupt signer, the adversary can neither stop nor swap the signature.
        let request = Admitted {
            ssid: output.ssid,
            signers: asked.signers,
        };
        let serves = |signer| {
            self.asked
                .get(&(Asker::Party(signer), output.ssid))
                .is_some_and(|theirs| theirs.for_whom == asked.for_whom)
        };
        if asked.signers.iter().all(serves)
            && let Some((message, own)) = self.registered.get(&request)
            && *message == asked.message
            && output.result != Ok(*own)
        {
            return Err(Rejection::HonestSigners);
        }

        self.asked
            .entry((asker, output.ssid))
            .and_modify(|asked| asked.waiting = None);
        self.delivered.push((asker, output));
        Ok(())
    }
}

impl Node<Body> for FTsig {
    fn ports(&self) -> Vec<Port> {
        [self.signatures.ports(), vec![Port::Client]].concat()
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.to, frame.body) {
            (Port::Party(_, party), Body::Sign(request)) => {
                match self.admit(party, &request, frame.step) {
                    Ok(()) => {
                        let is_for_a_client = request.client.is_some();
                        out.send(frame.to, Port::Adversary, Body::Sign(request));
                        if is_for_a_client {
                            out.output(frame.to, Body::Answered);
                        }
                    }
                    Err(refusal) => out.output(frame.to, Body::Ignored(refusal)),
                }
            }
            (Port::Client, Body::Sign(request)) => {
                frame
                    .step
                    .into_iter()
                    .for_each(|step| self.admit_client(step, &request));
                out.send(frame.to, Port::Adversary, Body::Sign(request));
            }
            (Port::Backdoor(_), Body::DeliverToClient(output)) => {
                out.object(frame.step.map_or(Err(Rejection::NotPending), |step| {
                    self.deliver(Asker::Client(step), output)
                }))
            }
            (Port::Backdoor(_), Body::Register(registration)) => {
                out.object(self.register(*registration))
            }
            (Port::Backdoor(_), Body::Deliver(party, output)) => {
                out.object(self.deliver(Asker::Party(party), output))
            }
            // A party that restarts forgets its open requests, though not that it has made them.
            (port @ Port::Party(_, party), Body::Restart) => {
                let asker = Asker::Party(party);
                for (_, asked) in self.asked.range_mut((asker, 0)..=(asker, u64::MAX)) {
                    asked.waiting = None;
                }
                self.signatures.receive(port, Body::Restart, out);
            }
            (port, body) => self.signatures.receive(port, body, out),
        }
        Ok(())
    }

    /// The honest parties' outputs, with an abort for each request at its deadline.
    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        for (&(asker, ssid), asked) in &mut self.asked {
            asked.waiting = asked.waiting.map(|rounds| rounds + 1);
            if asked.waiting.take_if(|rounds| *rounds > PATIENCE).is_some() {
                let output = SignOutput::new(ssid, Err(AbortReason::MissingShare));
                self.delivered.push((asker, output));
            }
        }
        for (asker, output) in self.delivered.drain(..) {
            let output = Body::Signed(output);
            match asker {
                Asker::Party(party) => out.output(Tsig.of(party), output),
                Asker::Client(step) => {
                    out.post(Frame::new(Port::Client, Port::Environment, output).in_step(step))
                }
            }
        }
        Ok(())
    }
}
