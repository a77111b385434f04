//! One line of a story.

use super::actor::Actor;
use std::borrow::Cow;

/// Of a longer message, only the length is shown.
const LONGEST_SHOWN: usize = 4096;

/// Bytes in hex, or their number if they are too many.
pub fn abridged(bytes: &[u8]) -> String {
    match bytes.len() {
        length @ LONGEST_SHOWN.. => format!("{length} bytes"),
        _ => hex::encode(bytes),
    }
}

/// A named value under a line.
pub type Detail = (&'static str, String);

/// An arrow, or a note if it starts and ends at the same actor.
#[derive(Clone)]
pub struct Line {
    pub from: Actor,
    pub to: Actor,
    pub caption: Caption,
    pub tampering: Vec<String>,
    /// The stage of setup that it is folded into.
    pub stage: Option<&'static str>,
    pub weight: Weight,
    /// The first difference, or failing that the first violation, is here.
    pub marked: bool,
}

impl Line {
    pub fn new(from: Actor, to: Actor, caption: Caption) -> Self {
        Self {
            from,
            to,
            caption,
            tampering: Vec::new(),
            stage: None,
            weight: Weight::Usual,
            marked: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    /// Of a stage's messages, one that shows only when the stage is unfolded.
    Routine,
    Usual,
    /// The adversary's own words.
    Remark,
    /// It stands for its stage.
    Heading,
}

/// What a line says.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Caption {
    pub title: String,
    /// The step of the paper that this carries out.
    pub paper: &'static str,
    pub fields: Vec<(Cow<'static, str>, String)>,
    pub bytes: Option<Vec<u8>>,
}

impl Caption {
    pub fn new(title: impl Into<String>, paper: &'static str) -> Self {
        Self {
            title: title.into(),
            paper,
            fields: Vec::new(),
            bytes: None,
        }
    }

    pub fn with<N: Into<Cow<'static, str>>>(
        mut self,
        fields: impl IntoIterator<Item = (N, String)>,
    ) -> Self {
        let named = fields.into_iter().map(|(name, value)| (name.into(), value));
        self.fields.extend(named);
        self
    }

    pub fn of_bytes(self, bytes: &[u8]) -> Self {
        if bytes.len() > LONGEST_SHOWN {
            return self.with([("length", format!("{} bytes", bytes.len()))]);
        }
        Self {
            bytes: Some(bytes.to_vec()),
            ..self
        }
    }
}
