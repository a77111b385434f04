//! Steps 12 to 17: each level's correction word, and the last correction.

use super::{
    summand::Summand,
    transfers::{Pads, Transfers},
};
use crate::{
    crypto::{
        dpf::{Block, LeafSums},
        fields::message,
    },
    protocols::{
        interfaces::Stage,
        seedgen::{
            computation::{CORRECTION_WORDS, CorrectionWord, LAST_CORRECTIONS, LevelShare},
            generator::Pair,
        },
    },
    uc::{Abort, Tag},
};
use blstrs::Scalar;
use ff::Field;
use itertools::Itertools;
use std::iter::repeat_n;
use zeroize::Zeroizing;

pub const POSITION_CHOICES: Tag = Stage::Tree.tag("position-choices");
pub const SELECTIONS: Tag = Stage::Tree.tag("selections");
pub const SIGN_CHOICES: Tag = Stage::Payloads.tag("sign-choices");
pub const SIGNED_SHARES: Tag = Stage::Payloads.tag("signed-shares");

message! {
    /// One party's shares of a level's correction words.
    pub struct WordShares {
        pub left: Vec<Block>,
        pub right_control: Vec<bool>,
    }
}

message! {
    /// One party's shares of the last corrections.
    pub struct LastShares {
        pub shares: Vec<Scalar>,
    }
}

/// One OT each way for each tree, chosen by the shares of the position's bit α at one level.
pub struct Level(Pads);

/// Step 12: choose for all levels at once.
pub async fn choose(
    transfers: &mut Transfers<'_>,
    bits: &[Vec<bool>],
) -> Result<Vec<Level>, Abort> {
    let mut pads = transfers.choose(POSITION_CHOICES, bits.concat()).await?;
    Ok(bits
        .iter()
        .map(|level| Level(pads.take(level.len())))
        .collect())
}

pub async fn correct_level(
    pair: Pair<'_>,
    level: usize,
    Level(pads): &Level,
    shares: &[LevelShare],
) -> Result<Vec<CorrectionWord>, Abort> {
    // Step 13: shares of α·difference.
    let alpha = &pads.choices;
    let differences: Zeroizing<Vec<Block>> =
        Zeroizing::new(shares.iter().map(|share| share.difference).collect());
    let cross = pads
        .cross_products(
            pair,
            SELECTIONS.nth(level),
            differences.iter().copied().enumerate(),
        )
        .await?;

    // Step 14: open base ⊕ α·difference, and right ⊕ α.
    let trees = 0..shares.len();
    let left = |tree: usize| shares[tree].base ^ differences[tree].times(alpha[tree]) ^ cross[tree];
    let ours = WordShares {
        left: trees.clone().map(left).collect(),
        right_control: trees
            .clone()
            .map(|tree| shares[tree].right ^ alpha[tree])
            .collect(),
    };
    let theirs = pair
        .link
        .exchange(CORRECTION_WORDS.nth(level), &ours)
        .await?;
    let opened = |tree: usize| CorrectionWord {
        left: ours.left[tree] ^ theirs.left[tree],
        right_control: ours.right_control[tree] ^ theirs.right_control[tree],
    };
    Ok(trees.map(opened).collect())
}

/// The sign is σ = σ0·σ1, where side b knows σ_b. With W_b a share of β − S0 + S1 and
/// V_b = σ_b·W_b, the last correction is σ1·V0 + σ0·V1.
///
/// `lanes` says how many payloads each tree carries. `beta` and `sums` have an entry for each of those.
pub async fn correct_leaves(
    pair: Pair<'_>,
    transfers: &mut Transfers<'_>,
    lanes: &[usize],
    beta: &[Scalar],
    sums: &[LeafSums],
) -> Result<Vec<Scalar>, Abort> {
    let side = pair.side();
    let trees: Vec<usize> = (lanes.iter().enumerate())
        .flat_map(|(tree, &count)| repeat_n(tree, count))
        .collect();

    // Step 15: choose by the own factor of σ, which is 1 − 2·negative. A tree's lanes share it.
    let by_tree = trees.iter().zip(sums).dedup_by(|a, b| a.0 == b.0);
    let negative = by_tree.map(|(_, sums)| sums.sign_is_negative(side));
    let pads = transfers.choose(SIGN_CHOICES, negative.collect()).await?;

    // Step 16: shares of negative·V, across the parties.
    let signed = |lane: usize| {
        let w = beta[lane] - side.signed(sums[lane].values);
        w - w.times(pads.choices[trees[lane]]).double()
    };
    let v: Zeroizing<Vec<Scalar>> = Zeroizing::new((0..sums.len()).map(signed).collect());
    let values = trees.iter().copied().zip(v.iter().copied());
    let cross = pads.cross_products(pair, SIGNED_SHARES, values).await?;

    // Step 17.
    let shares = v
        .iter()
        .zip(cross)
        .map(|(v, cross)| v - cross.double())
        .collect();
    let ours = LastShares { shares };
    let theirs = pair.link.exchange(LAST_CORRECTIONS, &ours).await?;
    Ok(ours
        .shares
        .iter()
        .zip(theirs.shares)
        .map(|(ours, theirs)| ours + theirs)
        .collect())
}
