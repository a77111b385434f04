//! The messages of a protocol of many rounds, and the tags that name them.

use crate::crypto::fields::Encoded;
use serde::{Serialize, Serializer};
use std::fmt;

/// Of a longer packet, a log keeps the tag, the fields and the length.
const LONGEST_KEPT: usize = 4096;

/// The part of a protocol that a message belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Topic {
    /// Its place among the parts.
    pub rank: usize,
    pub name: &'static str,
}

impl Topic {
    pub const fn tag(self, name: &'static str) -> Tag {
        Tag {
            topic: self,
            name,
            number: None,
        }
    }
}

/// Names one message of one link, such as `keygen/reveal` or `tree/correction-words/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tag {
    pub topic: Topic,
    name: &'static str,
    number: Option<usize>,
}

impl Tag {
    /// The tag without its number.
    pub const fn family(self) -> Self {
        Self {
            number: None,
            ..self
        }
    }

    /// For a message that recurs. `index` counts from 0, and the tag's text from 1.
    pub const fn nth(self, index: usize) -> Self {
        Self {
            number: Some(index + 1),
            ..self
        }
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.topic.name, self.name)?;
        self.number.map_or(Ok(()), |number| write!(f, "/{number}"))
    }
}

impl Serialize for Tag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One message. Only its bytes travel: the recipient knows from the round what to expect.
#[derive(Clone, Debug)]
pub struct Packet {
    pub tag: Tag,
    pub content: Encoded,
}

impl Packet {
    /// Without its bytes.
    pub fn outline(&self) -> Self {
        let fields = self.content.fields.clone();
        Self {
            tag: self.tag,
            content: Encoded {
                bytes: Vec::new(),
                fields,
            },
        }
    }

    pub fn abridged(&self) -> Self {
        if self.content.bytes.len() > LONGEST_KEPT {
            self.outline()
        } else {
            self.clone()
        }
    }

    /// Bytes of which no fields are known.
    pub fn opaque(tag: Tag, bytes: Vec<u8>) -> Self {
        let fields = Vec::new();
        Self {
            tag,
            content: Encoded { bytes, fields },
        }
    }
}
