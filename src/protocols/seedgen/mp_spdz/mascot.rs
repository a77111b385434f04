//! The party's end of mpc/seedgen_mascot.mpc.

use super::{LEVEL, PAYLOADS, POSITIONS, PRF_KEY, call, decimal, parse_scalar, unusable};
use crate::{
    crypto::dpf::{Block, LeafSums, random_block},
    protocols::seedgen::{LevelShare, PairComputation, PairInput},
    uc::{
        Session,
        machine::{Link, Outcome},
    },
};
use blstrs::Scalar;
use rand_chacha::ChaCha20Rng;

pub struct Mascot<'a> {
    link: Link<'a>,
    depth: usize,
    rng: ChaCha20Rng,
}

impl<'a> Mascot<'a> {
    pub fn new(link: Link<'a>, session: &Session, rng: ChaCha20Rng) -> Self {
        Self { link, depth: session.pcg.depth(), rng }
    }
}

impl PairComputation for Mascot<'_> {
    async fn connect(&mut self) -> Outcome<[u8; 32]> {
        let ours = [(); 2].map(|()| hex(random_block(&mut self.rng)));
        let key = call(self.link, PRF_KEY, ours, 2, parse_block).await?;
        Ok(std::array::from_fn(|byte| key[byte / 16].to_le_bytes()[byte % 16]))
    }

    async fn add_positions(&mut self, input: &PairInput) -> Outcome<()> {
        let offsets = || input.vector.offsets.iter().chain(&input.factors.offsets);
        let bits: Vec<String> = (0..self.depth - 1)
            .flat_map(|bit| offsets().map(move |offset| hex((offset >> bit & 1) as Block)))
            .collect();
        // x·(x + 1) for both parties' bits. The party feeds nothing more unless all are zero.
        let count = 2 * bits.len();
        call(self.link, POSITIONS, bits, count, |token| parse_block(token).filter(|&product| product == 0))
            .await
            .map(drop)
    }

    async fn correct_level(&mut self, _: usize, shares: &[LevelShare]) -> Outcome<Vec<(Block, bool)>> {
        let fields: [fn(&LevelShare) -> Block; 3] =
            [|share| share.base, |share| share.difference, |share| share.right.into()];
        let inputs = fields.into_iter().flat_map(|field| shares.iter().map(field).map(hex));
        let opened = call(self.link, LEVEL, inputs, 2 * shares.len(), parse_block).await?;
        let (lefts, rights) = opened.split_at(shares.len());
        if rights.iter().any(|&right| right > 1) {
            return Err(unusable(self.link, LEVEL));
        }
        Ok(lefts.iter().zip(rights).map(|(&left, &right)| (left, right == 1)).collect())
    }

    async fn correct_leaves(&mut self, input: &PairInput, sums: &[LeafSums]) -> Outcome<Vec<Scalar>> {
        let payloads = input.vector.payloads.iter().chain(&input.factors.payloads).copied();
        let counts = sums.iter().map(|sums| input.side.signed(sums.controls.into()));
        let values = sums.iter().map(|sums| -input.side.signed(sums.values));
        let inputs = payloads.chain(counts).chain(values).map(|value| decimal(&value));
        call(self.link, PAYLOADS, inputs, sums.len(), parse_scalar).await
    }
}

fn hex(block: Block) -> String {
    format!("{block:x}")
}

fn parse_block(token: &str) -> Option<Block> {
    Block::from_str_radix(token.trim_start_matches("0x"), 16).ok()
}
