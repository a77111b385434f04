//! The lines that are the same, or nearly, in both protocols.

use crate::{
    crypto::{bbs::Suite, codec::in_hex, hash::Digest},
    protocols::interfaces::Request,
    uc::{Committee, PartyId},
};
use serde_json::{Value, json};
use std::path::Path;

/// Each protocol adds keys of its own.
pub fn init(
    version: u64,
    me: PartyId,
    id: &Digest,
    committee: Committee,
    suite: &Suite,
    state: &Path,
) -> Value {
    json!({
        "type": "init",
        "version": version,
        "party": me,
        "parties": committee.size(),
        "threshold": committee.threshold(),
        "attributes": suite.attributes(),
        "scheme": suite.scheme(),
        "sid": hex::encode(id),
        "base": in_hex(&suite.origin()),
        "generators": suite.generators().iter().map(in_hex).collect::<Vec<_>>(),
        "state_dir": state.to_string_lossy(),
    })
}

pub fn sign(
    Request {
        slot,
        message,
        client,
    }: &Request,
) -> Value {
    json!({
        "type": "sign",
        "ssid": slot.ssid,
        "signers": slot.signers,
        "message": message.scalars.iter().map(in_hex).collect::<Vec<_>>(),
        "header": hex::encode(&message.header),
        "client": client.is_some(),
    })
}

pub fn receive(from: PartyId, bytes: &[u8]) -> Value {
    json!({ "type": "receive", "from": from, "bytes": hex::encode(bytes) })
}

pub fn tick() -> Value {
    json!({ "type": "tick" })
}
