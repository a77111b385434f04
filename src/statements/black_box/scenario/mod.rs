//! A black box's scenario: as it is written, and once it is checked.

pub mod action;
pub mod file;
pub mod foreign;
pub mod plan;
pub mod read;
mod read_action;
