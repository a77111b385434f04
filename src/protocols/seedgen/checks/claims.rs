//! Each party encrypts its folded values under a fresh key of its own, and shows all peers the same.

use crate::{
    crypto::{
        codec::{DecodeError, Reader},
        elgamal::{Ciphertext, Proven},
        fields::{Fields, Writer},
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

#[derive(Clone)]
struct Claim {
    key: G2Projective,
    /// Each is a field with this name.
    values: Vec<(&'static str, Proven)>,
}

impl Fields for Claim {
    fn write_fields(&self, out: &mut Writer) {
        out.field("key", &self.key);
        self.values
            .iter()
            .for_each(|(name, value)| out.field(name, value));
    }

    fn read_like(&self, reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let key = reader.read()?;
        let values = self
            .values
            .iter()
            .map(|(name, value)| Ok((*name, value.read_like(reader)?)));
        Ok(Self {
            key,
            values: values.collect::<Result<_, _>>()?,
        })
    }
}

/// A party's values under its key, with the proofs checked.
pub struct Claimed<const N: usize> {
    pub key: G2Projective,
    pub values: [Ciphertext; N],
}

/// What a party holds once all agree on the claims.
pub struct Claims<const N: usize> {
    pub secret_key: Zeroizing<Scalar>,
    /// Its own too.
    pub by_party: ByParty<Claimed<N>>,
    /// The coin and every party's claim.
    pub transcript: Oracle,
}

/// `own` has each value with its name.
pub async fn publish<const N: usize>(
    party: &Generator,
    coin: &Oracle,
    own: [(&'static str, &Scalar); N],
) -> Result<Claims<N>, Abort> {
    let channel = &party.channel;
    let context = |sender: PartyId, name: &str| {
        coin.clone()
            .with(&sender.label())
            .bytes(name.to_uppercase().as_bytes())
    };

    let secret_key = Zeroizing::new(Scalar::random(&mut party.rng(Draw::ElGamalKey)));
    let mut rng = party.rng(Draw::ClaimCoins);
    let key = G2.times_secret(&secret_key);
    let encrypt = |(name, value)| {
        (
            name,
            Proven::new(key, value, &[], context(channel.me, name), &mut rng),
        )
    };
    let claim = Claim {
        key,
        values: own.map(encrypt).into(),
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
    for (sender, Claim { key, values }) in claims {
        let holds = values
            .iter()
            .all(|(name, value)| value.holds(key, &[], context(sender, name)));
        channel.require(holds, Abort::caught(sender, Cause::BadProof, CLAIM))?;
        let values = std::array::from_fn(|index| values[index].1.ciphertext);
        by_party.insert(sender, Claimed { key, values });
    }
    Ok(Claims {
        secret_key,
        by_party,
        transcript,
    })
}
