//! The environment's dealings with one session.

use super::{
    adversary_log::{AdversaryLog, Remark},
    clients::BlindClients,
    fits,
    played::Played,
};
use crate::{
    crypto::bbs::{Message, Signature},
    protocols::{
        interfaces::{
            Body, Execution, Frame,
            Interface::{self, KeyGen, Prep, Setup, Tsig},
            KeyShare, Log, Pen, Port, Query, ShareMessage, Stage,
        },
        signing::Clients,
    },
    sim::{terms::World, view::SetupMessage},
    statements::bbs::{
        adversary::{Corrupted, Corruption, SeenRequest, View, setup::SetupLog},
        inheritance::KeptKey,
        scenario::{
            attacks::Deviation,
            plan::{Plan, Sign, Source, Step},
        },
        stack::{AnyOpponent, Stack},
        terms::Layer,
        trace::Trace,
        wiring::Wiring,
    },
    uc::{ByParty, Fault, PartyId, PartySet, Witnessed},
};
use std::{cell::RefCell, rc::Rc};

pub struct Environment<'p, 'a> {
    stack: &'p Stack<'p>,
    plan: &'p Plan,
    world: Execution<AnyOpponent<'a>>,
    adversary: Rc<RefCell<Corrupted<'a>>>,
    log: Log,
    /// Of the frames that pass the adversary.
    witnessed: Log,
    adversary_log: AdversaryLog,
    trace: Trace,
    corruption: Option<Corruption>,
    setup_log: SetupLog,
    /// Counted from the end of setup.
    round: u64,
    /// The last round of the latest request.
    deadline: u64,
    /// For the next `verify`, if its signature is from another session.
    pub foreign_signature: Option<Signature>,
}

