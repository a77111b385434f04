//! The simulator of one batch. It plays the boxes, and does not run the honest party's trees.
//!
//! It draws offsets for the honest party, and sends uniform messages in steps 10 to 17. Reading those
//! backwards gives the shares that the corrupt party must hold. The key check then passes only if the
//! corrupt party has kept to one noise, and has claimed exactly those shares. The simulator never
//! evaluates the key equation, so two noises that get past it make the worlds differ. A wrong share that
//! gets past it is left to the check `correlation`.
//!
//! That the box's x and y look like those of the drawn offsets is ring-LPN, with the abort as its leak.

use super::{
    boxes::{FirstProduct, Multiplicands, RandomOt, SecondProduct, ZeroTest},
    functionality::{FTriples, complement, order},
    hybrid::Boxes,
    uniform::{self, Extracted},
};
use crate::{
    crypto::{
        dpf::Side,
        pcg::{Dense, Noise, PcgParams, Ring},
    },
    model::{Functionality, Party, Simulation},
    protocols::{
        interfaces::Cause,
        seedgen::{
            Pair,
            checks::{Fold, coin},
        },
        triples::{
            Batch, Factors, Helpers, Lanes, Order, Tree, TripleRules, Vector, equation, openings,
            payloads::{self, Product},
        },
    },
    uc::Abort,
};
use blstrs::Scalar;
use ff::Field;
use itertools::izip;
use zeroize::Zeroizing;

/// The corrupt party's output, unless the honest one aborts.
pub async fn batch(
    boxes: &Boxes<'_>,
    simulation: &Simulation<FTriples>,
    pair: Pair<'_>,
    rules: &TripleRules,
) -> Result<Batch, Abort> {
    let (party, order, side) = (
        boxes.party,
        order(boxes.party.session()),
        pair.side().other(),
    );
    let params = &order.pcg;

    // Steps 1 to 17.
    let (offers, chosen) = overhear::<RandomOt>(party, simulation).await?;
    let first = product(overhear::<FirstProduct>(party, simulation).await?);
    let second = product(overhear::<SecondProduct>(party, simulation).await?);
    let payloads = payloads::of_lanes(params, side, &first, &second);
    let trees = uniform::grow(pair, rules, party.coins(), &offers.with(chosen), &payloads).await?;
    let key_share = first.factors.rows[0];
    let masks = Noise {
        offsets: trees
            .iter()
            .filter(|tree| matches!(tree.tree, Tree::Mask { owner, .. } if owner == side))
            .map(|tree| tree.position)
            .collect(),
        payloads: first.factors.entries[2 * params.terms()..].into(),
    };
    let has_one_noise =
        second.factors == first.next_factors() && are_in_place(params, &trees, side, key_share);

    // Step 18.
    let (coin, ring) = coin::toss(pair.party).await?;
    let (bound, with_claims) = boxes.bind(pair, &coin, &[Scalar::ZERO; 4]).await?;
    let (fold, weights) = (
        Fold::of_vectors(3, *params, &coin),
        (rules.weights)(&coin, &with_claims),
    );
    let folded = folded(&fold, &trees);
    let claims = equation::claims(&folded, fold.vector(Vector::Mask as usize, &masks));

    let call = party
        .begin::<ZeroTest>(&boxes.statement(&bound, &weights, Scalar::ZERO))
        .await?;
    let test = simulation.play(&call);
    let statements = test.inputs();
    let theirs = &statements[&pair.peer()];
    let holds = has_one_noise
        && ZeroTest::is_bound(&statements)
        && theirs.factors(side) == weights.factors(side, claims, key_share)
        && theirs.left_side == weights.left_side(&claims, &folded, &key_share);
    test.set_output(pair.peer(), &holds);
    call.finish().await?;
    party.require(holds, Cause::KeyCheck.into(), Some(pair.peer()))?;
    let ring = Ring::new(
        *params,
        ring.open(pair.party, coin.with(&weights.mu[0]).digest())
            .await?,
    );
    let mut batch = expand(&order, &ring, side, &key_share, &trees, &masks);

    // The spent triples are in no output, so the simulator may draw them itself.
    if order.spent() > 0 {
        let honest = counterpart(party, &batch, boxes.key_share());
        openings::open(pair, boxes, &bound, &order, &honest)
            .await?
            .spend(&mut batch, rules);
    }
    Ok(batch)
}

