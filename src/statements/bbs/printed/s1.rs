//! The simulator as appendix I prints it. It runs no copy of π_TBBS+, but computes the honest shares
//! itself, and concludes a request only when F_tsig says that every signer has made it.

use crate::{
    crypto::bbs::{Message, Presignature, Share, Signature},
    functionalities::prep::FPrep,
    protocols::interfaces::{
        AbortReason, Admitted, Body, Conclusion, Dropped, Execution, Frame,
        Interface::{Prep, Tsig},
        Outbox, Port, Registration, Request, Router, ShareMessage,
    },
    statements::bbs::simulators::{Briefing, Ledger, from_simulator},
    uc::{ByParty, Fault, Node, Opponent, PartyId, PartySet, Seat},
};
use std::collections::BTreeMap;

pub struct PrintedS1<A>(Execution<A>);

impl<A: Opponent<Body>> PrintedS1<A> {
    pub fn new(briefing: Briefing, f_prep: FPrep, adversary: A) -> Self {
        let mut router = Router::new(briefing.pen.clone());
        router.host(StandIn {
            honest: briefing.honest(),
            ledger: Ledger::new(&briefing, &f_prep),
            asked: None,
            shares: BTreeMap::new(),
            received: BTreeMap::new(),
            complete: Vec::new(),
        });
        briefing.boxes.host(&mut router, f_prep);
        Self(Execution {
            router,
            opponent: adversary,
        })
    }
}

fn forward(outputs: Vec<Frame>, tsig: &mut dyn Seat<Body>) -> Result<(), Fault> {
    outputs
        .into_iter()
        .try_for_each(|output| tsig.send(from_simulator(output.body)).map(drop))
}

impl<A: Opponent<Body>> Opponent<Body> for PrintedS1<A> {
    fn receive(&mut self, frame: Frame, tsig: &mut dyn Seat<Body>) -> Result<(), Fault> {
        match (frame.from, frame.to, frame.body) {
            // Sign, step 2(b): forward a corrupt party's request.
            (Port::Environment, Port::Party(_, party), Body::Sign(request)) => tsig
                .send(from_simulator(Body::CorruptSign(party, request)))
                .map(drop),
            (port, _, body) => forward(
                self.0.input(Frame::input(port, body).in_step(frame.step))?,
                tsig,
            ),
        }
    }

    fn last_move(&mut self, tsig: &mut dyn Seat<Body>) -> Result<(), Fault> {
        forward(self.0.finish_round()?, tsig)
    }
}

/// A request that a message on the wire could name.
struct Parsed {
    request: Admitted,
    message: Message,
}

/// Plays every honest signer. Its outputs are for F_tsig.
struct StandIn {
    honest: PartySet,
    ledger: Ledger,
    /// The request that waits for its tuple.
    asked: Option<Parsed>,
    /// The honest parties' shares.
    shares: BTreeMap<Admitted, ByParty<Share>>,
    /// For each honest party, the first share from each corrupt one.
    received: BTreeMap<(PartyId, Admitted), ByParty<Share>>,
    complete: Vec<Parsed>,
}

impl StandIn {
    fn parse(&self, Request { slot, message, .. }: Request) -> Option<Parsed> {
        let request = slot.parsed(self.ledger.session().committee)?;
        Some(Parsed { request, message })
    }

    /// Sign, step 1.
    fn send_share(&mut self, party: PartyId, tuple: Presignature, out: &mut Outbox) -> Option<()> {
        let Parsed { request, message } = self.asked.take()?;
        let share = self.ledger.share(tuple, &message)?;
        self.shares.entry(request).or_default().insert(party, share);
        let bytes = ShareMessage::new(self.ledger.session(), request, share).encode();
        for corrupt in request.signers.and(self.ledger.corrupt).iter() {
            out.send(Tsig.of(party), Tsig.of(corrupt), Body::Share(bytes.clone()));
        }
        Some(())
    }

