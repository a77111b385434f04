//! One round of a run, as the corrupt party that is to attack has seen it.

use super::{
    super::{
        run::record::Record,
        scenario::file::{BlackBoxAction, Trick},
        wire::message::{Format, Message, ROOT, Recipient},
    },
    attack::{Attack, Rank, pattern},
};
use crate::{
    sim::{tamper::Moment, terms::name_of},
    uc::{PartyId, PartySet},
};
use itertools::Itertools;
use serde_json::Value;
use std::collections::BTreeMap;

/// What makes two messages the same kind: the round, the tag, the channel, and the fields or the length.
pub type Shape = (&'static str, u64, Option<String>, bool, Vec<String>);

/// What the party sends to its victim and hears from honest parties in one round.
pub struct Exchange<'a> {
    pub phase: &'static str,
    pub round: u64,
    pub party: PartyId,
    /// The lowest of `recipients` or, if the party only listens in this round, of the senders.
    pub victim: PartyId,
    pub recipients: PartySet,
    pub sent: Vec<&'a Message>,
    pub heard: Vec<&'a Message>,
    /// The last round before this one in which it sent its victim something.
    pub previous: Option<u64>,
    is_last: bool,
    pub format: Format,
    pub parties: usize,
}

impl<'a> Exchange<'a> {
    /// In the first phase of each kind.
    pub fn all(record: &'a Record, party: PartyId, honest: PartySet) -> Vec<Self> {
        let mut exchanges = Vec::<Self>::new();
        for (index, phase) in record
            .phases
            .iter()
            .enumerate()
            .unique_by(|(_, phase)| phase.task.name())
        {
            let listeners = honest.and(phase.asked);
            let messages = record
                .messages()
                .filter(|(event, _)| event.phase == Some(index));
            let rounds = messages
                .map(|(event, message)| (record.round_in_phase(event), message))
                .into_group_map();
            let last = rounds.keys().max().copied();
            for (round, messages) in BTreeMap::from_iter(rounds) {
                let (own, mut heard): (Vec<&Message>, Vec<_>) = messages
                    .into_iter()
                    .partition(|message| message.from == party);
                let recipients: PartySet = listeners
                    .iter()
                    .filter(|&to| own.iter().any(|message| message.reaches(to)))
                    .collect();
                heard.retain(|message| message.reaches(party));
                let senders = heard
                    .iter()
                    .map(|message| message.from)
                    .filter(|&from| honest.contains(from));
                let Some(victim) = recipients.iter().chain(senders).next() else {
                    continue;
                };
                let previous = exchanges.iter().rfind(|earlier| {
                    (earlier.phase, earlier.victim) == (phase.task.name(), victim)
                        && !earlier.sent.is_empty()
                });
                exchanges.push(Self {
                    phase: phase.task.name(),
                    round,
                    party,
                    victim,
                    recipients,
                    sent: own
                        .into_iter()
                        .filter(|message| message.reaches(victim))
                        .collect(),
                    heard,
                    previous: previous.map(|earlier| earlier.round),
                    is_last: Some(round) == last,
                    format: record.profile.format(),
                    parties: record.phases[0]
                        .asked
                        .iter()
                        .chain([party])
                        .map(PartyId::number)
                        .max()
                        .map_or(0, usize::from),
                });
            }
        }
        exchanges
    }

    pub fn shape(&self, message: &Message) -> Shape {
        let mut fields = message
            .fields(self.format)
            .iter()
            .map(|field| pattern(&field.name))
            .unique()
            .collect_vec();
        fields.extend(fields.is_empty().then(|| message.bytes.len().to_string()));
        (
            self.phase,
            self.round,
            message.tag.clone(),
            message.to == Recipient::All,
            fields,
        )
    }

    pub fn shapes(&self) -> Vec<Shape> {
        self.sent
            .iter()
            .map(|message| self.shape(message))
            .collect()
    }

    pub fn tamper(&self, how: Trick) -> BlackBoxAction {
        BlackBoxAction {
            party: self.party.number().into(),
            to: Some(vec![self.victim.number().into()]),
            at: Some(Moment::Round(self.round)),
            how: Some(how),
            ..BlackBoxAction::default()
        }
    }

    pub fn to_all(&self, action: BlackBoxAction) -> BlackBoxAction {
        BlackBoxAction {
            to: Some(
                self.recipients
                    .iter()
                    .map(|party| party.number().into())
                    .collect(),
            ),
            ..action
        }
    }

    pub fn attack(&self, rank: Rank, bytes: usize, action: BlackBoxAction) -> Attack {
        let BlackBoxAction {
            party,
            to,
            sender,
            nth,
            how,
            field,
            posing_as,
            value,
            by,
            from,
            also,
            onward,
            ..
        } = &action;
        let peers = match sender {
            Some(sender) => format!("mishears-p{sender}"),
            None => format!(
                "to-{}",
                to.iter()
                    .flatten()
                    .map(|party| format!("p{party}"))
                    .join("")
            ),
        };
        let parts = [
            Some(format!(
                "p{party}-{peers}-{}-{}-{}",
                self.phase,
                self.round,
                name_of(how)
            )),
            nth.filter(|&nth| nth > 1 || field.is_none())
                .map(|nth| format!("m{nth}")),
            field.as_ref().map(|field| {
                field
                    .replace(ROOT, "all")
                    .replace('[', "@")
                    .replace(']', "")
            }),
            posing_as.map(|other| format!("as-p{other}")),
            value
                .as_ref()
                .map(Value::to_string)
                .or(by.map(|by| by.to_string()))
                .map(|number| number.replace('-', "minus-")),
            from.as_ref()
                .filter(|from| from.round().is_none())
                .map(|from| from.name().replace(' ', "-")),
            also.map(|order| format!("also-{}", name_of(&order))),
            onward.map(|_| "onward".into()),
        ];
        let lies = !matches!(
            how,
            Some(Trick::Drop | Trick::Silence | Trick::Delay | Trick::Duplicate)
        );
        Attack {
            name: parts.into_iter().flatten().join("-"),
            phase: self.phase,
            rank,
            bits: 8 * bytes as u64,
            is_covered_up: lies && !self.is_last && self.heard.len() > 1,
            provocation: Vec::new(),
            action,
        }
    }
}
