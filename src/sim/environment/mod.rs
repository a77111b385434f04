//! The environment: plays a scenario's steps against one world. It gives inputs, reads outputs, and
//! tells the adversary of both, and it does the same whichever world it has been given.

pub mod black_box;
mod clients;
mod fits;

mod played;

pub use played::Played;

use super::{
    adversary::{Adversary, Corrupted, SeenRequest, View},
    scenario::plan::{Deviation, Plan, Sign, Source, Step},
    stack::{AnyOpponent, Stack},
    terms::Statement,
    trace::{Trace, World},
    wiring::Wiring,
};
use crate::{
    crypto::bbs::Message,
    uc::{
        Body, Execution, Fault, Frame,
        Functionality::{self, KeyGen, Prep, Setup, Tsig},
        Log, PartySet, Pen, Port, Query,
    },
};
use clients::Clients;
use std::{cell::RefCell, rc::Rc};

pub fn play(
    stack: &Stack<'_>,
    world: World,
    strategy: &mut dyn Adversary,
) -> Result<Played, Fault> {
    let adversary = Corrupted::new(stack.corrupt_parties(world), strategy);
    play_against(stack, world, adversary, |pen, adversary| {
        stack.build(world, pen, adversary)
    })
}

/// Plays against whatever `build` puts around the adversary.
pub fn play_against<'a>(
    stack: &Stack<'_>,
    world: World,
    adversary: Corrupted<'a>,
    build: impl FnOnce(Pen, AnyOpponent<'a>) -> Execution<AnyOpponent<'a>>,
) -> Result<Played, Fault> {
    let plan = stack.plan;
    let log = Log::default();
    let adversary = Rc::new(RefCell::new(adversary));
    let mut environment = Environment {
        plan,
        world: build(log.pen(), Box::new(adversary.clone())),
        adversary,
        log,
        trace: Trace::new(plan.honest(), plan.steps.len()),
        round: 1,
        deadline: 0,
    };

    let wiring = stack.wiring(world);
    environment.initialise(stack, &wiring)?;
    let gained = |public_key| environment.adversary.borrow().setup.corruption(public_key);
    let corruption = environment.trace.public_key().map(gained);
    match &corruption {
        Some(corruption) if plan.statement.has_signers() => {
            let view = View::new(plan, &stack.tables, corruption.clone());
            if plan.is_blind() {
                environment
                    .world
                    .router
                    .host(Clients::new(plan, &wiring, view.verifier.clone()));
            }
            environment.adversary.borrow_mut().view = Some(view);
            environment.play_signing()?;
        }
        _ => environment.play_without_messages()?,
    }
    environment.listen();

    let Environment {
        trace, adversary, ..
    } = environment;
    let mut adversary = adversary.borrow_mut();
    // Taken out, so that a report does not keep the simulator's presignatures alive.
    let tuple_function = trace
        .events()
        .iter()
        .find_map(|event| match &event.frame().body {
            Body::Ok(tuple) => Some(tuple.take()),
            _ => None,
        });
    let mut recollection = adversary.setup.recollect();
    adversary.complaints.append(&mut recollection.complaints);
    Ok(Played {
        fits: fits::fits(stack, &trace, &recollection),
        recollection,
        trace,
        corruption,
        tuple_function,
        view: adversary.view.take(),
        complaints: std::mem::take(&mut adversary.complaints),
    })
}

struct Environment<'p, 'a> {
    plan: &'p Plan,
    world: Execution<AnyOpponent<'a>>,
    adversary: Rc<RefCell<Corrupted<'a>>>,
    log: Log,
    trace: Trace,
    /// Counted from the end of setup.
    round: u64,
    /// The last round of the latest request.
    deadline: u64,
}

