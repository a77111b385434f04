//! Threshold BBS+ realises F_tsig, and its parts their own boxes: the simulators, the steps, the named
//! attacks, the checks and the flaws of these five statements.

mod account;
pub mod adversary;
pub mod api;

mod checks;
mod coupled;
mod coupling;
mod environment;
mod expectations;
pub mod family;
mod flaws;
mod inheritance;
mod json;
mod lax;
mod measure;
mod outcome;
mod outline;
mod printed;
mod run;
mod sampler;
pub mod scenario;
mod search;
mod secrecy;
mod simulators;
mod stack;
mod story;
pub mod terms;
pub mod trace;
mod trial;
mod weighing;
mod wiring;

#[cfg(test)]
mod tests;
