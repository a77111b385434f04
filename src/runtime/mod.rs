//! Everything that touches the world: sockets, child processes, and runs on real randomness.

pub mod ceremony;
mod family;
pub mod files;
pub mod issuer;
pub mod mp_spdz;
pub mod network;
pub mod outside;
pub mod panics;
pub mod process;
pub mod program;
mod reactor;
pub mod relay;
pub mod relays;
pub mod revocation;
pub mod signals;
pub mod tcp;
pub mod triples;
mod tripwire;
