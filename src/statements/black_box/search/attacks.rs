//! The attacks that suggest themselves on what a corrupt party has sent in one round.

use super::{
    super::{
        scenario::file::{BlackBoxAction, Deed, Order, Trick},
        wire::{
            message::{Field, Message, ROOT, Recipient},
            tree::Node,
        },
    },
    attack::{Attack, Rank, earlier, pattern},
    exchange::Exchange,
};
use crate::sim::tamper::Moment;
use itertools::Itertools;
use serde_json::{Value, json};
use std::hash::Hash;

const MOST_FIELDS: usize = 48;

impl Exchange<'_> {
    /// On all of the round's messages together, on each by itself, and on each of their fields.
    pub fn attacks(&self, is_wanted: impl Fn(&Message) -> bool) -> Vec<Attack> {
        let several = self.sent.len() > 1;
        let mut attacks =
            if !self.sent.is_empty() && self.sent.iter().all(|message| is_wanted(message)) {
                self.on_the_round()
            } else {
                Vec::new()
            };
        for (index, message) in samples(self.sent.clone(), |message| self.shape(message))
            .filter(|(_, message)| is_wanted(message))
        {
            let nth = several.then_some(index as u64 + 1);
            let mut add = |bytes, field: Option<&String>, actions: Vec<(Rank, BlackBoxAction)>| {
                let aimed = |(rank, action)| {
                    self.attack(
                        rank,
                        bytes,
                        BlackBoxAction {
                            nth,
                            field: field.cloned(),
                            ..action
                        },
                    )
                };
                attacks.extend(actions.into_iter().map(aimed));
            };
            add(
                message.bytes.len(),
                None,
                self.on_a_message(message, several),
            );
            for (_, field) in
                samples(message.parts(self.format), |field| pattern(&field.name)).take(MOST_FIELDS)
            {
                let bytes = if let Node::Bytes(bytes) = &field.value {
                    bytes.len()
                } else {
                    8
                };
                add(bytes, Some(&field.name), self.on_a_field(message, &field));
            }
        }
        attacks
    }

    fn other_than_the_victim(&self) -> Option<u64> {
        let third = self
            .heard
            .iter()
            .map(|message| message.from)
            .find(|&other| other != self.victim);
        third.map(|other| other.number().into())
    }

    fn on_the_round(&self) -> Vec<Attack> {
        use Trick::*;
        let tamper = |how| self.tamper(how);
        let onward = |action| BlackBoxAction {
            onward: Some(true),
            ..self.to_all(action)
        };
        let replay = |from| BlackBoxAction {
            from: Some(from),
            ..tamper(Replay)
        };
        let relabel = self.other_than_the_victim().map(|other| BlackBoxAction {
            posing_as: Some(other),
            ..tamper(Relabel)
        });
        let bytes = self.sent[0].bytes.len();

        let mut actions = [Drop, Silence, Delay, Duplicate, Truncate, Extend, Empty]
            .map(tamper)
            .to_vec();
        actions.extend(
            [Flip, Zero, Random]
                .map(tamper)
                .into_iter()
                .filter(|_| bytes > 0),
        );
        actions.extend(
            [Silence, Zero]
                .map(|how| self.to_all(tamper(how)))
                .into_iter()
                .filter(|_| self.recipients.len() > 1),
        );
        actions.extend((self.phase == "keygen").then(|| tamper(Twin)));
        let reflect = self
            .heard
            .iter()
            .any(|message| message.from == self.victim)
            .then(|| tamper(Reflect));
        actions.extend(reflect.clone().into_iter().chain(relabel.clone()));
        let repeated = self.previous.map(|round| replay(Moment::Round(round)));
        actions.extend(
            repeated
                .clone()
                .into_iter()
                .chain(repeated.map(|action| also(Order::Before, action))),
        );
        // A party that copies another one or its own past throughout is consistent.
        if self.previous.is_none() {
            actions.extend(reflect.into_iter().chain(relabel).map(onward));
            actions.extend(
                (self.phase == "refresh").then(|| onward(replay("keygen".to_string().into()))),
            );
            actions.extend(
                (self.phase != "keygen").then(|| onward(replay(earlier(self.phase).into()))),
            );
            let has_a_tree = self.sent[0].tree(self.format).is_some();
            actions.push(onward(BlackBoxAction {
                field: has_a_tree.then(|| ROOT.into()),
                ..tamper(Zero)
            }));
        } else if self.phase != "keygen" {
            actions.push(replay(earlier(self.phase).into()));
        }
        actions
            .into_iter()
            .map(|action| self.attack(Rank::Routine, bytes, action))
            .collect()
    }

    /// Another message beside it must not take its place, or be counted twice.
    fn on_a_message(
        &self,
        message: &Message,
        is_one_of_several: bool,
    ) -> Vec<(Rank, BlackBoxAction)> {
        use Trick::*;
        let tamper = |how| self.tamper(how);
        let mut actions = Vec::new();
        if is_one_of_several {
            actions.extend(
                [Drop, Delay, Duplicate, Truncate, Empty].map(|how| (Rank::Routine, tamper(how))),
            );
            actions.extend([Extend, Zero, Random].map(|how| (Rank::Thorough, tamper(how))));
        }
        if self.phase == "keygen" {
            // Later on, a twin may have given up.
            let rank = if self.round <= 2 {
                Rank::Routine
            } else {
                Rank::Thorough
            };
            actions.extend(
                [tamper(Borrow), also(Order::After, tamper(Borrow))].map(|action| (rank, action)),
            );
            actions.push((Rank::Thorough, also(Order::Before, tamper(Borrow))));
            actions.extend(
                (message.to != Recipient::All)
                    .then(|| (Rank::Thorough, self.to_all(tamper(Borrow)))),
            );
        }
        if let Some(other) = self.other_than_the_victim() {
            let relabel = BlackBoxAction {
                posing_as: Some(other),
                ..tamper(Relabel)
            };
            actions.extend(
                [Order::Before, Order::After]
                    .map(|order| (Rank::Thorough, also(order, relabel.clone()))),
            );
        }
        actions
    }

    fn on_a_field(&self, message: &Message, field: &Field) -> Vec<(Rank, BlackBoxAction)> {
        use Trick::*;
        let tamper = |how| self.tamper(how);
        let set = |value: Value| BlackBoxAction {
            value: Some(value),
            ..tamper(Set)
        };
        let by = |by, how| BlackBoxAction {
            by: Some(by),
            ..tamper(how)
        };
        let theirs = |other: &&Message| {
            Some((
                other.from,
                other
                    .field(&field.name, self.format)
                    .ok()
                    .filter(|_| other.is_like(message))?
                    .value,
            ))
        };
        let (senders, others): (Vec<_>, Vec<_>) = self
            .heard
            .iter()
            .filter_map(theirs)
            .unique_by(|(sender, _)| *sender)
            .unzip();
        let is_personal = others.iter().any(|other| *other != field.value);
        let relabel = senders
            .last()
            .filter(|_| is_personal || field.declared.is_some())
            .map(|other| BlackBoxAction {
                posing_as: Some(other.number().into()),
                ..tamper(Relabel)
            });
        let is_algebraic = field.kind(&others, self.format.curve).is_algebraic();
        let is_a_name = !looks_random(field);

        let (mut routine, mut thorough) = (Vec::new(), vec![tamper(Remove)]);
        match &field.value {
            Node::List(entries) if entries.is_empty() => {
                thorough.extend([0, self.victim.number(), u8::MAX].map(|entry| set(json!([entry]))))
            }
            Node::List(_) => {
                routine.extend([Empty, Truncate, Extend, Reverse].map(tamper));
                thorough.extend(
                    [Empty, Truncate, Extend]
                        .map(|how| self.to_all(tamper(how)))
                        .into_iter()
                        .filter(|_| message.to != Recipient::All),
                );
                thorough.extend([by(2, Repeat), by(300, Repeat), tamper(Zero)]);
                routine.extend(
                    field
                        .declared
                        .into_iter()
                        .flat_map(|_| [Flip, Zero, Add].map(tamper)),
                );
            }
            Node::Map(_) => thorough.extend([Empty, Zero].map(tamper)),
            Node::Text(_) => thorough.extend([Empty, Extend].map(tamper)),
            Node::Flag(_) => routine.push(tamper(Flip)),
            Node::Bytes(bytes) if bytes.is_empty() => routine.push(tamper(Extend)),
            Node::Bytes(_) | Node::Number(_) => {
                routine.extend([Zero, Add].map(tamper).into_iter().chain(relabel.clone()));
                if field.declared.is_some() {
                    &mut routine
                } else {
                    &mut thorough
                }
                .push(tamper(Flip));
                thorough.extend([
                    tamper(Random),
                    also(Order::Before, tamper(Add)),
                    self.to_all(tamper(Add)),
                    self.to_all(tamper(Zero)),
                ]);
                if let Node::Bytes(_) = field.value {
                    thorough.extend(
                        [Empty, Truncate, Extend]
                            .map(tamper)
                            .into_iter()
                            .chain([set(json!(-1))]),
                    );
                }
                if is_algebraic {
                    routine.extend((!others.is_empty()).then(|| self.to_all(tamper(Cancel))));
                    routine.push(self.to_all(tamper(OffGroup)));
                    thorough.extend([tamper(Negate), self.to_all(tamper(Negate))]);
                }
                if is_a_name {
                    let extremes = [
                        self.victim.number().into(),
                        self.parties as u64 + 1,
                        255,
                        256,
                        65_535,
                        1 << 31,
                        (1 << 32) - 1,
                        u64::MAX,
                    ];
                    thorough.extend(
                        extremes
                            .map(|number| set(json!(number)))
                            .into_iter()
                            .chain([by(-1, Add), by(256, Add), by(65_536, Add)]),
                    );
                    routine.push(set(json!(-1)));
                    // Its own message under another's name, as well as under its own.
                    routine.extend(relabel.iter().flat_map(|relabel| {
                        [Order::Before, Order::After].map(|order| also(order, relabel.clone()))
                    }));
                    thorough.extend(
                        [Some(tamper(Zero)), relabel.clone()]
                            .into_iter()
                            .flatten()
                            .map(|action| BlackBoxAction {
                                onward: Some(true),
                                ..self.to_all(action)
                            }),
                    );
                } else {
                    routine.push(also(Order::After, tamper(Add)));
                }
            }
            _ => {}
        }
        if is_personal {
            thorough.extend(relabel.map(|relabel| self.to_all(relabel)));
            thorough.extend(senders.contains(&self.victim).then(|| tamper(Reflect)));
        }
        thorough.push(match self.phase {
            "keygen" => tamper(Borrow),
            phase => BlackBoxAction {
                from: Some(earlier(phase).into()),
                ..tamper(Replay)
            },
        });
        // The suite gives a value that is only guessed at one try.
        if field.declared.is_none() && field.name.ends_with(']') && !is_a_name {
            thorough.extend(routine.extract_if(.., |action| *action != tamper(Add)));
        }
        let ranked = |rank, actions: Vec<_>| actions.into_iter().map(move |action| (rank, action));
        ranked(Rank::Routine, routine)
            .chain(ranked(Rank::Thorough, thorough))
            .collect()
    }

    /// Attacks that may set off complaints: a wrong value in each message, as it is sent or as it is heard.
    pub fn provocations(&self) -> Vec<Attack> {
        let heard = self
            .heard
            .iter()
            .filter(|message| message.from == self.victim)
            .copied()
            .collect_vec();
        let mut attacks = Vec::new();
        for (messages, is_heard) in [(&self.sent, false), (&heard, true)] {
            for (index, message) in messages
                .iter()
                .enumerate()
                .unique_by(|(_, message)| self.shape(message))
            {
                // A value that all send alike, such as the session's name, only gets the message thrown out.
                let is_personal = |field: &Field| {
                    let mut others = self
                        .sent
                        .iter()
                        .chain(&self.heard)
                        .filter(|other| other.from != message.from);
                    !others.any(|other| {
                        other
                            .field(&field.name, self.format)
                            .is_ok_and(|theirs| theirs.value == field.value)
                    })
                };
                let fields = message.parts(self.format).into_iter().take(MOST_FIELDS);
                let names = fields
                    .filter(looks_random)
                    .filter(is_personal)
                    .map(|field| field.name)
                    .collect_vec();
                for field in [names.first(), names.last()].into_iter().dedup() {
                    let mut action = BlackBoxAction {
                        nth: (messages.len() > 1).then_some(index as u64 + 1),
                        field: field.cloned(),
                        ..self.tamper(if field.is_some() {
                            Trick::Add
                        } else {
                            Trick::Drop
                        })
                    };
                    if is_heard {
                        (action.kind, action.sender) =
                            (Deed::Mishear, action.to.take().map(|victims| victims[0]));
                    }
                    attacks.push(Attack {
                        is_covered_up: false,
                        ..self.attack(Rank::Routine, 0, action)
                    });
                }
            }
        }
        attacks
    }
}

fn also(order: Order, action: BlackBoxAction) -> BlackBoxAction {
    BlackBoxAction {
        also: Some(order),
        ..action
    }
}

/// The first three and the last of each kind, with their indices.
fn samples<T, K: Hash + Eq, F: Fn(&T) -> K>(
    all: Vec<T>,
    kind: F,
) -> impl Iterator<Item = (usize, T)> + use<T, K, F> {
    let kinds = all.iter().map(kind).zip(0..).into_group_map().into_values();
    let sampled = kinds
        .flat_map(|alike: Vec<usize>| {
            alike
                .iter()
                .take(3)
                .chain(alike.last())
                .copied()
                .collect_vec()
        })
        .collect_vec();
    all.into_iter()
        .enumerate()
        .filter(move |(index, _)| sampled.contains(index))
}

/// Whether it is long and not mostly zeros, as a share or a hash is, and unlike a party's number.
fn looks_random(field: &Field) -> bool {
    let bytes = field.value.long_bytes().unwrap_or_default();
    bytes.iter().filter(|&&byte| byte != 0).count() > 8
}
