//! The folder scenarios/, as it was when the binary was built.

use crate::input::{Text, USUAL_MIB, problem::ScenarioError, stem};

pub struct Entry {
    /// Relative to the checkout.
    pub path: &'static str,
    pub text: &'static str,
}

/// Sorted by path. Each scenario's name is its file's stem.
pub const ENTRIES: &[Entry] = &include!(concat!(env!("OUT_DIR"), "/corpus.rs"));

impl Entry {
    pub fn name(&self) -> &'static str {
        stem(self.path)
    }

    pub fn text(&self) -> Result<Text, ScenarioError> {
        Text::from_bytes(self.path, self.text.as_bytes(), USUAL_MIB)
    }
}

pub fn find(name: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.name() == name)
}
