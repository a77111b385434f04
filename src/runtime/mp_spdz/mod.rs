//! The bridge to MP-SPDZ: one two-party virtual machine for each end of each pair.

mod build;
mod complaints;
mod installation;
mod machines;
mod programs;
mod route;
mod statistics;

pub use build::Build;
pub use programs::{Machinery, Programs};
pub use route::{Encryption, Route, Routes, free_ports, on_loopback, relayed};
