//! The subroutines that a simulation replaces with boxes, and the protocols for them.

use super::equation::{Claimed, Weights, partners};
use crate::{
    crypto::{elgamal::Ciphertext, hash::Oracle, pcg::PcgParams},
    protocols::{
        interfaces::{Cause, RandomOts},
        seedgen::{
            Pair,
            checks::{
                claims::{self, Claims},
                encrypted::Equation,
            },
            native::{
                RandomOt, SoftSpoken,
                outer::{self, CrossShares},
                transfers::Transfers,
            },
        },
    },
    uc::{Abort, Grounds},
};
use blstrs::{G2Projective, Scalar};
use zeroize::{ZeroizeOnDrop, Zeroizing};

pub const WRONG_OPENING: Grounds = Grounds {
    code: "mac-check",
    words: "failed the MAC check of the values that were opened for bits and inverses",
};

/// One party's shares of the two sides of an outer product.
#[derive(Clone, PartialEq, ZeroizeOnDrop)]
pub struct Factors {
    pub rows: Vec<Scalar>,
    pub entries: Vec<Scalar>,
}

/// The number of rows and of entries, in the first product and in the second.
pub fn shapes(params: &PcgParams) -> [(usize, usize); 2] {
    let terms = params.terms();
    [(1, 3 * terms), (terms, 2 * terms)]
}

pub trait Helpers {
    /// What a party holds once both are bound to their claims.
    type Bound;

    /// `count` OTs each way, after those that [`Self::multiply`] spends.
    async fn random_ots(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort>;

    async fn multiply(
        &self,
        pair: Pair<'_>,
        transfers: &mut Transfers<'_>,
        own: &Factors,
    ) -> Result<CrossShares, Abort>;

    /// Also returns the coin with what binds both parties.
    async fn bind(
        &self,
        pair: Pair<'_>,
        coin: &Oracle,
        own: &Claimed<Scalar>,
    ) -> Result<(Self::Bound, Oracle), Abort>;

    /// Aborts unless the key equation holds, with `left_side` for this party's L.
    async fn require_equation(
        &self,
        pair: Pair<'_>,
        bound: &Self::Bound,
        weights: &Weights,
        left_side: &Scalar,
    ) -> Result<(), Abort>;

    /// Aborts unless the parties' residues add up to zero. It reveals nothing else of them.
    async fn require_zero(
        &self,
        pair: Pair<'_>,
        bound: &Self::Bound,
        residue: &Scalar,
    ) -> Result<(), Abort>;
}

/// SoftSpoken, the outer product of digits, and the puzzles.
pub struct Native {
    pub key_share: Zeroizing<Scalar>,
    /// g2^α_i, by side.
    pub public_shares: [G2Projective; 2],
}

impl Helpers for Native {
    type Bound = (Claims<4>, Zeroizing<Claimed<Scalar>>);

    async fn random_ots(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort> {
        let products = shapes(&pair.party.session.pcg).map(|(rows, _)| outer::transfers(rows));
        SoftSpoken
            .run(pair, products.iter().sum::<usize>() + count)
            .await
    }

    async fn multiply(
        &self,
        pair: Pair<'_>,
        transfers: &mut Transfers<'_>,
        own: &Factors,
    ) -> Result<CrossShares, Abort> {
        outer::multiply(pair, transfers, &own.rows, &own.entries).await
    }

    async fn bind(
        &self,
        pair: Pair<'_>,
        coin: &Oracle,
        own: &Claimed<Scalar>,
    ) -> Result<(Self::Bound, Oracle), Abort> {
        let [x, y, z, r] = own;
        let claims =
            claims::publish(pair.party, coin, [("x", x), ("y", y), ("z", z), ("r", r)]).await?;
        let transcript = claims.transcript.clone();
        Ok(((claims, Zeroizing::new(*own)), transcript))
    }

    async fn require_equation(
        &self,
        pair: Pair<'_>,
        (claims, own): &Self::Bound,
        weights: &Weights,
        left_side: &Scalar,
    ) -> Result<(), Abort> {
        let side = pair.side();
        // A party's public key share stands in for an encryption of its α.
        let [ours, theirs] =
            [(pair.link.me(), side), (pair.peer(), side.other())].map(|(party, side)| {
                let key_share = Ciphertext::of_point(self.public_shares[side as usize]);
                weights
                    .factors(side, claims.by_party[&party].values, key_share)
                    .into()
            });
        let weights = Zeroizing::new(partners(weights.factors(side, **own, *self.key_share)));
        let equation = Equation {
            ours,
            theirs,
            weights: &*weights,
            z: left_side,
            cause: Cause::KeyCheck.into(),
        };
        claims.require(pair, &claims.transcript, equation).await
    }

    async fn require_zero(
        &self,
        pair: Pair<'_>,
        (claims, _): &Self::Bound,
        residue: &Scalar,
    ) -> Result<(), Abort> {
        const PART: &str = "MAC check";
        let equation = Equation {
            ours: Vec::new(),
            theirs: Vec::new(),
            weights: &[],
            z: residue,
            cause: WRONG_OPENING,
        };
        let transcript = claims.transcript.clone().bytes(PART.as_bytes());
        claims
            .require(pair.again_for(PART), &transcript, equation)
            .await
    }
}
