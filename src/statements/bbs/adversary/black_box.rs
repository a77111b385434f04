//! The adversary among black boxes. Its parties are real copies of the program, and it changes what
//! they send after it has seen the round's honest messages.

use super::opaque;
use crate::{
    protocols::interfaces::{Body, Frame, Interface::Tsig, Opaque, Outbox, Port},
    runtime::outside::BlackBox,
    sim::{tamper::Tampering, terms::name_of},
    statements::bbs::scenario::{
        attacks::{Round, RoundTamper},
        plan::Plan,
    },
    uc::{Fault, Node, Opponent, PartyId, PartySet, Seat, Tape},
};
use std::collections::BTreeMap;

/// One running copy of the program.
pub struct Replica {
    party: PartyId,
    is_twin: bool,
    node: BlackBox,
    /// What it wants to send in this round.
    outgoing: Vec<(PartyId, Opaque)>,
    /// Whether it has yet to answer its latest input.
    is_busy: bool,
}

impl Replica {
    pub fn new(party: PartyId, is_twin: bool, node: BlackBox) -> Self {
        Self {
            party,
            is_twin,
            node,
            outgoing: Vec::new(),
            is_busy: false,
        }
    }

    fn turn(
        &mut self,
        act: impl FnOnce(&mut BlackBox, &mut Outbox) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut out = Outbox::default();
        act(&mut self.node, &mut out)?;
        for frame in out.into_frames() {
            match (frame.to.party(), frame.body) {
                (Some(peer), Body::Opaque(message)) => self.outgoing.push((peer, message)),
                _ => self.is_busy = false,
            }
        }
        Ok(())
    }
}

/// One direction between two parties, in one of the router's rounds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hop {
    round: u64,
    from: PartyId,
    to: PartyId,
}

/// What is about to go over a hop.
#[derive(Default)]
struct Batch {
    messages: Vec<Opaque>,
    notes: Vec<String>,
    is_late: bool,
}

pub struct BlackBoxAdversary {
    replicas: Vec<Replica>,
    corrupt: PartySet,
    all: PartySet,
    round_tampers: Vec<RoundTamper>,
    tape: Tape,
    round: u64,
    /// The round in which key generation and each request began.
    starts: BTreeMap<Option<usize>, u64>,
    /// Every message from or to a corrupt party, before any change.
    seen: BTreeMap<Hop, Vec<Opaque>>,
    late: Vec<Frame>,
    /// After its first change the honest parties may have stopped, and a later one has nothing to act on.
    has_tampered: bool,
    /// What it was to do and could not.
    pub complaints: Vec<String>,
}

impl BlackBoxAdversary {
    pub fn new(plan: &Plan, replicas: Vec<Replica>) -> Self {
        Self {
            replicas,
            corrupt: plan.corrupt,
            all: plan.session.committee.all(),
            round_tampers: plan.all_round_tampers().cloned().collect(),
            tape: plan.tape().at("adversary"),
            round: 1,
            starts: BTreeMap::new(),
            seen: BTreeMap::new(),
            late: Vec::new(),
            has_tampered: false,
            complaints: Vec::new(),
        }
    }

    /// Key generation, or the request of this step, begins in this round.
    pub fn begin(&mut self, step: Option<usize>) {
        self.starts.insert(step, self.round);
    }

    pub fn is_busy(&self) -> bool {
        !self.late.is_empty()
            || self
                .replicas
                .iter()
                .any(|replica| replica.is_busy || !replica.outgoing.is_empty())
    }

    /// Complains of the actions whose round never came.
    pub fn finish(mut self) -> Vec<String> {
        for tamper in self.round_tampers.clone() {
            let next_start = self
                .starts
                .range(tamper.at.step..)
                .nth(1)
                .map_or(self.round, |(_, start)| *start);
            if self
                .on_the_clock(tamper.at)
                .is_some_and(|round| round >= next_start)
            {
                self.complain(&tamper, "the protocol has ended by then");
            }
        }
        self.complaints
    }

    fn on_the_clock(&self, round: Round) -> Option<u64> {
        Some(self.starts.get(&round.step)? + round.number - 1)
    }

