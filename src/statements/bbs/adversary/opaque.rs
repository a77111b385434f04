//! Changes within a black box's message, by the fields that it has named.

use crate::{
    crypto::fields::{Encoded, Field, Kind},
    input::suggestion::did_you_mean,
    protocols::interfaces::{Hint, Opaque},
    sim::tamper::{Change, Edit, edit},
};
use rand_core::Rng;

/// What the harness knows of a field's `kind`.
#[derive(Clone, Copy)]
struct Format {
    kind: Kind,
    /// Of one entry.
    size: usize,
    is_little_endian: bool,
}

impl Format {
    /// An unknown kind is one big-endian number.
    fn of(hint: &Hint) -> Self {
        let length = hint.range().len();
        let (kind, size) = match hint.kind.as_str() {
            "scalar" | "scalar-le" => (Kind::Scalar, 32),
            "g1" => (Kind::G1, 48),
            "g2" => (Kind::G2, 96),
            _ => (Kind::Byte, length),
        };
        let fits = length.is_multiple_of(size.max(1));
        Self {
            kind: if fits { kind } else { Kind::Byte },
            size: if fits { size } else { length }.max(1),
            is_little_endian: hint.kind.ends_with("-le"),
        }
    }

    /// From the program's byte order to ours, or back.
    fn convert(self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        if self.is_little_endian {
            bytes.chunks_mut(self.size).for_each(<[u8]>::reverse);
        }
        bytes
    }
}

/// Whether the field is one value that can be added and negated.
pub fn is_algebraic(hint: &Hint) -> bool {
    let format = Format::of(hint);
    format.kind != Kind::Byte && format.size == hint.range().len()
}

fn hint<'a>(message: &'a Opaque, name: &str) -> Result<&'a Hint, String> {
    let found = message.fields.iter().find(|field| field.name == name);
    let hint = found.ok_or_else(|| {
        format!(
            "it has no field `{name}`{}",
            did_you_mean(name, message.fields.iter().map(|field| field.name.as_str()))
        )
    })?;
    let is_whole = hint.range().end <= message.bytes.len();
    is_whole
        .then_some(hint)
        .ok_or_else(|| "an earlier action has cut that field off".into())
}

/// The field's bytes, in our byte order.
fn read(message: &Opaque, name: &str) -> Result<Vec<u8>, String> {
    let hint = hint(message, name)?;
    Ok(Format::of(hint).convert(&message.bytes[hint.range()]))
}

fn write(message: &mut Opaque, name: &str, value: &[u8]) -> Result<(), String> {
    let hint = hint(message, name)?.clone();
    if value.len() != hint.range().len() {
        return Err(format!("`{name}` has another length in the other message"));
    }
    message.bytes[hint.range()].copy_from_slice(&Format::of(&hint).convert(value));
    Ok(())
}

/// With no field, the message is a run of bytes.
pub fn change(message: &mut Opaque, change: &Edit, rng: &mut impl Rng) -> Result<(), String> {
    let mut edited = |bytes: Vec<u8>, kind, size| {
        let field = Field {
            name: String::new(),
            kind,
            count: bytes.len() / size,
            bytes: 0..bytes.len(),
        };
        let mut encoded = Encoded {
            bytes,
            fields: vec![field],
        };
        let change = Edit {
            field: None,
            ..change.clone()
        };
        edit::apply(&change, &mut encoded, rng).map(|()| encoded.bytes)
    };
    let Some(name) = &change.field else {
        return edited(message.bytes.clone(), Kind::Byte, 1).map(|bytes| message.bytes = bytes);
    };
    let Format { kind, size, .. } = Format::of(hint(message, name)?);
    if change.change == Change::Negate && kind == Kind::Byte {
        return Err(format!("`{name}` is neither a scalar nor a point"));
    }
    let value = edited(read(message, name)?, kind, size)?;
    write(message, name, &value)
}

pub fn copy_field(message: &mut Opaque, name: &str, source: &Opaque) -> Result<(), String> {
    write(message, name, &read(source, name)?)
}

/// Makes the field sum to zero with the same field of `others`.
pub fn cancel(message: &mut Opaque, name: &str, others: &[&Opaque]) -> Result<(), String> {
    let values: Vec<_> = others
        .iter()
        .filter_map(|other| read(other, name).ok())
        .collect();
    let kind = Format::of(hint(message, name)?).kind;
    if values.is_empty() {
        return Err(format!(
            "no other party has sent it a `{name}` in this round"
        ));
    }
    let values: Vec<_> = values.iter().map(Vec::as_slice).collect();
    write(message, name, &edit::negated_sum(name, kind, &values)?)
}
