//! One run of one world of a model.

use super::adversary::{Adversary, Strategy};
use crate::sim::scripted::RandomOracle;
use crate::{
    crypto::fields::Encoded,
    model::{
        Coins, Digest,
        inner::{Actor, Deed, Done, Network, Posted, Setup, Statement, Task, start},
    },
    runtime::panics::catch,
    sim::{
        file::Parties,
        terms::World,
        view::{SetupMessage, SetupView},
    },
    uc::{
        Abort, ByParty, Execution, Fault, Frame, Log, Node, Opponent, Outbox, PartyId, Payload,
        Port, Router, Seat, Tape,
    },
};
use std::{
    cell::RefCell,
    collections::BTreeSet,
    rc::Rc,
    task::{Context, Poll, Waker},
};

/// A model that is still running after this many rounds is taken to be in a loop.
const MAX_ROUNDS: u64 = 1000;

/// All that a run depends on, but for the honest parties' coins.
#[derive(Clone)]
pub struct Stage {
    pub statement: Statement,
    pub setup: Setup,
    pub inputs: ByParty<Encoded>,
    pub strategy: Strategy,
    /// The adversary's coins and the default inputs come from this.
    pub tape: Tape,
    /// The oracle is the same in all runs, so that a guessable question shows as a constant. These
    /// questions are the exception: the simulator always programs them before the adversary's first turn.
    /// So they stand for a common random string, and every real run draws new answers to them.
    pub reference_strings: Vec<Digest>,
}

/// What has happened in a run.
#[derive(Default)]
pub struct Record {
    /// Each with its round, from 1.
    pub messages: Vec<(u64, SetupMessage)>,
    /// The honest parties'.
    pub endings: ByParty<Ending>,
    /// What the corrupt parties' code has output.
    pub corrupt_outputs: ByParty<Encoded>,
    /// What the corrupt parties' code has had from the oracle.
    pub answers: ByParty<Vec<Encoded>>,
    /// The questions that the simulator has programmed before the adversary's first turn.
    pub programmed_at_once: Vec<Digest>,
    pub deeds: Vec<Done>,
    /// What it was played with.
    pub coins: Option<Tape>,
    pub overlooked: Vec<(PartyId, &'static str)>,
    /// The first panic in the code of a party that follows the protocol, or in its simulator's.
    pub crash: Option<(PartyId, String)>,
    pub passed_checks: BTreeSet<&'static str>,
    pub has_tampered: bool,
    pub has_changed_a_message: bool,
    /// Whether the box allows all parties' outputs, if it checks them and all are there.
    pub is_allowed: Option<bool>,
    pub complaints: Vec<String>,
    pub bit: Option<bool>,
}

pub struct Ending {
    pub round: u64,
    pub is_in_second_phase: bool,
    pub result: Result<Encoded, Abort>,
}

impl Record {
    pub fn aborts(&self) -> ByParty<Abort> {
        let endings = self.endings.iter();
        endings
            .filter_map(|(&party, ending)| Some((party, *ending.result.as_ref().err()?)))
            .collect()
    }

    /// The abort that says most: a party's own finding comes before another's silence.
    pub fn telling_abort(&self) -> Option<Abort> {
        self.aborts().into_values().min_by_key(Abort::is_secondhand)
    }

    pub fn outputs(&self) -> impl Iterator<Item = (PartyId, Option<&Encoded>)> {
        self.endings
            .iter()
            .map(|(&party, ending)| (party, ending.result.as_ref().ok()))
    }

    /// The messages of a protocol, without the dealings with its hybrids.
    pub fn on_the_wire(&self) -> impl Iterator<Item = &(u64, SetupMessage)> + Clone {
        self.messages
            .iter()
            .filter(|(_, message)| message.helper.is_none())
    }
}

impl Stage {
    pub fn parties(&self) -> Parties {
        Parties {
            committee: self.setup.session.committee,
            corrupt: self.setup.corrupt,
        }
    }

