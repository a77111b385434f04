//! The scenario engine: one environment and one adversary, run in both worlds and compared. It names
//! no protocol. Each reaches it through [`family::Family`].

pub mod account;
pub mod chance;
pub mod conclusion;
pub mod expectation;
pub mod family;
pub mod file;
pub mod modelled;
pub mod parallel;
pub mod sampling;
pub mod scenario;
pub mod script;
pub mod scripted;
pub mod search;
pub mod secrecy;
pub mod story;
pub mod tamper;
pub mod terms;
pub mod view;
pub mod violation;
