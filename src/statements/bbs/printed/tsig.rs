//! F_tsig as appendix H prints it: no deadline, no range or size check, and one `sig` message.

use crate::{
    crypto::bbs::Message,
    functionalities::signatures::Signatures,
    protocols::interfaces::{
        Admitted, Body, Conclusion, Frame, Interface::Tsig, Outbox, Port, Refusal, Registration,
        Request, Session, SignOutput, Tables,
    },
    uc::{Fault, Node, PartyId, PartySet},
};
use std::collections::{BTreeMap, BTreeSet};

pub struct PrintedTsig {
    session: Session,
    corrupt: PartySet,
    signatures: Signatures,
    used: BTreeSet<(PartyId, u64)>,
    /// For each request, the signers whose record is still missing.
    missing: BTreeMap<(Admitted, Message), PartySet>,
    /// Output at the end of the round.
    outputs: Vec<(PartyId, SignOutput)>,
}

impl PrintedTsig {
    pub fn new(tables: &Tables, corrupt: PartySet) -> Self {
        let session = tables.session().clone();
        Self {
            signatures: Signatures::new(tables, session.committee.all().minus(corrupt)),
            session,
            corrupt,
            used: BTreeSet::new(),
            missing: BTreeMap::new(),
            outputs: Vec::new(),
        }
    }

    fn parse(
        &self,
        party: PartyId,
        Request { slot, message, .. }: &Request,
    ) -> Result<Admitted, Refusal> {
        self.signatures.require_key()?;
        let ssid = slot.ssid.try_into().map_err(|_| Refusal::SlotOutOfRange)?;
        let signers = slot.signer_set(self.session.committee)?;
        if !signers.contains(party) {
            Err(Refusal::NotASigner)
        } else if message.scalars.len() != self.session.suite.attributes() {
            Err(Refusal::WrongAttributeCount)
        } else {
            Ok(Admitted { ssid, signers })
        }
    }

    /// Signing, step 1.
    fn sign(&mut self, party: PartyId, request: Request, out: &mut Outbox) -> Result<(), Refusal> {
        let admitted = self.parse(party, &request)?;
        if !self.used.insert((party, admitted.ssid)) {
            return Err(Refusal::SlotUsed);
        }
        out.send(Tsig.of(party), Port::Adversary, Body::Sign(request.clone()));
        self.record(party, admitted, request, out);
        Ok(())
    }

    /// Signing, step 3: tell the simulator once every signer has made the request.
    fn record(&mut self, party: PartyId, admitted: Admitted, request: Request, out: &mut Outbox) {
        let record = (admitted, request.message.clone());
        let missing = self.missing.entry(record).or_insert(admitted.signers);
        if *missing == party.into() {
            out.send(Tsig.backdoor(), Port::Adversary, Body::Complete(request));
        }
        *missing = missing.minus(party);
    }

    /// Signing, step 4.
    fn sig(
        &mut self,
        Conclusion {
            registration,
            aborting,
        }: Conclusion,
    ) {
        let Registration {
            request,
            message,
            signature,
        } = registration;
        let valid = self.signatures.verifies(&message, &signature);
        if self.signatures.settle(&message, &signature, valid) != valid {
            return;
        }
        for party in request.signers.minus(self.corrupt).iter() {
            let result = aborting
                .get(&party)
                .map_or(Ok(signature), |&reason| Err(reason));
            self.outputs
                .push((party, SignOutput::new(request.ssid, result)));
        }
    }
}

impl Node<Body> for PrintedTsig {
    fn ports(&self) -> Vec<Port> {
        self.signatures.ports()
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.to, frame.body) {
            (Port::Party(_, party), Body::Sign(request)) => {
                if let Err(refusal) = self.sign(party, request, out) {
                    out.output(frame.to, Body::Ignored(refusal));
                }
            }
            // Signing, step 2.
            (Port::Backdoor(_), Body::CorruptSign(party, request))
                if self.corrupt.contains(party) =>
            {
                if let Ok(admitted) = self.parse(party, &request) {
                    self.record(party, admitted, request, out);
                }
            }
            (Port::Backdoor(_), Body::Sig(conclusion)) => self.sig(*conclusion),
            (port, body) => self.signatures.receive(port, body, out),
        }
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        for (party, output) in self.outputs.drain(..) {
            out.output(Tsig.of(party), Body::Signed(output));
        }
        Ok(())
    }
}
