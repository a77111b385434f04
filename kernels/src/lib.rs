//! The inner loops of `tbbs`, each for the widest vectors that the processor has.
//!
//! They are a crate of their own so that they alone need the compiler's full, slow optimisation.

pub mod arithmetic;
pub mod binary;
pub mod blake3;
pub mod buffer;
pub mod dpf;
pub mod ggm;
#[cfg(target_arch = "x86_64")]
pub mod ifma;
pub mod ntt;
pub mod planes;
pub mod powers;
pub mod silent;
pub mod trit;
pub mod wide;

#[cfg(test)]
#[path = "../../src/crypto/testing.rs"]
mod testing;
