//! Statements written in Rhai: a box, a protocol and a simulator in one file. They reach the engine
//! through the traits that a statement in Rust does. docs/statement-scripts.md is the reference.

mod code;
mod functionality;
mod journal;
mod load;
mod oracle;
mod party;
mod session;
mod settings;
mod simulator;
mod source;
mod values;

pub use load::{Script, StatementFile};
pub use oracle::{HASHES, RandomOracle, question};
pub use source::Part;
pub use values::shape;
