//! Steps 10 and 11: shares of the bits of each tree's position, where both offsets are shared.
//!
//! With g and h the offsets' bits and c the carry, the next carry is g·(h ⊕ c) ⊕ h·c. In both products
//! a party chooses by its share of an offset's bit, so one OT serves every tree of that offset.

use super::trees::{Secrets, Tree, Vector};
use crate::{
    crypto::{dpf::Side, pcg::PcgParams},
    protocols::seedgen::{
        Pair,
        native::{
            adder::{CARRIES, CHOICES, Carries, PADS},
            transfers::Transfers,
        },
    },
    uc::Abort,
};
use itertools::{iproduct, izip};
use zeroize::Zeroizing;

/// For each level from the top, a party's share of each tree's bit.
pub type Positions = Zeroizing<Vec<Vec<bool>>>;

/// A party's shares of this bit of the offsets of x, and then of y.
pub fn choices(secrets: &Secrets, bit: usize) -> impl Iterator<Item = bool> {
    let offsets = secrets[Vector::X]
        .offsets
        .iter()
        .chain(&secrets[Vector::Y].offsets);
    offsets.map(move |offset| offset >> bit & 1 == 1)
}

/// `cross` takes a bit's place, and cτ values for each of that bit's [`choices`]. It returns shares of
/// the own choice times the peer's value, plus the peer's choice times the own value.
pub async fn add_with(
    params: &PcgParams,
    side: Side,
    secrets: &Secrets,
    mut cross: impl AsyncFnMut(usize, &[bool]) -> Result<Zeroizing<Vec<bool>>, Abort>,
) -> Result<Positions, Abort> {
    let (terms, depth) = (params.terms(), params.depth());
    let pairs = || iproduct!(0..terms, 0..terms);
    let mut carries = Zeroizing::new(vec![false; terms * terms]);
    let mut positions = Positions::default();
    for bit in 0..depth {
        // No offset has the top bit, so the last carry stays by itself.
        let of = |vector: Vector, term: usize| secrets[vector].offsets[term] >> bit & 1 == 1;
        let (g, h) = (|k| of(Vector::X, k), |l| of(Vector::Y, l));
        let c = |k: usize, l: usize| carries[k * terms + l];
        let share = |tree| match tree {
            Tree::X { k } => g(k),
            Tree::Y { l } => h(l),
            Tree::Z { k, l } => g(k) ^ h(l) ^ c(k, l),
            Tree::Mask { owner, k } => (owner == side) & of(Vector::Mask, k),
        };
        positions.push(Tree::all(params).map(share).collect());
        if bit + 1 == depth {
            break;
        }

        let values = pairs()
            .map(|(k, l)| h(l) ^ c(k, l))
            .chain(pairs().map(|(l, k)| c(k, l)));
        let crossed = cross(bit, &Zeroizing::new(values.collect::<Vec<_>>())).await?;
        let (by_g, by_h) = crossed.split_at(terms * terms);
        let next = |(k, l): (usize, usize)| {
            (g(k) & (h(l) ^ c(k, l))) ^ (h(l) & c(k, l)) ^ by_g[k * terms + l] ^ by_h[l * terms + k]
        };
        carries = Zeroizing::new(pairs().map(next).collect());
    }
    positions.reverse();
    Ok(positions)
}

pub async fn add(
    pair: Pair<'_>,
    transfers: &mut Transfers<'_>,
    secrets: &Secrets,
) -> Result<Positions, Abort> {
    let params = &pair.party.session.pcg;
    let terms = params.terms();
    let all_choices = (0..params.depth() - 1).flat_map(|bit| choices(secrets, bit));
    let mut all_pads = transfers.choose(CHOICES, all_choices.collect()).await?;
    let [ours, theirs] = [pair.ours(PADS), pair.theirs(PADS)].map(|oracle| oracle.indexed());

    let cross = async |bit, values: &[bool]| {
        // Each value gets a bit of its own from a pad.
        let pads = all_pads.take(2 * terms);
        let stretched = |hash, pad: &dyn Fn(usize) -> u128| {
            let bits = |ot| (pair.party.rules.stretch)(hash, pads.first + ot, pad(ot), terms);
            Zeroizing::new((0..2 * terms).flat_map(bits).collect::<Vec<_>>())
        };
        let [zero, one] = [0, 1].map(|choice| stretched(&ours, &|ot| pads.offered[ot][choice]));
        let corrections = izip!(&*zero, &*one, values).map(|(zero, one, value)| zero ^ one ^ value);
        let sent = Carries {
            corrections: corrections.collect(),
        };
        let received = pair
            .link
            .exchange(CARRIES.nth(bit), &sent)
            .await?
            .corrections;

        let chosen = stretched(&theirs, &|ot| pads.chosen[ot]);
        let share = |i: usize| chosen[i] ^ (pads.choices[i / terms] & received[i]) ^ zero[i];
        Ok(Zeroizing::new((0..values.len()).map(share).collect()))
    };
    add_with(params, pair.side(), secrets, cross).await
}
