//! Steps 5 to 9, read backwards: which payloads a corrupt party has fed the outer product.

use super::link::{Dummy, Encounter};
use crate::{
    crypto::{
        hash::Digest,
        ot::{
            digits::{self, DIGITS, Vector},
            punctured::{self, BITS, Openings, Tree},
        },
    },
    protocols::seedgen::native::{
        outer::{self, CHALLENGE, COMBINATION, OFFERS, PRODUCT, RESPONSE},
        retrace::Ot,
    },
};
use blstrs::Scalar;
use ff::Field;

/// Its OT choices are the digits of its rows, and then a_k = x_k + ρ_k·x_spare + δ_k.
pub fn of_a(link: &Encounter, ots: &[Ot]) -> Option<Vec<Scalar>> {
    let digit = |ots: &[Ot]| {
        ots.iter()
            .fold(0, |digit, ot| digit << 1 | u8::from(!ot.choice))
    };
    let digits: Vec<u8> = ots.chunks(BITS).map(digit).collect();
    let rows: Vec<Scalar> = digits
        .chunks(DIGITS)
        .map(Scalar::from_be_bytes_mod_order)
        .collect();
    let (spare, rows) = rows.split_last()?;

    let seed: Digest = link.values(COMBINATION, "seed")?.corrupt[0];
    let rho = outer::expand(&link.oracles(PRODUCT).honest, b"rho", &seed);
    let deltas: Vec<Scalar> = link.values(COMBINATION, "deltas")?.corrupt;
    Some(
        rows.iter()
            .zip(rho)
            .zip(deltas)
            .map(|((x, rho), delta)| x + rho * spare + delta)
            .collect(),
    )
}

/// The simulator has both pads of each OT, so it can compute w = Δ·y − v for any digit Δ. Two digits
/// of one tree that would both have passed step 8 give y as the slope between them.
pub fn of_factors(link: &Encounter, ots: &[Ot], dummy: &Dummy) -> Option<Vec<Scalar>> {
    let openings = Openings {
        levels: link.values(OFFERS, "trees.levels")?.corrupt,
        tag_sums: link.values(OFFERS, "trees.tag_sums")?.corrupt,
        tag_hashes: link.values(OFFERS, "trees.tag_hashes")?.corrupt,
    };
    let corrections: Vec<Scalar> = link.values(OFFERS, "corrections")?.corrupt;
    let columns = corrections.len() / dummy.digits.len();
    let context = link.oracles(PRODUCT).corrupt;
    let w = |index: usize, digit: u8| -> Option<Vector> {
        let choices = ots[index * BITS..].iter().zip(punctured::choices(digit));
        let pads: Vec<_> = choices
            .map(|(ot, choice)| ot.offered[usize::from(choice)])
            .collect();
        let tree = Tree::new(&context, index);
        let rebuilt = tree.rebuild(digit, &pads, &openings.get(index));
        let correction = &corrections[index * columns..][..columns];
        rebuilt
            .consistent
            .then(|| digits::accept(&tree, &rebuilt.seeds, digit, correction))
    };

    let seed: Digest = link.values(CHALLENGE, "seed")?.honest[0];
    let chi: Vec<Scalar> = outer::expand(&context, b"chi", &seed)
        .take(columns - 1)
        .chain([Scalar::ONE])
        .collect();
    let folded: Scalar = link.values(RESPONSE, "folded")?.corrupt[0];

    // The copy's own digit has passed. Another would have, exactly if the slope folds to ỹ.
    let slope = |(index, &own): (usize, &u8)| {
        let passed = w(index, own)?;
        (0..=u8::MAX).find_map(|other| {
            let run = (Scalar::from(u64::from(other)) - Scalar::from(u64::from(own)))
                .invert()
                .into_option()?;
            let y: Vec<Scalar> = w(index, other)?
                .iter()
                .zip(passed.iter())
                .map(|(w, passed)| (w - passed) * run)
                .collect();
            (chi.iter().zip(&y).map(|(chi, y)| chi * y).sum::<Scalar>() == folded).then_some(y)
        })
    };
    let mut y = dummy.digits.iter().enumerate().find_map(slope)?;
    y.pop();
    Some(y)
}
