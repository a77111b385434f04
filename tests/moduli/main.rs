//! Alternating moduli: the statements, and the signature's commands.

#[path = "../common/mod.rs"]
mod common;
mod signing;
mod statements;
