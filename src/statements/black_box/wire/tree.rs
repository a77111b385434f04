//! A message in JSON or CBOR as a tree of values, which remembers how each was spelt. A changed value is
//! written back in the same way, so that the message still parses.

use base64::{
    Engine,
    engine::{GeneralPurpose, general_purpose as alphabets},
};
use ciborium::Value as Cbor;
use itertools::Itertools;
use jsonc_parser::ast::Value as Json;
use num_bigint::BigInt;
use serde::Deserialize;

/// A value of this many bytes is taken to be a key, a hash or the like, and not a count or a name.
pub const LONG: usize = 16;

const BASE64: [&GeneralPurpose; 4] = [
    &alphabets::STANDARD,
    &alphabets::STANDARD_NO_PAD,
    &alphabets::URL_SAFE,
    &alphabets::URL_SAFE_NO_PAD,
];

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    Json,
    Cbor,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Bytes(Vec<u8>),
    Number(BigInt),
    Text(String),
    Flag(bool),
    List(Vec<Node>),
    Map(Vec<(Cbor, Node)>),
    Spelt(Spelling, Box<Node>),
    /// Null or a fraction.
    Other(Cbor),
    /// Its list or map leaves it out.
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// Bytes, or a number, as hex digits after a prefix.
    Hex(&'static str),
    /// Bytes in one of [`BASE64`].
    Base64(usize),
    /// Bytes as a list of numbers.
    Octets,
    /// A number as a string of digits.
    Decimal,
    /// A tree as bytes.
    Nested(Encoding),
    Tagged(u64),
}

impl Encoding {
    pub fn read(self, bytes: &[u8]) -> Option<Node> {
        match self {
            // Unlike serde_json, this parser keeps numbers of any length.
            Self::Json => {
                let text = str::from_utf8(bytes).ok()?;
                let parsed =
                    jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
                Some(Node::of(from_json(parsed.ok()?.value?)))
            }
            Self::Cbor => {
                let mut rest = bytes;
                let value = ciborium::from_reader(&mut rest).ok()?;
                rest.is_empty().then(|| Node::of(value))
            }
        }
    }

    pub fn write(self, node: &Node) -> Vec<u8> {
        let value = node.plain();
        let mut bytes = Vec::new();
        match self {
            Self::Json => bytes.extend(to_json(&value).bytes()),
            Self::Cbor => ciborium::into_writer(&value, &mut bytes).expect("a vector has room"),
        }
        bytes
    }
}

/// The tags of CBOR's big numbers: n, and −1 − n.
const POSITIVE: u64 = 2;
const NEGATIVE: u64 = 3;

impl Node {
    fn of(value: Cbor) -> Self {
        if let Some(number) = as_number(&value) {
            return Self::Number(number);
        }
        match value {
            Cbor::Bool(flag) => Self::Flag(flag),
            Cbor::Bytes(bytes) => Self::of_bytes(bytes),
            Cbor::Text(text) => Self::of_text(&text).unwrap_or(Self::Text(text)),
            Cbor::Tag(tag, inner) => Self::of(*inner).spelt(Spelling::Tagged(tag)),
            Cbor::Array(entries) => {
                let octet = |entry: &Cbor| u8::try_from(entry.as_integer()?).ok();
                match entries.iter().map(octet).collect::<Option<Vec<u8>>>() {
                    Some(bytes) if bytes.len() >= LONG => {
                        Self::of_bytes(bytes).spelt(Spelling::Octets)
                    }
                    _ => Self::List(entries.into_iter().map(Self::of).collect()),
                }
            }
            Cbor::Map(members) => Self::Map(
                members
                    .into_iter()
                    .map(|(key, value)| (key, Self::of(value)))
                    .collect(),
            ),
            other => Self::Other(other),
        }
    }

