//! Each party encrypts its A and B under a fresh key of its own, and shows all peers the same.

use super::fold::Folded;
use crate::{
    crypto::{
        elgamal::{Ciphertext, Proven},
        fields::{Fields, message},
        fixed_base::G2,
        hash::Oracle,
    },
    protocols::{
        draws::Draw,
        interfaces::{Cause, Stage},
        seedgen::generator::Generator,
    },
    uc::{Abort, ByParty, PartyId, Tag},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use zeroize::Zeroizing;

pub const CLAIM: Tag = Stage::Checks.tag("claim");
pub const ECHO: Tag = Stage::Checks.tag("echo");

message! {
    struct Claim {
        key: G2Projective,
        a: Proven,
        b: Proven,
    }
}

/// A party's A and B under its key, with the proofs checked.
pub struct Claimed {
    pub key: G2Projective,
    pub a: Ciphertext,
    pub b: Ciphertext,
}

/// What a party holds once all agree on the claims.
pub struct Claims {
    pub secret_key: Zeroizing<Scalar>,
    /// Its own too.
    pub by_party: ByParty<Claimed>,
    /// The coin and every party's claim.
    pub transcript: Oracle,
}

pub async fn publish(party: &Generator, coin: &Oracle, own: &Folded) -> Result<Claims, Abort> {
    let channel = &party.channel;
    let context = |sender: PartyId, what: &[u8]| coin.clone().with(&sender.label()).bytes(what);

    let secret_key = Zeroizing::new(Scalar::random(&mut party.rng(Draw::ElGamalKey)));
    let mut rng = party.rng(Draw::ClaimCoins);
    let key = G2.times_secret(&secret_key);
    let claim = Claim {
        key,
        a: Proven::new(key, &own.a, &[], context(channel.me, b"A"), &mut rng),
        b: Proven::new(key, &own.b, &[], context(channel.me, b"B"), &mut rng),
    };
    let claims = channel
        .broadcast(CLAIM, channel.settle(CLAIM, claim))
        .await?;

    // The echo comes before the proofs are checked: they are bound to the coin, so an honest peer's
    // would fail if someone had split it.
    let transcript = (claims.values()).fold(coin.clone(), |oracle, claim| {
        oracle.bytes(&claim.encoded().bytes)
    });
    channel.agree(ECHO, transcript.digest()).await?;

    let mut by_party = ByParty::new();
    for (sender, Claim { key, a, b }) in claims {
        let holds =
            a.holds(key, &[], context(sender, b"A")) && b.holds(key, &[], context(sender, b"B"));
        channel.require(holds, Abort::caught(sender, Cause::BadProof, CLAIM))?;
        let [a, b] = [a, b].map(|proven| proven.ciphertext);
        by_party.insert(sender, Claimed { key, a, b });
    }
    Ok(Claims {
        secret_key,
        by_party,
        transcript,
    })
}
