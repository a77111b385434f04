//! Steps 1 to 18: the pair's trees, grown and checked.

use super::{
    adder,
    batch::Batch,
    equation,
    helpers::Helpers,
    order::Order,
    payloads,
    rules::TripleRules,
    trees::{Lane, Lanes, Secrets, Tree, Vector},
};
use crate::{
    crypto::{
        dpf::{DpfKey, Prg},
        pcg::{Forest, Noise, PcgParams, Ring, RingCoin, Term, ole::OleKey, vole::VoleKey},
    },
    protocols::seedgen::{
        DPF_PRG, Pair, Probed,
        checks::{Fold, coin},
        grow_levels,
        native::{transfers::Transfers, tree},
        sum_leaves,
    },
    uc::Abort,
};
use blstrs::Scalar;
use ff::Field;
use itertools::{Itertools, izip};
use rayon::prelude::*;
use std::sync::Arc;
use zeroize::Zeroizing;

/// One party's keys, once they have passed the check.
pub struct Seeds {
    forests: Lanes<Forest>,
    mask_noise: Noise,
    ring: RingCoin,
}

/// The OTs each way for steps 10 to 17.
pub fn transfers(params: &PcgParams) -> usize {
    2 * params.terms() * (params.depth() - 1) + Tree::all(params).count() * (params.depth() + 1)
}

pub async fn generate<H: Helpers>(
    pair: Pair<'_>,
    helpers: &H,
    rules: &TripleRules,
    key_share: &Scalar,
) -> Result<(Seeds, H::Bound), Abort> {
    let params = pair.party.session.pcg;
    let secrets = Secrets::draw(pair);
    let mut transfers = Transfers::new(pair, helpers.random_ots(pair, transfers(&params)).await?);
    let payloads = payloads::share(pair, helpers, &mut transfers, &secrets, key_share).await?;
    let forests = grow(pair, rules, &mut transfers, &secrets, &payloads).await?;

    // Step 18. The point and the weights of the fold come once every correction word is fixed.
    let (coin, ring) = coin::toss(pair.party).await?;
    let fold = Fold::of_vectors(secrets.0.len(), params, &coin);
    let folded = Zeroizing::new(Lanes::new(|lane| {
        match (lane.vector(), forests[lane].clone()) {
            (Some(vector), forest) => fold.vole(vector as usize, &VoleKey(forest)),
            (None, forest) => fold.ole([Vector::X as usize, Vector::Y as usize], &OleKey(forest)),
        }
    }));
    let masks = fold.vector(Vector::Mask as usize, &secrets[Vector::Mask]);
    let mut claims = Zeroizing::new(equation::claims(&folded, masks));
    pair.probe(Probed::Claims(&coin, &mut claims));
    let (bound, with_claims) = helpers.bind(pair, &coin, &claims).await?;

    let weights = (rules.weights)(&coin, &with_claims);
    let mut left_side = Zeroizing::new(weights.left_side(&claims, &folded, key_share));
    pair.probe(Probed::FoldedKeys(&mut left_side));
    helpers
        .require_equation(pair, &bound, &weights, &left_side)
        .await?;

    let ring = ring
        .open(pair.party, coin.with(&weights.mu[0]).digest())
        .await?;
    let mask_noise = secrets[Vector::Mask].clone();
    Ok((
        Seeds {
            forests,
            mask_noise,
            ring,
        },
        bound,
    ))
}

/// For each tree in turn, the PRG of its MAC lane.
pub fn mac_prgs(pair: Pair<'_>, rules: &TripleRules) -> impl Iterator<Item = Arc<Prg>> + use<> {
    let groups = pair
        .shared(DPF_PRG)
        .prgs()
        .zip(pair.shared(rules.mac_leaves).prgs());
    groups.step_by(Prg::GROUP).flat_map(|(children, leaves)| {
        std::iter::repeat_n(Arc::new(children.with_leaves_of(&leaves)), Prg::GROUP)
    })
}

/// Steps 10 to 17.
async fn grow(
    pair: Pair<'_>,
    rules: &TripleRules,
    transfers: &mut Transfers<'_>,
    secrets: &Secrets,
    payloads: &[Scalar],
) -> Result<Lanes<Forest>, Abort> {
    let trees = Tree::all(&pair.party.session.pcg).collect_vec();
    let mut positions = adder::add(pair, transfers, secrets).await?;
    pair.probe(Probed::PositionBits(&mut positions));
    let levels = tree::choose(transfers, &positions).await?;
    let keys = grow_levels(pair, trees.len(), async |level, shares| {
        // With no difference on offer, the peer's choice selects nothing.
        for (share, &tree) in shares.iter_mut().zip(&trees) {
            if level == 0 && (rules.has_public_top)(tree) {
                share.difference = 0;
            }
        }
        tree::correct_level(pair, level, &levels[level], shares).await
    })
    .await?;

    // Keys are cloned and never moved, since a move would leave a root behind unwiped.
    let counts = trees.iter().map(|tree| tree.lanes().len()).collect_vec();
    let mut lanes = Vec::with_capacity(keys.len());
    lanes.extend(
        izip!(&keys, mac_prgs(pair, rules)).map(|(key, prg)| [key.clone(), key.second_lane(prg)]),
    );
    let sums = sum_leaves(
        pair,
        lanes
            .par_iter()
            .zip(&counts)
            .map(|(keys, &count)| &keys[..count]),
    );
    let corrections = tree::correct_leaves(pair, transfers, &counts, payloads, &sums).await?;
    pair.probe(Probed::LastCorrections(&corrections));

    let mut sorted = Lanes::<Vec<&DpfKey>>::default();
    let named = izip!(&trees, &mut lanes).flat_map(|(tree, keys)| izip!(tree.lanes(), keys));
    for ((&lane, key), last) in named.zip(corrections) {
        key.finish(last);
        sorted[lane].push(key);
    }
    Ok(Lanes::new(|lane| Forest {
        side: pair.side(),
        trees: sorted[lane].iter().copied().cloned().collect(),
    }))
}

impl Seeds {
    /// One column at a time, which bounds the memory.
    pub fn expand(self, order: &Order, key_share: &Scalar) -> Batch {
        let ring = Ring::new(order.pcg, self.ring);
        let expand = |term: Term<'_>| ring.expand(&[vec![term]]).remove(0);
        let column = |lane: Lane| match (lane.vector(), self.forests[lane].clone()) {
            (Some(_), forest) => expand(Term::Vole(&VoleKey(forest), Scalar::ONE)),
            (None, forest) => expand(Term::Ole(&OleKey(forest))),
        };
        let own_masks = || expand(Term::Vector(&self.mask_noise));
        Batch::new(
            order,
            self.forests[Lane::X].side,
            key_share,
            column,
            own_masks,
        )
    }
}
