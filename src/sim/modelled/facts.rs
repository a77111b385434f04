//! What an environment can tell of a model's run.
//!
//! The inputs and the adversary's coins are the same in all runs, so a leak shows as something that is
//! constant in the real world and not in the ideal one. Pilot runs suggest such constants. They prove
//! nothing: each suggestion is one more fact for independent samples to test.

use super::{
    relations::{self, Coefficient, Relation},
    values::{abridged, entries, entry_in_words},
    world::Record,
};
use crate::sim::{scripted::shape, view::SetupMessage};
use crate::{
    crypto::{
        codec::{Wire, decode_with},
        fields::Kind,
    },
    sim::terms::Check,
    uc::{PartyId, PartySet, Tag},
};
use blstrs::Scalar;
use itertools::Itertools;
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    rc::Rc,
};

/// Relations are sought among this many values, which takes as many pilot runs.
pub const MOST_VALUES: usize = 96;
/// With this many runs more than values, a relation among bits is seldom chance.
const SPARE_RUNS: usize = 8;

/// Where a value is seen. The order makes a relation explain an output by the messages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Message {
        tag: Tag,
        from: PartyId,
        to: PartyId,
        /// Whether a hybrid has sent it, on the channel of `from`.
        is_a_hybrids: bool,
    },
    /// From the oracle to a corrupt party, by its number from 0.
    Answer(PartyId, usize),
    /// What a corrupt party's code computes from its view.
    CorruptOutput(PartyId),
    Output(PartyId),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    /// First, so that a cut at [`MOST_VALUES`] keeps the start of every list.
    index: usize,
    source: Source,
    field: String,
    kind: Kind,
    is_in_a_list: bool,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = if self.is_in_a_list {
            format!("[{}]", self.index)
        } else {
            String::new()
        };
        let field = format!("`{}{index}`", self.field);
        match self.source {
            Source::Message {
                tag,
                to,
                is_a_hybrids: true,
                ..
            } => write!(f, "{field} of {tag} to {to}"),
            Source::Message { tag, from, to, .. } => write!(f, "{field} of {from}'s {tag} to {to}"),
            Source::Answer(party, index) => write!(
                f,
                "the result of hash number {} in the code of the corrupt {party}",
                index + 1
            ),
            Source::CorruptOutput(party) => write!(
                f,
                "the output {field} that the code of the corrupt {party} returns"
            ),
            Source::Output(party) => write!(f, "{party}'s output {field}"),
        }
    }
}

/// What a fact is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// The honest parties' outputs and aborts alone.
    Outputs,
    /// How those fit the adversary's view.
    Fit,
    /// The adversary's view alone.
    View,
}

impl Subject {
    pub fn check(self) -> (Check, &'static str) {
        match self {
            Self::Outputs => (Check::SameOutcomes, "outputs"),
            Self::Fit => (Check::SameRelations, "fit"),
            Self::View => (Check::SameMessages, "view"),
        }
    }

