//! The adversary among black boxes. Its parties are real copies of the program, and it changes what
//! they send after it has seen the round's honest messages.

use super::{
    doubles::Understudy,
    record::{Event, Happening, Record},
    script::{self, Script},
    tamper::{HeldBack, Scene},
};
use crate::{
    runtime::{outside::Trouble, program::OutsideProgram},
    statements::black_box::{
        program::{Answer, Instance, Output},
        scenario::{
            action::{Action, Double, Effect, Lasts, Source, When},
            plan::{Plan, Task},
        },
        wire::message::{Format, Message, Recipient},
    },
    uc::{Fault, PartyId, PartySet},
};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

pub struct Adversary<'a> {
    plan: &'a Plan,
    format: Format,
    own: Vec<Instance>,
    /// Those of them that have yet to answer their latest request.
    busy: PartySet,
    /// By the index of the first action that needs each.
    understudies: BTreeMap<usize, Understudy>,
    script: Option<Script>,
    /// What its parties wanted to send in each round.
    history: BTreeMap<u64, Vec<Message>>,
    late: Vec<Message>,
    /// The actions that have hit something.
    applied: BTreeSet<usize>,
}

impl<'a> Adversary<'a> {
    pub fn new(
        plan: &'a Plan,
        program: &OutsideProgram,
        record: &mut Record,
    ) -> Result<Self, Fault> {
        let (seeds, format) = (plan.tape().at("party"), record.profile.format());
        let start = |party| Instance::start(program, &plan.setting, party, seeds.of(party).bytes());
        let own = plan
            .parties
            .corrupt
            .iter()
            .map(start)
            .collect::<Result<_, _>>()?;
        let mut understudies = BTreeMap::new();
        for (index, action) in plan.actions.iter().enumerate() {
            if let (Some(double), Entry::Vacant(place)) = (
                action.double(),
                understudies.entry(first_with_its_double(plan, index)),
            ) {
                match Understudy::start(double, action.party, program, &plan.setting, &seeds)? {
                    Some(understudy) => drop(place.insert(understudy)),
                    None => record.has_refused_a_setting = true,
                }
            }
        }
        Ok(Self {
            plan,
            format,
            own,
            busy: PartySet::default(),
            understudies,
            script: (plan.script.as_ref())
                .map(|source| Script::new(source, plan.steps.len(), plan.parties, format)),
            history: BTreeMap::new(),
            late: Vec::new(),
            applied: BTreeSet::new(),
        })
    }

    pub fn is_busy(&self) -> bool {
        !self.busy.is_empty()
            || !self.late.is_empty()
            || self.own.iter().any(|copy| !copy.outbox.is_empty())
    }

    /// Gives its parties the task of the latest phase.
    pub fn ask(&mut self, record: &mut Record) -> Result<(), Fault> {
        let task = record.phases.last().expect("it has begun").task.clone();
        let is_keygen = task == Task::Keygen;
        for index in 0..self.own.len() {
            let copy = &mut self.own[index];
            if task.concerns(copy.party) && (is_keygen || copy.has_key) {
                self.busy = self.busy.iter().chain([copy.party]).collect();
                let answer = copy.tell(&task.line());
                record.phases.last_mut().expect("it has begun").is_declined |= answer.declines();
                self.digest(index, answer, is_keygen)?;
            }
        }
        for understudy in self.understudies.values_mut() {
            record.has_refused_a_setting |= !understudy.ask(&task) && is_keygen;
        }
        Ok(())
    }

    /// A corrupt copy may die, unless nobody can have had a hand in that.
    fn digest(&mut self, index: usize, answer: Answer, is_unprovoked: bool) -> Result<(), Fault> {
        let has_ended = answer
            .outputs
            .iter()
            .any(|output| !matches!(output, Output::Secret { .. }));
        if has_ended || answer.trouble.is_some() {
            self.busy = self.busy.minus(self.own[index].party);
        }
        match answer.trouble {
            Some(trouble) if is_unprovoked => Err(trouble.into()),
            Some(Trouble::Fault(fault)) if self.applied.is_empty() && self.script.is_none() => {
                Err(fault)
            }
            _ => Ok(()),
        }
    }

