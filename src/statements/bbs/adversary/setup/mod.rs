//! The corrupt parties in key generation and setup.

mod at_prep;
mod coalition;
mod lies;
mod puppet;
mod role;
mod setup_log;

pub use at_prep::AtPrep;
pub use coalition::Coalition;
pub use puppet::Casting;
pub use role::SetupAdversary;
pub use setup_log::{Alteration, SetupLog};
