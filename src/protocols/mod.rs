//! The real protocols, as sans-IO machines: the paper's two, and those that replace F_KG and F_Setup.

pub mod dkg;
pub mod draws;
pub mod interfaces;
pub mod kept_keys;
pub mod party;
pub mod prep;
pub mod schedule;
pub mod seedgen;
pub mod signing;
