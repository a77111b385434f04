//! The mathematics, as pure functions: no parties, no clock, and no randomness of its own.

pub mod arithmetic;
pub mod bbs;
pub mod codec;
pub mod dpf;
pub mod elgamal;
pub mod fields;
pub mod fixed_base;
pub mod hash;
#[cfg(target_arch = "x86_64")]
pub mod ifma;
pub mod linear;
pub mod ntt;
pub mod ot;
pub mod pcf;
pub mod pcg;
pub mod replay;
pub mod shake;
pub mod shamir;
pub mod watch;
pub mod wide;

#[cfg(test)]
pub mod testing;
