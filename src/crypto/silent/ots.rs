//! From w = v + u·Δ to random OTs (section 6.5). The pads of OT i are H(i, w_i) and H(i, w_i + Δ).

use super::{code::Code, forest::Forest};
use crate::crypto::{
    Buffer,
    dpf::{Block, Prg},
    hash::Oracle,
    ot::random::{Chosen, Offered},
};
use rayon::prelude::*;
use tbbs_kernels::silent::pads;

/// The OTs under one AES key. One guess at Δ can be tested against all of them, which leaves 118 bits.
const UNDER_ONE_KEY: usize = 1 << 10;

fn prg(context: &Oracle, group: usize) -> Prg {
    context.clone().bytes(b"pads").with(&(group as u64)).prg()
}

pub fn hash_both(context: &Oracle, w: &[Block], delta: Block) -> Offered {
    let mut offered = Offered::zeroed(w.len());
    let groups = offered
        .par_chunks_mut(UNDER_ONE_KEY)
        .zip(w.par_chunks(UNDER_ONE_KEY));
    groups.enumerate().for_each(|(group, (offered, w))| {
        let (prg, mut hashed) = (prg(context, group), Buffer::zeroed(w.len()));
        for (side, delta) in [0, delta].into_iter().enumerate() {
            pads(&prg, w, delta, &mut hashed);
            offered
                .iter_mut()
                .zip(&*hashed)
                .for_each(|(both, &pad)| both[side] = pad);
        }
    });
    offered
}

pub fn hash_chosen(context: &Oracle, mut v: Buffer<Block>) -> Buffer<Block> {
    let hash =
        |(group, v): (usize, &mut [Block])| pads(&prg(context, group), &Buffer::from(&*v), 0, v);
    v.par_chunks_mut(UNDER_ONE_KEY).enumerate().for_each(hash);
    v
}

impl Forest {
    /// The sender's OTs, from its share of Δ·e.
    pub fn offered(&self, code: &Code, delta: Block, shares: Buffer<Block>) -> Offered {
        hash_both(&self.oracle, &code.blocks(shares), delta)
    }

    /// The receiver's, where `choices` is u.
    pub fn chosen(&self, code: &Code, choices: Buffer<bool>, shares: Buffer<Block>) -> Chosen {
        Chosen {
            choices,
            pads: hash_chosen(&self.oracle, code.blocks(shares)),
        }
    }
}
