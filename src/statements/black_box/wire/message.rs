//! One message, and its fields by name.
//!
//! A field is one that the program has declared, or else a path into the message's JSON or CBOR. Either
//! may be followed by a range of its bytes, as in `proof[32..64]`, and a bare range is the message's own.

use super::{
    curve::Curve,
    kind::Kind,
    tree::{Encoding, Node},
};
use crate::{
    input::suggestion::did_you_mean,
    uc::{PartyId, PartySet},
};
use serde::Deserialize;
use std::ops::Range;

/// The name of all of a message's JSON or CBOR.
pub const ROOT: &str = "*";

/// What a program has said about all its messages.
#[derive(Clone, Copy, Default)]
pub struct Format {
    pub encoding: Option<Encoding>,
    pub curve: Option<Curve>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recipient {
    /// A broadcast.
    All,
    One(PartyId),
}

#[derive(Clone, Debug)]
pub struct Message {
    pub from: PartyId,
    pub to: Recipient,
    /// The program's own name for it.
    pub tag: Option<String>,
    pub bytes: Vec<u8>,
    pub hints: Vec<Hint>,
    /// Orders it among what its sender sends in the round.
    pub place: usize,
    /// What the adversary has done to it.
    pub notes: Vec<String>,
    /// The bytes that its program wrote, if the adversary has changed them.
    pub original: Option<Vec<u8>>,
}

/// Where a program says that a field is.
#[derive(Clone, Debug, Deserialize)]
pub struct Hint {
    pub name: String,
    offset: usize,
    length: usize,
    #[serde(default)]
    kind: String,
}

impl Hint {
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset.saturating_add(self.length)
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub value: Node,
    /// Of its bytes, if the program has said.
    pub declared: Option<Kind>,
}

impl Field {
    /// A run of bytes is taken to be a short header, and then points and words of 32 bytes. It is split
    /// from its end, where the header cannot get in the way.
    fn likely_values(&self, curve: Option<Curve>) -> Vec<Self> {
        const WORD: usize = 32;
        const MOST: usize = 12;
        let Node::Bytes(bytes) = &self.value else {
            return Vec::new();
        };
        let mut values = Vec::new();
        let mut end = bytes.len();
        while end > 0 && values.len() < MOST {
            // One word in 256 follows a byte that makes it a compressed point, so the lengths must add up too.
            let is_a_point = |&length: &usize| {
                let is_plausible = length != 33 || !end.is_multiple_of(WORD);
                end >= length
                    && is_plausible
                    && matches!(
                        Kind::guessed(&[&bytes[end - length..end]], curve),
                        Kind::Point(_)
                    )
            };
            let start = end.saturating_sub(
                [96, 65, 64, 48, 33]
                    .into_iter()
                    .find(is_a_point)
                    .unwrap_or(WORD),
            );
            let name = format!("{}[{start}..{end}]", self.name);
            values.push(Self {
                name,
                value: Node::Bytes(bytes[start..end].into()),
                declared: None,
            });
            end = start;
        }
        values.reverse();
        let is_one_value = values.len() == 1 && !self.name.is_empty();
        if is_one_value || self.declared.is_some_and(Kind::is_algebraic) {
            Vec::new()
        } else {
            values
        }
    }
}

impl Message {
    pub fn reaches(&self, party: PartyId) -> bool {
        party != self.from && [Recipient::All, Recipient::One(party)].contains(&self.to)
    }

    pub fn reaches_any(&self, parties: PartySet) -> bool {
        parties.iter().any(|party| self.reaches(party))
    }

    /// Whether the two play the same part in the protocol, as far as can be told.
    pub fn is_like(&self, other: &Self) -> bool {
        self.tag == other.tag && (self.to == Recipient::All) == (other.to == Recipient::All)
    }

    /// About how many bytes it takes to keep.
    pub fn footprint(&self) -> usize {
        let field = |hint: &Hint| size_of::<Hint>() + hint.name.len() + hint.kind.len();
        let fields: usize = self.hints.iter().map(field).sum();
        size_of::<Self>() + self.bytes.len() + self.tag.as_ref().map_or(0, String::len) + fields
    }

    pub fn tree(&self, format: Format) -> Option<Node> {
        format.encoding?.read(&self.bytes)
    }

    /// All that have names, each list or map before its parts.
    pub fn fields(&self, format: Format) -> Vec<Field> {
        let mut fields: Vec<Field> = (self.hints.iter())
            .filter_map(|hint| self.declared(hint, format))
            .collect();
        if let Some(mut tree) = self.tree(format) {
            tree.walk("", &mut |name, node| {
                fields.push(Field {
                    name: if name.is_empty() { ROOT } else { name }.into(),
                    value: node.clone(),
                    declared: None,
                })
            });
        }
        fields
    }

