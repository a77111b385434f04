//! What one party ends with.

use super::{order::Order, trees::Lane};
use crate::{
    crypto::{dpf::Side, pcg::Column},
    uc::PartyId,
};
use blstrs::Scalar;
use ff::Field;
use std::fmt;
use zeroize::{DefaultIsZeroes, Zeroizing};

/// One party's part of an authenticated value v. With α the MAC key, the two parties' `value`s add up to
/// v, and their `mac`s to α·v.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Share {
    /// The share of v.
    pub value: Scalar,
    /// The share of α·v.
    pub mac: Scalar,
}

impl DefaultIsZeroes for Share {}

impl Share {
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            mac: self.mac + other.mac,
        }
    }

    pub(crate) fn times(self, factor: Scalar) -> Self {
        Self {
            value: self.value * factor,
            mac: self.mac * factor,
        }
    }
}

/// Shares of x, y and x·y.
pub type Triple = [Share; 3];

/// One party's output. All of it is secret, and each record may be used once. It is wiped on drop.
pub struct Batch {
    pub(crate) side: Side,
    pub(crate) key_share: Zeroizing<Scalar>,
    pub(crate) triples: Zeroizing<Vec<Triple>>,
    /// By the owner's side.
    pub(crate) masks: [Zeroizing<Vec<Share>>; 2],
    pub(crate) bits: Zeroizing<Vec<Share>>,
    pub(crate) inverses: Zeroizing<Vec<[Share; 2]>>,
}

impl Batch {
    /// From each lane's expansion and the party's own masks, before any triple is spent.
    pub(crate) fn new(
        order: &Order,
        side: Side,
        key_share: &Scalar,
        mut column: impl FnMut(Lane) -> Column,
        own_masks: impl Fn() -> Column,
    ) -> Self {
        let mut triples = Zeroizing::new(vec![Triple::default(); order.pcg.slots()]);
        for (part, [values, macs]) in Lane::OF_A_TRIPLE.into_iter().enumerate() {
            for (triple, value) in triples.iter_mut().zip(column(values).iter()) {
                triple[part].value = *value;
            }
            for (triple, mac) in triples.iter_mut().zip(column(macs).iter()) {
                triple[part].mac = *mac;
            }
        }

        // The trees share r times the other party's key share. The owner adds r times its own.
        let masks = [Side::Zero, Side::One].map(|owner| {
            if order.masks == 0 {
                return Zeroizing::default();
            }
            let values = (owner == side).then(&own_masks);
            let share = |(slot, cross): (usize, &Scalar)| {
                let value = values.as_ref().map_or(Scalar::ZERO, |values| values[slot]);
                Share {
                    value,
                    mac: cross + key_share * value,
                }
            };
            let cross = column(Lane::OF_MASKS[owner as usize]);
            Zeroizing::new(cross[..order.masks].iter().enumerate().map(share).collect())
        });
        Self {
            side,
            key_share: Zeroizing::new(*key_share),
            triples,
            masks,
            bits: Zeroizing::default(),
            inverses: Zeroizing::default(),
        }
    }

    /// This party's additive share of the MAC key α.
    pub fn key_share(&self) -> &Scalar {
        &self.key_share
    }

    /// Shares of x, y and x·y, for random x and y.
    pub fn triples(&self) -> &[[Share; 3]] {
        &self.triples
    }

    /// Shares of random values that `owner` knows: its `value` is the whole value, and its peer's is zero.
    /// A party other than 1 and 2 has none.
    pub fn masks(&self, owner: PartyId) -> &[Share] {
        self.masks.get(owner.index()).map_or(&[], |masks| masks)
    }

    /// Shares of random bits.
    pub fn bits(&self) -> &[Share] {
        &self.bits
    }

    /// Shares of a random x and of 1/x.
    pub fn inverses(&self) -> &[[Share; 2]] {
        &self.inverses
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}