    pub fn random_input(&self, party: PartyId, tape: &Tape) -> Encoded {
        let coins = &mut Coins::new(&tape.at("inputs").of(party));
        self.statement
            .functionality
            .rules
            .input(&self.setup.session, party, coins)
    }

    fn is_allowed(&self, record: &Record, corrupt_outputs: &ByParty<Encoded>) -> Option<bool> {
        let (functionality, session) = (&self.statement.functionality, &self.setup.session);
        let mut outputs = functionality
            .checks_outputs
            .then(|| corrupt_outputs.clone())?;
        outputs.extend(
            record
                .outputs()
                .filter_map(|(party, output)| Some((party, output?.clone()))),
        );
        (outputs.len() == session.parties().len())
            .then(|| functionality.rules.allows(session, &self.inputs, &outputs))
    }

    /// The statement and the protocols that are swapped in.
    pub fn running(&self) -> impl Iterator<Item = &Statement> + Clone {
        let is_swapped_in = |name: &str| self.setup.protocols.contains(&name);
        let hybrids = self.statement.hybrids_within(&is_swapped_in).into_iter();
        let protocols = hybrids.filter_map(|hybrid| hybrid.protocol.as_ref());
        [&self.statement]
            .into_iter()
            .chain(protocols.filter(move |protocol| is_swapped_in(protocol.name)))
    }

    /// A protocol that would need a simulator, and has none.
    pub fn unsimulated(&self) -> Option<&Statement> {
        self.running()
            .find(|protocol| !protocol.code.has_simulator() && !self.setup.corrupt.is_empty())
    }

