//! Other people's programs as parties: a signer in our protocol, or a black box with its own.

mod black_box;
mod dialogue;
mod last_words;
mod lines;
mod signer;
mod state;

pub use black_box::BlackBox;
pub use signer::OutsideSigner;