    /// Its fields, and the likely values within those that are long runs of bytes.
    pub fn parts(&self, format: Format) -> Vec<Field> {
        let mut fields = self.fields(format);
        let whole = Field {
            name: String::new(),
            value: Node::Bytes(self.bytes.clone()),
            declared: None,
        };
        let runs = if fields.is_empty() {
            std::slice::from_ref(&whole)
        } else {
            &fields[..]
        };
        let within: Vec<Field> = runs
            .iter()
            .flat_map(|run| run.likely_values(format.curve))
            .collect();
        fields.extend(within);
        fields
    }

    /// As a noun.
    pub fn title(&self) -> String {
        match (&self.tag, self.to) {
            (Some(tag), Recipient::All) => format!("{tag} (broadcast)"),
            (Some(tag), _) => tag.clone(),
            (None, Recipient::All) => "broadcast".into(),
            (None, _) => "message".into(),
        }
    }

    /// The name "" stands for all its bytes.
    pub fn field(&self, name: &str, format: Format) -> Result<Field, String> {
        let mut found = None;
        let _unchanged = self.clone().change(name, format, &mut |field| {
            found = Some(field.clone());
            Err(String::new())
        });
        found.ok_or_else(|| self.lacks(name, format))
    }

    /// Has `change` work on a field, and writes the result back.
    pub fn change(
        &mut self,
        name: &str,
        format: Format,
        change: &mut dyn FnMut(&mut Field) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut changed = |value, declared| {
            let mut field = Field {
                name: name.into(),
                value,
                declared,
            };
            change(&mut field).map(|()| field.value)
        };
        if name.is_empty() {
            self.bytes = flattened(&changed(Node::Bytes(self.bytes.clone()), None)?)?;
            return Ok(());
        }
        if let Some(hint) = self.hints.iter().find(|hint| hint.name == name).cloned() {
            let field = self
                .declared(&hint, format)
                .ok_or("an earlier action has cut that field off")?;
            self.splice(
                hint.range(),
                flattened(&changed(field.value, field.declared)?)?,
            );
            return Ok(());
        }
        if let Some((whole, range)) = ranged(name) {
            return self.change(whole, format, &mut |field| match &mut field.value {
                Node::Bytes(bytes) if let Some(part) = bytes.get(range.clone()) => {
                    let part = flattened(&changed(Node::Bytes(part.into()), None)?)?;
                    bytes.splice(range.clone(), part);
                    Ok(())
                }
                _ => Err(format!("it has no bytes `{name}`")),
            });
        }
        let (Some(mut tree), Some(encoding)) = (self.tree(format), format.encoding) else {
            return Err(self.lacks(name, format));
        };
        let path = if name == ROOT { "" } else { name };
        let mut result = None;
        tree.walk("", &mut |here, node| {
            if here == path && result.is_none() {
                result = Some(changed(node.clone(), None).map(|new| *node = new));
            }
        });
        result.ok_or_else(|| self.lacks(name, format))??;
        self.bytes = encoding.write(&tree);
        Ok(())
    }

    /// A run of several scalars or points is a list.
    fn declared(&self, hint: &Hint, format: Format) -> Option<Field> {
        let bytes = self.bytes.get(hint.range())?;
        let (kind, entry) = Kind::declared(&hint.kind, bytes.len(), format.curve);
        let value = match bytes.len() > entry {
            true => Node::List(
                bytes
                    .chunks(entry)
                    .map(|entry| Node::Bytes(entry.into()))
                    .collect(),
            ),
            false => Node::Bytes(bytes.into()),
        };
        Some(Field {
            name: hint.name.clone(),
            value,
            declared: Some(kind),
        })
    }

    /// Later fields move with their bytes.
    fn splice(&mut self, old: Range<usize>, new: Vec<u8>) {
        for hint in &mut self.hints {
            if hint.range() == old {
                hint.length = new.len();
            } else if hint.offset >= old.end {
                hint.offset = hint.offset + new.len() - old.len();
            }
        }
        self.bytes.splice(old, new);
    }

    fn lacks(&self, name: &str, format: Format) -> String {
        let fields = self.fields(format);
        let hint = did_you_mean(name, fields.iter().map(|field| field.name.as_str()));
        format!("it has no field `{name}`{hint}")
    }
}

fn ranged(name: &str) -> Option<(&str, Range<usize>)> {
    let (whole, range) = name.strip_suffix(']')?.rsplit_once('[')?;
    let (start, end) = range.split_once("..")?;
    Some((whole, start.parse().ok()?..end.parse().ok()?))
}

fn flattened(node: &Node) -> Result<Vec<u8>, String> {
    match node {
        Node::Bytes(bytes) => Ok(bytes.clone()),
        Node::Text(text) => Ok(text.clone().into()),
        Node::List(entries) => Ok(entries
            .iter()
            .map(flattened)
            .collect::<Result<Vec<_>, _>>()?
            .concat()),
        Node::Removed => Ok(Vec::new()),
        _ => Err("only bytes can go there".into()),
    }
}
