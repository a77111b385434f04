//! The signature from the one-way function (section 6, and appendix C).
//!
//! The signer imagines M instances in which N parties evaluate the function on shares of its secret. The challenge
//! opens the preprocessing of most instances, and all but one party of the other τ.

mod instance;
mod keys;
mod proof;
mod set;
mod tree;

pub use keys::{PublicKey, SecretKey};
pub use proof::Scheme;
pub use set::{SETS, Set};

#[cfg(test)]
mod tests;
