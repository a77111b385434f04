//! A network as a user describes it, and the time that a run would take on it.

use crate::{
    protocols::interfaces::{Entry, Port},
    uc::{ByParty, PartyId, PartySet, Payload},
};
use std::{collections::BTreeMap, time::Duration};

/// Each pair has a link of its own, with this latency and bandwidth in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Network {
    /// One way.
    pub latency: Option<Duration>,
    pub bits_per_second: Option<f64>,
}

impl Network {
    pub fn is_described(self) -> bool {
        self != Self::default()
    }

    /// How long these bytes occupy a link.
    pub fn transmission(self, bytes: u64) -> Duration {
        self.bits_per_second.map_or(Duration::ZERO, |rate| {
            Duration::from_secs_f64(8.0 * bytes as f64 / rate)
        })
    }
}

#[derive(Default)]
struct Round {
    work: ByParty<Duration>,
    /// For MP-SPDZ, whose links a relay has really slowed.
    wait: Duration,
    bytes: BTreeMap<(PartyId, Port), u64>,
}

/// What the hosted parties did in each round.
pub struct Timeline(BTreeMap<u64, Round>);

impl Timeline {
    pub fn of(hosted: PartySet, log: &[Entry]) -> Self {
        let mut rounds = BTreeMap::<_, Round>::new();
        for entry in log {
            let round = rounds.entry(entry.round).or_default();
            match entry.frame.from {
                Port::Party(_, party) if hosted.contains(party) => {
                    *round.work.entry(party).or_default() += entry.work;
                    if entry.frame.body.on_the_wire().is_some() {
                        *round.bytes.entry((party, entry.frame.to)).or_default() +=
                            entry.bytes as u64;
                    }
                }
                Port::Helper(_) => round.wait += entry.work,
                _ => {}
            }
        }
        Self(rounds)
    }

    /// The rounds in which a message crosses the network.
    pub fn trips(&self) -> u64 {
        self.0
            .values()
            .filter(|round| !round.bytes.is_empty())
            .count() as u64
    }

    /// Each round takes the slowest party's work, the fullest link's transmission, and the latency.
    pub fn duration_on(&self, network: Network) -> Duration {
        let duration = |round: &Round| {
            let work = round.work.values().copied().max().unwrap_or_default();
            let travel =
                round.bytes.values().max().map(|&bytes| {
                    network.transmission(bytes) + network.latency.unwrap_or_default()
                });
            work + round.wait + travel.unwrap_or_default()
        };
        self.0.values().map(duration).sum()
    }
}
