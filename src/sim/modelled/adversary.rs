//! The corrupt parties of a model. They run the protocol's code, and the scenario's actions and script
//! change what they send.

use super::values::used_fields;
use crate::sim::{
    script::{Fallible, algebra::COSTLY},
    scripted::{HASHES, RandomOracle, question},
};
use crate::{
    crypto::{
        Trit,
        fields::{Encoded, Field, Kind},
    },
    sim::{
        script::{
            DISTINGUISH, Dialect, Interpreter, Meter, Results, SETUP_ROUND,
            setup::{self, Handle},
        },
        tamper::{Tamper, Tamperer},
        view::{SetupMessage, SetupView},
    },
    uc::{ByParty, PartyId, PartySet, Tape},
};
use itertools::Itertools;
use rhai::{Array, Dynamic, Engine, Map};
use std::{collections::BTreeSet, rc::Rc};

/// What a scenario makes the corrupt parties do.
#[derive(Clone, Default)]
pub struct Strategy {
    pub attacks: ByParty<&'static str>,
    pub tampers: Vec<Tamper>,
    pub script: Option<String>,
}

pub fn dialect() -> Dialect {
    Dialect {
        extend,
        entries: vec![(SETUP_ROUND, None), (DISTINGUISH, None)],
    }
}

const ORACLE: &str = "oracle";

fn extend(engine: &mut Engine, meter: &Meter) {
    engine.register_get("inputs", |view: &mut Handle| view.results.get("inputs"));
    engine.register_get("returned", |view: &mut Handle| view.results.get("returned"));
    for (name, answer) in HASHES {
        let meter = meter.clone();
        engine.register_fn(
            name,
            move |view: &mut Handle, purpose: &str, inputs: Dynamic| -> Fallible<Dynamic> {
                meter.charge(COSTLY);
                let oracle: RandomOracle = view.results.get(ORACLE)?.cast();
                Ok(answer(question(oracle.hash(purpose), &inputs, &meter)?))
            },
        );
    }
}

pub struct Adversary {
    view: SetupView,
    tamperers: ByParty<Tamperer>,
    script: Option<Interpreter>,
    /// The environment's inputs, which it shares with the script, and the oracle.
    known: Map,
    /// The corrupt parties whose twin has taken over.
    twinned: BTreeSet<PartyId>,
    /// Whether anything has been sent other than as the code made it.
    pub has_changed_a_message: bool,
    pub complaints: Vec<String>,
}

impl Adversary {
    pub fn new(
        strategy: &Strategy,
        view: SetupView,
        inputs: &ByParty<Encoded>,
        tape: &Tape,
        oracle: RandomOracle,
    ) -> Self {
        let tamperer = |party| (party, Tamperer::new(party, &strategy.tampers, tape, &[]));
        let inputs = inputs.iter().filter(|_| strategy.script.is_some());
        let inputs: Array = inputs
            .map(|(&party, input)| for_script(party, Some(input)).into())
            .collect();
        Self {
            tamperers: view.corrupt.iter().map(tamperer).collect(),
            script: strategy
                .script
                .as_deref()
                .map(|source| Interpreter::new(source, 0, extend)),
            known: Map::from([
                ("inputs".into(), inputs.into()),
                (ORACLE.into(), Dynamic::from(oracle)),
            ]),
            twinned: BTreeSet::new(),
            has_changed_a_message: false,
            complaints: Vec::new(),
            view,
        }
    }

    pub fn has_twin(&self, party: PartyId) -> bool {
        self.tamperers[&party].twin().is_some()
    }

    pub fn hear(&mut self, message: SetupMessage) {
        self.view.received.push(Rc::new(message));
    }

    /// One round. `made` has each message of the corrupt parties' code, and whether a twin has made it.
    pub fn send(&mut self, made: Vec<(SetupMessage, bool)>) -> Vec<SetupMessage> {
        self.view.round += 1;
        let mut outbox = Vec::new();
        for (mut message, is_twins) in made {
            let tamperer = &self.tamperers[&message.from];
            let twin = tamperer.twin();
            self.twinned.extend(
                twin.filter(|twin| twin.at == message.packet.tag)
                    .map(|twin| twin.party),
            );
            let twins_own = twin
                .filter(|twin| self.twinned.contains(&twin.party))
                .map_or(PartySet::default(), |twin| twin.to);
            if is_twins != twins_own.contains(message.to) {
                continue;
            }
            let answers = |theirs: &&SetupMessage| {
                (theirs.to, theirs.packet.tag) == (message.from, message.packet.tag)
            };
            let heard = self.view.received().filter(answers).collect_vec();
            let sends = tamperer.pass(&mut message, &heard, &mut self.complaints);
            self.has_changed_a_message |= is_twins || !sends || !message.notes.is_empty();
            outbox.extend(sends.then_some(message));
        }
        if let Some(script) = &mut self.script {
            let planned = outbox.clone();
            let known = Results(Rc::new(self.known.clone()));
            self.complaints
                .extend(script.setup_round(&self.view, &mut outbox, known).err());
            for message in &mut outbox {
                let original = planned
                    .iter()
                    .find(|original| original.is_on_the_link_of(message));
                let changes = original.and_then(|original| message.changes_to(original));
                self.has_changed_a_message |= changes.is_some();
                message
                    .notes
                    .extend(changes.map(|changes| format!("the script {changes}")));
            }
            self.has_changed_a_message |= outbox.len() != planned.len();
        }
        outbox
    }

    /// The script's bit, if it has one. An honest party that has aborted has no output.
    pub fn distinguish<'a>(
        &mut self,
        outputs: impl Iterator<Item = (PartyId, Option<&'a Encoded>)>,
        returned: &ByParty<Encoded>,
    ) -> Option<bool> {
        let script = self
            .script
            .as_mut()
            .filter(|script| script.distinguishes())?;
        let entry = |(party, output): (PartyId, Option<&Encoded>)| {
            let mut entry = for_script(party, output);
            entry.insert("outcome".into(), output.map_or("abort", |_| "ok").into());
            Dynamic::from(entry)
        };
        let mut known = self.known.clone();
        known.insert("outputs".into(), outputs.map(entry).collect());
        let returned = returned
            .iter()
            .map(|(&party, output)| entry((party, Some(output))));
        known.insert("returned".into(), returned.collect());
        script.start_clock();
        let view = Handle::new(&self.view, Vec::new()).with(Results(Rc::new(known)));
        let bit = script.distinguish(Dynamic::from(view));
        self.complaints.extend(bit.clone().err());
        Some(bit == Ok(true))
    }
}

fn for_script(party: PartyId, content: Option<&Encoded>) -> Map {
    let mut map = Map::new();
    for content in content.iter() {
        for field @ Field { name, count, .. } in used_fields(content) {
            let entries: Array = match field.kind {
                // To read one trit is to decode them all.
                Kind::Trit => content
                    .unpacked(field)
                    .unwrap_or_default()
                    .iter()
                    .map(|&digit| Dynamic::from(Trit::new(digit)))
                    .collect(),
                _ => (0..*count as i64)
                    .filter_map(|index| setup::field_value(content, name, index).ok())
                    .collect(),
            };
            map.insert(
                name.into(),
                entries
                    .into_iter()
                    .exactly_one()
                    .unwrap_or_else(Dynamic::from_iter),
            );
        }
    }
    map.insert("party".into(), i64::from(party.number()).into());
    map
}
