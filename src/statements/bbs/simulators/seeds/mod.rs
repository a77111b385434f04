//! Seed generation's simulator in the F_zero-hybrid model, against F_Setup with leakage.

mod equation;
mod link;
mod pairing;
mod payloads;
mod simulator;
mod stage;
mod trees;

pub use simulator::{SeedCoins, SeedSimulator};

#[cfg(test)]
mod tests;