    /// Sign, step 2(c).
    fn keep_share(&mut self, from: PartyId, to: PartyId, bytes: &[u8]) -> Result<(), Dropped> {
        let session = self.ledger.session();
        let message = ShareMessage::decode(session, bytes)?;
        if message.sid != session.id {
            return Err(Dropped::OtherSession);
        }
        let received = self.received.entry((to, message.request())).or_default();
        received.entry(from).or_insert(message.share);
        Ok(())
    }

    /// What the shares that `party` has combine to.
    fn obtained(&self, party: PartyId, request: Admitted) -> Result<Signature, AbortReason> {
        let share = |signer| {
            let from_corrupt = || self.received.get(&(party, request))?.get(&signer);
            self.shares[&request]
                .get(&signer)
                .or_else(from_corrupt)
                .copied()
        };
        let total = request
            .signers
            .iter()
            .map(share)
            .reduce(|sum, share| Some(sum? + share?));
        let total = total.flatten().ok_or(AbortReason::MissingShare)?;
        total.into_signature().ok_or(AbortReason::ZeroDelta)
    }

    /// Sign, step 3: the honestly generated signature, and the parties I that do not get it.
    fn conclude(&mut self, Parsed { request, message }: Parsed, out: &mut Outbox) -> Option<()> {
        // F_Prep gives no tuples for a signer set of the wrong size.
        let honest = self.shares.get(&request)?;
        let signature = self
            .ledger
            .untampered(request, &message, honest.values().copied())?;

        let mut aborting = ByParty::new();
        for &party in honest.keys() {
            let reason = match self.obtained(party, request) {
                Ok(obtained) if obtained == signature => continue,
                Ok(other) => {
                    self.report(self.ledger.fail_on(&message, &other), out);
                    AbortReason::InvalidSignature
                }
                Err(reason) => reason,
            };
            aborting.insert(party, reason);
        }

        self.ledger.record(message.clone(), signature);
        let registration = Registration {
            request,
            message,
            signature,
        };
        self.report(
            Some(Body::Sig(
                Conclusion {
                    registration,
                    aborting,
                }
                .into(),
            )),
            out,
        );
        Some(())
    }

    fn report(&self, bodies: impl IntoIterator<Item = Body>, out: &mut Outbox) {
        for body in bodies {
            out.output(Tsig.backdoor(), body);
        }
    }
}

impl Node<Body> for StandIn {
    fn ports(&self) -> Vec<Port> {
        [Tsig.ports(self.honest), vec![Port::Verifier]].concat()
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        let port = frame.to;
        match (frame.from, port, frame.body) {
            (_, Port::Party(_, party), Body::Init) => out.send(port, Prep.of(party), Body::Init),
            (_, Port::Party(_, party), output @ (Body::Ready(_) | Body::Abort(_))) => {
                let answer = self.ledger.end_keygen(party, &output);
                self.report(answer, out);
            }
            (_, Port::Party(_, party), Body::Sign(request)) => {
                self.asked = self.parse(request);
                if let Some(Parsed { request, .. }) = &self.asked {
                    let slot = request.for_preprocessing(self.ledger.session());
                    out.send(port, Prep.of(party), Body::AskTuple(slot));
                }
            }
            (_, Port::Party(_, party), Body::Tuple(tuple)) => {
                self.send_share(party, tuple.take(), out);
            }
            (Port::Party(_, sender), Port::Party(_, party), Body::Share(bytes)) => {
                out.object(self.keep_share(sender, party, &bytes));
            }
            (Port::Environment, _, Body::Complete(request)) => {
                self.complete.extend(self.parse(request))
            }
            (_, Port::Party(_, party), Body::Restart) => {
                self.received.retain(|(to, _), _| *to != party)
            }
            (_, _, Body::Verify(query)) => {
                self.report(self.ledger.fail_on(&query.message, &query.signature), out)
            }
            _ => {}
        }
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        for request in std::mem::take(&mut self.complete) {
            self.conclude(request, out);
        }
        Ok(())
    }
}