    /// `coins` are the honest parties', the simulator's and the functionalities'.
    pub fn play(&self, world: World, coins: &Tape) -> Result<Record, Fault> {
        let network = Rc::new(Network::new(
            self.setup.clone(),
            world == World::Ideal,
            coins.at("boxes"),
        ));
        for question in &self.reference_strings {
            network
                .watch
                .answer_afresh(question, &coins.at("oracle").bytes());
        }
        let launch = |party, tape: &Tape, input| {
            let attack = self.strategy.attacks.get(&party).copied();
            let actor = Rc::new(Actor::new(party, attack, tape.at("parties").of(party)));
            Machine {
                task: Some(start(&self.statement, &network, &actor, input)),
                actor,
                is_twin: false,
            }
        };
        let own = |party, tape| launch(party, tape, self.inputs[&party].clone());
        let view = SetupView::new(self.parties(), &self.tape);
        let adversary = Adversary::new(
            &self.strategy,
            view,
            &self.inputs,
            &self.tape,
            RandomOracle::of(&network, self.statement.name),
        );
        let twins = self
            .setup
            .corrupt
            .iter()
            .filter(|&party| adversary.has_twin(party))
            .map(|party| {
                let tape = self.tape.at("twin");
                Machine {
                    is_twin: true,
                    ..launch(party, &tape, self.random_input(party, &tape))
                }
            });
        let puppets = self
            .setup
            .corrupt
            .iter()
            .map(|party| own(party, &self.tape))
            .chain(twins)
            .collect();
        let record = Rc::<RefCell<Record>>::default();
        let honest = Honest {
            machines: self
                .setup
                .honest()
                .iter()
                .map(|party| own(party, coins))
                .collect(),
            network: Rc::clone(&network),
            record: Rc::clone(&record),
            round: 0,
        };

        let log = Log::complete();
        let mut router = Router::new(log.pen());
        router.host(honest);
        let opponent = Corrupt {
            network: Rc::clone(&network),
            puppets,
            adversary,
            heard: Vec::new(),
            has_made: false,
            outputs: ByParty::new(),
            failure: None,
        };
        let mut execution = Execution { router, opponent };
        // The honest parties speak as a round ends, so the adversary has its first turn after that.
        execution.router.end_round()?;
        let programmed_at_once = network.watch.fixed_queries();
        let mut messages = Vec::new();
        for round in 1..=MAX_ROUNDS {
            while let Some(frame) = execution.router.next_leaving() {
                execution.opponent.receive(frame, &mut execution.router)?;
            }
            execution.opponent.last_move(&mut execution.router)?;
            let sent = log.drain();
            let was_quiet = sent.is_empty() && !execution.opponent.has_made;
            messages.extend(sent.into_iter().map(|entry| (round, entry.frame.body)));
            let mut record = record.borrow_mut();
            if round == MAX_ROUNDS {
                let running = self
                    .setup
                    .session
                    .parties()
                    .iter()
                    .find(|party| !record.endings.contains_key(party));
                record.crash = running.map(|party| {
                    (
                        party,
                        format!("it is still running after {MAX_ROUNDS} rounds"),
                    )
                });
            }
            if record.crash.is_some()
                || was_quiet && record.endings.len() == self.setup.honest().len()
            {
                break;
            }
            drop(record);
            network.end_round(was_quiet);
            execution.router.end_round()?;
        }

        let Corrupt {
            puppets,
            mut adversary,
            outputs,
            failure,
            ..
        } = execution.opponent;
        let mut record = record.take();
        // In the ideal world, the fault may be in what the simulator has sent.
        match failure {
            Some(crash) if world == World::Real && self.strategy.attacks.is_empty() => {
                record.crash = record.crash.or(Some(crash))
            }
            Some((party, panic)) if world == World::Real => adversary
                .complaints
                .push(format!("the attack of {party} has failed: {panic}")),
            _ => {}
        }
        let overlooked = |puppet: &Machine| {
            puppet.actor.overlooked.take().into_iter().map({
                let party = puppet.actor.me;
                move |reason| (party, reason)
            })
        };
        Ok(Record {
            is_allowed: self.is_allowed(&record, &outputs),
            bit: adversary.distinguish(record.outputs(), &outputs),
            has_changed_a_message: adversary.has_changed_a_message,
            messages,
            corrupt_outputs: outputs,
            programmed_at_once,
            answers: puppets
                .iter()
                .filter(|puppet| !puppet.is_twin)
                .map(|puppet| (puppet.actor.me, puppet.actor.answers.take()))
                .collect(),
            overlooked: puppets.iter().flat_map(overlooked).collect(),

            has_tampered: adversary.has_changed_a_message || !self.strategy.attacks.is_empty(),
            passed_checks: network.passed.take(),
            deeds: network.deeds.take(),
            coins: Some(coins.clone()),
            complaints: adversary.complaints,
            ..record
        })
    }
}

impl Payload for SetupMessage {
    type Interface = ();
    type Objection = ();

    fn on_the_wire(&self) -> Option<&[u8]> {
        Some(self.bytes())
    }

    fn abridged(&self) -> Self {
        self.clone()
    }
}

fn framed(message: SetupMessage) -> Frame<SetupMessage> {
    Frame::new(
        Port::Party((), message.from),
        Port::Party((), message.to),
        message,
    )
}

/// A party's code, as far as it has run.
struct Machine {
    actor: Rc<Actor>,
    /// `None` once it has ended.
    task: Option<Task<Encoded>>,
    is_twin: bool,
}

impl Machine {
    /// Its result, if it ends now. The error is the message of a panic.
    fn advance(&mut self) -> Result<Option<Result<Encoded, Abort>>, String> {
        let Some(mut task) = self.task.take() else {
            return Ok(None);
        };
        match catch(|| task.as_mut().poll(&mut Context::from_waker(Waker::noop())))
            .map_err(|panic| panic.to_string())?
        {
            Poll::Ready(result) => return Ok(Some(result.map_err(|abort| abort.0))),
            Poll::Pending => self.task = Some(task),
        }
        Ok(None)
    }

