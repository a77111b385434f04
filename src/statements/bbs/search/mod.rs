//! The search for attacks on threshold BBS+ .

mod attacks;
mod campaign;
mod coverage;
mod expecting;
mod flood;
mod generate;
mod ingredients;
mod probes;
mod scope;
mod setup;
mod shrink;

mod symptoms;
mod targets;

pub use campaign::Campaign;
#[cfg(test)]
pub use scope::Scope;