    /// What its parties send in this round, in which the honest ones have sent `honest`.
    pub fn speak(&mut self, round: u64, honest: &[Message], record: &mut Record) -> Vec<Message> {
        let wanted = self
            .own
            .iter_mut()
            .flat_map(|copy| copy.outbox.drain(..))
            .collect_vec();
        let everyones = [honest, &wanted].concat();
        let mut sent = std::mem::take(&mut self.late);
        let mut has_departed = !sent.is_empty();
        for party in self.plan.parties.corrupt.iter() {
            let heard = everyones
                .iter()
                .filter(|message| message.reaches(party))
                .cloned()
                .collect_vec();
            let mut outbox = wanted
                .iter()
                .filter(|message| message.from == party)
                .cloned()
                .collect();
            has_departed |= self.tamper(party, false, round, &heard, &mut outbox, record);
            sent.extend(outbox);
        }
        self.history.insert(round, wanted);

        let latest = record.phases.last().expect("it has begun");
        if let Some(script) = &mut self.script {
            let heard = honest
                .iter()
                .filter(|message| message.reaches_any(self.plan.parties.corrupt))
                .cloned()
                .collect_vec();
            let dropped = script.act(
                latest.task.name(),
                round + 1 - latest.start,
                &heard,
                &mut sent,
            );
            let dropped = dropped
                .map_err(|error| record.script_error = Some(error))
                .unwrap_or_default();
            has_departed |=
                !dropped.is_empty() || sent.iter().any(|message| !message.notes.is_empty());
            dropped.iter().for_each(|message| {
                remark(
                    record,
                    round,
                    message.from,
                    held_back(script::NOTE, message),
                )
            });
            for (note, party) in script
                .interpreter
                .notes
                .take()
                .into_iter()
                .cartesian_product(self.plan.parties.corrupt.iter().take(1))
            {
                remark(record, round, party, note);
            }
        }
        mark_as_attacked(record, has_departed);
        for message in sent.iter_mut().filter(|message| !message.notes.is_empty()) {
            let written = self.history[&round]
                .iter()
                .find(|written| (written.from, written.place) == (message.from, message.place));
            message.original = written
                .map(|written| written.bytes.clone())
                .filter(|bytes| *bytes != message.bytes);
        }
        sent
    }

    /// Hands its copies what has been delivered in this round.
    pub fn hear(
        &mut self,
        round: u64,
        delivered: &[Message],
        record: &mut Record,
    ) -> Result<(), Fault> {
        for index in 0..self.own.len() {
            let party = self.own[index].party;
            let heard = delivered
                .iter()
                .filter(|message| message.reaches(party))
                .cloned()
                .collect_vec();
            let mut inbox = heard.clone();
            let has_departed = self.tamper(party, true, round, &heard, &mut inbox, record);
            mark_as_attacked(record, has_departed);
            let answer = self.own[index].hear(&inbox);
            self.digest(index, answer, false)?;
        }
        self.understudies
            .values_mut()
            .for_each(|understudy| understudy.end_round(delivered));
        Ok(())
    }

    /// Takes those of the party's actions that are due. Returns whether `messages` are no longer what they were.
    fn tamper(
        &mut self,
        party: PartyId,
        is_incoming: bool,
        round: u64,
        heard: &[Message],
        messages: &mut Vec<Message>,
        record: &mut Record,
    ) -> bool {
        let mut has_departed = false;
        for (index, action) in self.plan.actions.iter().enumerate() {
            if (action.party, action.is_incoming) != (party, is_incoming)
                || !self.is_due(index, round, messages, record)
            {
                continue;
            }
            let spare = self.spare(index, round, heard, record);
            let rng = self
                .plan
                .tape()
                .at("adversary")
                .numbered(&round)
                .of(party)
                .rng();
            let mut scene = Scene {
                format: self.format,
                honest: self.plan.parties.honest(),
                heard,
                spare: &spare,
                rng,
            };
            let is_concerned =
                |message: &mut Message| !is_incoming || action.peers.contains(message.from);
            let mut concerned = messages.extract_if(.., is_concerned).collect_vec();
            match action.apply(&mut concerned, &mut scene) {
                Ok(HeldBack { dropped, delayed }) => {
                    self.applied.insert(index);
                    has_departed |= !dropped.is_empty()
                        || !delayed.is_empty()
                        || concerned.iter().any(|message| !message.notes.is_empty());
                    let remarks = match is_incoming {
                        true => vec![format!("mishears P{}: {}", action.peers, action.note())],
                        false => dropped
                            .iter()
                            .chain(&delayed)
                            .map(|message| held_back(&action.note(), message))
                            .collect(),
                    };
                    remarks
                        .into_iter()
                        .for_each(|words| remark(record, round, party, words));
                    self.late.extend(delayed);
                }
                Err(cause) => drop(record.misses.entry(index).or_insert(cause)),
            }
            messages.extend(concerned);
        }
        has_departed
    }

