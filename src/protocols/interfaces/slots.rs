//! What a party's keys open to: for each slot its own values, and its shares with each peer.

use crate::uc::{Committee, PartyId};
use blstrs::Scalar;

/// How the cross terms are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Apart for each peer, so that any signer set can be served.
    PerPeer,
    /// Summed over all peers before the transform. Serves only the whole committee.
    Summed,
}

impl Layout {
    pub fn best_for(committee: Committee) -> Self {
        if committee.threshold() == committee.size() {
            Self::Summed
        } else {
            Self::PerPeer
        }
    }
}

/// a_i, e_i and s_i for one slot. A scheme without s has zero for it.
pub struct Secrets {
    pub a: Scalar,
    pub e: Scalar,
    pub s: Scalar,
}

/// Party i's additive shares with one peer j. A scheme without s has zero for the last.
#[derive(Default)]
pub struct PeerShares {
    /// Of a_i·sk_j.
    pub our_vole: Scalar,
    /// Of a_j·sk_i.
    pub their_vole: Scalar,
    /// Of a_i·e_j + a_j·e_i, and of a_i·s_j + a_j·s_i.
    pub oles: [Scalar; 2],
}

pub trait Slots: Send + Sync {
    fn secrets(&self, slot: usize) -> Secrets;

    /// Zeros if the layout is `Summed`.
    fn shares(&self, slot: usize, peer: PartyId) -> PeerShares;

    /// All cross terms of δ and of α, if the layout is `Summed`.
    fn summed(&self, _slot: usize) -> [Scalar; 2] {
        Default::default()
    }

    /// Wipes a slot, if it is stored.
    fn erase(&mut self, _slot: usize) {}

    /// The size of what is stored for the slots.
    fn bytes(&self) -> usize {
        0
    }
}
