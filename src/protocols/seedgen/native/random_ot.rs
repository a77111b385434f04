//! The interface of random OT, and the call to its functionality.

use crate::{
    protocols::{
        draws::Draw,
        interfaces::{RandomOts, Stage},
        seedgen::generator::Pair,
    },
    uc::{Abort, Helper, Tag},
};

pub const CALL: Tag = Stage::Pairing.tag("random-ot");

pub trait RandomOt {
    /// `count` OTs in each direction.
    async fn run(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort>;
}

/// F_ROT.
pub struct IdealOt;

impl RandomOt for IdealOt {
    async fn run(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort> {
        let proposal = RandomOts::random(count, &mut pair.rng(Draw::Computation));
        pair.link
            .consult(Helper::RANDOM_OT, CALL, &proposal, &proposal)
            .await
    }
}
