//! The embedded engine: a pair's secure computation from oblivious transfer, against active parties.
//!
//! Both parties play both roles at once. Each step's message is sent only once the peer's message of
//! the step before has come and passed its check. From step 9 on nothing is checked but the encoding:
//! every message is under a pad that the peer lacks, so a lie can only add an error that depends on
//! positions, and the key checks turn all such errors into one guess.

pub mod adder;

pub mod outer;
pub mod random_ot;
pub mod retrace;
pub mod silent;
pub mod softspoken;
pub mod summand;
pub mod transfers;
pub mod tree;

use super::{
    backend::OtProtocol,
    batch::{Meeting, PairInput},
    computation::{CorrectionWord, LevelShare, PairComputation},
    generator::Pair,
};
#[cfg(test)]
use crate::protocols::interfaces::PairKeys;
use crate::{
    crypto::dpf::LeafSums,
    protocols::{
        interfaces::{RandomOts, Session},
        seedgen::probe::Probed,
    },
    uc::Abort,
};
use blstrs::Scalar;
use random_ot::IdealOt;
pub use random_ot::RandomOt;
use silent::Silent;
pub use softspoken::SoftSpoken;
pub use transfers::SUMMANDS;
use transfers::Transfers;
use tree::Level;
use zeroize::Zeroizing;

/// The OTs that a pair needs each way.
pub fn transfers(session: &Session) -> usize {
    let terms = session.pcg.terms();
    let factors = 1 + session.oles() * terms;
    let trees = session.pcg.trees_per_pair(session.oles());
    let depth = session.pcg.depth();
    outer::transfers(terms) + (terms + factors) * (depth - 1) + trees * depth + trees
}

/// `None` is F_ROT.
impl RandomOt for Option<OtProtocol> {
    async fn run(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort> {
        match self {
            None => IdealOt.run(pair, count).await,
            Some(OtProtocol::SoftSpoken) => SoftSpoken.run(pair, count).await,
            Some(OtProtocol::Silent) => Silent(SoftSpoken).run(pair, count).await,
        }
    }
}

pub struct Native<'a> {
    pair: Pair<'a>,
    transfers: Transfers<'a>,
    /// This party's share of each tree's payload β.
    payloads: Zeroizing<Vec<Scalar>>,
    /// From the top, once the positions are added.
    levels: Vec<Level>,
}

impl<'a> Native<'a> {
    /// Steps 1 to 9.
    pub async fn start(
        pair: Pair<'a>,
        ot: &impl RandomOt,
        input: &PairInput,
    ) -> Result<Self, Abort> {
        let ots = ot.run(pair, transfers(&pair.party.session)).await?;
        pair.probe(Probed::RandomOts(&ots));
        let mut transfers = Transfers::new(pair, ots);

        let (a, factors) = (&input.vector.payloads, &input.factors.payloads);
        let shares = outer::multiply(pair, &mut transfers, a, factors).await?;
        let payload = |tree| {
            let Meeting { own_a, k, l } = input.meeting(tree);
            let shares = if own_a {
                &shares.of_own_rows
            } else {
                &shares.of_own_entries
            };
            shares[k * factors.len() + l]
        };
        let mut payloads: Zeroizing<Vec<_>> =
            Zeroizing::new((0..input.trees()).map(payload).collect());
        pair.probe(Probed::PayloadShares(&mut payloads));
        Ok(Self {
            pair,
            transfers,
            payloads,
            levels: Vec::new(),
        })
    }
}

impl PairComputation for Native<'_> {
    async fn prf_key(&mut self) -> Result<[u8; 32], Abort> {
        Ok(self.transfers.prf_key())
    }

    /// Steps 10 to 12.
    async fn add_positions(&mut self, input: &PairInput) -> Result<(), Abort> {
        let mut bits = adder::add(self.pair, &mut self.transfers, input).await?;
        self.pair.probe(Probed::PositionBits(&mut bits));
        self.levels = tree::choose(&mut self.transfers, &bits).await?;
        Ok(())
    }

    /// Steps 13 and 14.
    async fn correct_level(
        &mut self,
        level: usize,
        shares: &[LevelShare],
    ) -> Result<Vec<CorrectionWord>, Abort> {
        tree::correct_level(self.pair, level, &self.levels[level], shares).await
    }

    /// Steps 15 to 17.
    async fn correct_leaves(
        &mut self,
        _: &PairInput,
        sums: &[LeafSums],
    ) -> Result<Vec<Scalar>, Abort> {
        let lanes = vec![1; sums.len()];
        tree::correct_leaves(self.pair, &mut self.transfers, &lanes, &self.payloads, sums).await
    }
}

/// Steps 10 to 17 by themselves, on these OTs and shares of the payloads.
#[cfg(test)]
pub async fn from_step_10(
    pair: Pair<'_>,
    input: &PairInput,
    ots: RandomOts,
    payloads: &[Scalar],
) -> Result<PairKeys, Abort> {
    let native = Native {
        pair,
        transfers: Transfers::new(pair, ots),
        payloads: Zeroizing::new(payloads.into()),
        levels: Vec::new(),
    };
    super::grow(pair, input, native).await
}
