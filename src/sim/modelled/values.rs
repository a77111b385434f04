//! A model's values as people read and write them.

use crate::{
    crypto::{
        codec::{Wire, integer},
        fields::{Encoded, Field, Kind},
    },
    input::problem::{At, Problem},
    sim::{tamper::edit::named, terms::name_of},
};
use itertools::Itertools;
use serde_json::Value;

/// A digit takes one byte. The list is empty if tampering has spoilt the field.
pub fn entries(content: &Encoded, field: &Field) -> Vec<Vec<u8>> {
    match content.unpacked(field).as_deref() {
        None | Some([]) => Vec::new(),
        Some(bytes) => bytes
            .chunks(bytes.len() / field.count)
            .map(Vec::from)
            .collect(),
    }
}

/// A list that is empty belongs to another party's role.
pub fn used_fields(content: &Encoded) -> impl Iterator<Item = &Field> {
    content.fields.iter().filter(|field| field.count > 0)
}

/// A field with one entry is that entry. Digits and bytes are numbers, and all else is hex.
pub fn to_json(content: &Encoded) -> Value {
    let field = |field: &Field| {
        let entry = |bytes: Vec<u8>| match bytes[..] {
            [small] => Value::from(small),
            _ => hex::encode(bytes).into(),
        };
        let entries = entries(content, field).into_iter().map(entry);
        (
            field.name.clone(),
            entries.exactly_one().unwrap_or_else(Value::from_iter),
        )
    };
    used_fields(content).map(field).collect()
}

/// A word without its quotes.
pub fn as_typed(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), String::from)
}

/// Small numbers are in decimal, so that a reader knows an input again.
pub fn entry_in_words(bytes: &[u8]) -> String {
    let digits = hex::encode(bytes);
    u32::from_str_radix(&digits, 16).map_or(digits, |small| small.to_string())
}

/// The start of a long entry. A JSON result has all of it.
pub fn abridged(entry: &str) -> String {
    if entry.len() > 12 {
        format!("{}…", &entry[..8])
    } else {
        entry.into()
    }
}

/// Such as `nonce = 5f01c3a2…, value = 7`. Of a long list it has the start.
pub fn in_words(content: &Encoded) -> String {
    const MOST_SHOWN: usize = 8;
    let field = |field: &Field| {
        let entries = entries(content, field);
        let shown = entries
            .iter()
            .take(MOST_SHOWN)
            .map(|entry| abridged(&entry_in_words(entry)));
        let rest = (entries.len() > MOST_SHOWN)
            .then(|| format!("and {} more", entries.len() - MOST_SHOWN));
        format!("{} = {}", field.name, shown.chain(rest).join(" "))
    };
    used_fields(content).map(field).join(", ")
}

/// Writes a scenario's input over a random one. An input with one field needs no object around it.
pub fn overwrite(at: &At, input: &mut Encoded, given: &Value) -> Result<(), Problem> {
    let fields: Vec<Field> = used_fields(input).cloned().collect();
    match (given, &fields[..]) {
        (_, []) => Err(at.problem("this party has no such value")),
        (Value::Object(members), _) => members.iter().try_for_each(|(name, value)| {
            let at = at.then(name);
            let field = named(input, name)
                .map_err(|cause| at.problem(cause))?
                .clone();
            overwrite_field(&at, input, &field, value)
        }),
        (_, [only]) => overwrite_field(at, input, only, given),
        _ => Err(at.problem(format_args!(
            "this value is an object with the keys {}",
            fields
                .iter()
                .map(|field| format!("`{}`", field.name))
                .join(", ")
        ))),
    }
}

fn overwrite_field(
    at: &At,
    input: &mut Encoded,
    field: &Field,
    given: &Value,
) -> Result<(), Problem> {
    at.require(
        given.is_array() || field.count == 1,
        format_args!(
            "`{}` must be a list of {} {}s",
            field.name,
            field.count,
            name_of(&field.kind)
        ),
    )?;
    let given = given
        .as_array()
        .map_or(std::slice::from_ref(given), Vec::as_slice);
    at.require(
        given.len() == field.count,
        format_args!(
            "the length of `{}` must be {} for this party, not {}",
            field.name,
            field.count,
            given.len()
        ),
    )?;
    let size = field.bytes.len() / field.count.max(1);
    let bytes = given.iter().map(|value| entry(field.kind, size, value));
    let bytes: Vec<Vec<u8>> = bytes.collect::<Option<_>>().ok_or_else(|| {
        let forms = match field.kind {
            Kind::Bit => "0, 1, true or false".into(),
            Kind::Trit => "0, 1 or 2".into(),
            Kind::Byte => "a number from 0 to 255".into(),
            Kind::Scalar | Kind::Block => {
                format!("a whole number, or {} hex digits in quotes", 2 * size)
            }
            _ => format!("{} hex digits in quotes", 2 * size),
        };
        at.problem(format_args!("a {} is {forms}", name_of(&field.kind)))
    })?;
    input.bytes[field.bytes.clone()].copy_from_slice(&field.kind.pack(bytes.concat()));
    Ok(())
}

fn entry(kind: Kind, size: usize, value: &Value) -> Option<Vec<u8>> {
    match (kind, value) {
        (Kind::Bit, Value::Bool(bit)) => Some(vec![u8::from(*bit)]),
        (Kind::Bit | Kind::Trit, _) => Some(vec![
            u8::try_from(value.as_u64()?)
                .ok()
                .filter(|&digit| Some(digit) < kind.radix())?,
        ]),
        (Kind::Byte, _) => Some(vec![value.as_u64()?.try_into().ok()?]),
        (Kind::Scalar, Value::Number(number)) => Some(integer(number.as_i128()?).encode()),
        (Kind::Block, Value::Number(number)) => Some(number.as_u128()?.encode()),
        _ => hex::decode(value.as_str()?)
            .ok()
            .filter(|bytes| bytes.len() == size),
    }
}
