//! The simulators of Theorems 1 and 2, and of key and seed generation, as running code.
//!
//! Each is an opponent around an opponent. Outward it is the functionality's adversary. Inward it
//! runs a router of its own, on which the adversary finds what it would in the real world.

mod briefing;
mod ending;
mod keys;
mod ledger;
mod s1;
mod s2;
mod seeds;
mod sharing;
mod switch;

pub use briefing::{Boxes, Briefing};
pub use keys::KeySimulator;
pub use ledger::{Ledger, from_simulator};
pub use s1::S1;
pub use s2::{S2, SetupCoins};
pub use seeds::{SeedCoins, SeedSimulator};
