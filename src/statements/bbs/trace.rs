//! One world's log, read: which round of signing each frame is in, and what each step came to.
//! Checks and reports know a run by nothing else.

pub use super::outcome::Outcome;
use crate::{
    crypto::{bbs::Signature, codec::Wire},
    protocols::interfaces::{
        Body, Cause, Crash, Entry, Frame, KeyShare, Log, Port, SignOutput, Traffic, Validity,
    },
    uc::{Abort, Address, ByParty, PartyId, PartySet, Place},
};
use blstrs::G2Projective;
use std::collections::BTreeMap;

/// An answer to the environment's request.
#[derive(Clone, Copy)]
pub struct Output {
    pub who: Address,
    pub outcome: Outcome,
    /// For an abort, the signers whose shares had not come.
    pub missing: PartySet,
}

/// A signer's message, or what a corrupt party sent in its place.
pub struct SentShare<'a> {
    pub from: PartyId,
    pub to: Address,
    pub bytes: &'a [u8],
}

#[derive(Clone)]
pub struct Event {
    /// Setup is round 0, however many of the router's rounds it takes.
    pub round: u64,
    /// The scenario step that the event belongs to, if that is known.
    pub step: Option<usize>,
    pub entry: Entry,
    pub output: Option<Output>,
}

impl Event {
    pub fn frame(&self) -> &Frame {
        &self.entry.frame
    }

    /// The body, if the environment itself got it. A simulator is the environment of its own router.
    pub fn to_environment(&self) -> Option<&Body> {
        let frame = self.frame();
        (self.entry.depth == 0 && frame.to == Port::Environment).then_some(&frame.body)
    }

    /// The body, if the environment itself sent it.
    pub fn input(&self) -> Option<&Body> {
        let frame = self.frame();
        (self.entry.depth == 0 && frame.from == Port::Environment).then_some(&frame.body)
    }

    /// What an outside program has said about its abort, or what became of it.
    pub fn own_words(&self) -> Option<String> {
        match self.to_environment()? {
            Body::Crashed(crash) => Some(crash.what.clone()),
            _ => None,
        }
    }

    /// In the ideal world, shares travel on S1's router.
    pub fn share(&self) -> Option<SentShare<'_>> {
        let Frame {
            from,
            to,
            body: Body::Share(bytes),
            ..
        } = self.frame()
        else {
            return None;
        };
        Some(SentShare {
            from: from.party()?,
            to: address(*to)?,
            bytes,
        })
    }
}

fn address(port: Port) -> Option<Address> {
    match port {
        Port::Client | Port::CorruptClient => Some(Address::Client),
        _ => port.party().map(Address::Party),
    }
}

/// A value, and the index of the event that shows it.
#[derive(Clone, Copy)]
pub struct Shown<T> {
    pub value: T,
    pub event: usize,
}

/// A step's part of a trace.
#[derive(Clone, Default)]
pub struct StepResult {
    /// The round of a request, shown by its first event.
    pub start: Option<Shown<u64>>,
    pub outputs: BTreeMap<Address, Shown<Outcome>>,
    /// For a `verify` step. The value is `None` if there was nothing to verify.
    pub verdict: Option<Shown<Option<Validity>>>,
}

impl StepResult {
    pub fn outcome(&self, who: impl Into<Address>) -> Option<Outcome> {
        self.outputs.get(&who.into()).map(|output| output.value)
    }

    /// That of the lowest-numbered party that has one.
    pub fn signature(&self) -> Option<Signature> {
        self.outputs
            .values()
            .find_map(|output| output.value.signature())
    }

    pub fn admitted(&self, party: PartyId) -> bool {
        !matches!(self.outcome(party), None | Some(Outcome::Ignored(_)))
    }

    pub fn round(&self) -> u64 {
        self.start.map_or(0, |start| start.value)
    }

    pub fn verified(&self) -> Option<Validity> {
        self.verdict?.value
    }

    pub fn valid(&self) -> Option<bool> {
        self.verified().map(|verdict| verdict.valid)
    }
}

