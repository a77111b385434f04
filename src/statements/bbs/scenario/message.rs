//! How attributes and headers are written.

use crate::{
    crypto::bbs::{Attribute, Hex, Scheme, Suite},
    input::{
        json::explain,
        problem::{At, Problem},
    },
};
use serde::Deserialize;
use serde_json::Value;

fn bytes(at: &At, value: &Value) -> Result<Vec<u8>, Problem> {
    let cause = |error| {
        format!(
            r#"bytes are written as {{"hex": "00ff"}}: {}"#,
            explain(&error)
        )
    };
    Hex::deserialize(value)
        .map(|bytes| bytes.hex)
        .map_err(|error| at.problem(cause(error)))
}

pub fn attribute(at: &At, value: &Value) -> Result<Attribute, Problem> {
    match value {
        Value::String(text) => Ok(Attribute::Text(text.clone())),
        Value::Object(_) => bytes(at, value).map(Attribute::Bytes),
        _ => value.as_u64().map(Attribute::Integer).ok_or_else(|| {
            at.problem(r#"an attribute is a string, a whole number from 0 to 2^64 - 1, or {"hex": "00ff"}"#)
        }),
    }
}

/// The `message` of the object at `at`.
pub fn attributes(at: &At, values: &[Value]) -> Result<Vec<Attribute>, Problem> {
    let at = at.then("message");
    let limit = Suite::MAX_ATTRIBUTES;
    at.require(
        values.len() as u64 <= limit,
        format_args!("{} attributes are over the limit of {limit}", values.len()),
    )?;
    values
        .iter()
        .enumerate()
        .map(|(index, value)| attribute(&at.then(index), value))
        .collect()
}

/// The `header` of the object at `at`.
pub fn header(at: &At, scheme: Scheme, value: Option<&Value>) -> Result<Vec<u8>, Problem> {
    let at = at.then("header");
    match value {
        None => Ok(Vec::new()),
        Some(_) if !scheme.is_ietf() => Err(at.problem("only the `ietf` schemes have a header")),
        Some(Value::String(text)) => Ok(text.clone().into_bytes()),
        Some(value @ Value::Object(_)) => bytes(&at, value),
        Some(_) => Err(at.problem(r#"a header is a string, or {"hex": "00ff"}"#)),
    }
}

/// `ietf` signs only strings. The prefix keeps 7 apart from "7".
pub fn spell_out_integers(message: &mut [Value]) {
    for value in message.iter_mut().filter(|value| value.is_number()) {
        *value = format!("integer {value}").into();
    }
}
