//! The scenario engine: one environment and one adversary, run in both worlds and compared.

pub mod adversary;
pub mod black_box;
pub mod chance;
pub mod checks;
mod coupled;
mod coupling;
pub mod environment;
mod expectations;
mod flaws;
mod inheritance;
mod lax;
pub mod observed;
mod outcome;
pub mod outline;
mod parallel;
mod printed;
mod report;
pub mod run;
mod sampling;
pub mod scenario;
pub mod search;
mod secrecy;
mod simulators;
mod stack;
pub mod terms;
pub mod trace;
mod weighing;
mod wiring;

#[cfg(test)]
mod tests;
