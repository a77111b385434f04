//! `cait-sith` as a black box: threshold ECDSA from two Beaver triples for each signature.
//!
//! ```sh
//! cargo build --release --examples --no-default-features --features cait-sith
//! tbbs run --black-box target/release/examples/cait-sith
//! ```
//!
//! The crate draws its randomness from the operating system, so runs with one seed differ.

use cait_sith::{
    KeygenOutput, PresignArguments, PresignOutput,
    protocol::{Action, Participant, Protocol},
    triples::generate_triple,
};
use ciborium::Value;
use k256::{
    Scalar, Secp256k1, U256,
    elliptic_curve::{ops::Reduce, point::AffineCoordinates, sec1::ToEncodedPoint},
    sha2::{Digest, Sha256},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tbbs_party::{Abort, Party, Ready, Request, Result, Share};

/// The crate has no rounds and would wait for ever. This many without a message are a timeout.
const PATIENCE: usize = 8;
/// Each of the crate's messages is a channel and a step in it, and then MessagePack.
const CHANNEL_BYTES: usize = 20;

struct Signer {
    key: KeygenOutput<Secp256k1>,
    presignatures: BTreeMap<u64, PresignOutput<Secp256k1>>,
}

fn main() {
    let ready = Ready {
        signature: Some("ecdsa-secp256k1"),
        encoding: Some("cbor"),
        phases: &["presign"],
        ..Ready::default()
    };
    Party::start(ready).serve(generate_key)
}

fn generate_key(party: &Party) -> Result<Signer> {
    let mut network = Network::new(party, party.peers());
    let (all, me) = network.participants();
    let key = network.run(
        "keygen",
        cait_sith::keygen::<Secp256k1>(&all, me, party.threshold.into())?,
    )?;
    party.declare_secret("private share", &key.private_share.to_bytes());
    Ok(Signer {
        key,
        presignatures: BTreeMap::new(),
    })
}

impl Share for Signer {
    fn public_key(&self) -> Vec<u8> {
        self.key.public_key.to_encoded_point(true).as_bytes().into()
    }

    fn presign(&mut self, party: &Party, request: &Request) -> Result<()> {
        let mut network = Network::new(party, party.cosigners(request));
        let (all, me) = network.participants();
        let threshold = party.threshold.into();
        let arguments = PresignArguments {
            triple0: network.run("triple0", generate_triple(&all, me, threshold)?)?,
            triple1: network.run("triple1", generate_triple(&all, me, threshold)?)?,
            keygen_out: self.key.clone(),
            threshold,
        };
        let presignature = network.run("presign", cait_sith::presign(&all, me, arguments)?)?;
        party.declare_secret("nonce share", &presignature.k.to_bytes());
        self.presignatures.insert(request.ssid, presignature);
        Ok(())
    }

    fn sign(&mut self, party: &Party, request: &Request) -> Result<Vec<u8>> {
        // The crate leaves it to its caller to use a presignature only once.
        let presignature = self.presignatures.remove(&request.ssid);
        let presignature = presignature.ok_or_else(|| Abort::new("there is no presignature"))?;
        let hash = <Scalar as Reduce<U256>>::reduce_bytes(&Sha256::digest(&request.message));
        let mut network = Network::new(party, party.cosigners(request));
        let (all, me) = network.participants();
        let signing = cait_sith::sign(&all, me, self.key.public_key, presignature, hash)?;
        let signature = network.run("sign", signing)?;
        let r = <Scalar as Reduce<U256>>::reduce_bytes(&signature.big_r.x());
        Ok([r.to_bytes(), signature.s.to_bytes()].concat())
    }
}

/// Carries the protocols of one phase, one after the other.
struct Network<'a> {
    party: &'a Party,
    peers: Vec<u16>,
    /// A peer that is ahead may already write for the next protocol.
    inbox: Vec<(u16, Envelope)>,
    /// By recipient and tag. The 128 base OTs travel as one list, so that a search samples them.
    outbox: BTreeMap<(u16, String), Vec<Envelope>>,
}

impl<'a> Network<'a> {
    fn new(party: &'a Party, peers: Vec<u16>) -> Self {
        Self {
            party,
            peers,
            inbox: Vec::new(),
            outbox: BTreeMap::new(),
        }
    }

    /// All who take part, and this one among them.
    fn participants(&self) -> (Vec<Participant>, Participant) {
        let me = participant(self.party.number);
        let peers = self.peers.iter().copied().map(participant);
        (peers.chain([me]).collect(), me)
    }

    fn run<P: Protocol>(&mut self, name: &str, mut protocol: P) -> Result<P::Output> {
        loop {
            for (sender, envelope) in self
                .inbox
                .extract_if(.., |(_, envelope)| envelope.protocol == name)
            {
                protocol.message(participant(sender), envelope.open()?);
            }
            match protocol
                .poke()
                .map_err(|error| Abort::new(error.to_string()))?
            {
                // The crate does not assume that all get the same, so this is no broadcast.
                Action::SendMany(data) => {
                    for peer in self.peers.clone() {
                        self.post(peer, "many", Envelope::around(name, &data)?);
                    }
                }
                Action::SendPrivate(to, data) => {
                    self.post(
                        u32::from(to).try_into()?,
                        "one",
                        Envelope::around(name, &data)?,
                    );
                }
                Action::Wait => self.flush().and_then(|()| self.wait())?,
                Action::Return(output) => return self.flush().map(|()| output),
            }
        }
    }

    fn post(&mut self, recipient: u16, audience: &str, envelope: Envelope) {
        let tag = format!("{}-{audience}-{}", envelope.protocol, envelope.step);
        self.outbox
            .entry((recipient, tag))
            .or_default()
            .push(envelope);
    }

    fn flush(&mut self) -> Result<()> {
        while let Some(((recipient, tag), envelopes)) = self.outbox.pop_first() {
            let mut payload = Vec::new();
            ciborium::into_writer(&envelopes, &mut payload)?;
            self.party.send(recipient, &tag, &payload);
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        let mut rounds = std::iter::repeat_with(|| self.party.round()).take(PATIENCE);
        let messages = rounds.find(|messages| !messages.is_empty());
        for message in messages.ok_or_else(|| Abort::new("a message is missing"))? {
            // Dropped if it names no protocol, as the crate drops one that names no channel.
            let envelopes: Vec<Envelope> =
                ciborium::from_reader(&message.payload[..]).unwrap_or_default();
            self.inbox.extend(
                envelopes
                    .into_iter()
                    .map(|envelope| (message.sender, envelope)),
            );
        }
        Ok(())
    }
}

fn participant(number: u16) -> Participant {
    u32::from(number).into()
}

/// One of the crate's messages, value for value in CBOR, where `tbbs` can find its fields.
#[derive(Serialize, Deserialize)]
struct Envelope {
    /// All protocols use the same channels, so the caller has to keep their messages apart.
    protocol: String,
    channel: [u8; CHANNEL_BYTES],
    step: u64,
    body: Value,
}

impl Envelope {
    fn around(protocol: &str, data: &[u8]) -> Result<Self> {
        let (channel, rest) = data.split_first_chunk().expect("a message has a channel");
        let (step, body) = rest.split_first_chunk().expect("a message has a step");
        Ok(Self {
            protocol: protocol.into(),
            channel: *channel,
            step: u64::from_le_bytes(*step),
            body: rmp_serde::from_slice(body)?,
        })
    }

    fn open(self) -> Result<Vec<u8>> {
        let body = rmp_serde::to_vec(&self.body)?;
        Ok([&self.channel[..], &self.step.to_le_bytes(), &body].concat())
    }
}
