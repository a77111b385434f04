//! `frost-ed25519` as a black box: its DKG, and signing in which every signer also aggregates.
//!
//! ```sh
//! cargo build --release --examples
//! tbbs run --black-box target/release/examples/frost
//! ```
//!
//! The packages in `old/` build this file against earlier releases.

use frost_ed25519::{
    Error, Identifier, SigningPackage, aggregate,
    keys::{KeyPackage, PublicKeyPackage, dkg},
    round1, round2,
};
use rand_chacha::{ChaCha20Rng, rand_core::SeedableRng};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::to_vec as json;
use std::collections::BTreeMap;
use tbbs_party::{Abort, Channel, Party, Ready, Request, Result, Share, first_from};

struct Signer {
    key: KeyPackage,
    committee: PublicKeyPackage,
    rng: ChaCha20Rng,
}

fn main() {
    let ready = Ready {
        signature: Some("ed25519"),
        encoding: Some("json"),
        ..Ready::default()
    };
    Party::start(ready).serve(generate_key)
}

fn generate_key(party: &Party) -> Result<Signer> {
    let (peers, blame) = (party.peers(), blame(party));
    let mut rng = ChaCha20Rng::from_seed(party.seed);

    let (secret, commitment) =
        dkg::part1(id(party.number), party.parties, party.threshold, &mut rng)?;
    party.broadcast("commitment", &json(&commitment)?);
    let commitments = receive(party, &peers, Channel::Broadcast)?;

    let (secret, dealt) = dkg::part2(secret, &commitments).map_err(&blame)?;
    for &peer in &peers {
        party.send(peer, "share", &json(&dealt[&id(peer)])?);
    }
    let shares = receive(party, &peers, Channel::Private)?;

    let (key, committee) = dkg::part3(&secret, &commitments, &shares).map_err(&blame)?;
    party.declare_secret("signing share", &bytes(key.signing_share()));
    Ok(Signer {
        key,
        committee,
        rng,
    })
}

impl Share for Signer {
    fn public_key(&self) -> Vec<u8> {
        bytes(self.key.verifying_key())
    }

    fn sign(&mut self, party: &Party, request: &Request) -> Result<Vec<u8>> {
        let (me, cosigners, blame) = (id(party.number), party.cosigners(request), blame(party));

        // The broadcast stands in for FROST's coordinator, which gives all signers one package.
        let (nonces, commitment) = round1::commit(self.key.signing_share(), &mut self.rng);
        party.broadcast("nonces", &json(&commitment)?);
        let mut commitments: BTreeMap<_, _> = receive(party, &cosigners, Channel::Broadcast)?;
        commitments.insert(me, commitment);
        let package = SigningPackage::new(commitments, &request.message);

        let share = round2::sign(&package, &nonces, &self.key).map_err(&blame)?;
        for &cosigner in &cosigners {
            party.send(cosigner, "signature-share", &json(&share)?);
        }
        let theirs: Vec<_> = receive(party, &cosigners, Channel::Private)?;
        let shares = theirs.into_iter().chain([(me, share)]).collect();
        Ok(bytes(
            &aggregate(&package, &shares, &self.committee).map_err(&blame)?,
        ))
    }
}

fn id(number: u16) -> Identifier {
    number.try_into().expect("parties count from 1")
}

/// One round's packages, each under the identifier of the channel that it came on.
fn receive<T, Packages>(party: &Party, senders: &[u16], channel: Channel) -> Result<Packages>
where
    T: DeserializeOwned,
    Packages: FromIterator<(Identifier, T)>,
{
    first_from(senders, &party.round(), channel)?
        .into_iter()
        .map(|(sender, payload)| Ok((id(sender), serde_json::from_slice(payload)?)))
        .collect()
}

/// Passes on the crate's error, and the culprit that it names.
fn blame(party: &Party) -> impl Fn(Error) -> Abort {
    |error| {
        #[cfg(feature = "before-3")]
        let culprits = Vec::from_iter(error.culprit());
        #[cfg(not(feature = "before-3"))]
        let culprits = error.culprits();
        let culprit = (1..=party.parties).find(|&number| culprits.contains(&id(number)));
        Abort::new(error.to_string()).blaming(culprit)
    }
}

/// The releases differ in their `serialize`, but all give serde the same hex.
fn bytes(value: &impl Serialize) -> Vec<u8> {
    let text = serde_json::json!(value);
    hex::decode(text.as_str().expect("it is a string")).expect("it is hex")
}

/// Today's names for two getters.
#[cfg(feature = "before-1")]
trait Renamed {
    fn signing_share(&self) -> &frost_ed25519::keys::SigningShare;
    fn verifying_key(&self) -> &frost_ed25519::VerifyingKey;
}

#[cfg(feature = "before-1")]
impl Renamed for KeyPackage {
    fn signing_share(&self) -> &frost_ed25519::keys::SigningShare {
        self.secret_share()
    }

    fn verifying_key(&self) -> &frost_ed25519::VerifyingKey {
        self.group_public()
    }
}
