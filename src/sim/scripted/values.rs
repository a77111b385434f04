//! Between a script's values and the messages of a model.

use crate::{
    crypto::{
        Trit,
        codec::{Wire, decode_with},
        fields::{Encoded, Field, Form, Kind},
    },
    model::inner::BARE,
    sim::{
        script::{algebra::shown, setup::scalar},
        terms::name_of,
    },
};
use blstrs::{G1Projective, G2Projective, Scalar};
use itertools::Itertools;
use rhai::{Array, Dynamic, Map};

const MAX_FIELDS: usize = 64;
const MAX_NAME_BYTES: usize = 64;

/// A value that is no map, or one member of a map.
struct Leaf {
    name: String,
    form: Form,
    entries: Array,
}

fn leaves(value: &Dynamic) -> Result<Vec<Leaf>, String> {
    let leaf = |name: &str, is_bare, value: &Dynamic| Leaf {
        name: name.into(),
        form: Form {
            is_list: value.is_array(),
            is_bare,
        },
        entries: (value.as_array_ref()).map_or_else(|_| vec![value.clone()], |list| list.clone()),
    };
    match value.as_map_ref() {
        Ok(map) if map.len() > MAX_FIELDS || map.keys().any(|key| key.len() > MAX_NAME_BYTES) => {
            Err(format!(
                "a map can have {MAX_FIELDS} keys of {MAX_NAME_BYTES} bytes at most"
            ))
        }
        Ok(map) => Ok(map
            .iter()
            .map(|(name, value)| leaf(name, false, value))
            .collect()),
        Err(_) if value.is_unit() => Ok(Vec::new()),
        Err(_) => Ok(vec![leaf(BARE, true, value)]),
    }
}

/// The kinds that a value can have of itself. A whole number is a scalar.
const KINDS: [Kind; 7] = [
    Kind::Scalar,
    Kind::G1,
    Kind::G2,
    Kind::Bit,
    Kind::Trit,
    Kind::Digest,
    Kind::Block,
];

/// A digit takes one byte.
fn bytes(kind: Kind, entry: &Dynamic) -> Option<Vec<u8>> {
    let blob = |length| Some(entry.as_blob_ref().ok()?.clone()).filter(|blob| blob.len() == length);
    let number = entry.as_int().ok();
    match kind {
        Kind::Scalar => scalar(entry).map(|scalar| scalar.encode()),
        Kind::G1 => entry
            .read_lock::<G1Projective>()
            .map(|point| point.encode()),
        Kind::G2 => entry
            .read_lock::<G2Projective>()
            .map(|point| point.encode()),
        Kind::Bit => entry.as_bool().ok().map(|bit| vec![bit.into()]),
        Kind::Trit => entry.read_lock::<Trit>().map(|trit| vec![trit.value()]),
        Kind::Digest => blob(32),
        Kind::Block => blob(16).or_else(|| Some(u128::try_from(number?).ok()?.encode())),
        Kind::Byte => Some(vec![number?.try_into().ok()?]),
        Kind::Decimal | Kind::Hex => None,
    }
}

/// `None` if an entry is of another kind.
fn append(
    encoded: &mut Encoded,
    kind: Kind,
    Leaf {
        name,
        form,
        entries,
    }: Leaf,
) -> Option<()> {
    let each: Vec<_> = entries
        .iter()
        .map(|entry| bytes(kind, entry))
        .collect::<Option<_>>()?;
    let start = encoded.bytes.len();
    encoded.bytes.extend(kind.pack(each.concat()));
    let (count, bytes) = (entries.len(), start..encoded.bytes.len());
    encoded.fields.push(Field {
        name,
        kind,
        count,
        bytes,
        form,
    });
    Some(())
}

pub fn encode(value: &Dynamic) -> Result<Encoded, String> {
    let mut encoded = Encoded::default();
    for leaf in leaves(value)? {
        let fits = |kind: &Kind| {
            leaf.entries
                .iter()
                .take(1)
                .all(|first| bytes(*kind, first).is_some())
        };
        let kind = KINDS.into_iter().find(fits);
        kind.and_then(|kind| append(&mut encoded, kind, leaf)).ok_or_else(|| {
            format!(
                "{} cannot be passed on: a value is a scalar, a point, a bit, a trit, a blob of 16 or 32 bytes, a list of one kind of those, or a map of such values",
                shown(value, 0)
            )
        })?;
    }
    Ok(encoded)
}

