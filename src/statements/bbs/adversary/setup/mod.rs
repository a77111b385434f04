//! The corrupt parties in key generation and setup.

mod at_prep;
mod coalition;
mod puppet;
mod recollection;
mod role;
mod saboteur;

pub use at_prep::AtPrep;
pub use coalition::Coalition;
pub use puppet::Casting;
pub use recollection::{Alteration, Recollection};
pub use role::SetupAdversary;
