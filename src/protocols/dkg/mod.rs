//! Distributed key generation, in place of F_KG: every party deals a Feldman sharing, and the key
//! is the sum of what they dealt.
//!
//! Dealers commit before anyone reveals, so none can make its polynomial depend on another's.
//! Commitments and proofs of knowledge are bound to the session and the dealer. Any fault aborts.

mod dealing;

use super::interfaces::{KeyShare, Session, Stage};
use crate::{
    crypto::{codec::encode_all, fields::message, hash::Digest, shamir},
    uc::{Abort, Channel, Link, Tag},
};
pub use dealing::{COMMITMENT, Dealer, Dealing, Opening, PROOF, Proof, REVEAL, Reveal};
use zeroize::{Zeroize, Zeroizing};

pub const COMMIT: Tag = Stage::Keygen.tag("commit");
pub const ECHO: Tag = Stage::Keygen.tag("echo");

pub const CONFIRM: Tag = Stage::Keygen.tag("confirm");

message! {
    struct Commit {
        commitment: Digest,
    }
}

message! {
    /// The part of a [`Reveal`] that is the same for all.
    struct Committed {
        opening: Opening,
    }
}

pub async fn run(
    channel: Channel,
    session: &Session,
    dealer: &dyn Dealer,
) -> Result<KeyShare, Abort> {
    let me = channel.me;
    let opening = || {
        let opening = dealer.opening();
        channel.settle(REVEAL, Committed { opening }).opening
    };

    // Round 1: commit to the polynomial f_i.
    let commitment = opening().commitment(session, me).digest();
    let commits = channel.broadcast(COMMIT, Commit { commitment }).await?;

    // Round 2: everyone must have seen the same commitments.
    let seen = commits
        .values()
        .fold(session.oracle("DKG echo"), |oracle, commit| {
            oracle.with(&commit.commitment)
        });
    channel.agree(ECHO, seen.digest()).await?;

    // Round 3: open, send each party j its share f_i(j), and check what the others dealt.
    let opening = opening();
    let reveal = async |link: Link<'_>| {
        let own = Reveal {
            opening: opening.clone(),
            share: dealer.share(link.peer),
        };
        let theirs = link.exchange(REVEAL, &own).await?;
        theirs.check(link, session, &commits[&link.peer].commitment)?;
        Ok(theirs)
    };
    let dealt = channel.with_each(reveal).await?;

    // The key's polynomial is f = Σ_j f_j, and this party's share is f(i).
    let mut coefficients = opening.coefficients().to_vec();
    let mut secret = Zeroizing::new(dealer.share(me));
    for mut reveal in dealt.into_values() {
        for (sum, point) in coefficients.iter_mut().zip(reveal.opening.coefficients()) {
            *sum += point;
        }
        *secret += reveal.share;
        reveal.share.zeroize();
    }

    // Round 4: a party that got a bad share stays silent here, which stops the others.
    let result = session
        .oracle("DKG result")
        .bytes(&encode_all(&coefficients));
    channel.agree(CONFIRM, result.digest()).await?;

    let all = session.committee.all();
    Ok(KeyShare {
        secret: *secret,
        public_key: shamir::evaluate_in_exponent(&coefficients, 0),
        public_shares: all
            .iter()
            .map(|party| shamir::evaluate_in_exponent(&coefficients, party.number()))
            .collect(),
    })
}
