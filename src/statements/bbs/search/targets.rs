//! What there is to tamper with, as read from an honest run.

use crate::{
    crypto::fields::Field,
    protocols::{interfaces::Body, seedgen::Backend},
    runtime::program::Outside,
    statements::bbs::scenario::{Case, file::ScenarioFile},
    uc::Tag,
};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

/// One field of one message.
#[derive(Clone)]
pub struct Target {
    pub tag: Tag,
    pub field: Field,
    /// Whether the hybrid model has this message too.
    pub is_shared: bool,
}

/// Keeps the targets of each kind of setup.
#[derive(Default)]
pub struct Targets(Mutex<BTreeMap<String, Arc<[Target]>>>);

impl Targets {
    pub fn of(&self, file: &ScenarioFile, outside: &Outside) -> Arc<[Target]> {
        // Only the threshold shapes a message, and not the rest of the committee.
        let shape = ScenarioFile {
            parties: file.threshold.max(2),
            corrupt: Vec::new(),
            seed: 0,
            ..file.clone()
        };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry(format!("{shape:?}"))
            .or_insert_with(|| read(shape, outside).unwrap_or_default().into())
            .clone()
    }
}

fn read(file: ScenarioFile, outside: &Outside) -> Option<Vec<Target>> {
    let scenario = Case::from_file("honest", file).ok()?;
    let shared = scenario.plan.schedule_under(Backend::Hybrid);
    let trace = scenario.honest_setup(outside).ok()?;
    let mut fields = BTreeMap::new();
    for event in trace.events() {
        if let Body::Packet(packet) | Body::Call { input: packet, .. } = &event.frame().body {
            fields.insert(packet.tag, &packet.content.fields);
        }
    }
    let targets = |tag: Tag| {
        let is_shared = shared.contains(&tag);
        let fields = fields.get(&tag).copied().into_iter().flatten();
        fields.map(move |field| Target {
            tag,
            field: field.clone(),
            is_shared,
        })
    };
    Some(
        scenario
            .plan
            .schedule()
            .into_iter()
            .flat_map(targets)
            .collect(),
    )
}
