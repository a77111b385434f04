//! The constructions of Dinur et al. from alternating moduli, and the protocols that evaluate them.

pub mod circuits;
pub mod dealer;
pub mod dpf;
pub mod from_ot;
pub mod gates;
pub mod modulus;
pub mod oprf;
pub mod shared;
pub mod signature;

#[cfg(test)]
mod tests;
