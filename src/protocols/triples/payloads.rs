//! Steps 5 to 9, twice: shares of every lane's payload. With u, v and r the payloads of x, y and the
//! masks, the first product is α times (u, v, r), and the second v times (u, α·u).

use super::{
    helpers::{Factors, Helpers},
    trees::{Secrets, Tree},
};
use crate::{
    crypto::{dpf::Side, pcg::PcgParams},
    protocols::seedgen::{
        Pair, Probed,
        native::{outer::CrossShares, transfers::Transfers},
    },
    uc::Abort,
};
use blstrs::Scalar;
use zeroize::Zeroizing;

/// One party's end of an outer product.
pub struct Product {
    pub factors: Factors,
    pub cross: CrossShares,
}

impl Product {
    async fn run(
        pair: Pair<'_>,
        helpers: &impl Helpers,
        transfers: &mut Transfers<'_>,
        is_second: bool,
        factors: Factors,
    ) -> Result<Self, Abort> {
        let [fed, kept] = [false, true].map(|is_local| {
            let mut factors = factors.clone();
            let (rows, entries) = (&mut factors.rows, &mut factors.entries);
            pair.probe(Probed::Factors {
                is_second,
                is_local,
                rows,
                entries,
            });
            factors
        });
        let cross = helpers.multiply(pair, transfers, &fed).await?;
        Ok(Self {
            factors: kept,
            cross,
        })
    }

    /// Of the two parties' rows `k` times their entries `l`.
    fn share(&self, k: usize, l: usize) -> Scalar {
        let Factors { rows, entries } = &self.factors;
        let place = k * entries.len() + l;
        rows[k] * entries[l] + self.cross.of_own_rows[place] + self.cross.of_own_entries[place]
    }

    /// What the second product must be fed, if this is the first.
    pub fn next_factors(&self) -> Factors {
        let terms = self.factors.entries.len() / 3;
        let (u, rest) = self.factors.entries.split_at(terms);
        let macs = (0..terms).map(|k| self.share(0, k));
        Factors {
            rows: rest[..terms].into(),
            entries: u.iter().copied().chain(macs).collect(),
        }
    }
}

/// A party's share of the payload of each lane of each tree.
pub fn of_lanes(
    params: &PcgParams,
    side: Side,
    first: &Product,
    second: &Product,
) -> Zeroizing<Vec<Scalar>> {
    let terms = params.terms();
    let (own, cross) = (&first.factors.entries, &first.cross);
    let mut payloads = Zeroizing::new(Vec::with_capacity(2 * Tree::all(params).count()));
    for tree in Tree::all(params) {
        match tree {
            Tree::X { k } => payloads.extend([own[k], first.share(0, k)]),
            Tree::Y { l } => payloads.extend([own[terms + l], first.share(0, terms + l)]),
            Tree::Z { k, l } => payloads.extend([second.share(l, k), second.share(l, terms + k)]),
            Tree::Mask { owner, k } if owner == side => {
                payloads.push(cross.of_own_entries[2 * terms + k])
            }
            Tree::Mask { k, .. } => payloads.push(cross.of_own_rows[2 * terms + k]),
        }
    }
    payloads
}

pub async fn share(
    pair: Pair<'_>,
    helpers: &impl Helpers,
    transfers: &mut Transfers<'_>,
    secrets: &Secrets,
    key_share: &Scalar,
) -> Result<Zeroizing<Vec<Scalar>>, Abort> {
    let factors = Factors {
        rows: vec![*key_share],
        entries: secrets
            .0
            .each_ref()
            .map(|noise| &noise.payloads[..])
            .concat(),
    };
    let first = Product::run(pair, helpers, transfers, false, factors).await?;

    // On the first product's draws, two choices of one digit would open all of the peer's entries.
    let again = pair.again_for("second product");
    let second = Product::run(again, helpers, transfers, true, first.next_factors()).await?;

    let mut payloads = of_lanes(&pair.party.session.pcg, pair.side(), &first, &second);
    pair.probe(Probed::PayloadShares(&mut payloads));
    Ok(payloads)
}
