//! Scenarios: reading them, checking them, and the corpus that is built in.

mod action_file;
mod actions;
mod attacks;
mod black_box;
pub mod corpus;
pub mod file;
mod load;
mod macros;
mod message;
mod outcomes;
pub mod plan;

mod references;
mod sessions;
mod setup_actions;
mod setup_file;
mod setup_results;
pub mod signed;
mod steps;

mod shape;
mod tamper;
mod validate;

pub use load::{Overrides, Scenario, stem};

pub use sessions::FIRST as FIRST_SESSION;
