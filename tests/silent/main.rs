//! Silent OT: its statements, its place in seed generation, and the check of a revocation list.

#[path = "../common/mod.rs"]
mod common;
mod revocation;
mod seedgen;
mod statements;