    fn of(names: &[&Name]) -> Self {
        match names
            .iter()
            .map(|name| matches!(name.source, Source::Output(_)))
            .all_equal_value()
        {
            Ok(true) => Self::Outputs,
            Ok(false) => Self::View,
            Err(_) => Self::Fit,
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub subject: Subject,
    pub clause: String,
    /// Which of the pilot runs' suggestions it is.
    pub suggestion: Option<usize>,
}

/// The values of one run.
pub struct Seen(BTreeMap<Name, Vec<u8>>);

impl Seen {
    pub fn of(record: &Record, corrupt: PartySet) -> Self {
        let received = to_the_adversary(record, corrupt).map(
            |(
                _,
                SetupMessage {
                    from,
                    to,
                    packet,
                    helper,
                    ..
                },
            )| {
                (
                    Source::Message {
                        tag: packet.tag,
                        from: *from,
                        to: *to,
                        is_a_hybrids: helper.is_some(),
                    },
                    &packet.content,
                )
            },
        );
        let answers = record.answers.iter().flat_map(|(&party, answers)| {
            answers
                .iter()
                .enumerate()
                .map(move |(index, answer)| (Source::Answer(party, index), answer))
        });
        let worked_out = record
            .corrupt_outputs
            .iter()
            .map(|(&party, output)| (Source::CorruptOutput(party), output));
        let outputs = record
            .outputs()
            .filter_map(|(party, output)| Some((Source::Output(party), output?)));
        let mut values = BTreeMap::new();
        for (source, content) in received.chain(answers).chain(worked_out).chain(outputs) {
            for field in &content.fields {
                for (index, entry) in entries(content, field)
                    .into_iter()
                    .enumerate()
                    .take(MOST_VALUES)
                {
                    let name = Name {
                        index,
                        source,
                        field: field.name.clone(),
                        kind: field.kind,
                        is_in_a_list: field.count > 1,
                    };
                    values.insert(name, entry);
                }
            }
        }
        Self(values)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn pilot_runs(&self) -> usize {
        self.count().min(MOST_VALUES) + SPARE_RUNS
    }

    fn scalar(&self, name: &Name) -> Option<Scalar> {
        decode_with(self.0.get(name)?, Scalar::read).ok()
    }

    /// An XOR of longer values is also an XOR of their lowest bits.
    fn low_bit(&self, name: &Name) -> Option<bool> {
        Some(self.0.get(name)?.last()? & 1 == 1)
    }
}

fn to_the_adversary(
    record: &Record,
    corrupt: PartySet,
) -> impl Iterator<Item = &(u64, SetupMessage)> {
    let messages = record.messages.iter();
    messages
        .filter(move |(_, message)| corrupt.contains(message.to) && !corrupt.contains(message.from))
}

type Test = Box<dyn Fn(&Seen) -> bool>;

/// The facts that pilot runs have suggested.
#[derive(Default)]
pub struct Suggestions(Vec<(Fact, Test)>);

impl Suggestions {
    /// Adds what holds in those of one world's runs that have the most values.
    pub fn learn(&mut self, runs: &[Seen]) {
        let Some(fullest) = runs.iter().max_by_key(|run| run.count()) else {
            return;
        };
        let runs = runs
            .iter()
            .filter(|run| run.0.keys().eq(fullest.0.keys()))
            .collect_vec();
        let mut varying = Vec::new();
        for name in fullest.0.keys() {
            // A long value that comes twice is far from random, even if it does not come always.
            let values = runs.iter().map(|run| &run.0[name]).sorted();
            let (count, value) = values
                .dedup_with_count()
                .max()
                .expect("the fullest run is among them");
            if name.kind != Kind::Bit && count > 1 {
                let clause = format!("{name} is {}", abridged(&entry_in_words(value)));
                let (own, value) = (name.clone(), value.clone());
                self.add(
                    &[name],
                    clause,
                    Box::new(move |run| run.0.get(&own) == Some(&value)),
                );
            }
            varying.extend((count < runs.len()).then_some(name));
        }
        let varying = &self.without_copies(&runs, &varying[..varying.len().min(MOST_VALUES)]);
        let scalars = varying
            .iter()
            .copied()
            .filter(|name| name.kind == Kind::Scalar)
            .collect_vec();
        self.relate(&runs, &scalars, Seen::scalar, "a linear relation ties");
        self.relate(
            &runs,
            varying,
            Seen::low_bit,
            "an XOR is fixed, of the lowest bits of",
        );
    }

    /// A value that is always an earlier one is told as that, and need not be in any other relation.
    fn without_copies<'a>(&mut self, runs: &[&Seen], names: &[&'a Name]) -> Vec<&'a Name> {
        let mut originals: Vec<&Name> = Vec::new();
        for &name in names {
            let is_copied = |other: &&&Name| runs.iter().all(|run| run.0[name] == run.0[**other]);
            match originals.iter().find(is_copied) {
                None => originals.push(name),
                Some(&original) => {
                    let pair = [original.clone(), name.clone()];
                    let test = move |run: &Seen| {
                        run.0
                            .get(&pair[0])
                            .is_some_and(|value| run.0.get(&pair[1]) == Some(value))
                    };
                    self.add(
                        &[original, name],
                        format!("{name} equals {original}"),
                        Box::new(test),
                    );
                }
            }
        }
        originals
    }

