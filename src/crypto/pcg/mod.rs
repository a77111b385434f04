//! The reusable ring-LPN generators for OLE and VOLE (appendix D) over Z_p\[X\]/(X^N + 1).
//!
//! A seed ρ stands for c sparse polynomials e, and for the pseudorandom ring element ⟨a, e⟩. DPFs
//! share the sparse products, and expansion turns those shares into shares of the dense product.
//! Every expansion here yields *additive* shares, z0 + z1 = x0·x1, as appendix D does. The
//! correlation of section 3.2, z1 − z0 = x0·x1, is the same with z0 negated.

mod dense;
mod evaluate;
mod expand;
mod forest;
mod noise;
pub mod ole;
mod params;
mod security;
pub mod vole;

pub use dense::Dense;
pub use evaluate::Probe;
pub use expand::{Column, FieldKernel, Ring, RingCoin, Term};
pub use forest::Forest;
pub use noise::{Noise, Seed};
pub use params::{PcgError, PcgParams, Preset};

#[cfg(test)]
mod tests;
