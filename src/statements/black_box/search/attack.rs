//! One attack that the suite or the search can make.

use super::super::scenario::file::BlackBoxAction;
use itertools::Itertools;

/// The label of a clean request of the same kind, which comes before the attacked one.
pub fn earlier(phase: &str) -> String {
    format!("earlier {phase}")
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It is in the suite.
    Routine,
    /// Only the search tries it.
    Thorough,
}

#[derive(Clone)]
pub struct Attack {
    pub name: String,
    /// The name of the phase's task.
    pub phase: &'static str,
    pub action: BlackBoxAction,
    /// Without these, the message that it changes is not sent.
    pub provocation: Vec<BlackBoxAction>,
    pub rank: Rank,
    /// The bits of what it changes.
    pub bits: u64,
    /// Whether the party goes on to agree with the honest ones' echoes.
    pub is_covered_up: bool,
}

/// A field's name without the indices in it.
pub fn pattern(name: &str) -> String {
    name.split('.')
        .map(|part| {
            if part.parse::<u64>().is_ok() {
                "#"
            } else {
                part
            }
        })
        .join(".")
}
