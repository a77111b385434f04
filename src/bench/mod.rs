//! What `tbbs bench` and the criterion benchmarks time, and the checks that they timed real work.

pub mod expansion;
pub mod online;
mod plot;
pub mod seedgen;
mod support;
pub mod tables;
pub mod wire;
