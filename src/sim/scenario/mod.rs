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
mod problem;
mod references;
mod sessions;
mod setup_actions;
mod setup_file;
mod setup_results;
pub mod signed;
mod steps;
pub mod suggestion;
mod tamper;
mod text;
mod validate;

pub use load::{Overrides, Scenario, stem};
pub use problem::ScenarioError;
pub use sessions::FIRST as FIRST_SESSION;
pub use text::MAX_BYTES;
