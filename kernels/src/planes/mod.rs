//! Short vectors modulo 2 and modulo 3, as bit planes. No product branches on an entry, or uses one as an index.

mod vector;
mod word;

pub use vector::{Bits, Matrix, Trits, Vector};
pub use word::{Mod2, Mod3, Word};

#[cfg(test)]
mod tests;