/// For a value that must have the shape of `template`, as a box's inputs must. An empty list can be left out.
pub fn encode_like(template: &Encoded, value: &Dynamic, role: &str) -> Result<Encoded, String> {
    let mut given = leaves(value)?;
    let mut encoded = Encoded::default();
    let fitted = template.fields.iter().try_for_each(
        |Field {
             name,
             kind,
             count,
             form,
             ..
         }| {
            let place = given.iter().position(|leaf| leaf.name == *name);
            let entries = place.map_or(Array::new(), |place| given.remove(place).entries);
            (entries.len() == *count).then_some(())?;
            append(
                &mut encoded,
                *kind,
                Leaf {
                    name: name.clone(),
                    form: *form,
                    entries,
                },
            )
        },
    );
    match fitted.filter(|()| given.is_empty()) {
        Some(()) => Ok(encoded),
        None => Err(format!(
            "{role} must be {}, not {}",
            shape(template),
            shown(value, 0)
        )),
    }
}

/// `None` unless every byte is part of a value that an encoder could have written.
pub fn decode(Encoded { bytes, fields }: &Encoded) -> Option<Dynamic> {
    let mut rest = &bytes[..];
    let mut members = Map::new();
    for field in fields {
        let entries = entries(field, rest.split_off(..field.bytes.len())?)?;
        let value = match field.form.is_list {
            true => entries.into(),
            false => entries.into_iter().exactly_one().ok()?,
        };
        members.insert(field.name.as_str().into(), value);
    }
    rest.is_empty().then(|| match &fields[..] {
        [] => Dynamic::UNIT,
        [only] if only.form.is_bare => members.into_values().next().unwrap_or_default(),
        _ => members.into(),
    })
}

fn entries(&Field { kind, count, .. }: &Field, bytes: &[u8]) -> Option<Array> {
    fn each<T: Wire>(bytes: &[u8], count: usize, wrap: fn(T) -> Dynamic) -> Option<Array> {
        let values = decode_with(bytes, |reader| reader.many(count)).ok()?;
        Some(values.into_iter().map(wrap).collect())
    }
    match kind {
        Kind::Scalar => each::<Scalar>(bytes, count, Dynamic::from),
        Kind::G1 => each::<G1Projective>(bytes, count, Dynamic::from),
        Kind::G2 => each::<G2Projective>(bytes, count, Dynamic::from),
        Kind::Digest => each::<[u8; 32]>(bytes, count, |digest| Dynamic::from_blob(digest.into())),
        Kind::Block => each::<[u8; 16]>(bytes, count, |block| Dynamic::from_blob(block.into())),
        Kind::Byte => each::<u8>(bytes, count, |byte| i64::from(byte).into()),
        Kind::Bit => {
            let bits = decode_with(bytes, |reader| reader.bits(count)).ok()?;
            Some(bits.into_iter().map(Dynamic::from).collect())
        }
        Kind::Trit => {
            let trits = decode_with(bytes, |reader| reader.trits(count)).ok()?;
            Some(trits.into_iter().map(Dynamic::from).collect())
        }
        Kind::Decimal | Kind::Hex => None,
    }
}

/// Such as "a scalar", or "`nonce` (a block) and `points` (a list of 2 g1s)".
pub fn shape(Encoded { fields, .. }: &Encoded) -> String {
    let field = |Field {
                     name,
                     kind,
                     count,
                     form,
                     ..
                 }: &Field| {
        let entries = match form.is_list {
            true => format!("a list of {count} {}s", name_of(kind)),
            false => format!("a {}", name_of(kind)),
        };
        if form.is_bare {
            entries
        } else {
            format!("`{name}` ({entries})")
        }
    };
    let words = fields
        .iter()
        .filter(|field| field.count > 0)
        .map(field)
        .join(" and ");
    if words.is_empty() {
        "nothing".into()
    } else {
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_comes_back_as_it_was_sent() {
        let engine = rhai::Engine::new();
        for text in [
            "()",
            "true",
            "[true]",
            "[]",
            "#{value: true}",
            "#{b: [false, true], a: blob(16)}",
        ] {
            let value: Dynamic = engine.eval(text).unwrap();
            let back = decode(&encode(&value).unwrap()).unwrap();
            assert_eq!(format!("{back:?}"), format!("{value:?}"));
        }
    }

    #[test]
    fn bytes_that_no_encoder_writes_are_refused() {
        let mut longer = encode(&7_i64.into()).unwrap();
        let mut unreduced = longer.clone();
        assert!(decode(&longer).is_some());
        longer.bytes.push(0);
        unreduced.bytes.fill(0xff);
        assert!(decode(&longer).is_none() && decode(&unreduced).is_none());
    }
}
