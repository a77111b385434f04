//! Messages in the encoding of arkworks.

use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use std::collections::{BTreeMap, BTreeSet};
use tbbs_party::{Field, Party, Result};

pub type Peers = BTreeSet<u16>;

/// The name, length and kind of a message's first fields, in order.
type Layout = [(&'static str, usize, &'static str)];

pub fn encode(value: &impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    value
        .serialize_compressed(&mut bytes)
        .expect("a vector has room");
    bytes
}

pub fn send(party: &Party, to: u16, tag: &str, message: &impl CanonicalSerialize, layout: &Layout) {
    let mut end = 0;
    let place = |&(name, length, kind)| {
        let offset = end;
        end += length;
        Field {
            name,
            offset,
            length,
            kind,
        }
    };
    let fields: Vec<Field> = layout.iter().map(place).collect();
    party.send_with_fields(to, tag, &encode(message), &fields);
}

/// Waits for the end of the round, and returns the first message of each of `senders` that sent one.
pub fn round<M: CanonicalDeserialize>(party: &Party, senders: &Peers) -> Result<BTreeMap<u16, M>> {
    let messages = party.round();
    senders
        .iter()
        .filter_map(|&sender| messages.iter().find(|message| message.sender == sender))
        .map(|first| Ok((first.sender, M::deserialize_compressed(&first.payload[..])?)))
        .collect()
}

/// The same, but every one of `senders` must have sent something.
pub fn full_round<M: CanonicalDeserialize>(
    party: &Party,
    senders: &Peers,
) -> Result<BTreeMap<u16, M>> {
    let inbox = round(party, senders)?;
    if inbox.len() < senders.len() {
        return Err("a message is missing".into());
    }
    Ok(inbox)
}
