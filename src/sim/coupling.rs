//! What ties the ideal world's run to the real one's.
//!
//! One sample of each world is compared, so an attack that works by chance must work in both or in
//! neither. Beside the tapes, which both worlds read by label, two kinds of uniform value are carried
//! over: the corrupt parties' random OTs, and the honest messages that are under pads. That those
//! messages really look uniform is for the `secrecy` check to test.

use super::{
    adversary::setup::Recollection,
    scenario::plan::{Plan, Tampering},
};
use crate::{
    protocols::{schedule, seedgen::Backend},
    uc::{End, RandomOts, Tag},
};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Coupling {
    /// Empty if the real world has F_ROT too.
    pub ots: BTreeMap<End, RandomOts>,
    pub uniform: BTreeMap<(End, Tag), Vec<u8>>,
}

impl Coupling {
    pub fn new(plan: &Plan, real: &Recollection) -> Self {
        let under_pads = schedule::under_pads(plan.session.pcg.depth());
        let uniform = real
            .received
            .iter()
            .filter(|message| under_pads.contains(&message.packet.tag))
            .map(|message| {
                let end = End {
                    me: message.from,
                    peer: message.to,
                };
                ((end, message.packet.tag), message.bytes().to_vec())
            });
        Self {
            ots: if plan.backend() == Some(Backend::Native) {
                real.ots.clone()
            } else {
                BTreeMap::new()
            },
            uniform: uniform.collect(),
        }
    }
}

/// A message that the adversary has changed or used, and that the hybrid model does not have.
pub fn beyond_the_simulators(plan: &Plan, real: &Recollection) -> Option<Tag> {
    let backend = plan
        .backend()
        .filter(|&backend| backend != Backend::Hybrid)?;
    let simulated = plan.schedule_under(Backend::Hybrid);
    let is_covered = |tag: Tag| {
        simulated.contains(&tag) && !schedule::is_call(backend, plan.session.pcg.depth(), tag)
    };

    let altered = || real.alterations.iter().map(|alteration| alteration.tag);
    let replayed = plan
        .tampers
        .iter()
        .filter_map(|tamper| match tamper.tampering {
            Tampering::Replay(source) | Tampering::Carry { tag: source, .. }
                if altered().any(|tag| tag == tamper.tag) =>
            {
                Some(source)
            }
            _ => None,
        });
    altered().chain(replayed).find(|&tag| !is_covered(tag))
}