    fn complain(&mut self, tamper: &RoundTamper, cause: &str) {
        if !self.has_tampered {
            let step = tamper
                .at
                .step
                .map_or(String::new(), |step| format!("step {}: ", step + 1));
            let how = name_of(&tamper.how);
            self.complaints.push(format!(
                "{step}{}'s `{how}` in round {} cannot apply: {cause}",
                tamper.party, tamper.at.number
            ));
        }
    }

    /// The actions that bear on a hop. `silence` and `twin` last for the rest of the run.
    fn due(&self, hop: Hop) -> Vec<RoundTamper> {
        let is_due = |tamper: &&RoundTamper| {
            let lasts = matches!(tamper.tampering, Tampering::Silence | Tampering::Twin);
            let has_come = |round| round == hop.round || lasts && round < hop.round;
            tamper.party == hop.from
                && tamper.to.contains(hop.to)
                && self.on_the_clock(tamper.at).is_some_and(has_come)
        };
        self.round_tampers.iter().filter(is_due).cloned().collect()
    }

    /// What the party, or its twin, wants to send over a hop.
    fn collect(&mut self, hop: Hop) {
        let is_twin = self
            .due(hop)
            .iter()
            .any(|tamper| tamper.tampering == Tampering::Twin);
        let speakers = self
            .replicas
            .iter()
            .filter(|replica| replica.party == hop.from && replica.is_twin == is_twin);
        let messages = speakers
            .flat_map(|replica| &replica.outgoing)
            .filter(|(to, _)| *to == hop.to);
        self.seen
            .insert(hop, messages.map(|(_, message)| message.clone()).collect());
    }

    fn seen(&self, hop: Hop) -> Result<&[Opaque], String> {
        let messages = self.seen.get(&hop).filter(|messages| !messages.is_empty());
        messages
            .map(Vec::as_slice)
            .ok_or_else(|| format!("{} sends {} nothing in that round", hop.from, hop.to))
    }

    fn apply(&self, effect: &Tampering<Round>, hop: Hop, batch: &mut Batch) -> Result<(), String> {
        let heard_from = |from| {
            self.seen(Hop {
                from,
                to: hop.from,
                ..hop
            })
        };
        match effect {
            Tampering::Reflect => batch.messages = heard_from(hop.to)?.into(),
            Tampering::Relabel { other, field: None } => {
                batch.messages = heard_from(*other)?.into()
            }
            Tampering::Replay(source) => {
                let round = self.on_the_clock(*source).unwrap_or(0);
                batch.messages = self.seen(Hop { round, ..hop })?.into();
            }
            Tampering::Silence => batch.messages.clear(),
            Tampering::Twin | Tampering::Carry { .. } | Tampering::Resize { .. } => {}
            _ if batch.messages.is_empty() => {
                return Err(format!("it sends {} nothing in that round", hop.to));
            }
            Tampering::Drop => batch.messages.clear(),
            Tampering::Truncate => batch.messages.iter_mut().for_each(|message| {
                message
                    .bytes
                    .truncate(message.bytes.len().saturating_sub(1))
            }),
            Tampering::Extend => batch
                .messages
                .iter_mut()
                .for_each(|message| message.bytes.push(0)),
            Tampering::Duplicate => batch.messages.extend(self.seen(hop)?.iter().cloned()),
            Tampering::Delay => batch.is_late = true,
            Tampering::Relabel {
                other,
                field: Some(field),
            } => {
                let sources = heard_from(*other)?;
                on_any(&mut batch.messages, |message| {
                    on_any(sources, |source| opaque::copy_field(message, field, source))
                })?;
            }
            Tampering::Cancel { field } => {
                let others: Vec<&Opaque> = self
                    .all
                    .iter()
                    .filter_map(|from| heard_from(from).ok())
                    .flatten()
                    .collect();
                on_any(&mut batch.messages, |message| {
                    opaque::cancel(message, field, &others)
                })?;
            }
            Tampering::Edit(edit) => {
                let mut rng = self.tape.numbered(&hop.round).of(hop.from).rng();
                on_any(&mut batch.messages, |message| {
                    opaque::change(message, edit, &mut rng)
                })?;
            }
        }
        Ok(())
    }