    fn is_due(&self, index: usize, round: u64, messages: &[Message], record: &Record) -> bool {
        let action = &self.plan.actions[index];
        let Some(phase) = record
            .phase_of(action.step)
            .filter(|phase| !phase.is_settled || action.lasts == Lasts::TheRun)
        else {
            return false;
        };
        let lasts = action.lasts != Lasts::OneRound;
        match &action.when {
            When::Round(number) => {
                phase.start + number - 1 == round || lasts && phase.start + number <= round
            }
            When::Tag(_) if self.applied.contains(&index) => lasts,
            When::Tag(tag) => messages
                .iter()
                .any(|message| message.tag.as_ref() == Some(tag)),
        }
    }

    /// The party's own messages from which the action takes.
    fn spare(
        &mut self,
        index: usize,
        round: u64,
        heard: &[Message],
        record: &mut Record,
    ) -> Vec<Message> {
        let Action {
            party,
            step,
            effect,
            ..
        } = &self.plan.actions[index];
        let start = |step| record.phase_of(step).map(|phase| phase.start);
        let earlier = match effect {
            Effect::Take(Source::Round(number)) => start(*step).map(|start| start + number - 1),
            Effect::Take(Source::Phase(other)) => start(*other)
                .zip(start(*step))
                .map(|(other, own)| other + round - own),
            _ => None,
        };
        let Some(understudy) = self
            .understudies
            .get_mut(&first_with_its_double(self.plan, index))
        else {
            let messages = earlier
                .and_then(|round| self.history.get(&round))
                .into_iter()
                .flatten();
            return messages
                .filter(|message| message.from == *party)
                .cloned()
                .collect();
        };
        if let Understudy::Grinder(grinder) = understudy {
            record.forecasts.extend(grinder.choose(
                heard,
                self.plan.parties.committee.all(),
                self.format,
            ));
        }
        understudy.outbox(*party)
    }

    /// Leaves in the record why each action that has hit nothing did not. There may be nothing to agree on.
    pub fn finish(self, record: &mut Record) {
        for (index, action) in self.plan.actions.iter().enumerate() {
            if self.applied.contains(&index) || matches!(action.effect, Effect::Agree) {
                record.misses.remove(&index);
                continue;
            }
            record
                .misses
                .entry(index)
                .or_insert_with(|| match action.when {
                    When::Round(_) => "the protocol has ended by then".into(),
                    When::Tag(_) => {
                        "no message has that tag; `tbbs messages` lists the tags".into()
                    }
                });
        }
    }
}

/// A party has one twin, however many actions take from it.
fn first_with_its_double(plan: &Plan, index: usize) -> usize {
    let twin_of =
        |action: &Action| matches!(action.double(), Some(Double::Twin)).then_some(action.party);
    let own = twin_of(&plan.actions[index]);
    plan.actions
        .iter()
        .position(|other| own.is_some() && twin_of(other) == own)
        .unwrap_or(index)
}

fn mark_as_attacked(record: &mut Record, has_departed: bool) {
    let running = record.phases.iter_mut().filter(|phase| !phase.is_settled);
    running.for_each(|phase| phase.is_attacked |= has_departed);
}

fn remark(record: &mut Record, round: u64, party: PartyId, words: String) {
    let phase = record.phases.len().checked_sub(1);
    record.events.push(Event {
        round,
        phase,
        what: Happening::Remark(party, words),
    });
}

fn held_back(note: &str, message: &Message) -> String {
    match message.to {
        Recipient::All => format!("holds back a broadcast: {note}"),
        Recipient::One(to) => format!("holds back a message: {note}, toward {to}"),
    }
}