    /// Random bytes are hardly ever a map with named members.
    fn of_bytes(bytes: Vec<u8>) -> Self {
        let nested = [Encoding::Json, Encoding::Cbor].into_iter().find_map(|encoding| {
            let tree = encoding.read(&bytes).filter(|tree| {
                matches!(tree, Self::Map(members) if members.len() > 1 && members.iter().all(|(key, _)| key.is_text()))
            });
            Some(tree?.spelt(Spelling::Nested(encoding)))
        });
        nested.unwrap_or(Self::Bytes(bytes))
    }

    fn of_text(text: &str) -> Option<Self> {
        let decimal = text.parse::<BigInt>().ok();
        if let Some(number) = decimal.filter(|number| number.to_string() == text) {
            return Some(Self::Number(number).spelt(Spelling::Decimal));
        }
        let (prefix, digits) = text
            .strip_prefix("0x")
            .map_or(("", text), |digits| ("0x", digits));
        let is_wordlike = text.len() < LONG / 2 && prefix.is_empty();
        if !is_wordlike && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let number = || BigInt::parse_bytes(digits.as_bytes(), 16).map(Self::Number);
            let inner = hex::decode(digits)
                .ok()
                .map(Self::of_bytes)
                .or_else(number)?;
            return Some(inner.spelt(Spelling::Hex(prefix)));
        }
        BASE64.iter().enumerate().find_map(|(alphabet, engine)| {
            let bytes = engine
                .decode(text)
                .ok()
                .filter(|bytes| bytes.len() >= LONG)?;
            Some(Self::of_bytes(bytes).spelt(Spelling::Base64(alphabet)))
        })
    }

    fn spelt(self, spelling: Spelling) -> Self {
        Self::Spelt(spelling, self.into())
    }

    fn plain(&self) -> Cbor {
        let is_kept = |node: &Self| *node.value() != Self::Removed;
        match self {
            Self::Bytes(bytes) => bytes[..].into(),
            Self::Number(number) => from_number(number),
            Self::Text(text) => text[..].into(),
            Self::Flag(flag) => (*flag).into(),
            Self::List(entries) => Cbor::Array(
                entries
                    .iter()
                    .filter(|entry| is_kept(entry))
                    .map(Self::plain)
                    .collect(),
            ),
            Self::Map(members) => {
                let kept = members.iter().filter(|(_, value)| is_kept(value));
                Cbor::Map(
                    kept.map(|(key, value)| (key.clone(), value.plain()))
                        .collect(),
                )
            }
            Self::Other(value) => value.clone(),
            Self::Removed => Cbor::Null,
            Self::Spelt(Spelling::Nested(encoding), inner) => encoding.write(inner).into(),
            Self::Spelt(spelling, inner) => match (*spelling, inner.plain(), &**inner) {
                (Spelling::Tagged(tag), value, _) => Cbor::Tag(tag, value.into()),
                (Spelling::Decimal, _, Self::Number(number)) => number.to_string().into(),
                (Spelling::Hex(prefix), _, Self::Number(number)) => {
                    format!("{prefix}{number:x}").into()
                }
                (Spelling::Hex(prefix), Cbor::Bytes(bytes), _) => {
                    format!("{prefix}{}", hex::encode(bytes)).into()
                }
                (Spelling::Base64(alphabet), Cbor::Bytes(bytes), _) => {
                    BASE64[alphabet].encode(bytes).into()
                }
                (Spelling::Octets, Cbor::Bytes(bytes), _) => {
                    Cbor::Array(bytes.into_iter().map(Cbor::from).collect())
                }
                (_, of_another_type, _) => of_another_type,
            },
        }
    }

    /// However it is spelt.
    pub fn value(&self) -> &Self {
        match self {
            Self::Spelt(_, inner) => inner.value(),
            _ => self,
        }
    }

    pub fn value_mut(&mut self) -> &mut Self {
        match self {
            Self::Spelt(_, inner) => inner.value_mut(),
            _ => self,
        }
    }

    /// Calls `visit` on it and on all below it, parents first. A name is a path, such as `commitments.0`.
    pub fn walk(&mut self, name: &str, visit: &mut dyn FnMut(&str, &mut Self)) {
        let node = self.value_mut();
        visit(name, node);
        let below = |part: &str| {
            if name.is_empty() {
                part.into()
            } else {
                format!("{name}.{part}")
            }
        };
        match node {
            Self::List(entries) => {
                for (index, entry) in entries.iter_mut().enumerate() {
                    entry.walk(&below(&index.to_string()), visit);
                }
            }
            Self::Map(members) => {
                for (key, value) in members {
                    value.walk(&below(&key_name(key)), visit);
                }
            }
            _ => {}
        }
    }

    /// Its bytes, if it is a [`LONG`] value. A number's are big-endian.
    pub fn long_bytes(&self) -> Option<Vec<u8>> {
        let bytes = match self {
            Self::Bytes(bytes) => bytes.clone(),
            Self::Number(number) => number.to_bytes_be().1,
            _ => return None,
        };
        (bytes.len() >= LONG).then_some(bytes)
    }

    /// As a scenario writes it: bytes are `{"hex": "00ff"}`.
    pub fn chosen(value: &serde_json::Value) -> Result<Self, String> {
        Ok(match value {
            serde_json::Value::String(text) => Self::Text(text.clone()),
            _ if let Some(digits) = value["hex"].as_str() => {
                Self::Bytes(hex::decode(digits).map_err(|error| format!("`hex`: {error}"))?)
            }
            _ => (Encoding::Json.read(value.to_string().as_bytes()))
                .ok_or("it is nested too deeply")?,
        })
    }
}