    fn relate<T: Coefficient + 'static>(
        &mut self,
        runs: &[&Seen],
        names: &[&Name],
        value: fn(&Seen, &Name) -> Option<T>,
        words: &str,
    ) {
        let column = |name: &&Name| {
            runs.iter()
                .map(|run| value(run, name).unwrap_or(T::NOUGHT))
                .collect()
        };
        let owned: Rc<[Name]> = names.iter().copied().cloned().collect();
        for relation in relations::find(&names.iter().map(column).collect_vec()) {
            let Relation { weights, .. } = &relation;
            let tied = weights
                .iter()
                .map(|&(column, _)| names[column])
                .collect_vec();
            let owned = owned.clone();
            let test = move |run: &Seen| relation.holds(|column| value(run, &owned[column]));
            self.add(
                &tied,
                format!("{words} {}", tied.iter().join(" and ")),
                Box::new(test),
            );
        }
    }

    fn add(&mut self, names: &[&Name], clause: String, test: Test) {
        let fact = Fact {
            subject: Subject::of(names),
            clause,
            suggestion: Some(self.0.len()),
        };
        self.0.push((fact, test));
    }

    /// All that is true of a run.
    pub fn facts(&self, record: &Record, corrupt: PartySet) -> BTreeSet<Fact> {
        let seen = Seen::of(record, corrupt);
        let plain = |subject, clause| Fact {
            subject,
            clause,
            suggestion: None,
        };
        let aborts = record
            .endings
            .iter()
            .filter(|(_, ending)| ending.result.is_err())
            .map(|(party, ending)| {
                let phase = if ending.is_in_second_phase {
                    " in the second phase"
                } else {
                    ""
                };
                plain(Subject::Outputs, format!("{party} aborts{phase}"))
            });
        let overlooked = record.overlooked.iter().map(|(party, reason)| {
            plain(
                Subject::View,
                format!("the corrupt {party} finds its check for {reason} failing"),
            )
        });
        // The round counts, or a simulator could wait for what a rushing adversary is about to say.
        let messages = to_the_adversary(record, corrupt).map(|(round, message)| {
            let SetupMessage {
                from,
                to,
                packet,
                helper,
                ..
            } = message;
            let from = helper.map_or(from.to_string(), |hybrid| {
                format!("{}, on behalf of {from},", hybrid.0)
            });
            let (tag, shape) = (packet.tag, shape(&packet.content));
            plain(
                Subject::View,
                format!("{to} gets {tag} from {from} in round {round}, with {shape}"),
            )
        });
        let outputs = record.outputs().filter_map(|(party, output)| {
            Some(plain(
                Subject::Outputs,
                format!("{party} outputs {}", shape(output?)),
            ))
        });
        let bits = seen.0.iter().filter(|(name, _)| name.kind == Kind::Bit);
        let bits =
            bits.map(|(name, bit)| plain(Subject::of(&[name]), format!("{name} is {}", bit[0])));
        let suggested = self
            .0
            .iter()
            .filter(|(_, test)| test(&seen))
            .map(|(fact, _)| fact.clone());
        let allowed = record.is_allowed.filter(|&is_allowed| is_allowed).map(|_| {
            let clause =
                "the box allows the outputs, with those that the corrupt parties' code returns";
            plain(Subject::Fit, clause.into())
        });
        aborts
            .chain(allowed)
            .chain(overlooked)
            .chain(messages)
            .chain(outputs)
            .chain(bits)
            .chain(suggested)
            .collect()
    }
}
