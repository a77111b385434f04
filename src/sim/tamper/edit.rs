//! Changes to the fields of an encoded message.

use super::action::{Change, Edit};
use crate::{
    crypto::{
        Trit,
        codec::{Reader, Wire, decode_with, integer},
        fields::{Encoded, Field, Kind},
    },
    input::suggestion::did_you_mean,
};
use blstrs::{G1Projective, G2Projective, Scalar};
use ff::Field as _;
use group::Group;
use num_bigint::{BigInt, BigUint};
use rand_core::Rng;
use std::{
    iter::Sum,
    ops::{Neg, Range},
};

/// An error says why the edit does not fit the message.
pub fn apply(edit: &Edit, message: &mut Encoded, rng: &mut impl Rng) -> Result<(), String> {
    require_whole(message)?;
    let fields = match &edit.field {
        None => message.fields.clone(),
        Some(name) => vec![named(message, name)?.clone()],
    };
    if let Some(index) = edit.index.filter(|&index| index >= fields[0].count as u64) {
        return Err(format!(
            "`index` must be below {}, not {index}",
            fields[0].count
        ));
    }
    let index = edit.index.map(|index| index as usize);

    if let Change::Flip(bit) = edit.change {
        let (field, entry, bit) = locate(&fields, index.unwrap_or(0), bit)?;
        return change_entries(message, field, entry..entry + 1, Change::Flip(bit), rng);
    }
    for field in &fields {
        let entries = index.map_or(0..field.count, |index| index..index + 1);
        change_entries(message, field, entries, edit.change, rng)?;
    }
    Ok(())
}

fn require_whole(message: &Encoded) -> Result<(), String> {
    match message.fields.last().map(|field| field.bytes.end) == Some(message.bytes.len()) {
        true => Ok(()),
        false => Err("an earlier action has changed the message's length".into()),
    }
}

/// Gives the list `name` one more entry, which is zero or the identity, or takes its last.
pub fn resize(message: &mut Encoded, name: &str, is_longer: bool) -> Result<(), String> {
    require_whole(message)?;
    let field = named(message, name)?.clone();
    let Field {
        kind,
        count,
        bytes: place,
        ..
    } = field.clone();
    let new_count = count
        .checked_add_signed(if is_longer { 1 } else { -1 })
        .ok_or(format!("`{name}` is empty"))?;
    let zero = match kind {
        Kind::G1 => G1Projective::identity().encode(),
        Kind::G2 => G2Projective::identity().encode(),
        Kind::Scalar | Kind::Digest => vec![0; 32],
        Kind::Block => vec![0; 16],
        _ => vec![0],
    };
    let entries = message
        .unpacked(&field)
        .ok_or(format!("`{name}` no longer decodes"))?;
    let list = kind.pack([&entries[..], &zero].concat()[..new_count * zero.len()].to_vec());

    let moved = |offset: usize| offset + list.len() - place.len();
    let mut fields = message
        .fields
        .iter_mut()
        .skip_while(|field| field.name != name);
    if let Some(field) = fields.next() {
        (field.count, field.bytes.end) = (new_count, moved(place.end));
    }
    fields.for_each(|field| field.bytes = moved(field.bytes.start)..moved(field.bytes.end));
    message.bytes.splice(place, list);
    Ok(())
}

/// Takes the field `name`, or else everything, from `source`.
pub fn copy(message: &mut Encoded, name: Option<&str>, source: &Encoded) -> Result<(), String> {
    let Some(name) = name else {
        message.bytes.clone_from(&source.bytes);
        return Ok(());
    };
    overwrite(
        message,
        name,
        &source.bytes[named(source, name)?.bytes.clone()],
    )
}

/// Makes the field `name` sum to zero with `others`.
pub fn cancel(message: &mut Encoded, name: &str, others: &[&[u8]]) -> Result<(), String> {
    let value = negated_sum(name, named(message, name)?.kind, others)?;
    overwrite(message, name, &value)
}

