//! The folder scenarios/, as it was when the binary was built.

use super::load::{Scenario, stem};
use crate::input::problem::ScenarioError;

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

    pub fn load(&self) -> Result<Scenario, ScenarioError> {
        Scenario::from_bytes(self.path, self.text.as_bytes())
    }
}

pub fn find(name: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.name() == name)
}

impl Scenario {
    /// The scenario of the built-in corpus with this name.
    pub fn built_in(name: &str) -> Option<Self> {
        find(name).and_then(|entry| entry.load().ok())
    }
}
