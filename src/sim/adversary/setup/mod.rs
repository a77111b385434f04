//! The corrupt parties in key generation and setup.

mod at_prep;
mod coalition;
pub mod edit;
mod puppet;
mod recollection;
mod role;
mod saboteur;
mod tamperer;

pub use at_prep::AtPrep;
pub use coalition::Coalition;
pub use puppet::Casting;
pub use recollection::{Alteration, Recollection};
pub use role::SetupAdversary;
