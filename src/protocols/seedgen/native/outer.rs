//! Steps 5 to 9: shares of a ⊗ y, where one party has the rows a and the other the entries y. Each
//! tree's payload is one value of such a product.
//!

//! A lie in the multiplication is a guess at a digit of what is multiplied. So the owner of a first
//! multiplies random rows, checks the result, and only then brings a in.

use super::transfers::{Pads, Transfers};
use crate::{
    crypto::{
        codec::encode_all,
        dpf::random_bytes,
        fields::message,
        hash::{Digest, Oracle},
        ot::{
            digits::{self, DIGITS, Vector},
            punctured::{self, BITS, Openings},
        },
    },
    protocols::{
        draws::Draw,
        interfaces::{Cause, Stage},
        seedgen::{generator::Pair, probe::Probed},
    },
    uc::{Abort, Tag},
};
use blstrs::Scalar;
use ff::Field;
use itertools::iproduct;
use rayon::prelude::*;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

pub const CHOICES: Tag = Stage::Payloads.tag("digit-choices");
pub const OFFERS: Tag = Stage::Payloads.tag("digit-offers");
pub const CHALLENGE: Tag = Stage::Payloads.tag("digit-challenge");
pub const RESPONSE: Tag = Stage::Payloads.tag("digit-response");
pub const COMBINATION: Tag = Stage::Payloads.tag("combination");

/// The purpose of every oracle here. The owner of y is the sender.
pub const PRODUCT: &str = "outer product";

message! {
    pub struct Offers {
        pub trees: Openings,
        /// For each digit in turn, y − Σ r_x.
        pub corrections: Vec<Scalar>,
    }
}

message! {
    struct Challenge {
        seed: Digest,
    }
}

message! {
    struct Response {
        /// ỹ = ⟨χ, y⟩.
        folded: Scalar,
        /// A hash of ⟨χ, v⟩ for every digit.
        shares: Digest,
    }
}

message! {
    struct Combination {
        /// Of ρ.
        seed: Digest,
        /// δ_k = a_k − x_k − ρ_k·x_spare.
        deltas: Vec<Scalar>,
    }
}

/// One party's shares of both directions, row by row.
pub struct CrossShares {
    /// Of its rows times the peer's entries.
    pub of_own_rows: Vector,
    /// Of the peer's rows times its entries.
    pub of_own_entries: Vector,
}

/// The OTs each way, for this many rows.
pub fn transfers(rows: usize) -> usize {
    (rows + 1) * DIGITS * BITS
}

/// After step 6: this party's end of w + v = Δ·y for every digit Δ, in each direction.
struct Products {
    /// Its rows x, digit by digit, and the spare one last.
    digits: Zeroizing<Vec<u8>>,
    w: Vec<Vector>,
    /// Its entries, and the mask last.
    y: Vector,
    v: Vec<Vector>,
}

/// The peer has as many rows and entries.
pub async fn multiply(
    pair: Pair<'_>,
    transfers: &mut Transfers<'_>,
    a: &[Scalar],
    entries: &[Scalar],
) -> Result<CrossShares, Abort> {
    // Step 5: choose by the digits of one random row for each of a, and of a spare one.
    let rows =
        random_scalars(pair, Draw::Rows, a.len()).chain(random_scalars(pair, Draw::SpareRow, 1));
    let mut digits: Zeroizing<Vec<u8>> =
        Zeroizing::new(rows.flat_map(|x| x.to_bytes_be()).collect());
    pair.probe(Probed::Rows(&mut digits));
    let choices = digits
        .iter()
        .copied()
        .flat_map(punctured::choices)
        .collect();
    let pads = transfers.choose(CHOICES, choices).await?;

    let y = Zeroizing::new(
        entries
            .iter()
            .copied()
            .chain(random_scalars(pair, Draw::Mask, 1))
            .collect(),
    );
    let products = multiply_digits(pair, &pads, digits, y).await?;
    check(pair, &products).await?;
    combine(pair, &products, a).await
}

fn random_scalars(
    pair: Pair<'_>,
    draw: Draw,
    count: usize,
) -> impl Iterator<Item = Scalar> + use<> {
    let mut rng = pair.rng(draw);
    (0..count).map(move |_| Scalar::random(&mut rng))
}

/// Step 6.
async fn multiply_digits(
    pair: Pair<'_>,
    pads: &Pads,
    digits: Zeroizing<Vec<u8>>,
    y: Vector,
) -> Result<Products, Abort> {
    let (trees, offers) = punctured::build_all(
        &pair.ours(PRODUCT),
        pair.rng(Draw::DigitRoots),
        &pads.offered,
        |tree, seeds| digits::offer(tree, seeds, &y),
        pair.probing_trees(),
    );
    let (corrections, mut v): (Vec<_>, Vec<_>) = offers
        .into_iter()
        .map(|offer| (offer.correction, offer.v))
        .unzip();
    let corrections = corrections.concat();
    pair.probe(Probed::DigitShares(&mut v));
    let received = pair
        .link
        .exchange(OFFERS, &Offers { trees, corrections })
        .await?;

    let corrections: Vec<_> = received.corrections.chunks(y.len()).collect();
    let (w, is_consistent) = punctured::rebuild_all(
        &pair.theirs(PRODUCT),
        &received.trees,
        &digits,
        &pads.chosen,
        |index, tree, seeds| digits::accept(tree, seeds, digits[index], corrections[index]),
    );
    pair.link.require(is_consistent, Cause::BadTree, OFFERS)?;
    Ok(Products { digits, w, y, v })
}

