//! What steps 2 and 6 share. One party builds a tree of 256 seeds for each of its peer's secret
//! digits. With eight OTs for each tree, the peer rebuilds all seeds but the one that its digit names.

use crate::{
    crypto::{
        dpf::{Block, random_block},
        hash::Oracle,
        ot::punctured::{BITS, Openings, Seeds, Tree},
    },
    protocols::{
        draws::Stream,
        interfaces::Cause,
        seedgen::{generator::Pair, probe::Probed},
    },
    uc::{Abort, Tag},
};
use rayon::prelude::*;
use zeroize::Zeroizing;

/// Builds a tree for every eight `pads`. Returns what the peer needs, and each tree's `expansion`.
pub fn build<T: Send>(
    pair: Pair<'_>,
    context: &Oracle,
    mut coins: Stream,
    pads: &[[Block; 2]],
    expansion: impl Fn(&Tree, &Seeds) -> T + Sync,
) -> (Openings, Vec<T>) {
    let roots = pads.chunks(BITS).map(|_| random_block(&mut coins));
    let roots: Zeroizing<Vec<Block>> = Zeroizing::new(roots.collect());
    let build = |(index, pads)| {
        let tree = Tree::new(context, index);
        let built = tree.build(roots[index], pads);
        (expansion(&tree, &built.seeds), tree, built)
    };
    let trees: Vec<_> = pads.par_chunks(BITS).enumerate().map(build).collect();

    let (mut openings, mut expansions) = (Openings::default(), Vec::new());
    for (expansion, tree, built) in trees {
        pair.probe(Probed::Prg(&tree.prg));
        pair.probe(Probed::TreeSeeds(&built.seeds));
        openings.push(&built.opening);
        expansions.push(expansion);
    }
    (openings, expansions)
}

/// Rebuilds the peer's trees from its message `tag`, and aborts unless each is consistent.
pub fn rebuild<T: Send>(
    pair: Pair<'_>,
    context: &Oracle,
    (tag, openings): (Tag, &Openings),
    digits: &[u8],
    pads: &[Block],
    expansion: impl Fn(usize, &Tree, &Seeds) -> T + Sync,
) -> Result<Vec<T>, Abort> {
    let rebuild = |(index, pads)| {
        let tree = Tree::new(context, index);
        let rebuilt = tree.rebuild(digits[index], pads, &openings.get(index));
        (rebuilt.consistent, expansion(index, &tree, &rebuilt.seeds))
    };
    let (consistent, expansions): (Vec<bool>, _) =
        pads.par_chunks(BITS).enumerate().map(rebuild).unzip();
    pair.link
        .require(!consistent.contains(&false), Cause::BadTree, tag)?;
    Ok(expansions)
}
