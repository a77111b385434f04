//! The mathematics, as pure functions: no parties, no clock, and no randomness of its own.

pub mod bbs;
pub mod codec;
pub mod elgamal;
pub mod fields;
pub mod fixed_base;
pub mod hash;
pub mod linear;
pub mod memo;
pub mod ot;
pub mod pcf;
pub mod pcg;
pub mod point;
pub mod replay;
pub mod shake;
pub mod shamir;
pub mod silent;
pub mod watch;

#[cfg(target_arch = "x86_64")]
pub use tbbs_kernels::ifma;
pub use tbbs_kernels::{
    arithmetic, binary, buffer::Buffer, dpf, ggm, ntt, planes, trit::Trit, wide,
};

#[cfg(test)]
pub mod testing;
