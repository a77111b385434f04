//! Slots that are stored, one column for each value.

use crate::{
    crypto::pcg::Column,
    protocols::interfaces::{
        correlations::shares::PeerColumns,
        slots::{PeerShares, Secrets, Slots},
    },
    uc::{ByParty, PartyId},
};
use blstrs::Scalar;
use ff::Field;
use std::iter::once;
use zeroize::Zeroize;

pub struct Columns {
    pub a: Column,
    /// e, and s if the scheme has it.
    pub factors: Vec<Column>,
    /// Empty if the layout is `Summed`.
    pub peers: ByParty<PeerColumns>,
    /// All cross terms of δ, and of α if the scheme has it. Empty if the layout is `PerPeer`.
    pub summed: Vec<Column>,
}

impl Slots for Columns {
    fn secrets(&self, slot: usize) -> Secrets {
        let [e, s] = entries(&self.factors, slot);
        Secrets {
            a: self.a[slot],
            e,
            s,
        }
    }

    fn shares(&self, slot: usize, peer: PartyId) -> PeerShares {
        self.peers
            .get(&peer)
            .map_or_else(PeerShares::default, |columns| PeerShares {
                our_vole: columns.our_vole[slot],
                their_vole: columns.their_vole[slot],
                oles: entries(&columns.oles, slot),
            })
    }

    fn summed(&self, slot: usize) -> [Scalar; 2] {
        entries(&self.summed, slot)
    }

    fn erase(&mut self, slot: usize) {
        let own = once(&mut self.a)
            .chain(&mut self.factors)
            .chain(&mut self.summed);
        let per_peer = (self.peers.values_mut()).flat_map(|peer| {
            [&mut peer.our_vole, &mut peer.their_vole]
                .into_iter()
                .chain(&mut peer.oles)
        });
        for column in own.chain(per_peer) {
            column[slot].zeroize();
        }
    }

    fn bytes(&self) -> usize {
        let oles = self.factors.len();
        let columns = 1 + oles + self.summed.len() + self.peers.len() * (2 + oles);
        32 * self.a.len() * columns
    }
}

/// One slot of up to two columns, with zero for a column that the scheme or layout lacks.
fn entries(columns: &[Column], slot: usize) -> [Scalar; 2] {
    [0, 1].map(|index| {
        columns
            .get(index)
            .map_or(Scalar::ZERO, |column| column[slot])
    })
}
