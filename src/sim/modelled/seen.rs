//! The values of one run that an environment sees, each with its name.

use super::world::Record;
use crate::{
    crypto::{
        Trit,
        codec::{Wire, decode_with},
        fields::{Encoded, Field, Kind},
    },
    sim::view::SetupMessage,
    uc::{PartyId, PartySet, Tag},
};
use blstrs::Scalar;
use itertools::Itertools;
use std::{collections::BTreeMap, fmt};

/// Relations are sought among this many values, which takes as many pilot runs.
pub const MOST_VALUES: usize = 96;
/// Of a longer list, this many further bytes are tested for being constant.
const MOST_FURTHER_BYTES: usize = 1 << 14;
/// With this many runs more than values, a relation among bits is seldom chance.
const SPARE_RUNS: usize = 8;

/// Where a value is seen. The order makes a relation explain an output by the messages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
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

/// One field of one source.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub source: Source,
    field: String,
    pub kind: Kind,
    is_a_list: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    /// First, so that a cut at [`MOST_VALUES`] keeps the start of every list.
    pub index: usize,
    pub place: Place,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = if self.place.is_a_list {
            format!("[{}]", self.index)
        } else {
            String::new()
        };
        let field = format!("`{}{index}`", self.place.field);
        match self.place.source {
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

/// The first entries of a field, one after the other. A digit takes one byte.
struct Entries {
    bytes: Vec<u8>,
    size: usize,
    /// Of the entries after those.
    further: Vec<u8>,
}

impl Entries {
    /// `None` if it has none, or tampering has spoilt it.
    fn of(content: &Encoded, field: &Field) -> Option<Self> {
        let all = content.unpacked(field).filter(|all| !all.is_empty())?;
        let size = all.len() / field.count;
        let (first, further) = all.split_at(field.count.min(MOST_VALUES) * size);
        Some(Self {
            bytes: first.into(),
            size,
            further: further[..further.len().min(MOST_FURTHER_BYTES)].into(),
        })
    }

    fn count(&self) -> usize {
        self.bytes.len() / self.size
    }
}

pub struct Seen(BTreeMap<Place, Entries>);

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
                let place = Place {
                    source,
                    field: field.name.clone(),
                    kind: field.kind,
                    is_a_list: field.count > 1,
                };
                values.extend(Entries::of(content, field).map(|entries| (place, entries)));
            }
        }
        Self(values)
    }

    /// In order.
    pub fn names(&self) -> Vec<Name> {
        let names = self.shape().flat_map(|(place, count)| {
            (0..count).map(|index| Name {
                index,
                place: place.clone(),
            })
        });
        names.sorted().collect()
    }

    pub fn shape(&self) -> impl Iterator<Item = (&Place, usize)> {
        self.0
            .iter()
            .map(|(place, entries)| (place, entries.count()))
    }

    pub fn get(&self, name: &Name) -> Option<&[u8]> {
        let Entries { bytes, size, .. } = self.0.get(&name.place)?;
        bytes.chunks(*size).nth(name.index)
    }

    /// What a list has after its first [`MOST_VALUES`] entries.
    pub fn further(&self, place: &Place) -> &[u8] {
        self.0.get(place).map_or(&[], |entries| &entries.further)
    }

    /// Each field of bits or trits.
    pub fn digits(&self) -> impl Iterator<Item = (&Place, &[u8])> {
        let fields = self
            .0
            .iter()
            .filter(|(place, _)| place.kind.radix().is_some());
        fields.map(|(place, entries)| (place, &entries.bytes[..]))
    }

    pub fn count(&self) -> usize {
        self.0.values().map(Entries::count).sum()
    }

    pub fn pilot_runs(&self) -> usize {
        self.count().min(MOST_VALUES) + SPARE_RUNS
    }

    pub fn scalar(&self, name: &Name) -> Option<Scalar> {
        decode_with(self.get(name)?, Scalar::read).ok()
    }

    pub fn trit(&self, name: &Name) -> Option<Trit> {
        Some(Trit::new(*self.get(name)?.first()?))
    }

    /// An XOR of longer values is also an XOR of their lowest bits.
    pub fn low_bit(&self, name: &Name) -> Option<bool> {
        Some(self.get(name)?.last()? & 1 == 1)
    }
}

pub fn to_the_adversary(
    record: &Record,
    corrupt: PartySet,
) -> impl Iterator<Item = &(u64, SetupMessage)> {
    let messages = record.messages.iter();
    messages
        .filter(move |(_, message)| corrupt.contains(message.to) && !corrupt.contains(message.from))
}