    fn posted(&self) -> impl Iterator<Item = SetupMessage> {
        let message = |Posted { to, packet, helper }| SetupMessage {
            from: self.actor.me,
            to,
            packet,
            helper,
            notes: Vec::new(),
        };
        self.actor.outbox.take().into_iter().map(message)
    }
}

fn deliver(
    machines: &[Machine],
    SetupMessage {
        from, to, packet, ..
    }: &SetupMessage,
) {
    for machine in machines.iter().filter(|machine| machine.actor.me == *to) {
        machine
            .actor
            .inbox
            .borrow_mut()
            .insert((*from, packet.tag), packet.content.clone());
    }
}

/// The honest parties. In the ideal world, this is the functionality with its simulator.
struct Honest {
    machines: Vec<Machine>,
    network: Rc<Network>,
    record: Rc<RefCell<Record>>,
    round: u64,
}

impl Node<SetupMessage> for Honest {
    fn ports(&self) -> Vec<Port<()>> {
        self.machines
            .iter()
            .map(|machine| Port::Party((), machine.actor.me))
            .collect()
    }

    fn receive(
        &mut self,
        frame: Frame<SetupMessage>,
        _: &mut Outbox<SetupMessage>,
    ) -> Result<(), Fault> {
        deliver(&self.machines, &frame.body);
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox<SetupMessage>) -> Result<(), Fault> {
        let mut record = self.record.borrow_mut();
        self.round += 1;
        // A box answers at once, so the parties go on until none has anything new to look at.
        self.network.is_stirred.set(true);
        while self.network.is_stirred.take() {
            for machine in &mut self.machines {
                let party = machine.actor.me;
                match machine.advance() {
                    Ok(result) => record.endings.extend(result.map(|result| {
                        (
                            party,
                            Ending {
                                round: self.round,
                                is_in_second_phase: machine.actor.is_in_second_phase.get(),
                                result,
                            },
                        )
                    })),
                    Err(panic) => {
                        self.network
                            .record(party, Deed::Note(format!("its code fails: {panic}")));
                        record.crash.get_or_insert((party, panic));
                    }
                }
            }
        }
        self.machines
            .iter()
            .flat_map(Machine::posted)
            .for_each(|message| out.post(framed(message)));
        Ok(())
    }
}

/// The corrupt parties. Their code gets a message a round after the adversary has seen it, as an honest
/// party would, so the adversary is rushing.
struct Corrupt {
    network: Rc<Network>,
    puppets: Vec<Machine>,
    adversary: Adversary,
    heard: Vec<SetupMessage>,
    /// Whether their code has made a message in this round.
    has_made: bool,
    outputs: ByParty<Encoded>,
    /// The first panic in their code that no changed message and no failed check explains.
    failure: Option<(PartyId, String)>,
}

impl Opponent<SetupMessage> for Corrupt {
    fn receive(
        &mut self,
        frame: Frame<SetupMessage>,
        _: &mut dyn Seat<SetupMessage>,
    ) -> Result<(), Fault> {
        self.heard.push(frame.body.clone());
        self.adversary.hear(frame.body);
        Ok(())
    }

    fn last_move(&mut self, seat: &mut dyn Seat<SetupMessage>) -> Result<(), Fault> {
        let mut made = Vec::new();
        for puppet in &mut self.puppets {
            let party = puppet.actor.me;
            match puppet.advance() {
                Ok(Some(Ok(output))) if !puppet.is_twin => drop(self.outputs.insert(party, output)),
                // Code that goes on after a failed check may well panic. The party then falls silent.
                Err(panic)
                    if puppet.actor.overlooked.borrow().is_empty()
                        && !self.adversary.has_changed_a_message =>
                {
                    self.network
                        .record(party, Deed::Note(format!("its code fails: {panic}")));
                    self.failure.get_or_insert((party, panic));
                }
                _ => {}
            }
            made.extend(puppet.posted().map(|message| (message, puppet.is_twin)));
        }
        self.has_made = !made.is_empty();
        self.heard
            .drain(..)
            .for_each(|message| deliver(&self.puppets, &message));
        for message in self.adversary.send(made) {
            deliver(&self.puppets, &message);
            seat.send(framed(message))?;
        }
        Ok(())
    }
}
