//! The party's end of mpc/seedgen_mascot.mpc.

use super::{
    call::{OFFSETS, PRF_KEY, call, call_binary, decimal, parse_scalar, unusable},
    control,
};
use crate::{
    crypto::dpf::{Block, LeafSums, random_block},
    protocols::{
        draws::{Draw, Stream},
        seedgen::{
            batch::PairInput,
            computation::{
                CORRECTION_WORDS, CorrectionWord, LAST_CORRECTIONS, LevelShare, PairComputation,
            },
            generator::Pair,
        },
    },
    uc::{Abort, Link},
};
use blstrs::Scalar;

pub struct Mascot<'a> {
    link: Link<'a>,
    depth: usize,
    rng: Stream,
}

impl<'a> Mascot<'a> {
    pub fn new(pair: Pair<'a>) -> Self {
        Self {
            link: pair.link,
            depth: pair.party.session.pcg.depth(),
            rng: pair.rng(Draw::Computation),
        }
    }
}

impl PairComputation for Mascot<'_> {
    async fn prf_key(&mut self) -> Result<[u8; 32], Abort> {
        let ours = [(); 2].map(|()| random_block(&mut self.rng));
        let key = call_binary(self.link, PRF_KEY, ours, 1, 2).await?;
        Ok(std::array::from_fn(|byte| {
            key[0][byte / 16].to_le_bytes()[byte % 16]
        }))
    }

    async fn add_positions(&mut self, input: &PairInput) -> Result<(), Abort> {
        let offsets = || input.vector.offsets.iter().chain(&input.factors.offsets);
        let bits = (0..self.depth - 1)
            .flat_map(|bit| offsets().map(move |offset| (offset >> bit & 1) as Block));
        // x·(x + 1) for both parties' bits. The party feeds nothing more unless all are zero.
        let products = call_binary(
            self.link,
            OFFSETS,
            bits,
            2 * (self.depth - 1),
            offsets().count(),
        )
        .await?;
        if products.iter().flatten().all(|&product| product == 0) {
            Ok(())
        } else {
            Err(unusable(OFFSETS))
        }
    }

    async fn correct_level(
        &mut self,
        level: usize,
        shares: &[LevelShare],
    ) -> Result<Vec<CorrectionWord>, Abort> {
        let tag = CORRECTION_WORDS.nth(level);
        let inputs = shares
            .iter()
            .map(|share| share.base)
            .chain(shares.iter().map(|share| share.difference));
        let lefts = call_binary(self.link, tag, inputs, 1, shares.len())
            .await?
            .concat();
        control::complete(self.link, level, shares, lefts).await
    }

    async fn correct_leaves(
        &mut self,
        input: &PairInput,
        sums: &[LeafSums],
    ) -> Result<Vec<Scalar>, Abort> {
        let payloads = input
            .vector
            .payloads
            .iter()
            .chain(&input.factors.payloads)
            .copied();
        let counts = sums
            .iter()
            .map(|sums| input.side.signed(sums.controls.into()));
        let values = sums.iter().map(|sums| -input.side.signed(sums.values));
        let inputs = payloads
            .chain(counts)
            .chain(values)
            .map(|value| decimal(&value));
        call(
            self.link,
            LAST_CORRECTIONS,
            inputs,
            sums.len(),
            parse_scalar,
        )
        .await
    }
}
