//! What an environment can tell of a model's run.
//!
//! The inputs and the adversary's coins are the same in all runs, so a leak shows as something that is
//! constant in the real world and not in the ideal one. Pilot runs suggest such constants. They prove
//! nothing: each suggestion is one more fact for independent samples to test.

use super::{
    relations::{self, Coefficient, Relation},
    seen::{MOST_VALUES, Name, Place, Seen, Source, to_the_adversary},
    values::{abridged, entry_in_words},
    world::Record,
};
use crate::{
    crypto::fields::Kind,
    sim::{scripted::shape, terms::Check, view::SetupMessage},
    uc::PartySet,
};
use itertools::Itertools;
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    sync::Arc,
};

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
            .map(|name| matches!(name.place.source, Source::Output(_)))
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
    pub clause: Arc<str>,
    /// Which of the pilot runs' suggestions it is.
    pub suggestion: Option<usize>,
}

fn plain(subject: Subject, clause: String) -> Fact {
    Fact {
        subject,
        clause: clause.into(),
        suggestion: None,
    }
}

type Test = Box<dyn Fn(&Seen) -> bool>;

/// The facts that pilot runs have suggested.
#[derive(Default)]
pub struct Suggestions {
    tests: Vec<(Fact, Test)>,
    /// That each digit is 0, that it is 1, and that it is 2. To word them anew would take longer than a run.
    digits: RefCell<BTreeMap<Place, Vec<[Fact; 3]>>>,
}

impl Suggestions {
    /// Adds what holds in those of one world's runs that have the most values.
    pub fn learn(&mut self, runs: &[Seen]) {
        let Some(fullest) = runs.iter().max_by_key(|run| run.count()) else {
            return;
        };
        let runs = runs
            .iter()
            .filter(|run| run.shape().eq(fullest.shape()))
            .collect_vec();
        let (names, mut varying) = (fullest.names(), Vec::new());
        for name in &names {
            // A long value that comes twice is far from random, even if it does not come always.
            let values = runs.iter().filter_map(|run| run.get(name)).sorted();
            let (count, value) = values
                .dedup_with_count()
                .max()
                .expect("the fullest run is among them");
            if name.place.kind.radix().is_none() && count > 1 {
                let clause = format!("{name} is {}", abridged(&entry_in_words(value)));
                let (own, value) = (name.clone(), value.to_vec());
                self.add(
                    &[name],
                    clause,
                    Box::new(move |run| run.get(&own) == Some(&value)),
                );
            }
            varying.extend((count < runs.len()).then_some(name));
        }
        for (place, _) in fullest.shape() {
            self.fix_the_rest(&runs, place);
        }
        let varying = &self.without_copies(&runs, &varying[..varying.len().min(MOST_VALUES)]);
        let (trits, others): (Vec<&Name>, Vec<_>) = varying
            .iter()
            .partition(|name| name.place.kind == Kind::Trit);
        let scalars = others
            .iter()
            .copied()
            .filter(|name| name.place.kind == Kind::Scalar)
            .collect_vec();
        self.relate(&runs, &scalars, Seen::scalar, "a linear relation ties");
        self.relate(&runs, &trits, Seen::trit, "a linear relation modulo 3 ties");
        self.relate(
            &runs,
            &others,
            Seen::low_bit,
            "an XOR is fixed, of the lowest bits of",
        );
    }

    /// One fact stands for all that is constant in the rest of a long list.
    fn fix_the_rest(&mut self, runs: &[&Seen], place: &Place) {
        let (rests, place) = (
            runs.iter().map(|run| run.further(place)).collect_vec(),
            place.clone(),
        );
        let is_in = |rest: &[u8], &(offset, byte): &(usize, u8)| rest.get(offset) == Some(&byte);
        let fixed = rests[0]
            .iter()
            .copied()
            .enumerate()
            .filter(|byte| rests.iter().all(|rest| is_in(rest, byte)))
            .collect_vec();
        if !fixed.is_empty() {
            let name = Name {
                index: MOST_VALUES,
                place: place.clone(),
            };
            let clause = format!("the list is as in one world's pilot runs, from {name} on");
            self.add(
                &[&name],
                clause,
                Box::new(move |run| fixed.iter().all(|byte| is_in(run.further(&place), byte))),
            );
        }
    }

    /// A value that is always an earlier one is told as that, and need not be in any other relation.
    fn without_copies<'a>(&mut self, runs: &[&Seen], names: &[&'a Name]) -> Vec<&'a Name> {
        let mut originals: Vec<&Name> = Vec::new();
        for &name in names {
            let is_copied = |other: &&&Name| runs.iter().all(|run| run.get(name) == run.get(other));
            match originals.iter().find(is_copied) {
                None => originals.push(name),
                Some(&original) => {
                    let pair = [original.clone(), name.clone()];
                    let test = move |run: &Seen| {
                        run.get(&pair[0])
                            .is_some_and(|value| run.get(&pair[1]) == Some(value))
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
            clause: clause.into(),
            suggestion: Some(self.tests.len()),
        };
        self.tests.push((fact, test));
    }

    fn of_digits(&self, seen: &Seen) -> Vec<Fact> {
        let (mut worded, mut facts) = (self.digits.borrow_mut(), Vec::new());
        for (place, digits) in seen.digits() {
            let possible = worded.entry(place.clone()).or_default();
            for index in possible.len()..digits.len() {
                let name = Name {
                    index,
                    place: place.clone(),
                };
                possible.push(
                    [0, 1, 2]
                        .map(|digit| plain(Subject::of(&[&name]), format!("{name} is {digit}"))),
                );
            }
            facts.extend(
                possible
                    .iter()
                    .zip(digits)
                    .map(|(possible, &digit)| possible[usize::from(digit)].clone()),
            );
        }
        facts
    }

    /// All that is true of a run.
    pub fn facts(&self, record: &Record, corrupt: PartySet) -> BTreeSet<Fact> {
        let seen = Seen::of(record, corrupt);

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
        let suggested = self
            .tests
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
            .chain(self.of_digits(&seen))
            .chain(suggested)
            .collect()
    }
}
