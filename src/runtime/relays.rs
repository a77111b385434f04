//! The relays of one run, by pair.

use super::relay::Relay;
use crate::{
    crypto::dpf::Side,
    uc::{ByParty, PartyId},
};
use std::collections::BTreeMap;

/// The lower party of each pair is side 0.
#[derive(Default)]
pub struct Relays(pub BTreeMap<[PartyId; 2], Relay>);

impl Relays {
    /// What each party has sent. Empty if there is no relay.
    pub fn bytes(&self) -> ByParty<u64> {
        let mut sent = ByParty::new();
        for (pair, relay) in &self.0 {
            for (party, side) in pair.iter().zip([Side::Zero, Side::One]) {
                *sent.entry(*party).or_default() += relay.bytes_from(side);
            }
        }
        sent
    }

    /// The pairs work side by side.
    pub fn trips(&self) -> u64 {
        self.0.values().map(Relay::trips).max().unwrap_or(0)
    }
}
