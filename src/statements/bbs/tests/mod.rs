//! Tests of the engine as a whole.

mod active;
mod chance;
mod checks;
mod corpus;
mod engines;
mod flaws;
mod gaps;
mod ideal_world;
mod limits;
mod pcf;
mod scripts;
mod search;
mod support;
mod tampering;
