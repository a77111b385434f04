//! The words that scenarios, runs and reports share.

mod flaw;
mod words;

pub use flaw::Flaw;
#[cfg(test)]
pub use flaw::Part;
pub use words::{Check, Engine, Label, Model, OutcomeKind, Statement, name_of};
