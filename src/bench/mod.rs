//! What `tbbs bench` and the criterion benchmarks time, the checks that they timed real work, and the
//! tables and plots of every measurement.

mod chart;
mod column;
pub mod expansion;
pub mod layout;
pub mod layouts;
pub mod moduli;
pub mod online;
mod plot;
pub mod record;
pub mod seedgen;
pub mod silent;
mod support;
pub mod table;
pub mod triples;
pub mod wire;
