//! The party's end of mpc/seedgen_semi.mpc.

use super::{
    call::{OFFSETS, PRF_KEY, call, decimal, parse_scalar, unusable},
    control,
};
use crate::{
    crypto::{
        codec::{bit_at, pack_bits},
        dpf::{Block, LeafSums, random_bytes},
    },
    protocols::{
        draws::{Draw, Stream},
        interfaces::Stage,
        seedgen::{
            batch::PairInput,
            computation::{
                CORRECTION_WORDS, CorrectionWord, LAST_CORRECTIONS, LevelShare, PairComputation,
            },
            generator::Pair,
        },
    },
    uc::{Abort, Link, Tag},
};
use blstrs::Scalar;
use ff::Field;
use num_bigint::{BigInt, BigUint};
use subtle::{Choice, ConditionallySelectable};

pub const SIGNS: Tag = Stage::Payloads.tag("signs");

pub struct Semi<'a> {
    link: Link<'a>,
    depth: usize,
    rng: Stream,
}

impl<'a> Semi<'a> {
    pub fn new(pair: Pair<'a>) -> Self {
        Self {
            link: pair.link,
            depth: pair.party.session.pcg.depth(),
            rng: pair.rng(Draw::Computation),
        }
    }
}

impl PairComputation for Semi<'_> {
    async fn prf_key(&mut self) -> Result<[u8; 32], Abort> {
        let ours = BigUint::from_bytes_le(&random_bytes::<32>(&mut self.rng)).to_string();
        let key = call(self.link, PRF_KEY, [ours], 1, |token| {
            parse_plane(token, 256)
        })
        .await?;
        Ok(std::array::from_fn(|byte| key[0][byte]))
    }

    async fn add_positions(&mut self, input: &PairInput) -> Result<(), Abort> {
        let offsets = input
            .points()
            .iter()
            .map(|point| (point.position as u64).to_le_bytes())
            .collect::<Vec<_>>();
        call(
            self.link,
            OFFSETS,
            planes(&offsets, self.depth - 1),
            0,
            |_| Some(()),
        )
        .await
        .map(drop)
    }

    async fn correct_level(
        &mut self,
        level: usize,
        shares: &[LevelShare],
    ) -> Result<Vec<CorrectionWord>, Abort> {
        let tag = CORRECTION_WORDS.nth(level);
        let row = |share: &LevelShare| {
            [
                &share.base.to_le_bytes()[..],
                &share.difference.to_le_bytes(),
            ]
            .concat()
        };
        let inputs = planes(&shares.iter().map(row).collect::<Vec<_>>(), 256);
        let opened = call(self.link, tag, inputs, 128, |token| {
            parse_plane(token, shares.len())
        })
        .await?;
        let lefts = (0..shares.len()).map(|tree| Block::from_le_bytes(gather(&opened, tree)));
        control::complete(self.link, level, shares, lefts.collect()).await
    }

    async fn correct_leaves(
        &mut self,
        input: &PairInput,
        sums: &[LeafSums],
    ) -> Result<Vec<Scalar>, Abort> {
        let trees = sums.len();
        let side = input.side;
        let signed = |tree: usize, value: Scalar| {
            Scalar::conditional_select(
                &value,
                &-value,
                Choice::from(u8::from(sums[tree].sign_is_negative(side))),
            )
        };
        let masks: Vec<Scalar> = (0..trees).map(|_| Scalar::random(&mut self.rng)).collect();
        let pads: Vec<[u8; 32]> = (0..trees).map(|_| random_bytes(&mut self.rng)).collect();
        let row = |tree: usize| {
            let value = signed(tree, -side.signed(sums[tree].values));
            let [plus, minus] =
                [masks[tree] + value, masks[tree] - value].map(|offer| offer.to_bytes_le());
            [
                &plus[..],
                &xor(plus, minus),
                &pads[tree],
                &[sums[tree].sign_is_negative(side).into()],
            ]
            .concat()
        };
        let inputs = planes(&(0..trees).map(row).collect::<Vec<_>>(), 3 * 256 + 1);
        let opened = call(self.link, SIGNS, inputs, 512, |token| {
            parse_plane(token, trees)
        })
        .await?;

        let ours = &opened[256 * side as usize..];
        let share = |tree: usize| {
            Some(
                Scalar::from_bytes_le(&xor(gather(ours, tree), pads[tree])).into_option()?
                    - masks[tree],
            )
        };
        let shares: Vec<Scalar> = (0..trees)
            .map(share)
            .collect::<Option<_>>()
            .ok_or(unusable(SIGNS))?;
        let payloads = input
            .points()
            .into_iter()
            .enumerate()
            .map(|(tree, point)| signed(tree, point.payload));
        call(
            self.link,
            LAST_CORRECTIONS,
            payloads.chain(shares).map(|value| decimal(&value)),
            trees,
            parse_scalar,
        )
        .await
    }
}

fn xor(a: [u8; 32], b: [u8; 32]) -> [u8; 32] {
    std::array::from_fn(|index| a[index] ^ b[index])
}

/// Plane i is the integer whose bit k is bit i of row k. MP-SPDZ misreads negative ones.
fn planes(rows: &[impl AsRef<[u8]>], count: usize) -> Vec<String> {
    let plane = |index| {
        pack_bits(
            &rows
                .iter()
                .map(|row| bit_at(row.as_ref(), index))
                .collect::<Vec<_>>(),
        )
    };
    (0..count)
        .map(|index| BigUint::from_bytes_le(&plane(index)).to_string())
        .collect()
}

/// A plane is printed as a two's-complement integer.
fn parse_plane(token: &str, bits: usize) -> Option<Vec<u8>> {
    let value: BigInt = token.parse().ok()?;
    let mut bytes = value.to_signed_bytes_le();
    bytes.resize(
        bits.div_ceil(8),
        if token.starts_with('-') { 0xff } else { 0 },
    );
    (value.bits() <= bits as u64).then_some(bytes)
}

/// One tree's bits from the first 8·N planes.
fn gather<const N: usize>(planes: &[Vec<u8>], tree: usize) -> [u8; N] {
    std::array::from_fn(|byte| {
        (0..8).fold(0, |value, place| {
            value | u8::from(bit_at(&planes[8 * byte + place], tree)) << place
        })
    })
}
