//! The protocol's subroutines, as calls of the boxes.

use super::{
    boxes::{
        FirstProduct, Multiplicands, RandomOt, Sealed, SecondProduct, Statement, SumTest, ZeroTest,
    },
    flaws::Flaw,
    functionality::scalars,
};
use crate::{
    crypto::hash::Oracle,
    model::{ByParty, Digest, Field, Functionality, Party},
    protocols::{
        interfaces::{Cause, RandomOts},
        seedgen::{
            Pair, Probed,
            native::{outer::CrossShares, transfers::Transfers},
        },
        triples::{
            Factors, Helpers, WRONG_OPENING,
            equation::{Claimed, Weights},
        },
    },
    uc::Abort,
};
use blstrs::Scalar;

/// The name under which a probe sees the sum of the residues, if a flaw opens it.
pub const OPENED_RESIDUES: &str = "the sum of the residues";

pub struct Boxes<'a> {
    pub party: &'a Party,
    /// Its hash stands for g2^α_i, and ties every batch to one key.
    key_share: Sealed,
    flaw: Option<Flaw>,
}

impl<'a> Boxes<'a> {
    pub async fn new(
        party: &'a Party,
        key_share: Scalar,
        flaw: Option<Flaw>,
    ) -> Result<Self, Abort> {
        let (key_share, _) = seal(party, "key-share-hash", vec![key_share]).await?;
        Ok(Self {
            party,
            key_share,
            flaw,
        })
    }

    pub fn key_share(&self) -> Scalar {
        self.key_share.values[0]
    }

    /// This party's input to F_zero.
    pub fn statement(&self, claims: &Sealed, weights: &Weights, left_side: Scalar) -> Statement {
        Statement {
            key_share: self.key_share.clone(),
            claims: claims.clone(),
            weights: [&weights.mu[..], &weights.nu].concat(),
            left_side,
        }
    }
}

async fn seal(
    party: &Party,
    name: &'static str,
    values: Vec<Scalar>,
) -> Result<(Sealed, ByParty<Digest>), Abort> {
    let mut sealed = Sealed::new(values, &mut party.coins());
    let hashes = party.exchange(name, sealed.hash(party.me())).await?;
    party
        .peers()
        .iter()
        .for_each(|peer| sealed.peers_hash = hashes[&peer]);
    Ok((sealed, hashes))
}

impl Helpers for Boxes<'_> {
    type Bound = Sealed;

    async fn random_ots(&self, _: Pair<'_>, _: usize) -> Result<RandomOts, Abort> {
        let party = self.party;
        let offers = RandomOt::input(party.session(), party.me(), &mut party.coins());
        let chosen = party.call::<RandomOt>(&offers).await?;
        Ok(offers.with(chosen))
    }

    async fn multiply(
        &self,
        _: Pair<'_>,
        _: &mut Transfers<'_>,
        own: &Factors,
    ) -> Result<CrossShares, Abort> {
        let Factors { rows, entries } = own;
        let pads = scalars(&mut self.party.coins(), rows.len() * entries.len());
        let input = Multiplicands {
            rows: rows.clone(),
            entries: entries.clone(),
            pads,
        };
        Ok(input.shares(match rows[..] {
            [_key_share] => self.party.call::<FirstProduct>(&input).await?,
            _ => self.party.call::<SecondProduct>(&input).await?,
        }))
    }

    async fn bind(
        &self,
        _: Pair<'_>,
        coin: &Oracle,
        own: &Claimed<Scalar>,
    ) -> Result<(Sealed, Oracle), Abort> {
        let (sealed, hashes) = seal(self.party, "claims-hash", own.into()).await?;
        Ok((sealed, hashes.values().fold(coin.clone(), Oracle::with)))
    }

    async fn require_equation(
        &self,
        pair: Pair<'_>,
        claims: &Sealed,
        weights: &Weights,
        left_side: &Scalar,
    ) -> Result<(), Abort> {
        let holds = self
            .party
            .call::<ZeroTest>(&self.statement(claims, weights, *left_side))
            .await?;
        Ok(self
            .party
            .require(holds, Cause::KeyCheck.into(), Some(pair.peer()))?)
    }

    async fn require_zero(
        &self,
        pair: Pair<'_>,
        _: &Sealed,
        residue: &Scalar,
    ) -> Result<(), Abort> {
        let holds = if self.flaw == Some(Flaw::OpenedResidues) {
            let (sealed, _) = seal(self.party, "residue-hash", vec![*residue]).await?;
            let opened = self.party.exchange("residue", sealed.clone()).await?;
            let theirs = &opened[&pair.peer()];
            let sum = residue + theirs.values.iter().sum::<Scalar>();
            pair.probe(Probed::Weights(OPENED_RESIDUES, &[sum]));
            theirs.hash(pair.peer()) == sealed.peers_hash && sum == Scalar::ZERO
        } else {
            self.party.call::<SumTest>(residue).await?
        };
        Ok(self
            .party
            .require(holds, WRONG_OPENING, Some(pair.peer()))?)
    }
}
