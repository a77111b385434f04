//! S1 (appendix I): runs the honest signers over its own F_Prep, and tells F_tsig how they fare.

use super::{
    briefing::Briefing,
    ledger::{Ledger, from_simulator},
};
use crate::{
    crypto::bbs::{Message, Share},
    functionalities::prep::FPrep,
    protocols::{
        interfaces::{
            AbortReason, Admitted, Body, Frame, Port, Registration, Request, Router, ShareMessage,
            SignOutput,
        },
        signing::{Clients, SigningRules},
    },
    uc::{Fault, Opponent, PartyId, Seat},
};
use std::collections::BTreeMap;

/// A request that F_tsig has admitted for one honest party.
struct Asked {
    request: Admitted,
    message: Message,
    /// Its copy's share, once that is on its way to the adversary.
    share: Option<Share>,
}

pub struct S1<A> {
    adversary: A,
    /// The real world of Theorem 1, with S1 as its environment.
    copy: Router,
    ledger: Ledger,
    asked: BTreeMap<(PartyId, u64), Asked>,
    /// What each step's honest client has asked for.
    clients: BTreeMap<usize, Request>,
    rules: SigningRules,
}

impl<A: Opponent<Body>> S1<A> {
    pub fn new(briefing: Briefing, f_prep: FPrep, adversary: A) -> Self {
        let ledger = Ledger::new(&briefing, &f_prep);
        let mut copy = Router::new(briefing.pen.clone());
        briefing.boxes.host(&mut copy, f_prep);
        for party in briefing.honest().iter() {
            copy.host(briefing.rules.signer(party, &briefing.tables));
        }
        Self {
            adversary,
            copy,
            ledger,
            asked: BTreeMap::new(),
            clients: BTreeMap::new(),
            rules: briefing.rules.signing,
        }
    }

    fn note_request(&mut self, party: PartyId, Request { slot, message, .. }: &Request) {
        if let Some(request) = slot.parsed(self.ledger.session().committee) {
            let message = message.clone();
            self.asked.insert(
                (party, request.ssid),
                Asked {
                    request,
                    message,
                    share: None,
                },
            );
        }
    }

    /// Passes on what the copy has produced: messages to the adversary, and outputs to F_tsig.
    fn pass_on(&mut self, tsig: &mut dyn Seat<Body>) -> Result<(), Fault> {
        loop {
            self.register_before_last_share(tsig)?;
            let Some(frame) = self.copy.next_leaving() else {
                return Ok(());
            };
            match (frame.from, frame.to, &frame.body) {
                (Port::Party(_, party), Port::Environment, Body::Signed(output)) => {
                    self.deliver(party, *output, tsig)?
                }
                (Port::Party(_, party), Port::Environment, Body::Ready(_) | Body::Abort(_)) => {
                    tell(tsig, self.ledger.end_keygen(party, &frame.body))?;
                }
                (Port::Client, Port::Environment, Body::Signed(output)) => {
                    self.deliver_to_client(frame.step, *output, tsig)?
                }
                (_, Port::Environment, _) => {}

                _ => self.adversary.receive(frame, &mut self.copy)?,
            }
        }
    }

    /// With the last honest share the adversary can finish the signature, so F_tsig must know it first.
    fn register_before_last_share(&mut self, tsig: &mut dyn Seat<Body>) -> Result<(), Fault> {
        let Some(&Frame {
            from: Port::Party(_, party),
            body: Body::Share(ref bytes),
            ..
        }) = self.copy.peek_leaving()
        else {
            return Ok(());
        };
        let Ok(sent) = ShareMessage::decode(self.ledger.session(), bytes) else {
            return Ok(());
        };
        let asked = self.asked.get_mut(&(party, sent.ssid));
        let Some(asked) = asked.filter(|asked| asked.share.is_none()) else {
            return Ok(());
        };
        asked.share = Some(sent.share);
        let request = asked.request;
        let message = asked.message.clone();

        let share_of = |signer| {
            let asked = self.asked.get(&(signer, request.ssid))?;
            asked
                .share
                .filter(|_| asked.request == request && asked.message == message)
        };
        let honest = request.signers.minus(self.ledger.corrupt);
        let shares: Option<Vec<Share>> = honest.iter().map(share_of).collect();
        match shares.and_then(|shares| self.ledger.untampered(request, &message, shares)) {
            Some(signature) => self.register(
                Registration {
                    request,
                    message,
                    signature,
                },
                tsig,
            ),
            None => Ok(()),
        }
    }

