//! The black-box protocol as blocking calls, so that a party reads like its protocol.

use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use ark_std::rand::{SeedableRng, rngs::StdRng};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Debug,
};

#[derive(Deserialize)]
pub struct Init {
    pub party: u16,
    pub parties: u16,
    pub threshold: u16,
    pub generators: Vec<String>,
    #[serde(with = "hex")]
    pub sid: Vec<u8>,
    #[serde(with = "hex")]
    seed: [u8; 32],
}

pub struct Abort {
    reason: String,
    pub culprit: Option<u16>,
}

/// A crate's error, which names no culprit unless the adapter adds one.
impl<E: Debug> From<E> for Abort {
    fn from(error: E) -> Self {
        Self {
            reason: format!("{error:?}"),
            culprit: None,
        }
    }
}

impl Abort {
    pub fn line(&self, ssid: Option<u64>) -> Value {
        json!({ "type": "abort", "ssid": ssid, "reason": self.reason, "culprit": self.culprit })
    }
}

pub fn encode(value: &impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    value
        .serialize_compressed(&mut bytes)
        .expect("a vector has room");
    bytes
}

/// A field's name, length and kind.
pub type Field = (&'static str, usize, &'static str);

pub struct Harness {
    pub init: Init,
    pub rng: StdRng,
}

/// The program ends with its input.
fn hear() -> Value {
    match std::io::stdin().lines().next() {
        Some(Ok(line)) => serde_json::from_str(&line).expect("the harness writes JSON"),
        _ => std::process::exit(0),
    }
}

impl Harness {
    pub fn start(signs: bool) -> Self {
        let init = Init::deserialize(hear()).expect("the first line is `init`");
        let harness = Self {
            rng: StdRng::from_seed(init.seed),
            init,
        };
        harness.say(json!({ "type": "ready", "version": 2, "signs": signs }));
        harness
    }

    pub fn say(&self, line: Value) {
        println!("{line}");
    }

    /// Ends the current answer, and takes the next line.
    fn next(&self) -> Value {
        self.say(json!({ "type": "done" }));
        hear()
    }

    pub fn wait_for(&self, kind: &str) -> Value {
        std::iter::repeat_with(|| self.next())
            .find(|line| line["type"] == kind)
            .expect("it never ends")
    }

    /// `layout` lists the message's first fields, in order.
    pub fn send(&self, to: u16, tag: &str, message: &impl CanonicalSerialize, layout: &[Field]) {
        let mut end = 0;
        let place = |&(name, length, kind): &Field| {
            end += length;
            json!({ "name": name, "offset": end - length, "length": length, "kind": kind })
        };
        let fields: Vec<Value> = layout.iter().map(place).collect();
        let bytes = hex::encode(encode(message));
        self.say(json!({ "type": "send", "to": to, "tag": tag, "bytes": bytes, "fields": fields }));
    }

    /// Waits for the end of the round, and returns each sender's first message.
    pub fn round<M: CanonicalDeserialize>(
        &self,
        senders: &BTreeSet<u16>,
    ) -> Result<BTreeMap<u16, M>, Abort> {
        let mut inbox = BTreeMap::new();
        for line in std::iter::repeat_with(|| self.next()).take_while(|line| line["type"] != "tick")
        {
            match (line["from"].as_u64(), line["bytes"].as_str()) {
                (Some(from), Some(bytes)) => {
                    inbox.entry(from as u16).or_insert(hex::decode(bytes)?);
                }
                // One request at a time.
                _ => self.say(json!({ "type": "ignored" })),
            }
        }
        inbox.retain(|from, _| senders.contains(from));
        let decode =
            |(from, bytes): (u16, Vec<u8>)| Ok((from, M::deserialize_compressed(&bytes[..])?));
        inbox.into_iter().map(decode).collect()
    }

    /// The same, but every one of `senders` must have sent something.
    pub fn full_round<M: CanonicalDeserialize>(
        &self,
        senders: &BTreeSet<u16>,
    ) -> Result<BTreeMap<u16, M>, Abort> {
        let inbox = self.round(senders)?;
        if inbox.len() < senders.len() {
            return Err("a message is missing".into());
        }
        Ok(inbox)
    }
}