impl<'p, 'a> Environment<'p, 'a> {
    /// Runs setup against whatever `build` puts around the adversary.
    pub fn start(
        stack: &'p Stack<'p>,
        world: World,
        adversary: Corrupted<'a>,
        build: impl FnOnce(Pen, AnyOpponent<'a>) -> Execution<AnyOpponent<'a>>,
    ) -> Result<Self, Fault> {
        let plan = stack.plan;
        let log = Log::default();
        let witnessed = Log::default();
        let adversary = Rc::new(RefCell::new(adversary));
        let mut environment = Self {
            stack,
            plan,
            world: build(
                log.pen(),
                Box::new(Witnessed::new(adversary.clone(), witnessed.pen())),
            ),
            witnessed,
            adversary_log: AdversaryLog::default(),
            adversary: adversary.clone(),
            log,
            trace: Trace::new(plan.honest(), plan.steps.len()),
            corruption: None,
            setup_log: SetupLog::default(),
            round: 1,
            deadline: 0,
            foreign_signature: None,
        };
        let wiring = stack.wiring(world);
        environment.initialise(&wiring)?;

        let mut adversary = adversary.borrow_mut();
        environment.corruption = environment
            .trace
            .public_key()
            .map(|key| adversary.setup.corruption(key));
        environment.setup_log = adversary.setup.recollect();
        if let Some(corruption) = environment
            .corruption
            .clone()
            .filter(|_| plan.statement.has_signers())
        {
            let view = View::new(plan, &stack.tables, corruption);
            let router = &mut environment.world.router;
            if plan.is_blind() {
                router.host(BlindClients::new(plan, &wiring, view.verifier.clone()));
            } else if world == World::Real && plan.has_client() {
                router.host(Clients::new(
                    &plan.session,
                    view.verifier.clone(),
                    wiring.client,
                ));
            }
            adversary.view = Some(view);
        }
        Ok(environment)
    }

    /// Under `preprocessing`, or after an abort, there are no messages, and a request takes one round.
    fn has_messages(&self) -> bool {
        self.adversary.borrow().view.is_some()
    }

    pub fn step(&mut self, index: usize) -> Result<(), Fault> {
        let step = &self.plan.steps[index];
        if matches!(step, Step::Verify { .. } | Step::Restart(_)) {
            self.run_past(self.deadline)?;
        }
        match step {
            Step::Sign(sign) if self.has_messages() => self.sign(index, sign),
            Step::Sign(sign) => {
                self.ask_for_a_round(sign.to, &Body::Sign(sign.request.clone()), index)
            }
            Step::Tuple { slot, to, .. } => {
                self.ask_for_a_round(*to, &Body::AskTuple(slot.clone()), index)
            }
            Step::Verify {
                source, message, ..
            } => self.verify(index, source, message),
            Step::Tick(rounds) => self.run_past(self.round + rounds - 1),
            Step::Restart(party) => self.ask((*party).into(), &Body::Restart, index),
            Step::Elsewhere(other) => match other.wait {
                Some(wait) => self.await_request(wait),
                None => self.run_past(self.deadline),
            },
        }
    }

    pub fn finish(mut self) -> Result<Played, Fault> {
        if self.has_messages() {
            self.run_past(self.deadline)?;
            // What is in flight now still arrives. What the adversary adds meanwhile does not prolong the run.
            let last_arrival = self.adversary.borrow().last_arrival();
            self.run_past(last_arrival)?;
            self.give_up_on(self.plan.honest())?;
        }
        self.listen();
        let has_sound_key = self.has_sound_key();
        let Self {
            stack,
            trace,
            adversary,
            corruption,
            mut setup_log,
            adversary_log,
            ..
        } = self;
        let mut adversary = adversary.borrow_mut();
        // Taken out, so that a report does not keep the simulator's presignatures alive.
        let tuple_function = trace
            .events()
            .iter()
            .find_map(|event| match &event.frame().body {
                Body::Ok(tuple) => Some(tuple.take()),
                _ => None,
            });
        adversary.complaints.append(&mut setup_log.complaints);
        Ok(Played {
            fits: fits::fits(stack, &trace, &setup_log),
            setup_log,
            trace,
            corruption,
            tuple_function,
            has_sound_key,
            adversary_log,
            view: adversary.view.take(),
            complaints: std::mem::take(&mut adversary.complaints),
        })
    }

    /// The shares that the honest parties' π_Prep got, or in the ideal world the simulator's copies of it.
    fn honest_keys(&self) -> ByParty<KeyShare> {
        let key = |frame: &Frame| match (frame.to, &frame.body) {
            (Port::Party(Prep, party), Body::Key(key)) if self.plan.honest().contains(party) => {
                Some((party, (**key).clone()))
            }
            _ => None,
        };
        self.trace
            .events()
            .iter()
            .filter_map(|event| key(event.frame()))
            .collect()
    }

    fn has_sound_key(&self) -> bool {
        if self.plan.lineage.key_from.is_some() {
            return self.stack.inheritance.borrow().key.is_sound;
        }
        let mut lies = self.setup_log.alterations.iter();
        self.honest_keys().len() == self.plan.honest().len()
            && !lies.any(|lie| lie.tag.stage() == Stage::Keygen)
    }

    /// For a later session to keep.
    pub fn key(&self) -> KeptKey {
        KeptKey {
            honest: self.honest_keys(),
            corrupt: self.setup_log.keys.clone(),
            is_sound: self.has_sound_key(),
            after_abort: self.trace.setup().value.is_err(),
        }
    }

    pub fn setup_messages(&self) -> Vec<Rc<SetupMessage>> {
        [&self.setup_log.received[..], &self.setup_log.sent].concat()
    }

    /// What a step's label stands for.
    pub fn signature(&mut self, step: usize) -> Option<Signature> {
        self.listen();
        self.adversary.borrow().view.as_ref()?.signature(step)
    }

    pub fn known_share(&self, step: usize, party: PartyId) -> Option<ShareMessage> {
        self.adversary
            .borrow()
            .view
            .as_ref()?
            .known_share(step, party)
    }

    fn ask_for_a_round(
        &mut self,
        parties: PartySet,
        body: &Body,
        step: usize,
    ) -> Result<(), Fault> {
        self.ask(parties, body, step)?;
        self.run_past(self.round)
    }

    fn await_request(&mut self, wait: bool) -> Result<(), Fault> {
        self.deadline = self.round + 1;
        if wait {
            self.run_past(self.deadline)
        } else {
            Ok(())
        }
    }

    /// The interface that it talks to.
    fn interface(&self) -> Interface {
        match self.plan.statement {
            Layer::Keygen => KeyGen,
            Layer::Seedgen => Setup,
            Layer::Preprocessing => Prep,
            Layer::Signing | Layer::Composed => Tsig,
        }
    }

    fn input(&mut self, to: Port, body: Body, step: impl Into<Option<usize>>) -> Result<(), Fault> {
        self.world
            .input(Frame::input(to, body).in_step(step))
            .map(drop)
    }

    fn ask(
        &mut self,
        parties: PartySet,
        body: &Body,
        step: impl Into<Option<usize>> + Copy,
    ) -> Result<(), Fault> {
        let interface = self.interface();
        parties
            .iter()
            .try_for_each(|party| self.input(interface.of(party), body.clone(), step))
    }

    /// Runs rounds until every honest party has a key or has aborted.
    fn initialise(&mut self, wiring: &Wiring) -> Result<(), Fault> {
        let keys = self.stack.given_keys();
        self.trace.given_key = keys.values().next().map(|key| key.public_key);
        for party in self.plan.honest().iter() {
            let seeds = |key| {
                Body::Seeds(
                    wiring
                        .parties
                        .setup_input(key, &self.plan.party_tapes().of(party))
                        .into(),
                )
            };
            self.ask(
                party.into(),
                &keys.get(&party).map_or(Body::Init, seeds),
                None,
            )?;
        }
        while !self.trace.setup_is_over() {
            self.world.finish_round()?;
            self.take_notes(0);
            self.adversary_log.catch_up(&self.witnessed, 0);
            if self.trace.catch_up(&self.log).is_empty() {
                return Err(Fault(
                    "setup has stalled: a round passed with no message and no output".into(),
                ));
            }
        }
        Ok(())
    }

    /// Stops waiting for these parties' open requests.
    fn give_up_on(&mut self, parties: PartySet) -> Result<(), Fault> {
        self.listen();
        for open in self
            .trace
            .open()
            .to_vec()
            .into_iter()
            .filter(|open| parties.contains(open.party))
        {
            self.input(Port::Environment, Body::Unanswered(open.party), open.step)?;
        }
        Ok(())
    }

    fn sign(&mut self, step: usize, sign: &Sign) -> Result<(), Fault> {
        let request = &sign.request;
        let seen = SeenRequest {
            step,
            label: sign.label.clone(),
            round: self.round,
            slot: request.slot.clone(),
            to: sign.to,
            message: sign.blind.is_none().then(|| request.message.clone()),
            blind: None,
            client: request.client,
        };
        self.tell_adversary(|view| view.requests.push(seen));

        self.ask(sign.crash, &Body::Fuse, step)?;
        let input = Body::Sign(request.clone());
        if sign.blind.is_some() {
            self.input(Port::Client, input, step)?;
        } else {
            let unasked = sign
                .actions
                .iter()
                .filter(|action| action.deviation == Deviation::Unasked);
            let corrupt = self
                .plan
                .corrupt
                .minus(unasked.map(|action| action.party).collect::<PartySet>());
            let named = corrupt
                .iter()
                .filter(|party| request.slot.signers.contains(&party.number().into()));
            if request.client == Some(Port::Client) {
                self.input(Port::Client, input.clone(), step)?;
            }
            self.ask(sign.to, &input, step)?;
            self.ask(named.collect(), &input, step)?;
        }

        if !sign.crash.is_empty() {
            self.ask(sign.crash, &Body::Restart, step)?;
            self.give_up_on(sign.crash)?;
        }
        self.await_request(sign.wait)
    }

    fn verify(&mut self, step: usize, source: &Source, message: &Message) -> Result<(), Fault> {
        self.listen();
        let signature = match source {
            Source::Step(step) => self
                .foreign_signature
                .take()
                .or_else(|| self.signature(*step)),
            Source::Forgery(name) => {
                let forgery = self.adversary.borrow_mut().forge(name, message);
                self.take_notes(self.round);
                forgery
            }
        };
        match signature.zip(self.trace.public_key()) {
            Some((signature, public_key)) => {
                let message = message.clone();
                let query = Query {
                    public_key,
                    message,
                    signature,
                };
                self.input(Port::Verifier, Body::Verify(query.into()), step)
            }
            None => self.input(Port::Environment, Body::NothingToVerify, step),
        }
    }

    fn run_past(&mut self, last: u64) -> Result<(), Fault> {
        while self.round <= last {
            self.listen();
            self.world.finish_round()?;
            self.take_notes(self.round);
            self.adversary_log.catch_up(&self.witnessed, self.round);
            self.round += 1;
            self.tell_adversary(|view| view.round = self.round);
        }
        Ok(())
    }

    /// Reads the log, and passes the honest parties' outputs on to the adversary.
    fn listen(&mut self) {
        let is_listening = self.has_messages();
        let events = self.trace.catch_up(&self.log);
        self.adversary_log
            .tell(if is_listening { events } else { &[] });
        self.adversary_log.catch_up(&self.witnessed, self.round);
        let outputs: Vec<_> = events
            .iter()
            .filter_map(|event| event.step.zip(event.output))
            .collect();
        self.tell_adversary(|view| {
            for (step, output) in outputs {
                view.outputs.insert((step, output.who), output.outcome);
            }
        });
    }

    /// What the adversary has said since the log was last read.
    fn take_notes(&mut self, round: u64) {
        let before = [self.trace.events().len(), self.adversary_log.events.len()];
        let notes = self.adversary.borrow_mut().notes().into_iter();
        self.adversary_log.remarks.extend(notes.map(|text| Remark {
            round,
            text,
            before,
        }));
    }

    pub fn tell_adversary(&self, news: impl FnOnce(&mut View)) {
        if let Some(view) = &mut self.adversary.borrow_mut().view {
            news(view);
        }
    }
}
