//! Scenarios: reading them and checking them.

pub mod action_file;
mod actions;
pub mod attacks;

pub mod file;
mod load;
pub mod message;
mod outcomes;
pub mod plan;

mod references;
mod sessions;
mod setup_actions;
pub mod setup_file;
pub mod signed;
mod steps;

pub mod shape;
mod tamper;
mod validate;

pub use load::{Case, Overrides};
pub use sessions::FIRST as FIRST_SESSION;
