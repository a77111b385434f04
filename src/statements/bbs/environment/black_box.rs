//! The environment for black boxes. It knows no deadlines, and waits until the parties have finished or
//! nothing happens any more.

use super::played::Played;
use crate::{
    crypto::bbs::Message,
    protocols::{
        interfaces::{Body, Execution, Frame, Interface::Tsig, Log, Port, Query, Router, Tables},
        signing::Verification,
    },
    runtime::{outside::BlackBox, program::OutsideProgram},
    sim::tamper::Tampering,
    statements::bbs::{
        adversary::black_box::{BlackBoxAdversary, Replica},
        scenario::plan::{Plan, Sign, Source, Step},
        trace::Trace,
    },
    uc::{Fault, PartyId, PartySet, Tape},
};

/// How many rounds it waits with no message at all, or after the last honest result.
const PATIENCE: u32 = 32;
/// For one request, or for key generation.
const MAX_ROUNDS: u32 = 1000;

pub struct Seeds {
    pub honest: Tape,
    pub corrupt: Tape,
}

pub struct Run {
    pub played: Played,
    /// If the program only generates keys, no step has been played.
    pub signs: bool,
}

pub fn play(plan: &Plan, command: &OutsideProgram, seeds: &Seeds) -> Result<Run, Fault> {
    let start =
        |party, tape: &Tape| BlackBox::start(party, &plan.session, command, tape.of(party).bytes());
    let log = Log::default();
    let mut router = Router::new(log.pen());
    router.host(Verification(Tables::new(&plan.session)));
    let mut signs = true;
    for party in plan.honest().iter() {
        let node = start(party, &seeds.honest)?;
        signs &= node.signs();
        router.host(node);
    }
    let mut replicas = Vec::new();
    for party in plan.corrupt.iter() {
        replicas.push(Replica::new(party, false, start(party, &seeds.corrupt)?));
    }
    for twin in plan
        .round_tampers
        .iter()
        .filter(|tamper| tamper.tampering == Tampering::Twin)
    {
        replicas.push(Replica::new(
            twin.party,
            true,
            start(twin.party, &seeds.corrupt.at("twin"))?,
        ));
    }

    let world = Execution {
        router,
        opponent: BlackBoxAdversary::new(plan, replicas),
    };
    let mut environment = Environment {
        plan,
        world,
        log,
        trace: Trace::new(plan.honest(), plan.steps.len()),
    };
    environment.generate_keys()?;
    if signs {
        environment.play_steps()?;
    }
    let played = Played {
        trace: environment.trace,
        complaints: environment.world.opponent.finish(),
        corruption: None,
        tuple_function: None,
        view: None,
        adversary_log: Default::default(),
        setup_log: Default::default(),
        fits: Vec::new(),
        has_sound_key: false,
    };
    Ok(Run { played, signs })
}

struct Environment<'a> {
    plan: &'a Plan,
    world: Execution<BlackBoxAdversary>,
    log: Log,
    trace: Trace,
}

impl Environment<'_> {
    fn input(&mut self, to: Port, body: Body, step: Option<usize>) -> Result<(), Fault> {
        self.world.input(Frame::input(to, body).in_step(step))?;
        self.trace.catch_up(&self.log);
        Ok(())
    }

    fn begin(&mut self, parties: PartySet, body: &Body, step: Option<usize>) -> Result<(), Fault> {
        self.world.opponent.begin(step);
        parties
            .iter()
            .try_for_each(|party| self.input(Tsig.of(party), body.clone(), step))
    }

    fn generate_keys(&mut self) -> Result<(), Fault> {
        self.begin(self.plan.session.committee.all(), &Body::Init, None)?;
        self.settle()?;
        let finished: PartySet = self.trace.setup_by_party().keys().copied().collect();
        let stalled = self.plan.honest().minus(finished);
        stalled
            .iter()
            .try_for_each(|party| self.input(Port::Environment, Body::Stalled(party), None))
    }

    fn play_steps(&mut self) -> Result<(), Fault> {
        for (index, step) in self.plan.steps.iter().enumerate() {
            match step {
                Step::Sign(sign) => self.sign(index, sign)?,
                Step::Verify {
                    source, message, ..
                } => self.verify(index, source, message)?,
                Step::Tick(rounds) => (0..*rounds).try_for_each(|_| self.round().map(drop))?,
                Step::Tuple { .. } | Step::Restart(_) | Step::Elsewhere(_) => {
                    unreachable!("the loader refuses these")
                }
            }
        }
        self.settle()?;
        for open in self.trace.open().to_vec() {
            self.input(Port::Environment, Body::Unanswered(open.party), open.step)?;
        }
        Ok(())
    }

    fn sign(&mut self, step: usize, sign: &Sign) -> Result<(), Fault> {
        let is_named = |party: &PartyId| sign.request.slot.signers.contains(&party.number().into());
        let asked = self
            .plan
            .corrupt
            .iter()
            .filter(is_named)
            .chain(sign.to.iter())
            .collect();
        self.begin(asked, &Body::Sign(sign.request.clone()), Some(step))?;
        if sign.wait { self.settle() } else { Ok(()) }
    }

    fn verify(&mut self, step: usize, source: &Source, message: &Message) -> Result<(), Fault> {
        self.settle()?;
        let signature = match source {
            Source::Step(step) => self.trace.steps()[*step].signature(),
            Source::Forgery(_) => None,
        };
        match signature.zip(self.trace.public_key()) {
            Some((signature, public_key)) => {
                let query = Query {
                    public_key,
                    message: message.clone(),
                    signature,
                };
                self.input(Port::Verifier, Body::Verify(query.into()), Some(step))
            }
            None => self.input(Port::Environment, Body::NothingToVerify, Some(step)),
        }
    }

    /// Whether a message was sent.
    fn round(&mut self) -> Result<bool, Fault> {
        self.world.finish_round()?;
        Ok(self
            .trace
            .catch_up(&self.log)
            .iter()
            .any(|event| matches!(event.frame().body, Body::Opaque(_))))
    }

    /// Runs rounds until there is nothing more to wait for.
    fn settle(&mut self) -> Result<(), Fault> {
        let mut idle = 0;
        let mut was_lively = false;
        for _ in 0..MAX_ROUNDS {
            let is_answered = self.trace.setup_is_over() && self.trace.open().is_empty();
            if idle >= PATIENCE || is_answered && !was_lively && !self.world.opponent.is_busy() {
                break;
            }
            was_lively = self.round()?;
            idle = if was_lively && !is_answered {
                0
            } else {
                idle + 1
            };
        }
        Ok(())
    }
}
