//! A pair grows all its DPFs together, level by level, after Doerner and shelat.

use super::{
    batch::PairInput,
    computation::{CorrectionWord, LevelShare, PairComputation},
    generator::Pair,
};
use crate::{
    crypto::dpf::{self, DpfKey, Kernel, LeafSums},
    protocols::{draws::Draw, interfaces::PairKeys, seedgen::probe::Probed},
    uc::Abort,
};
use rayon::prelude::*;
use zeroize::Zeroizing;

/// The purpose of the oracle that keys the trees' PRGs.
pub const DPF_PRG: &str = "DPF PRG";

/// No more DPFs than this may share a PRG.
const MOST_SHARING: usize = 16;

/// The keys of one pair for BBS+.
pub async fn grow(
    pair: Pair<'_>,
    input: &PairInput,
    mut computation: impl PairComputation,
) -> Result<PairKeys, Abort> {
    let prf = Zeroizing::new(computation.prf_key().await?);

    // Each tree's position is the sum of one offset from each party.
    computation.add_positions(input).await?;
    let correct = async |level, shares: &mut [_]| computation.correct_level(level, shares).await;
    let mut trees = grow_levels(pair, input.trees(), correct).await?;

    // The last correction makes the leaves on the path differ by the payload.
    let sums = sum_leaves(pair, trees.par_chunks(1));
    let corrections = computation.correct_leaves(input, &sums).await?;
    for (tree, last) in trees.iter_mut().zip(corrections) {
        tree.finish(last);
    }
    Ok(input.sort(trees, prf))
}

/// Trees that lack only their last correction. `correct` opens one level's correction words.
pub async fn grow_levels(
    pair: Pair<'_>,
    count: usize,
    mut correct: impl AsyncFnMut(usize, &mut [LevelShare]) -> Result<Vec<CorrectionWord>, Abort>,
) -> Result<Vec<DpfKey>, Abort> {
    let (kernel, side) = (Kernel::best(), pair.side());
    let mut roots = pair.rng(Draw::Roots);
    let prgs: Vec<_> = pair.shared(DPF_PRG).prgs().take(count).collect();
    prgs.iter()
        .step_by(MOST_SHARING)
        .for_each(|prg| pair.probe(Probed::Prg(prg)));
    let mut trees: Vec<DpfKey> = prgs
        .into_iter()
        .map(|prg| DpfKey::sapling(side, prg, &mut roots))
        .collect();

    // Off the path, the parties' nodes are equal and cancel. So the sums of a level's left and right
    // children are shares of the two nodes below the path, which fix the correction.
    for level in 0..pair.party.session.pcg.depth() {
        let sums = trees.par_iter().map(|tree| dpf::level_sums(kernel, tree));
        let mut sums: Zeroizing<Vec<_>> = Zeroizing::new(sums.collect());
        pair.probe(Probed::LevelSums(level, &mut sums));
        let shares = sums.iter().map(|&sums| LevelShare::new(side, sums));
        let mut shares: Zeroizing<Vec<_>> = Zeroizing::new(shares.collect());
        let words = correct(level, &mut shares).await?;
        for (tree, word) in trees.iter_mut().zip(words) {
            tree.deepen(word.left, word.right_control);
        }
    }
    Ok(trees)
}

/// `trees` has each tree's lanes.
pub fn sum_leaves<'a>(
    pair: Pair<'_>,
    trees: impl ParallelIterator<Item = &'a [DpfKey]>,
) -> Zeroizing<Vec<LeafSums>> {
    let sums = trees.flat_map_iter(|lanes| dpf::leaf_sums(Kernel::best(), lanes));
    let mut sums: Zeroizing<Vec<_>> = Zeroizing::new(sums.collect());
    pair.probe(Probed::LeafSums(&mut sums));
    sums
}
