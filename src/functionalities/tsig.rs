//! F_tsig (appendix H), with deadlines, the admission rule, and the paper's one `sig` message
//! split into `register` and `deliver`. docs/paper.md says why.

use super::signatures::Signatures;
use crate::{
    crypto::bbs::{Message, Signature},
    uc::{
        AbortReason, Admission, Admitted, Body, ByParty, Fault, Frame, Functionality::Tsig, Guard,
        Node, Outbox, PartyId, PartySet, Port, Refusal, Registration, Rejection, Request,
        SignOutput, Tables,
    },
};
use std::collections::BTreeMap;

/// How many rounds a request waits after its own.
const PATIENCE: u32 = 1;

struct Asked {
    signers: PartySet,
    message: Message,
    /// The rounds that have ended since the request, until it is answered.
    waiting: Option<u32>,
}

pub struct FTsig {
    threshold: usize,
    corrupt: PartySet,
    signatures: Signatures,
    guards: ByParty<Guard>,
    asked: BTreeMap<(PartyId, u64), Asked>,
    registered: BTreeMap<Admitted, (Message, Signature)>,
    /// Delivered in this round, and output at its end.
    delivered: Vec<(PartyId, SignOutput)>,
}

impl FTsig {
    pub fn new(tables: &Tables, corrupt: PartySet) -> Self {
        let session = tables.session();
        let honest = session.committee.all().minus(corrupt);
        Self {
            threshold: session.committee.threshold(),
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

    fn admit(&mut self, party: PartyId, request: &Request) -> Result<(), Refusal> {
        self.signatures.require_key()?;
        let guard = self.guards.get_mut(&party).ok_or(Refusal::UnknownParty)?;
        let admitted = guard.admit(&request.slot, Some(request.message.scalars.len()))?;
        let asked = Asked {
            signers: admitted.signers,
            message: request.message.clone(),
            waiting: Some(0),
        };
        self.asked.insert((party, admitted.ssid), asked);
        Ok(())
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
            let asked = self.asked.get(&(party, request.ssid));
            asked.is_some_and(|asked| asked.signers == request.signers && asked.message == message)
        };
        let honest = request.signers.minus(self.corrupt);
        if request.signers.len() != self.threshold || !honest.iter().all(agrees) {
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

    fn deliver(&mut self, party: PartyId, output: SignOutput) -> Result<(), Rejection> {
        let asked = (self.asked.get_mut(&(party, output.ssid)))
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
        if asked.signers.and(self.corrupt).is_empty()
            && let Some((_, own)) = self.registered.get(&request)
            && output.result != Ok(*own)
        {
            return Err(Rejection::HonestSigners);
        }

        asked.waiting = None;
        self.delivered.push((party, output));
        Ok(())
    }
}

impl Node for FTsig {
    fn ports(&self) -> Vec<Port> {
        self.signatures.ports()
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.to, frame.body) {
            (Port::Party(_, party), Body::Sign(request)) => match self.admit(party, &request) {
                Ok(()) => out.send(frame.to, Port::Adversary, Body::Sign(request)),
                Err(refusal) => out.output(frame.to, Body::Ignored(refusal)),
            },
            (Port::Backdoor(_), Body::Register(registration)) => {
                out.object(self.register(*registration))
            }
            (Port::Backdoor(_), Body::Deliver(party, output)) => {
                out.object(self.deliver(party, output))
            }
            // A party that restarts forgets its open requests, though not that it has made them.
            (port @ Port::Party(_, party), Body::Restart) => {
                for (_, asked) in self.asked.range_mut((party, 0)..=(party, u64::MAX)) {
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
        for (&(party, ssid), asked) in &mut self.asked {
            asked.waiting = asked.waiting.map(|rounds| rounds + 1);
            if asked.waiting.take_if(|rounds| *rounds > PATIENCE).is_some() {
                let output = SignOutput::new(ssid, Err(AbortReason::MissingShare));
                self.delivered.push((party, output));
            }
        }
        for (party, output) in self.delivered.drain(..) {
            out.output(Tsig.of(party), Body::Signed(output));
        }
        Ok(())
    }
}
