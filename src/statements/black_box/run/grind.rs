//! A rushing party that tries several copies of itself, and goes on with the one whose key it likes best.
//!
//! It must foresee the key from what it has heard so far. The honest parties are never rewound, since
//! that would show it values that they have only committed to.

use super::{record::Forecast, tamper::counterparts};
use crate::{
    statements::black_box::{
        program::{Instance, Output},
        wire::{
            curve::Sum,
            kind::Kind,
            message::{Format, Message, Recipient},
            tree::Node,
        },
    },
    uc::{Fault, PartySet},
};
use itertools::Itertools;

const CANDIDATES: u64 = 3;
/// The further rounds through which a scout is led.
const LOOKAHEAD: usize = 8;

pub struct Grinder {
    /// After the choice, only the one that was picked.
    pub candidates: Vec<Instance>,
    /// One with each candidate's seed. Looking ahead uses it up.
    pub scouts: Vec<Instance>,
}

impl Grinder {
    pub fn new(start: impl Fn(u64) -> Result<Instance, Fault>) -> Result<Self, Fault> {
        let copies = || (0..CANDIDATES).map(&start).collect::<Result<_, _>>();
        Ok(Self {
            candidates: copies()?,
            scouts: copies()?,
        })
    }

    /// Picks a candidate, unless it has already. Returns what it expects of that one and of no other.
    pub fn choose(&mut self, heard: &[Message], all: PartySet, format: Format) -> Vec<Forecast> {
        let forecast = |mut scout: Instance| {
            let sums = sums(&scout.outbox, heard, format);
            look_ahead(&mut scout, heard, all)
                .into_iter()
                .chain(sums)
                .collect_vec()
        };
        let mut forecasts = self.scouts.drain(..).map(forecast).collect_vec();
        let Some(best) = forecasts.iter().position_min() else {
            return Vec::new();
        };
        self.candidates = vec![self.candidates.swap_remove(best)];
        let mut own = forecasts.swap_remove(best);
        own.retain(|forecast| !forecasts.concat().contains(forecast));
        own
    }
}

/// The key that the scout comes to if the peers' later messages only echo its own.
fn look_ahead(scout: &mut Instance, heard: &[Message], all: PartySet) -> Option<Forecast> {
    let mut inbox = heard.to_vec();
    scout.outbox.clear();
    for _ in 0..LOOKAHEAD {
        for output in scout.hear(&inbox).outputs {
            if let Output::Key { public_key } = output {
                return Some(Forecast::Key(public_key));
            }
        }
        let echoes = |message: Message| {
            let to = if message.to == Recipient::All {
                Recipient::All
            } else {
                Recipient::One(message.from)
            };
            let peers = all.iter().filter(|&peer| message.reaches(peer));
            peers
                .map(|from| Message {
                    from,
                    to,
                    ..message.clone()
                })
                .collect_vec()
        };
        inbox = scout.outbox.drain(..).flat_map(echoes).collect();
    }
    None
}

/// For each point that the party sends, its sum with the other parties'. In most DKGs one is the key.
fn sums(own: &[Message], heard: &[Message], format: Format) -> Vec<Forecast> {
    let mut sums = Vec::new();
    for message in own {
        for field in message.parts(format) {
            let theirs = counterparts(message, heard)
                .filter_map(|other| other.field(&field.name, format).ok());
            let others = theirs.map(|field| field.value).collect_vec();
            let terms = others
                .iter()
                .chain([&field.value])
                .filter_map(Node::long_bytes)
                .collect_vec();
            if let (Kind::Point(curve), Some(point)) =
                (field.kind(&others, format.curve), terms.last())
            {
                let plus = &terms.iter().map(Vec::as_slice).collect_vec();
                sums.extend(
                    curve
                        .sum(
                            Sum {
                                plus,
                                ..Sum::default()
                            },
                            point.len(),
                        )
                        .map(Forecast::Sum),
                );
            }
        }
    }
    sums
}
