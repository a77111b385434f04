//! Adversaries written in Rhai. A script has its view and arithmetic, and nothing else.

pub mod algebra;
mod functions;
mod interpreter;
mod memory;
mod meter;
mod results;
mod sandbox;
pub mod setup;
mod text;

pub use functions::{DISTINGUISH, SETUP_ROUND, Signature};
pub use interpreter::{Dialect, Interpreter};
pub use meter::{Fallible, Meter, TIME};
pub use results::Results;
pub use sandbox::{describe, innermost, sandbox};
