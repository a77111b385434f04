//! The attack search: random scenarios through every check, and each finding shrunk to a small file.

mod attacker;
mod coverage;
mod dice;
mod drive;
mod findings;
pub mod symptom;

pub use attacker::Attacker;
pub use coverage::{Counts, Coverage, count};
pub use dice::Dice;
pub use drive::{BATCH, Brief, Budget, Results, Search, drive};
pub use findings::Finding;
