//! What a search reached, so that one that reached nothing cannot pass for a clean one.

use serde::Serialize;
use std::collections::BTreeMap;

pub type Counts = BTreeMap<String, u64>;

/// Counts over the real world of every run.
#[derive(Clone, Default, Serialize)]
pub struct Coverage {
    pub outcomes: Counts,
    pub reasons: Counts,
    /// In runs where every action applied. A signer's counts only if some party admitted the request.
    pub actions: Counts,
    pub setup_actions: Counts,
    /// The messages of setup that an honest party got changed, without their numbers.
    pub tags: Counts,
    /// Optional parts of a statement.
    pub features: Counts,
    /// Why honest parties aborted setup, or any phase of a black box.
    pub causes: Counts,
    /// The fields of a black box that were changed with no honest party the wiser.
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub unnoticed: Counts,
    /// How many of the scenarios that it makes of a black box's messages the search has yet to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub untried: Option<u64>,
}

/// What the search could have reached, and has not.
#[derive(Serialize)]
pub struct Unreached<'a> {
    pub tags: Vec<&'a str>,
    pub causes: Vec<&'a str>,
}

pub fn count(counts: &mut Counts, name: impl Into<String>) {
    *counts.entry(name.into()).or_default() += 1;
}

impl Coverage {
    pub fn unreached(&self) -> Unreached<'_> {
        let [tags, causes] = [&self.tags, &self.causes].map(|counts| {
            counts
                .iter()
                .filter(|(_, count)| **count == 0)
                .map(|(name, _)| name.as_str())
                .collect()
        });
        Unreached { tags, causes }
    }
}
