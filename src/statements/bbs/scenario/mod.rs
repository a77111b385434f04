//! Scenarios: reading them and checking them.

pub mod action_file;
mod actions;
pub mod attacks;
mod black_box;
pub mod file;
mod load;
mod message;
mod outcomes;
pub mod plan;

mod references;
mod sessions;
mod setup_actions;
pub mod setup_file;
pub mod signed;
mod steps;

mod shape;
mod tamper;
mod validate;

pub use load::{Case, Overrides};
pub use sessions::FIRST as FIRST_SESSION;
