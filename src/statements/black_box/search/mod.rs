//! The built-in suite and the search. Nothing is known of the protocol, so the attacks are read off its runs.

mod attack;
mod attacks;
mod campaign;
mod cast;
mod coverage;
mod exchange;
mod honest;
mod suite;

pub use campaign::Campaign;
pub use suite::Suite;
