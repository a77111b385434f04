//! Flaws that can be planted in the real world, to show that the checks and the search find them.

mod draws;
mod leaks;
mod paper;
mod sessions;
mod skips;

use super::{inheritance::KeptKey, scenario::plan::Plan, terms::Flaw, wiring::Wiring};
use crate::protocols::interfaces::Tables;
#[cfg(test)]
pub use crate::statements::bbs::flaws::{draws::fixing, skips::SKIPS};

/// Each kind plants the flaw if it is one of its own.
pub fn plant(flaw: Flaw, plan: &Plan, tables: &Tables, key: &KeptKey, wiring: &mut Wiring) {
    paper::plant(flaw, plan, tables, wiring);
    skips::plant(flaw, &mut wiring.parties);
    draws::plant(flaw, &mut wiring.parties.draws);
    leaks::plant(flaw, wiring);
    sessions::plant(flaw, plan, key, wiring);
}