/// Calls `F` on a random input, and returns the corrupt party's input and output.
async fn overhear<F: Functionality>(
    party: &Party,
    simulation: &Simulation<FTriples>,
) -> Result<(F::Input, F::Output), Abort> {
    let call = party
        .begin::<F>(&F::input(party.session(), party.me(), &mut party.coins()))
        .await?;
    let (played, corrupt) = (simulation.play(&call), simulation.first_corrupt());
    let heard = (
        played.inputs()[&corrupt].clone(),
        played.outputs()[&corrupt].clone(),
    );
    call.finish().await?;
    Ok(heard)
}

fn product((input, output): (Multiplicands, Vec<Scalar>)) -> Product {
    Product {
        cross: input.shares(output),
        factors: Factors {
            rows: input.rows,
            entries: input.entries,
        },
    }
}

/// Whether x and y have regular noise, each product is at the sum of its offsets, and the honest masks
/// are where their owner has put them.
fn are_in_place(params: &PcgParams, trees: &[Extracted], corrupt: Side, key_share: Scalar) -> bool {
    trees.iter().all(
        |&Extracted {
             tree,
             position,
             honest_position,
             ..
         }| match tree {
            Tree::X { .. } | Tree::Y { .. } => position < params.block(),
            Tree::Z { k, l } => position == trees[k].position + trees[params.terms() + l].position,
            // Under the key share 0, the tree's payload is 0 wherever it is.
            Tree::Mask { owner, .. } => {
                owner == corrupt || key_share == Scalar::ZERO || position == honest_position
            }
        },
    )
}

/// The one or two noise terms of a tree.
fn terms(tree: Tree) -> Vec<(Vector, usize)> {
    match tree {
        Tree::X { k } => vec![(Vector::X, k)],
        Tree::Y { l } => vec![(Vector::Y, l)],
        Tree::Z { k, l } => vec![(Vector::X, k), (Vector::Y, l)],
        Tree::Mask { k, .. } => vec![(Vector::Mask, k)],
    }
}

fn folded(fold: &Fold, trees: &[Extracted]) -> Lanes<Scalar> {
    let mut folded = Lanes::default();
    for Extracted { tree, shares, .. } in trees {
        let unit: Scalar = terms(*tree)
            .into_iter()
            .map(|(vector, term)| fold.unit(vector as usize, term))
            .product();
        for (&lane, leaves) in izip!(tree.lanes(), shares) {
            folded[lane] += unit
                * leaves
                    .iter()
                    .rfold(Scalar::ZERO, |sum, leaf| sum * fold.point() + leaf);
        }
    }
    folded
}

fn expand(
    order: &Order,
    ring: &Ring,
    side: Side,
    key_share: &Scalar,
    trees: &[Extracted],
    masks: &Noise,
) -> Batch {
    let params = &order.pcg;
    let add = |dense: &mut Dense, tree: Tree, offset: usize, values: &[Scalar]| {
        let (mut polynomials, mut start) = ([0; 2], offset);
        for (polynomial, (_, term)) in izip!(&mut polynomials, terms(tree)) {
            *polynomial = term / params.tau();
            start += params.block_start(term);
        }
        dense.add(polynomials, start as isize, values);
    };
    let mut lanes = Lanes::new(|_| Dense::zero(params));
    for Extracted { tree, shares, .. } in trees {
        izip!(tree.lanes(), shares)
            .for_each(|(&lane, leaves)| add(&mut lanes[lane], *tree, 0, leaves));
    }
    let own_masks = || {
        let mut dense = Dense::zero(params);
        for (k, &offset, &payload) in izip!(0.., &masks.offsets, &masks.payloads) {
            add(
                &mut dense,
                Tree::Mask { owner: side, k },
                offset,
                &[payload],
            );
        }
        ring.expand_dense(dense)
    };
    let column = |lane| ring.expand_dense(std::mem::replace(&mut lanes[lane], Dense::zero(params)));
    Batch::new(order, side, key_share, column, own_masks)
}

/// The honest party's shares of random triples, under a made-up key share.
fn counterpart(party: &Party, theirs: &Batch, key_share: Scalar) -> Batch {
    let (key, mut coins) = (key_share + theirs.key_share(), party.coins());
    let triples = theirs.triples().iter().map(|shares| {
        let [x, y] = [coins.scalar(), coins.scalar()];
        std::array::from_fn(|part| complement([x, y, x * y][part], key, shares[part]))
    });
    Batch {
        side: theirs.side.other(),
        key_share: Zeroizing::new(key_share),
        triples: Zeroizing::new(triples.collect()),
        masks: Default::default(),
        bits: Zeroizing::default(),
        inverses: Zeroizing::default(),
    }
}