/// Of the values of the field `name` in other parties' messages.
pub fn negated_sum(name: &str, kind: Kind, values: &[&[u8]]) -> Result<Vec<u8>, String> {
    fn in_group<T: Wire + Sum + Neg<Output = T>>(values: &[&[u8]]) -> Result<Vec<u8>, String> {
        let sum: Result<T, _> = values.iter().map(|bytes| decode_with(bytes, T::read)).sum();
        sum.map(|sum| (-sum).encode())
            .map_err(|error| format!("in another party's message, {error}"))
    }
    match kind {
        Kind::Scalar => in_group::<Scalar>(values),
        Kind::G1 => in_group::<G1Projective>(values),
        Kind::G2 => in_group::<G2Projective>(values),
        _ => Err(format!("`{name}` is neither a scalar nor a point")),
    }
}

fn overwrite(message: &mut Encoded, name: &str, value: &[u8]) -> Result<(), String> {
    let place = named(message, name)?.bytes.clone();
    let field = message
        .bytes
        .get_mut(place)
        .filter(|field| field.len() == value.len());
    field
        .ok_or(format!("`{name}` has another length in the other message"))?
        .copy_from_slice(value);
    Ok(())
}

pub fn named<'a>(message: &'a Encoded, name: &str) -> Result<&'a Field, String> {
    message.field(name).ok_or_else(|| {
        let names: Vec<&str> = message
            .fields
            .iter()
            .map(|field| field.name.as_str())
            .collect();
        format!(
            "it has no field `{name}`, only {}{}",
            names.join(", "),
            did_you_mean(name, names.clone())
        )
    })
}

/// The field, the entry and the bit within it. Bits count from the low end of entry `first`, and on
/// into the next entries and fields.
fn locate(fields: &[Field], first: usize, bit: u64) -> Result<(&Field, usize, u64), String> {
    let mut left = bit;
    for field in fields.iter().filter(|field| field.count > 0) {
        let width = match field.kind {
            Kind::Bit | Kind::Trit => 1,
            // A higher bit may not fit the program's input.
            Kind::Decimal | Kind::Hex => 8,
            _ => 8 * field.entry(0).len() as u64,
        };
        let size = width * (field.count - first) as u64;
        match left.checked_sub(size) {
            None => return Ok((field, first + (left / width) as usize, left % width)),
            Some(beyond) => left = beyond,
        }
    }
    Err(format!("`bit` must be below {}, not {bit}", bit - left))
}

fn change_entries(
    message: &mut Encoded,
    field: &Field,
    mut entries: Range<usize>,
    change: Change,
    rng: &mut impl Rng,
) -> Result<(), String> {
    if field.kind != Kind::Trit {
        return entries.try_for_each(|entry| change_entry(message, field, entry, change, rng));
    }
    message.change_trits(field, entries, |trit| match change {
        Change::Flip(_) => trit + Trit::new(1),
        Change::Zero => Trit::new(0),
        Change::Random => Trit::new((rng.next_u64() % 3) as u8),
        Change::Add(by) => trit + Trit::new(by.rem_euclid(3) as u8),
        Change::Negate => -trit,
    })
}

