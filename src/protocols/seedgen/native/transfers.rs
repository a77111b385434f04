//! Spends a pair's random OTs, each once, and turns them into products of bits and values.

use super::summand::Summand;
use crate::{
    crypto::{
        dpf::Block,
        fields::message,
        hash::Digest,
        ot::random::{flipped, flips},
    },
    protocols::{
        interfaces::RandomOts,
        seedgen::{generator::Pair, probe::Probed},
    },
    uc::{Abort, Tag},
};
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// The purpose of the oracle that turns a pad into a summand.
pub const SUMMANDS: &str = "OT summands";

message! {
    pub struct Choices {
        /// Each true choice ⊕ the random OT's.
        pub flips: Vec<bool>,
    }
}

message! {
    pub struct Corrections<Values> {
        /// For each OT, what turns the pad for 1 into the pad for 0 plus the sender's value.
        pub values: Values,
    }
}

/// One party's ends of as many OTs each way, with chosen choices.
#[derive(ZeroizeOnDrop)]
pub struct Pads {
    /// The index of the first among all of the pair's OTs.
    pub first: usize,
    /// As the receiver.
    pub choices: Vec<bool>,
    pub chosen: Vec<Block>,
    /// As the sender: the pads for 0 and for 1.
    pub offered: Vec<[Block; 2]>,
}

impl Pads {
    /// Splits off the first `count`.
    pub fn take(&mut self, count: usize) -> Self {
        self.first += count;
        Self {
            first: self.first - count,
            choices: self.choices.drain(..count).collect(),
            chosen: self.chosen.drain(..count).collect(),
            offered: self.offered.drain(..count).collect(),
        }
    }

    /// Shares of (our choice · their value) + (their choice · our value). `values` has each value with
    /// its OT. Only scalars may share an OT, since a block's summand is the pad itself.
    pub async fn cross_products<T: Summand>(
        &self,
        pair: Pair<'_>,
        tag: Tag,
        values: impl Iterator<Item = (usize, T)>,
    ) -> Result<Vec<T>, Abort> {
        let [ours, theirs] =
            [pair.ours(SUMMANDS), pair.theirs(SUMMANDS)].map(|oracle| oracle.indexed());
        let index = |ot, entry| self.first + (pair.party.rules.summand_index)(ot, entry);

        let mut kept = Zeroizing::new(Vec::with_capacity(values.size_hint().0));
        let correction = |(entry, (ot, value)): (usize, (usize, T))| {
            let [zero, one] = self.offered[ot].map(|pad| T::from_pad(&ours, index(ot, entry), pad));
            kept.push((ot, zero));
            zero.plus(value).minus(one)
        };
        let values: Vec<T> = values.enumerate().map(correction).collect();
        let received = pair.link.exchange(tag, &Corrections { values }).await?;

        // A receiver ends with pad_0 + choice·value, so the sender's share is −pad_0.
        let share = |(entry, &(ot, zero)): (usize, &(usize, T))| {
            T::from_pad(&theirs, index(ot, entry), self.chosen[ot])
                .plus(received.values[entry].times(self.choices[ot]))
                .minus(zero)
        };
        Ok(kept.iter().enumerate().map(share).collect())
    }
}

pub struct Transfers<'a> {
    pair: Pair<'a>,
    ots: RandomOts,
    spent: usize,
}

impl<'a> Transfers<'a> {
    pub fn new(pair: Pair<'a>, ots: RandomOts) -> Self {
        Self {
            pair,
            ots,
            spent: 0,
        }
    }

    pub fn prf_key(&self) -> Digest {
        self.ots.prf_key
    }

    /// Spends the next OTs on these choices, and as many on the peer's.
    pub async fn choose(&mut self, tag: Tag, choices: Vec<bool>) -> Result<Pads, Abort> {
        let range = self.spent..self.spent + choices.len();
        self.spent = range.end;

        let flips = flips(&self.ots.choices[range.clone()], &choices);
        let received = self.pair.link.exchange(tag, &Choices { flips }).await?;

        let (offered, _) = self.ots.offered.as_chunks();
        let chosen = self.ots.chosen[range.clone()].to_vec();
        self.pair.probe(Probed::SpentOts(&chosen));
        Ok(Pads {
            first: range.start,
            choices,
            chosen,
            offered: flipped(&offered[range], &received.flips).to_vec(),
        })
    }
}
