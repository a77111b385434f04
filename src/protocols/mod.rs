//! The real protocols, as sans-IO machines: the paper's two, those that replace F_KG and F_Setup, and
//! the generator of triples that shares their steps.

pub mod dkg;
pub mod draws;
pub mod interfaces;
pub mod kept_keys;
pub mod moduli;
pub mod nisc;
pub mod party;
pub mod prep;
pub mod schedule;
pub mod seedgen;
pub mod signing;
pub mod triples;
