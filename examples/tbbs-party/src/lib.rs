//! The black-box protocol of `tbbs` as blocking calls, so that a party reads like its protocol.
//!
//! An adapter writes key generation as a function that returns a [`Share`], and hands it to
//! [`Party::serve`]. `examples/adapters/src/frost.rs` shows how.
//!
//! Every call that reads ends the process when the harness closes its input, and panics on a line
//! that is outside the protocol.

mod lines;

pub use lines::{Field, Ready, Received, Request};

use lines::{Heard, hear, say};
use serde::Deserialize;
use serde_json::json;
use std::{collections::BTreeMap, fmt::Debug};

/// The outcome of a phase, or of a part of one.
pub type Result<T> = std::result::Result<T, Abort>;

/// Ends the current phase. `?` makes one of any error, with its `Debug` form as the reason.
pub struct Abort {
    /// Why, in any words.
    pub reason: String,
    /// Name a party only if you have seen it cheat.
    pub culprit: Option<u16>,
}

impl Abort {
    /// An abort that blames nobody.
    pub fn new(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            culprit: None,
        }
    }

    /// The same abort, with this culprit.
    pub fn blaming(self, culprit: impl Into<Option<u16>>) -> Self {
        Self {
            culprit: culprit.into(),
            ..self
        }
    }
}

// `Abort` itself cannot be `Debug`, or this would overlap with `From<T> for T`.
impl<E: Debug> From<E> for Abort {
    fn from(error: E) -> Self {
        Self::new(format!("{error:?}"))
    }
}

/// What a party holds after key generation. Implement the phases that your [`Ready`] offers.
pub trait Share {
    /// The committee's key, in the form that [`Ready::signature`] asks for.
    fn public_key(&self) -> Vec<u8>;

    /// Returns the signature.
    fn sign(&mut self, _party: &Party, _request: &Request) -> Result<Vec<u8>> {
        Err(Abort::new("the adapter does not sign"))
    }

    /// Prepares for a `sign` with the same `ssid` and signers.
    fn presign(&mut self, _party: &Party, _request: &Request) -> Result<()> {
        Err(Abort::new("the adapter does not presign"))
    }

    /// Replaces this share with another of the same key.
    fn refresh(&mut self, _party: &Party) -> Result<()> {
        Err(Abort::new("the adapter does not refresh"))
    }

    /// Judges a signature of the kind `own`. It is asked of a copy that has no share.
    fn verify(_public_key: &[u8], _message: &[u8], _signature: &[u8]) -> bool {
        false
    }
}

/// One copy of the program: what `init` told it, and its channels to the others.
#[derive(Deserialize)]
pub struct Party {
    /// This party's number, from 1.
    #[serde(rename = "party")]
    pub number: u16,
    /// The size of the committee.
    pub parties: u16,
    /// How many parties it takes to sign.
    pub threshold: u16,
    /// The session, which is the same for the whole committee.
    #[serde(with = "hex")]
    pub sid: Vec<u8>,
    /// Draw all randomness from this, or findings will not reproduce.
    #[serde(with = "hex")]
    pub seed: [u8; 32],
    /// The generators of BBS, as compressed points of G1.
    #[serde(default, deserialize_with = "lines::hex_list")]
    pub generators: Vec<Vec<u8>>,
}

impl Party {
    /// Reads `init`, and answers it.
    pub fn start(ready: Ready) -> Self {
        let party = hear();
        let mut keys = json!(ready);
        keys["version"] = lines::VERSION.into();
        say("ready", keys);
        party
    }

    /// The rest of the committee.
    pub fn peers(&self) -> Vec<u16> {
        self.others(1..=self.parties)
    }

    /// The other signers of a request.
    pub fn cosigners(&self, request: &Request) -> Vec<u16> {
        self.others(request.signers.iter().copied())
    }

    fn others(&self, parties: impl Iterator<Item = u16>) -> Vec<u16> {
        parties.filter(|&party| party != self.number).collect()
    }

