//! Bits and inverses, from one triple each. They are not silent.
//!
//! For a bit, the parties open δ = x − y and then s = z + δ·x, which is x². The bit is (x/√s + 1)/2.
//! For an inverse they open z, since y/z = 1/x.

use super::{
    batch::{Batch, Share, Triple},
    helpers::{Helpers, WRONG_OPENING},
    order::Order,
    rules::TripleRules,
};
use crate::{
    crypto::{codec::encode_all, dpf::Side, fields::message},
    protocols::seedgen::{Pair, Probed},
    uc::{Abort, Tag, Topic},
};
use blstrs::Scalar;
use ff::{Field, PrimeField};
use rayon::prelude::*;
use zeroize::Zeroizing;

const OPENINGS: Topic = Topic {
    rank: usize::MAX,
    name: "openings",
};
/// Each bit's δ, and then each inverse's z.
pub const DIFFERENCES: Tag = OPENINGS.tag("differences-and-products");
pub const SQUARES: Tag = OPENINGS.tag("squares");

message! {
    struct Opening {
        shares: Vec<Scalar>,
    }
}

/// What the openings have given, once their MACs are checked.
pub struct Opened {
    /// 1/√s for each bit.
    bits: Vec<Scalar>,
    /// 1/z for each inverse.
    inverses: Vec<Scalar>,
}

/// Opens what is needed of the first triples of `batch`.
pub async fn open<H: Helpers>(
    pair: Pair<'_>,
    helpers: &H,
    bound: &H::Bound,
    order: &Order,
    batch: &Batch,
) -> Result<Opened, Abort> {
    let (for_bits, for_inverses) = batch.triples[..order.spent()].split_at(order.bits);
    let mut shares = Zeroizing::new(Vec::with_capacity(order.spent() + order.bits));
    shares.extend(
        for_bits
            .iter()
            .map(|&[x, y, _]| x.plus(y.times(-Scalar::ONE))),
    );
    shares.extend(for_inverses.iter().map(|&[.., z]| z));
    let mut opened = reveal(pair, DIFFERENCES, &shares).await?;
    shares.extend(
        for_bits
            .iter()
            .zip(&opened)
            .map(|(&[x, _, z], &delta)| z.plus(x.times(delta))),
    );
    opened.extend(reveal(pair, SQUARES, &shares[order.spent()..]).await?);

    // The weights come after the last opening, so that no two errors cancel. After a wrong opening the
    // residues add up to a known multiple of α, so they go into a zero test and are never opened.
    let mut rng = pair.shared("MAC check").bytes(&encode_all(&opened)).rng();
    let chi: Vec<Scalar> = opened.iter().map(|_| Scalar::random(&mut rng)).collect();
    pair.probe(Probed::Weights("the MAC check's χ", &chi));
    let error = |((share, value), chi): ((&Share, &Scalar), &Scalar)| {
        chi * (share.mac - *batch.key_share * value)
    };
    let residue = Zeroizing::new(shares.iter().zip(&opened).zip(&chi).map(error).sum());
    helpers.require_zero(pair, bound, &residue).await?;

    // True values fail here with a negligible probability.
    let (products, squares) = opened[order.bits..].split_at(order.inverses);
    let invert = |value: &Scalar| value.invert().into_option();
    let bits: Option<_> = squares
        .par_iter()
        .map(|square| invert(&smaller_root(square)?))
        .collect();
    let inverses: Option<_> = products.par_iter().map(invert).collect();
    let (bits, inverses) = bits
        .zip(inverses)
        .ok_or(pair.link.blame(WRONG_OPENING, SQUARES))?;
    Ok(Opened { bits, inverses })
}

async fn reveal(pair: Pair<'_>, tag: Tag, shares: &[Share]) -> Result<Vec<Scalar>, Abort> {
    let mut ours = Opening {
        shares: shares.iter().map(|share| share.value).collect(),
    };
    pair.probe(Probed::Opening(tag, &mut ours.shares));
    let theirs = pair.link.exchange(tag, &ours).await?;
    Ok(ours
        .shares
        .iter()
        .zip(theirs.shares)
        .map(|(ours, theirs)| ours + theirs)
        .collect())
}

fn smaller_root(square: &Scalar) -> Option<Scalar> {
    let root = square.sqrt().into_option()?;
    [root, -root].into_iter().min_by_key(Scalar::to_bytes_be)
}

impl Opened {
    /// Turns the first triples of `batch` into bits and inverses.
    pub fn spend(&self, batch: &mut Batch, rules: &TripleRules) {
        let one = Share {
            value: Scalar::from(u64::from(batch.side == Side::Zero)),
            mac: *batch.key_share,
        };
        let bit = |(&[x, ..], &scale): (&Triple, &Scalar)| {
            x.times(scale).plus(one).times(Scalar::TWO_INV)
        };
        let inverse = |(&[x, y, _], &scale): (&Triple, &Scalar)| [x, y.times(scale)];

        let (for_bits, rest) = batch.triples.split_at(self.bits.len());
        *batch.bits = for_bits.iter().zip(&self.bits).map(bit).collect();
        *batch.inverses = rest.iter().zip(&self.inverses).map(inverse).collect();
        let dropped = (rules.dropped)(self.bits.len() + self.inverses.len(), batch.triples.len());
        batch.triples.drain(dropped);
    }
}