fn key_name(key: &Cbor) -> String {
    key.as_text()
        .map_or_else(|| to_json(key).replace('"', ""), String::from)
}

fn as_number(value: &Cbor) -> Option<BigInt> {
    let magnitude = |inner: &Cbor| {
        Some(BigInt::from_bytes_be(
            num_bigint::Sign::Plus,
            inner.as_bytes()?,
        ))
    };
    match value {
        Cbor::Integer(small) => Some(i128::from(*small).into()),
        Cbor::Tag(POSITIVE, inner) => magnitude(inner),
        Cbor::Tag(NEGATIVE, inner) => magnitude(inner).map(|number| -1 - number),
        _ => None,
    }
}

fn from_number(number: &BigInt) -> Cbor {
    let small = i128::try_from(number)
        .ok()
        .and_then(|small| small.try_into().ok());
    small.map(Cbor::Integer).unwrap_or_else(|| {
        let (tag, magnitude) = match number < &BigInt::ZERO {
            true => (NEGATIVE, -1 - number),
            false => (POSITIVE, number.clone()),
        };
        Cbor::Tag(tag, Box::new(magnitude.to_bytes_be().1.into()))
    })
}

fn from_json(value: Json<'_>) -> Cbor {
    match value {
        Json::StringLit(text) => Cbor::Text(text.value.into()),
        Json::BooleanLit(flag) => flag.value.into(),
        Json::NullKeyword(_) => Cbor::Null,
        Json::NumberLit(number) => match number.value.parse() {
            Ok(whole) => from_number(&whole),
            Err(_) => number.value.parse().map_or(Cbor::Null, Cbor::Float),
        },
        Json::Array(list) => Cbor::Array(list.elements.into_iter().map(from_json).collect()),
        Json::Object(map) => {
            let members = map.properties.into_iter();
            Cbor::Map(
                members
                    .map(|member| (member.name.into_string().into(), from_json(member.value)))
                    .collect(),
            )
        }
    }
}

fn to_json(value: &Cbor) -> String {
    match value {
        _ if let Some(number) = as_number(value) => number.to_string(),
        Cbor::Bytes(bytes) => format!("\"{}\"", hex::encode(bytes)),
        Cbor::Array(entries) => format!("[{}]", entries.iter().map(to_json).join(",")),
        Cbor::Map(members) => {
            let member =
                |(key, value): &(Cbor, Cbor)| format!("{}:{}", to_json(key), to_json(value));
            format!("{{{}}}", members.iter().map(member).join(","))
        }
        _ => serde_json::to_string(value).unwrap_or_default(),
    }
}