impl Environment<'_, '_> {
    /// The interface that it talks to.
    fn interface(&self) -> Functionality {
        match self.plan.statement {
            Statement::Keygen => KeyGen,
            Statement::Seedgen => Setup,
            Statement::Preprocessing => Prep,
            Statement::Signing | Statement::Composed => Tsig,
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
    fn initialise(&mut self, stack: &Stack<'_>, wiring: &Wiring) -> Result<(), Fault> {
        let keys = stack.given_keys();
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
            if self.trace.catch_up(&self.log).is_empty() {
                return Err(Fault(
                    "setup has stalled: a round passed with no message and no output".into(),
                ));
            }
        }
        Ok(())
    }

    /// The steps of `preprocessing`, or of a run whose setup aborted. A request takes one round.
    fn play_without_messages(&mut self) -> Result<(), Fault> {
        for (index, step) in self.plan.steps.iter().enumerate() {
            match step {
                Step::Tuple { slot, to, .. } => {
                    self.ask(*to, &Body::AskTuple(slot.clone()), index)?
                }
                Step::Sign(sign) => self.ask(sign.to, &Body::Sign(sign.request.clone()), index)?,
                Step::Verify { .. } => {
                    self.input(Port::Environment, Body::NothingToVerify, index)?
                }
                Step::Restart(party) => self.ask((*party).into(), &Body::Restart, index)?,
                Step::Tick(rounds) => self.run_past(self.round + rounds - 1)?,
            }
            if matches!(step, Step::Tuple { .. } | Step::Sign(_)) {
                self.run_past(self.round)?;
            }
        }
        Ok(())
    }

    fn play_signing(&mut self) -> Result<(), Fault> {
        for (index, step) in self.plan.steps.iter().enumerate() {
            if matches!(step, Step::Verify { .. } | Step::Restart(_)) {
                self.run_past(self.deadline)?;
            }
            match step {
                Step::Sign(sign) => self.sign(index, sign)?,
                Step::Verify {
                    source, message, ..
                } => self.verify(index, source, message)?,
                Step::Tick(rounds) => self.run_past(self.round + rounds - 1)?,
                Step::Restart(party) => self.ask((*party).into(), &Body::Restart, index)?,
                Step::Tuple { .. } => unreachable!("only `preprocessing` has tuple steps"),
            }
        }
        self.run_past(self.deadline)?;

        // What is in flight now still arrives. What the adversary adds meanwhile does not prolong the run.
        let last_arrival = self.adversary.borrow().last_arrival();
        self.run_past(last_arrival)?;
        self.give_up_on(self.plan.honest())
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
            self.ask(sign.to, &input, step)?;
            self.ask(named.collect(), &input, step)?;
        }

        if !sign.crash.is_empty() {
            self.ask(sign.crash, &Body::Restart, step)?;
            self.give_up_on(sign.crash)?;
        }
        self.deadline = self.round + 1;
        if sign.wait {
            self.run_past(self.deadline)?;
        }
        Ok(())
    }

    fn verify(&mut self, step: usize, source: &Source, message: &Message) -> Result<(), Fault> {
        self.listen();
        let signature = match source {
            Source::Step(step) => self
                .adversary
                .borrow()
                .view
                .as_ref()
                .and_then(|view| view.signature(*step)),
            Source::Forgery(name) => self.adversary.borrow_mut().forge(name, message),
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
            self.round += 1;
            self.tell_adversary(|view| view.round = self.round);
        }
        Ok(())
    }

    /// Reads the log, and passes the honest parties' outputs on to the adversary.
    fn listen(&mut self) {
        let events = self.trace.catch_up(&self.log).iter();
        let outputs: Vec<_> = events
            .filter_map(|event| event.step.zip(event.output))
            .collect();
        self.tell_adversary(|view| {
            for (step, output) in outputs {
                view.outputs.insert((step, output.who), output.outcome);
            }
        });
    }

    fn tell_adversary(&self, news: impl FnOnce(&mut View)) {
        if let Some(view) = &mut self.adversary.borrow_mut().view {
            news(view);
        }
    }
}