    fn send(&mut self, hop: Hop, seat: &mut dyn Seat<Body>) -> Result<(), Fault> {
        let mut batch = Batch {
            messages: self.seen[&hop].clone(),
            ..Batch::default()
        };
        let wanted_to_send = !batch.messages.is_empty();
        for tamper in self.due(hop) {
            match self.apply(&tamper.tampering, hop, &mut batch) {
                Ok(()) => {
                    self.has_tampered = true;
                    batch.notes.push(in_words(&tamper));
                }
                Err(cause) => self.complain(&tamper, &cause),
            }
        }
        let step = self.starts.keys().next_back().copied().flatten();
        let port = Tsig.of(hop.from);
        if wanted_to_send && batch.messages.is_empty() {
            let notes = batch
                .notes
                .iter()
                .map(|note| format!("{note}, toward {}", hop.to))
                .collect();
            seat.send(
                Frame::new(port, port, Body::Withheld)
                    .in_step(step)
                    .noted(notes),
            )?;
        }
        for message in batch.messages {
            let frame = Frame::new(port, Tsig.of(hop.to), Body::Opaque(message))
                .in_step(step)
                .noted(batch.notes.clone());
            if batch.is_late {
                self.late.push(frame);
                continue;
            }
            self.hand_to_replicas(&frame)?;
            seat.send(frame)?;
        }
        Ok(())
    }

    fn hand_to_replicas(&mut self, frame: &Frame) -> Result<(), Fault> {
        for replica in self
            .replicas
            .iter_mut()
            .filter(|replica| frame.to.party() == Some(replica.party))
        {
            replica.is_busy |= frame.from == Port::Environment;
            replica.turn(|node, out| node.receive(frame.clone(), out))?;
        }
        Ok(())
    }
}

/// Tries `act` on each of a round's messages. It is enough that it fits one.
fn on_any<T>(
    messages: impl IntoIterator<Item = T>,
    act: impl FnMut(T) -> Result<(), String>,
) -> Result<(), String> {
    messages
        .into_iter()
        .map(act)
        .reduce(Result::or)
        .unwrap_or(Ok(()))
}

fn in_words(tamper: &RoundTamper) -> String {
    let how = name_of(&tamper.how);
    let (field, other) = match &tamper.tampering {
        Tampering::Relabel { other, field } => (field.as_ref(), Some(other)),
        Tampering::Cancel { field } => (Some(field), None),
        Tampering::Edit(edit) => (edit.field.as_ref(), None),
        _ => (None, None),
    };
    let field = field.map_or(String::new(), |field| format!(" of `{field}`"));
    let other = other.map_or(String::new(), |other| format!(" as {other}'s"));
    format!("{how}{field}{other}")
}

impl Opponent<Body> for BlackBoxAdversary {
    fn receive(&mut self, frame: Frame, _: &mut dyn Seat<Body>) -> Result<(), Fault> {
        if let (Some(from), Some(to), Body::Opaque(message)) =
            (frame.from.party(), frame.to.party(), &frame.body)
        {
            self.seen
                .entry(Hop {
                    round: self.round,
                    from,
                    to,
                })
                .or_default()
                .push(message.clone());
        }
        self.hand_to_replicas(&frame)
    }

    fn last_move(&mut self, seat: &mut dyn Seat<Body>) -> Result<(), Fault> {
        for frame in std::mem::take(&mut self.late) {
            seat.send(frame)?;
        }
        let Self {
            round,
            all,
            corrupt,
            ..
        } = *self;
        let links = || {
            corrupt.iter().flat_map(move |from| {
                all.minus(from)
                    .iter()
                    .map(move |to| Hop { round, from, to })
            })
        };
        links().for_each(|hop| self.collect(hop));
        links().try_for_each(|hop| self.send(hop, seat))?;
        for replica in &mut self.replicas {
            replica.outgoing.clear();
            replica.turn(BlackBox::end_round)?;
        }
        self.round += 1;
        Ok(())
    }
}