/// An honest signer's request that has no output yet.
#[derive(Clone, Copy)]
pub struct Open {
    pub party: PartyId,
    ssid: i128,
    pub step: Option<usize>,
}

/// Whether a party has a key, or why not.
pub type SetupResult = Result<(), Abort>;

pub struct Trace {
    honest: PartySet,
    /// The key that the environment has shared out, if it has.
    pub given_key: Option<G2Projective>,
    events: Vec<Event>,
    setup: ByParty<Shown<SetupResult>>,
    public_keys: ByParty<G2Projective>,
    /// The router's round in which the last honest party ended setup.
    setup_ended: Option<u64>,
    steps: Vec<StepResult>,
    open: Vec<Open>,
}

impl Trace {
    pub fn new(honest: PartySet, steps: usize) -> Self {
        Self {
            honest,
            given_key: None,
            events: Vec::new(),
            setup: ByParty::new(),
            public_keys: ByParty::new(),
            setup_ended: None,
            steps: vec![StepResult::default(); steps],
            open: Vec::new(),
        }
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn steps(&self) -> &[StepResult] {
        &self.steps
    }

    pub fn open(&self) -> &[Open] {
        &self.open
    }

    pub fn setup_is_over(&self) -> bool {
        self.setup_ended.is_some()
    }

    /// What setup came to for each honest party.
    pub fn setup_by_party(&self) -> &ByParty<Shown<SetupResult>> {
        &self.setup
    }

    /// What setup came to as a whole: an abort if any honest party has one, and by preference that
    /// of a party that saw the fault itself.
    pub fn setup(&self) -> Shown<SetupResult> {
        let rank = |result: &Shown<SetupResult>| match result.value {
            Err(abort) => u8::from(abort.is_secondhand()),
            Ok(_) => 2,
        };
        self.setup
            .values()
            .copied()
            .min_by_key(rank)
            .expect("every run starts with setup")
    }

    /// The key of the first honest party that has one.
    pub fn public_key(&self) -> Option<G2Projective> {
        self.public_keys.values().next().copied()
    }

    /// The bytes of a party's public key.
    pub fn key_bytes(&self, party: PartyId) -> Option<Vec<u8>> {
        self.public_keys.get(&party).map(Wire::encode)
    }

    /// The honest programs that have crashed.
    pub fn crashes(&self) -> impl Iterator<Item = Shown<(PartyId, &Crash)>> {
        self.events.iter().enumerate().filter_map(|(event, entry)| {
            match entry.to_environment()? {
                Body::Crashed(crash) => Some(Shown {
                    value: (entry.frame().from.party()?, crash),
                    event,
                }),
                _ => None,
            }
        })
    }

    /// What the world itself gave each honest party for a key share, with the event.
    pub fn keys(&self) -> ByParty<Shown<&KeyShare>> {
        let mut keys = ByParty::new();
        for (event, entry) in self.events.iter().enumerate() {
            if let (0, Some(party), Body::Key(key)) = (
                entry.entry.depth,
                entry.frame().from.party(),
                &entry.frame().body,
            ) {
                keys.insert(
                    party,
                    Shown {
                        value: &**key,
                        event,
                    },
                );
            }
        }
        keys
    }

    pub fn traffic(&self, parties: PartySet) -> Traffic {
        Traffic::of(parties, self.events.iter().map(|event| &event.entry))
    }

    /// Reads what the log has gained, and returns those events.
    pub fn catch_up(&mut self, log: &Log) -> &[Event] {
        let known = self.events.len();
        let mut fresh: Vec<Event> = log
            .drain()
            .into_iter()
            .map(|entry| self.read(entry))
            .collect();

        // The outputs at the end of a round are simultaneous, so both worlds list them in one order.
        let signed = |event: &Event| matches!(event.to_environment(), Some(Body::Signed(_)));
        for outputs in fresh.chunk_by_mut(|a, b| signed(a) && signed(b) && a.round == b.round) {
            outputs.sort_by_key(|event| (event.step, event.output.map(|output| output.who)));
        }
        for event in fresh {
            self.index(&event);
            self.events.push(event);
        }
        &self.events[known..]
    }

    fn read(&mut self, entry: Entry) -> Event {
        let mut event = Event {
            round: self
                .setup_ended
                .map_or(0, |ended| entry.round.saturating_sub(ended)),
            step: entry.frame.step,
            entry,
            output: None,
        };
        event.output = output(&event);

        if let (Some(Body::Sign(request)), Some(party)) = (event.input(), event.frame().to.party())
            && self.honest.contains(party)
        {
            let ssid = request.slot.ssid;
            self.open.push(Open {
                party,
                ssid,
                step: event.step,
            });
        }
        if let Some(Output {
            who: Address::Party(party),
            ..
        }) = event.output
        {
            // A signer's output names its slot, and answers the oldest open request for it.
            let slot = match event.frame().body {
                Body::Signed(SignOutput { ssid, .. }) => Some(i128::from(ssid)),
                _ => None,
            };
            let answered = self.open.iter().position(|open| {
                open.party == party
                    && slot.map_or(open.step == event.step, |ssid| open.ssid == ssid)
            });
            let answered = answered.map(|index| self.open.remove(index));
            if slot.is_some() {
                event.step = answered.and_then(|open| open.step);
            }
        }
        event
    }

    /// The party for which this event ends setup, and its key.
    fn end_of_setup(
        &self,
        event: &Event,
    ) -> Option<(PartyId, Result<Option<G2Projective>, Abort>)> {
        let abort = |cause| Abort::new(cause, Place::Round(event.entry.round));
        let ended = match event.to_environment()? {
            Body::Ready(public_key) => Ok(Some(*public_key)),
            Body::Key(key) => Ok(Some(key.public_key)),
            Body::Keys(_) | Body::Correlation(_) => Ok(self.given_key),
            Body::Abort(abort) => Err(*abort),

            Body::Crashed(_) => Err(abort(Cause::Crash)),

            _ => return None,
        };
        Some((event.frame().from.party()?, ended))
    }

    /// Files the event that is about to be added.
    fn index(&mut self, new: &Event) {
        let event = self.events.len();
        if let Some((party, ended)) = self
            .end_of_setup(new)
            .filter(|(party, _)| !self.setup.contains_key(party))
        {
            self.public_keys
                .extend(ended.ok().flatten().map(|key| (party, key)));
            self.setup.insert(
                party,
                Shown {
                    value: ended.map(drop),
                    event,
                },
            );
            self.setup_ended = (self.setup.len() == self.honest.len()).then_some(new.entry.round);
        }

        let Some(step) = new.step.map(|step| &mut self.steps[step]) else {
            return;
        };
        if let Some(Body::Sign(_) | Body::AskTuple(_)) = new.input() {
            step.start.get_or_insert(Shown {
                value: new.round,
                event,
            });
        }
        if let Some(Output { who, outcome, .. }) = new.output {
            step.outputs.insert(
                who,
                Shown {
                    value: outcome,
                    event,
                },
            );
        }
        match new.to_environment() {
            Some(Body::Validity(verdict)) => {
                step.verdict = Some(Shown {
                    value: Some(*verdict),
                    event,
                })
            }
            Some(Body::NothingToVerify) => step.verdict = Some(Shown { value: None, event }),
            _ => {}
        }
    }
}

fn output(event: &Event) -> Option<Output> {
    let mut who = address(event.frame().from);
    let mut missing = PartySet::default();
    let outcome = match event.to_environment()? {
        Body::Signed(output) => {
            missing = output.missing;
            output
                .result
                .map_or_else(Outcome::Abort, Outcome::Signature)
        }
        Body::Ignored(refusal) => Outcome::Ignored(*refusal),
        Body::Tuple(tuple) => Outcome::Tuple(tuple.take().expose()),

        Body::Answered => Outcome::Share,
        Body::Unanswered(party) => {
            who = Some(Address::Party(*party));
            Outcome::Pending
        }
        _ => return None,
    };
    Some(Output {
        who: who?,
        outcome,
        missing,
    })
}
