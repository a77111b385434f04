//! Other people's programs as parties: a signer in our protocol, or a black box with its own.

mod dialogue;
mod last_words;
pub mod lines;
mod signer;
mod state;

pub use dialogue::{Dialogue, Protocol, Trouble};
pub use signer::OutsideSigner;
