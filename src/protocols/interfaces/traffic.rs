//! What each party sent, by stage, as read from a router's log.

use super::{
    body::{Body, Entry},
    foreign::Usage,
    places::{Port, Stage},
};
use crate::uc::{Address, ByParty, Cost, PartySet, Payload};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    pub stages: BTreeMap<Stage, BTreeMap<Address, Cost>>,
    /// The part of each party's traffic that MP-SPDZ spent on preprocessing.
    pub preprocessing: ByParty<Cost>,
}

impl Traffic {
    /// The traffic of `parties` and the client. A party's time is its own work, and its wait for
    /// MP-SPDZ and for parties that are not among `parties`.
    pub fn of<'a>(parties: PartySet, log: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut traffic = Self::default();
        let mut rounds = BTreeSet::new();
        for entry in log {
            let stage = match &entry.frame.body {
                Body::Packet(packet) | Body::Call { input: packet, .. } => packet.tag.stage(),

                Body::Replies { tag, .. } => tag.stage(),
                Body::Share(_) | Body::BlindRequest(_) => Stage::Signing,
                Body::Usage(machines) => {
                    traffic.add_usage(machines);
                    continue;
                }
                _ => continue,
            };
            let sender = match entry.frame.from {
                Port::Client => Address::Client,
                Port::Party(_, party) if parties.contains(party) => party.into(),
                _ => {
                    for party in parties.iter() {
                        traffic.cost(stage, party.into()).seconds += entry.work.as_secs_f64();
                    }
                    continue;
                }
            };
            let cost = traffic.cost(stage, sender);
            cost.seconds += entry.work.as_secs_f64();
            if entry.frame.body.on_the_wire().is_some() {
                cost.messages += 1;
                cost.bytes += entry.bytes as u64;
                cost.rounds += u64::from(rounds.insert((sender, entry.round)));
            }
        }
        traffic
    }

    /// A party's machines run side by side. Their time is already in the party's wait for them.
    fn add_usage(&mut self, machines: &[Usage]) {
        let mut together = BTreeMap::<_, Cost>::new();
        for usage in machines {
            for &(stage, cost) in &usage.stages {
                let sum = together.entry((stage, usage.party)).or_default();
                *sum = sum.beside(Cost {
                    seconds: 0.0,
                    ..cost
                });
            }
            let sum = self.preprocessing.entry(usage.party).or_default();
            *sum = sum.beside(usage.preprocessing);
        }
        for ((stage, party), cost) in together {
            *self.cost(stage, party.into()) += cost;
        }
    }

    fn cost(&mut self, stage: Stage, sender: Address) -> &mut Cost {
        self.stages
            .entry(stage)
            .or_default()
            .entry(sender)
            .or_default()
    }
}

/// What MP-SPDZ has said against its own security.
pub fn warning_in<'a>(log: impl IntoIterator<Item = &'a Entry>) -> Option<String> {
    log.into_iter().find_map(|entry| match &entry.frame.body {
        Body::Usage(machines) => machines.iter().find_map(|usage| usage.warning.clone()),
        _ => None,
    })
}