fn change_entry(
    message: &mut Encoded,
    field: &Field,
    entry: usize,
    change: Change,
    rng: &mut impl Rng,
) -> Result<(), String> {
    match field.kind {
        // Under XOR, bytes are their own inverses.
        Kind::Digest | Kind::Block | Kind::Byte if change == Change::Negate => {}
        Kind::Bit => {
            let byte = &mut message.bytes[field.bytes.start + entry / 8];
            let flips = match change {
                Change::Flip(_) => 1,
                Change::Zero => *byte >> (entry % 8),
                Change::Random => rng.next_u32() as u8,
                Change::Add(by) => by as u8,
                Change::Negate => 0,
            };
            *byte ^= (flips & 1) << (entry % 8);
        }
        Kind::Decimal => change_line(message, entry, 10, change, rng)?,
        Kind::Hex => change_line(message, entry, 16, change, rng)?,
        kind => {
            let bytes = &mut message.bytes[field.entry(entry)];
            let changed = match (kind, change) {
                (_, Change::Flip(bit)) => flipped(kind, bytes, bit as usize),
                (Kind::Scalar, _) => in_group(bytes, change, Scalar::ZERO, Scalar::ONE, rng)?,
                (Kind::G1, _) => in_group(
                    bytes,
                    change,
                    G1Projective::identity(),
                    G1Projective::generator(),
                    rng,
                )?,
                (Kind::G2, _) => in_group(
                    bytes,
                    change,
                    G2Projective::identity(),
                    G2Projective::generator(),
                    rng,
                )?,
                _ => as_integer(bytes, change, rng),
            };
            bytes.copy_from_slice(&changed);
        }
    }
    Ok(())
}

/// A scalar stays reduced, unless the bit is the one that no scalar has. Otherwise chance would decide
/// whether the message decodes, and decide it apart in each world.
fn flipped(kind: Kind, bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut flipped = bytes.to_vec();
    flipped[bytes.len() - 1 - bit / 8] ^= 1 << (bit % 8);
    if kind == Kind::Scalar && bit < 255 {
        return Scalar::from_be_bytes_mod_order(&flipped).encode();
    }
    flipped
}

fn in_group<T>(
    bytes: &[u8],
    change: Change,
    zero: T,
    generator: T,
    rng: &mut impl Rng,
) -> Result<Vec<u8>, String>
where
    T: Wire + std::ops::Add<Output = T> + std::ops::Mul<Scalar, Output = T>,
{
    let value = || {
        Reader::new(bytes)
            .read::<T>()
            .map_err(|error| format!("after an earlier action, {error}"))
    };
    let changed = match change {
        Change::Add(by) => value()? + generator * integer(by),
        Change::Negate => value()? * -Scalar::ONE,
        Change::Random => generator * Scalar::random(rng),
        _ => zero,
    };
    Ok(changed.encode())
}

/// Big-endian, and wrapping around.
fn as_integer(bytes: &[u8], change: Change, rng: &mut impl Rng) -> Vec<u8> {
    let mut changed = vec![0; bytes.len()];
    match change {
        Change::Random => rng.fill_bytes(&mut changed),
        Change::Add(by) => {
            // The leading bytes keep the sum positive and longer than the entry.
            let padded = BigUint::from_bytes_be(&[&[2; 33][..], bytes].concat());
            let (_, sum) = (BigInt::from(padded) + by).to_bytes_be();
            changed = sum[33..].to_vec();
        }
        _ => {}
    }
    changed
}

/// One number of a program's input, which is the message's only field.
fn change_line(
    message: &mut Encoded,
    line: usize,
    radix: u32,
    change: Change,
    rng: &mut impl Rng,
) -> Result<(), String> {
    let text = String::from_utf8_lossy(&message.bytes).into_owned();
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let value = lines
        .get(line)
        .and_then(|line| BigInt::parse_bytes(line.as_bytes(), radix));
    let value = value.ok_or("after an earlier action, the input is not a number")?;
    let changed = match change {
        Change::Flip(bit) => value ^ BigInt::from(1 << bit),
        Change::Zero => BigInt::ZERO,
        // Never longer than it was, so that the program can still read it.
        Change::Random => {
            let mut bytes = vec![0; value.bits() as usize / 8 + 16];
            rng.fill_bytes(&mut bytes);
            BigInt::from(BigUint::from_bytes_be(&bytes)) % (value + 1)
        }
        Change::Add(by) => value + by,
        Change::Negate => value,
    };
    lines[line] = changed.magnitude().to_str_radix(radix);
    message.bytes = (lines.join("\n") + "\n").into_bytes();
    message.fields[0].bytes.end = message.bytes.len();
    Ok(())
}
