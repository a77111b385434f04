//! The lines of docs/black-box-protocol.md.

use crate::Channel;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error},
};
use serde_json::{Value, json};

pub const VERSION: u32 = 2;

/// What the program tells the harness about itself. By default it signs BBS and has no other phase.
#[derive(Serialize)]
pub struct Ready {
    /// `false` if the program only generates keys.
    pub signs: bool,
    /// The kind of signature, such as `ed25519`, `ecdsa-secp256k1` or `own`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<&'static str>,
    /// `json` or `cbor`, in which the harness finds the fields by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<&'static str>,
    /// The curve, if `signature` does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve: Option<&'static str>,
    /// `refresh`, `presign` or both.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub phases: &'static [&'static str],
    /// All reasons for which the program aborts, so that a search can name those it never reached.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub reasons: &'static [&'static str],
    /// Further checks that the protocol must pass: `bias`, `binding` or `tamper-evidence`.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub claims: &'static [&'static str],
}

impl Default for Ready {
    fn default() -> Self {
        Self {
            signs: true,
            signature: None,
            encoding: None,
            curve: None,
            phases: &[],
            reasons: &[],
            claims: &[],
        }
    }
}

/// A part of a message, for attacks to aim at.
#[derive(Serialize)]
pub struct Field {
    /// What scenarios call it.
    pub name: &'static str,
    /// Where it starts, in bytes.
    pub offset: usize,
    /// Its length in bytes.
    pub length: usize,
    /// `scalar`, `scalar-le`, `point`, `g1` or `g2`. Any other kind is a number.
    pub kind: &'static str,
}

/// A message from a peer.
#[derive(Deserialize)]
pub struct Received {
    /// The true sender, whatever the payload says.
    #[serde(rename = "from")]
    pub sender: u16,
    /// Any bytes at all, if the sender is corrupt.
    #[serde(rename = "bytes", with = "hex")]
    pub payload: Vec<u8>,
    /// How it came.
    #[serde(
        rename = "broadcast",
        default = "private",
        deserialize_with = "channel"
    )]
    pub channel: Channel,
}

/// A request to sign or to presign.
#[derive(Deserialize)]
pub struct Request {
    /// The request's number, which a `sign` shares with its `presign`.
    pub ssid: u64,
    /// All signers, this party among them, in any order.
    pub signers: Vec<u16>,
    /// The message, for a scheme that signs bytes. Empty for `presign`.
    #[serde(rename = "bytes", default, with = "hex")]
    pub message: Vec<u8>,
    /// The message for BBS, as big-endian scalars.
    #[serde(rename = "message", default, deserialize_with = "hex_list")]
    pub scalars: Vec<Vec<u8>>,
    /// The header for BBS.
    #[serde(default, with = "hex")]
    pub header: Vec<u8>,
}

#[derive(Deserialize)]
pub struct Signed {
    #[serde(with = "hex")]
    pub public_key: Vec<u8>,
    #[serde(with = "hex")]
    pub bytes: Vec<u8>,
    #[serde(with = "hex")]
    pub signature: Vec<u8>,
}

/// A line from the harness, after `init`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Heard {
    Keygen,
    Refresh,
    Presign(Request),
    Sign(Request),
    Verify(Signed),
    Receive(Received),
    Tick,
}

pub fn say(kind: &str, mut keys: Value) {
    keys["type"] = kind.into();
    // Standard output flushes at each line.
    println!("{keys}");
}

/// The program ends with its input.
pub fn hear<T: DeserializeOwned>() -> T {
    match std::io::stdin().lines().next() {
        Some(Ok(line)) => serde_json::from_str(&line).expect("the harness keeps to its protocol"),
        _ => std::process::exit(0),
    }
}

/// Ends the current answer, and takes the next line.
pub fn next() -> Heard {
    say("done", json!({}));
    hear()
}

pub fn hex_list<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Vec<u8>>, D::Error> {
    let decode = |text: String| hex::decode(text).map_err(Error::custom);
    Vec::deserialize(input)?.into_iter().map(decode).collect()
}

fn private() -> Channel {
    Channel::Private
}

fn channel<'de, D: Deserializer<'de>>(is_broadcast: D) -> Result<Channel, D::Error> {
    Ok(match bool::deserialize(is_broadcast)? {
        true => Channel::Broadcast,
        false => Channel::Private,
    })
}