    /// Sends on a private, authenticated channel. The tag is for scenarios, and is not delivered.
    pub fn send(&self, to: u16, tag: &str, payload: &[u8]) {
        say(
            "send",
            json!({ "to": to, "tag": tag, "bytes": hex::encode(payload) }),
        );
    }

    /// Sends a message whose fields the harness cannot find by itself.
    pub fn send_with_fields(&self, to: u16, tag: &str, payload: &[u8], fields: &[Field]) {
        let bytes = hex::encode(payload);
        say(
            "send",
            json!({ "to": to, "tag": tag, "bytes": bytes, "fields": fields }),
        );
    }

    /// Gives every peer the same bytes, which not even a corrupt sender can avoid.
    pub fn broadcast(&self, tag: &str, payload: &[u8]) {
        say(
            "send",
            json!({ "to": "all", "tag": tag, "bytes": hex::encode(payload) }),
        );
    }

    /// Tells the checks of a value that no peer may learn.
    pub fn declare_secret(&self, name: &str, value: &[u8]) {
        say(
            "secret",
            json!({ "name": name, "bytes": hex::encode(value) }),
        );
    }

    /// Waits for the end of the round, and returns all its messages. Further requests are declined.
    pub fn round(&self) -> Vec<Received> {
        let mut messages = Vec::new();
        loop {
            match lines::next() {
                Heard::Tick => return messages,
                Heard::Receive(message) => messages.push(message),
                _ => say("ignored", json!({})),
            }
        }
    }

    /// Answers the harness's requests, one at a time, until its input ends.
    pub fn serve<S: Share>(&self, mut keygen: impl FnMut(&Self) -> Result<S>) -> ! {
        let announce = |share: &S| {
            say(
                "key",
                json!({ "public_key": hex::encode(share.public_key()) }),
            )
        };
        let mut held = None;
        loop {
            let (ssid, outcome) = match (lines::next(), &mut held) {
                (Heard::Keygen, held) => {
                    (None, keygen(self).map(|share| announce(held.insert(share))))
                }
                (Heard::Refresh, Some(share)) => {
                    (None, share.refresh(self).map(|()| announce(share)))
                }
                (Heard::Presign(request @ Request { ssid, .. }), Some(share)) => {
                    let report = |()| say("presignature", json!({ "ssid": ssid }));
                    (Some(ssid), share.presign(self, &request).map(report))
                }
                (Heard::Sign(request @ Request { ssid, .. }), Some(share)) => {
                    let report = |hex| say("signature", json!({ "ssid": ssid, "signature": hex }));
                    (
                        Some(ssid),
                        share.sign(self, &request).map(hex::encode).map(report),
                    )
                }
                (Heard::Verify(claim), _) => {
                    let valid = S::verify(&claim.public_key, &claim.bytes, &claim.signature);
                    say("verdict", json!({ "valid": valid }));
                    continue;
                }
                // Between phases, nobody waits for a message or for the end of a round.
                _ => continue,
            };
            if let Err(Abort { reason, culprit }) = outcome {
                say(
                    "abort",
                    json!({ "ssid": ssid, "reason": reason, "culprit": culprit }),
                );
            }
        }
    }
}

/// The way that a message travels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    /// From [`Party::send`]. A corrupt sender can tell each party something else.
    Private,
    /// From [`Party::broadcast`].
    Broadcast,
}

/// Each sender's first message on one channel. A silent sender may be honest, so it is not blamed.
pub fn first_from<'a>(
    senders: &[u16],
    messages: &'a [Received],
    channel: Channel,
) -> Result<BTreeMap<u16, &'a [u8]>> {
    let first = |&sender: &u16| {
        let message = messages
            .iter()
            .find(|message| message.sender == sender && message.channel == channel)
            .ok_or_else(|| Abort::new("a message is missing"))?;
        Ok((sender, &message.payload[..]))
    };
    senders.iter().map(first).collect()
}
