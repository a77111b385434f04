//! The words that scenarios, runs and reports share.

mod flaw;
mod words;

#[cfg(test)]
pub use crate::statements::bbs::terms::flaw::Part;
pub use flaw::Flaw;
pub use words::{Engine, Layer, Model, OutcomeKind};
