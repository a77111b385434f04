//! One signer of π_TBBS+. It cannot tell whether F_Prep or π_Prep gives it tuples.

use super::{collector::Collector, rules::SigningRules};
use crate::{
    crypto::bbs::{Message, Presignature},
    protocols::interfaces::{
        Admission, Admitted, BlindRequest, Body, Frame,
        Interface::{Prep, Tsig},
        Outbox, Port, Refusal, Request, ShareMessage, SlotRequest, Tables,
    },
    uc::{Fault, Node, PartyId},
};
use blstrs::G1Projective;

/// An admitted request that waits for its tuple.
struct Job {
    request: Admitted,
    /// g1·∏ h_ℓ^(m_ℓ).
    base: G1Projective,
    combiner: Combiner,
}

enum Combiner {
    Signers(Message),
    Client(Port),
}

pub struct Signer {
    me: PartyId,
    tables: Tables,
    admission: Box<dyn Admission>,
    rules: SigningRules,
    /// From the end of key generation on.
    collector: Option<Collector>,
    job: Option<Job>,
}

impl Signer {
    pub fn new(
        me: PartyId,
        tables: &Tables,
        admission: Box<dyn Admission>,
        rules: SigningRules,
    ) -> Self {
        Self {
            me,
            tables: tables.clone(),
            admission,
            rules,
            collector: None,
            job: None,
        }
    }

    fn port(&self) -> Port {
        Tsig.of(self.me)
    }

    fn admit(
        &mut self,
        Request {
            slot,
            message,
            client,
        }: Request,
    ) -> Result<Job, Refusal> {
        let collector = self.collector.as_ref().ok_or(Refusal::NoSetup)?;
        Ok(Job {
            request: self.admission.admit(&slot, Some(message.scalars.len()))?,
            base: collector.verifier.base(&message),
            combiner: client.map_or(Combiner::Signers(message), Combiner::Client),
        })
    }

    /// Appendix C. The proof comes first, so a client without one cannot spend a slot.
    fn admit_blind(&mut self, bytes: &[u8]) -> Result<Job, Refusal> {
        let collector = self.collector.as_ref().ok_or(Refusal::NoSetup)?;
        let session = self.tables.session();
        let BlindRequest { slot, message } =
            BlindRequest::decode(session, bytes).map_err(|_| Refusal::BadProof)?;
        if !(self.rules.check_proof)(
            &message,
            &session.suite,
            BlindRequest::context(session, slot),
        ) {
            return Err(Refusal::BadProof);
        }
        let slot = SlotRequest::new(slot.ssid, slot.signers);
        Ok(Job {
            request: self.admission.admit(&slot, Some(message.public.len()))?,
            base: message.base(&collector.verifier),
            combiner: Combiner::Client(Port::Client),
        })
    }

    /// Step 1: ask for the tuple. Admission has spent the slot before anything is computed from it.
    fn ask_for_tuple(&mut self, job: Result<Job, Refusal>, out: &mut Outbox) {
        match job {
            Ok(job) => {
                let slot = job.request.for_preprocessing(self.tables.session());
                self.job = Some(job);
                out.send(self.port(), Prep.of(self.me), Body::AskTuple(slot));
            }
            Err(refusal) => out.output(self.port(), Body::Ignored(refusal)),
        }
    }

    /// Step 2: send (A_i, δ_i, e_i, s_i) to the other signers, or to the client.
    fn send_share(&mut self, tuple: Presignature, out: &mut Outbox) {
        let port = self.port();
        let (Some(job), Some(collector)) = (self.job.take(), &mut self.collector) else {
            return;
        };
        let session = self.tables.session();
        let share = tuple.sign(&session.suite, &job.base);
        let bytes = ShareMessage::new(session, job.request, share).encode();

        let message = match job.combiner {
            Combiner::Signers(message) => message,
            Combiner::Client(client) => {
                out.send(port, client, Body::Share(bytes));
                return out.output(port, Body::Answered);
            }
        };
        collector.expect(job.request, message, share);
        for peer in job.request.signers.minus(self.me).iter() {
            out.send(port, Tsig.of(peer), Body::Share(bytes.clone()));
        }
    }
}

impl Node<Body> for Signer {
    fn ports(&self) -> Vec<Port> {
        vec![self.port()]
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        let port = self.port();
        match (frame.from, frame.body) {
            // KeyGen: initialise preprocessing, and output its pk.
            (Port::Environment, Body::Init) => out.send(port, Prep.of(self.me), Body::Init),
            (Port::Party(Prep, _), Body::Ready(public_key)) => {
                let verifier = self.tables.verifier(public_key);
                let own = self.me.into();
                self.collector = Some(Collector::new(
                    self.tables.session(),
                    verifier,
                    own,
                    self.rules,
                ));
                out.output(port, Body::Ready(public_key));
            }

            // Sign.
            (Port::Environment, Body::Sign(request)) => {
                let job = self.admit(request);
                self.ask_for_tuple(job, out);
            }
            (Port::Client, Body::BlindRequest(bytes)) => {
                let job = self.admit_blind(&bytes);
                self.ask_for_tuple(job, out);
            }
            (Port::Party(Prep, _), Body::Tuple(tuple)) => self.send_share(tuple.take(), out),
            (Port::Party(Prep, _), refusal @ (Body::Abort(_) | Body::Ignored(_))) => {
                self.job = None;
                out.output(port, refusal);
            }
            (Port::Party(Tsig, sender), Body::Share(bytes)) => {
                if let Some(collector) = &mut self.collector {
                    out.object(collector.receive(sender, &bytes));
                }
            }

            // Keys and spent slots last. Buffers do not.
            (Port::Environment, Body::Restart) => {
                self.collector.iter_mut().for_each(Collector::clear);
                self.admission.restarted();
            }
            _ => {}
        }
        Ok(())
    }

    /// Step 3.
    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        let port = self.port();
        for output in self.collector.iter_mut().flat_map(Collector::end_round) {
            if output.result.is_err() {
                self.admission.aborted(output.ssid);
            }
            out.output(port, Body::Signed(output));
        }
        Ok(())
    }
}
