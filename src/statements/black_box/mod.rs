//! Someone else's protocol as a black box: one copy of their program for each party, an adversary that
//! changes what the corrupt copies send, and checks that need no simulator. See docs/black-boxes.md.

mod account;
pub mod case;
mod checks;
mod program;
mod run;
pub mod scenario;
pub mod search;
mod story;
pub mod target;
pub mod trial;
mod verifier;
mod wire;

pub use run::record;