/// Independent scalars from a seed that the owner of a has drawn.
pub fn expand(
    context: &Oracle,
    name: &[u8],
    seed: &Digest,
) -> impl Iterator<Item = Scalar> + use<> {
    let mut rng = context.clone().bytes(name).with(seed).rng();
    std::iter::repeat_with(move || Scalar::random(&mut rng))
}

/// Steps 7 and 8: the owner of y shows that it used one y for every digit.
async fn check(pair: Pair<'_>, Products { digits, w, y, v }: &Products) -> Result<(), Abort> {
    let seed = random_bytes(&mut pair.rng(Draw::DigitChallenge));
    let asked = pair.link.exchange(CHALLENGE, &Challenge { seed }).await?;
    let [ours, theirs] = [pair.ours(PRODUCT), pair.theirs(PRODUCT)];

    // The mask's coefficient is 1 whatever the seed, so ỹ is uniform.
    let challenge = |context, seed| -> Vec<Scalar> {
        expand(context, b"chi", seed)
            .take(y.len() - 1)
            .chain([Scalar::ONE])
            .collect()
    };
    let dot = |chi: &[Scalar], vector: &Vector| -> Scalar {
        chi.iter()
            .zip(vector.iter())
            .map(|(chi, entry)| chi * entry)
            .sum()
    };
    let hash = |context: &Oracle, values: Vec<Scalar>| {
        context
            .clone()
            .bytes(b"check")
            .bytes(&encode_all(&values))
            .digest()
    };

    let chi = challenge(&ours, &asked.seed);
    let sent = Response {
        folded: dot(&chi, y),
        shares: hash(&ours, v.par_iter().map(|v| dot(&chi, v)).collect()),
    };
    let received = pair.link.exchange(RESPONSE, &sent).await?;

    // ⟨χ, v⟩ = Δ·ỹ − ⟨χ, w⟩, for every digit by itself: errors could cancel within a row.
    let chi = challenge(&theirs, &seed);
    pair.probe(Probed::Weights("the digit check's χ", &chi[..y.len() - 1]));
    let expected = |(&digit, w): (&u8, &Vector)| {
        Scalar::from(u64::from(digit)) * received.folded - dot(&chi, w)
    };
    let expected = hash(&theirs, digits.par_iter().zip(w).map(expected).collect());
    pair.link.require(
        expected.ct_eq(&received.shares).into(),
        Cause::DigitCheck,
        RESPONSE,
    )
}

/// Step 9. The peer may have guessed a few digits of the rows. ρ comes after that, so the spare row
/// makes every δ_k uniform all the same.
async fn combine(
    pair: Pair<'_>,
    Products { digits, w, y, v }: &Products,
    a: &[Scalar],
) -> Result<CrossShares, Abort> {
    let spare = a.len();
    let rho = |context: Oracle, seed| -> Vec<Scalar> {
        expand(&context, b"rho", seed).take(a.len()).collect()
    };

    let x: Vector = Zeroizing::new(
        digits
            .chunks(DIGITS)
            .map(Scalar::from_be_bytes_mod_order)
            .collect(),
    );
    let seed = random_bytes(&mut pair.rng(Draw::Combination));
    let our_rho = rho(pair.theirs(PRODUCT), &seed);
    pair.probe(Probed::Weights("ρ", &our_rho));
    let deltas = (0..a.len())
        .map(|k| a[k] - x[k] - our_rho[k] * x[spare])
        .collect();
    let received = pair
        .link
        .exchange(COMBINATION, &Combination { seed, deltas })
        .await?;
    let their_rho = rho(pair.ours(PRODUCT), &received.seed);

    // a_k·y = x_k·y + ρ_k·x_spare·y + δ_k·y. The mask's column is dropped.
    let [w, v] = [w, v].map(|by_digit| {
        by_digit
            .par_chunks(DIGITS)
            .map(digits::join)
            .collect::<Vec<_>>()
    });
    let each = |share: &dyn Fn(usize, usize) -> Scalar| {
        let places = iproduct!(0..a.len(), 0..y.len() - 1);
        Zeroizing::new(places.map(|(k, l)| share(k, l)).collect())
    };
    Ok(CrossShares {
        of_own_rows: each(&|k, l| w[k][l] + our_rho[k] * w[spare][l]),
        of_own_entries: each(&|k, l| {
            v[k][l] + their_rho[k] * v[spare][l] + received.deltas[k] * y[l]
        }),
    })
}
