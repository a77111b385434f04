//! What a PCG and a PCF have in common.

use crate::{
    crypto::{
        hash::Oracle,
        pcg::{Ring, RingCoin},
    },
    protocols::interfaces::{
        session::Session,
        setup::{CrossKeys, PcgKeys, SetupInput},
        slots::{Layout, Slots},
    },
    uc::PartyId,
};
use rand_chacha::ChaCha20Rng;
use std::rc::Rc;

/// What a party has after setup.
pub struct Holding<'a> {
    pub session: &'a Session,
    pub me: PartyId,
    pub input: &'a SetupInput,
    pub keys: &'a PcgKeys,
}

pub trait Correlations {
    /// Both sides' keys for `owner`'s a times the other party's key share, e and s. `forest` names each
    /// of those products by its index.
    fn deal(
        &self,
        session: &Session,
        owner: &SetupInput,
        other: &SetupInput,
        forest: &dyn Fn(usize) -> Oracle,
        rng: &mut ChaCha20Rng,
    ) -> [CrossKeys; 2];

    /// `ring` is called only by what has one.
    fn open(
        &self,
        holding: &Holding<'_>,
        layout: Layout,
        ring: &dyn Fn(RingCoin) -> Rc<Ring>,
    ) -> Box<dyn Slots>;
}
