//! The folders scenarios/, exercises/ and examples/coin_toss/, as they were when the binary was built.

use crate::input::{Text, USUAL_MIB, problem::ScenarioError, stem};

pub struct Entry {
    /// Relative to the checkout.
    pub path: &'static str,
    pub text: &'static str,
}

/// Sorted by path. Each scenario's name is its file's stem.
pub const ENTRIES: &[Entry] = &include!(concat!(env!("OUT_DIR"), "/corpus.rs"));
/// Without their model answers.
pub const EXERCISES: &[Entry] = &include!(concat!(env!("OUT_DIR"), "/exercises.rs"));
/// What `tbbs new` writes.
pub const TEMPLATE: &[Entry] = &include!(concat!(env!("OUT_DIR"), "/template.rs"));

impl Entry {
    pub fn name(&self) -> &'static str {
        stem(self.path)
    }

    pub fn file_name(&self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }

    pub fn text(&self) -> Result<Text, ScenarioError> {
        Text::from_bytes(self.path, self.text.as_bytes(), USUAL_MIB)
    }
}

pub fn find(name: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.name() == name)
}
