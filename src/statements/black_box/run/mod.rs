//! One run: the honest copies, the adversary and the environment, round by round.

mod adversary;
mod doubles;
mod grind;
pub mod record;
pub mod script;
mod tamper;
pub mod world;