    fn register(
        &mut self,
        registration: Registration,
        tsig: &mut dyn Seat<Body>,
    ) -> Result<(), Fault> {
        let rejection = tsig.send(from_simulator(Body::Register(registration.clone().into())))?;
        if rejection.is_none() {
            self.ledger
                .record(registration.message, registration.signature);
        }
        Ok(())
    }

    /// Has F_tsig give `party` what its copy output.
    fn deliver(
        &mut self,
        party: PartyId,
        mut output: SignOutput,
        tsig: &mut dyn Seat<Body>,
    ) -> Result<(), Fault> {
        if let (Ok(signature), Some(asked)) = (output.result, self.asked.get(&(party, output.ssid)))
        {
            let request = asked.request;
            let message = asked.message.clone();

            // If every signer is honest, nobody could know the signature before now.
            if request.signers.and(self.ledger.corrupt).is_empty()
                && !self.ledger.knows(&message, &signature)
            {
                let message = message.clone();
                self.register(
                    Registration {
                        request,
                        message,
                        signature,
                    },
                    tsig,
                )?;
            }
            if let Some(fail) = self.ledger.fail_on(&message, &signature) {
                tell(tsig, Some(fail))?;
                output.result = Err(AbortReason::InvalidSignature);
            }
        }
        tell(tsig, Some(Body::Deliver(party, output)))
    }

    /// Gives a copy of the honest client the request that F_tsig has reported.
    fn ask_client(&mut self, request: &Request, step: usize) -> Result<(), Fault> {
        let Some(verifier) = self.ledger.verifier() else {
            return Ok(());
        };
        if self.clients.is_empty() {
            self.copy
                .host(Clients::new(self.ledger.session(), verifier, self.rules));
        }
        self.clients.insert(step, request.clone());
        self.copy
            .input(Frame::input(Port::Client, Body::Sign(request.clone())).in_step(step))
            .map(drop)
    }

    /// The adversary has not seen the honest shares, so the signature is registered only now. F_tsig refuses
    /// it unless every honest signer has asked, and then it is a forgery.
    fn deliver_to_client(
        &mut self,
        step: Option<usize>,
        mut output: SignOutput,
        tsig: &mut dyn Seat<Body>,
    ) -> Result<(), Fault> {
        let asked = step.and_then(|step| self.clients.get(&step)).cloned();
        if let (Ok(signature), Some(Request { slot, message, .. })) = (output.result, asked) {
            if let Some(request) = slot
                .parsed(self.ledger.session().committee)
                .filter(|_| !self.ledger.knows(&message, &signature))
            {
                self.register(
                    Registration {
                        request,
                        message: message.clone(),
                        signature,
                    },
                    tsig,
                )?;
            }
            if let Some(fail) = self.ledger.fail_on(&message, &signature) {
                tell(tsig, Some(fail))?;
                output.result = Err(AbortReason::InvalidSignature);
            }
        }
        tsig.send(from_simulator(Body::DeliverToClient(output)).in_step(step))
            .map(drop)
    }
}

fn tell(tsig: &mut dyn Seat<Body>, bodies: impl IntoIterator<Item = Body>) -> Result<(), Fault> {
    bodies
        .into_iter()
        .try_for_each(|body| tsig.send(from_simulator(body)).map(drop))
}

impl<A: Opponent<Body>> Opponent<Body> for S1<A> {
    fn receive(&mut self, frame: Frame, tsig: &mut dyn Seat<Body>) -> Result<(), Fault> {
        match (frame.from, &frame.body) {
            (Port::Verifier, Body::Verify(query)) => {
                tell(tsig, self.ledger.fail_on(&query.message, &query.signature))?;
            }
            (Port::Client, Body::Sign(request)) => {
                self.ask_client(request, frame.step.unwrap_or(0))?
            }
            // F_tsig reports an honest party's input, and its copy gets the same.
            (Port::Party(_, party), body) => {
                if let Body::Sign(request) = body {
                    self.note_request(party, request);
                }
                self.copy
                    .input(Frame::input(frame.from, frame.body).in_step(frame.step))?;
            }
            // The environment's input to a corrupt party.
            _ => self.adversary.receive(frame, &mut self.copy)?,
        }
        self.pass_on(tsig)
    }

    fn last_move(&mut self, tsig: &mut dyn Seat<Body>) -> Result<(), Fault> {
        self.adversary.last_move(&mut self.copy)?;
        self.pass_on(tsig)?;
        self.copy.end_round()?;
        self.pass_on(tsig)
    }
}
