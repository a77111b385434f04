//! What it costs to make and expand the PCG's keys.

use super::session::Session;
use crate::uc::Estimate;

/// The OTs and products that go into one tree's key take about as long as this many leaves.
const LEAVES_A_KEY: u128 = 1 << 15;

/// What they hold meanwhile, in pads, shares and messages, as measured at the paper's c and τ.
const BYTES_A_KEY: u64 = 2600;

/// What an adversary and a simulator record of them, in both worlds together.
const RECORDED_BYTES_A_KEY: u64 = 5000;

impl Estimate {
    /// For `hosted` parties in one process to hold their keys and expand them.
    pub fn expansion(session: &Session, hosted: usize) -> Self {
        let pcg = &session.pcg;
        let oles = session.oles() as u64;
        let peers = session.committee.size() as u64 - 1;
        let columns = hosted as u64 * (1 + oles + peers * (2 + oles)) + pcg.c() as u64 + 4;
        let trees = trees(session, hosted);
        Self {
            work: u128::from(trees) << pcg.depth(),
            // A tree's key, and about as much again while it is made or walked.
            memory: 32 * pcg.slots() as u64 * columns + trees * (64 * pcg.depth() as u64 + 192),
        }
    }

    /// For them to make and check those keys, which walks each tree twice.
    pub fn generation(session: &Session, hosted: usize) -> Self {
        let walks = Self::expansion(session, hosted).times(2);
        Self {
            work: walks.work + u128::from(trees(session, hosted)) * LEAVES_A_KEY,
            memory: walks.memory + Self::computation_memory(session, hosted, 0),
        }
    }

    /// What the secure computation holds beside the keys, if `corrupt` of the parties keep its messages.
    pub fn computation_memory(session: &Session, hosted: usize, corrupt: usize) -> u64 {
        let trees_per_pair = session.pcg.trees_per_pair(session.oles());
        let recorded = 2 * corrupt * (hosted - corrupt) * trees_per_pair;
        trees(session, hosted) * BYTES_A_KEY + recorded as u64 * RECORDED_BYTES_A_KEY
    }
}

fn trees(session: &Session, hosted: usize) -> u64 {
    (hosted * (session.committee.size() - 1) * session.pcg.trees_per_pair(session.oles())) as u64
}
