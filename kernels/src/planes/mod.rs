//! Short vectors modulo 2 and modulo 3, as bit planes. No product branches on an entry, or uses one as an index.

mod entries;
mod plane;
mod products;
mod vector;
mod word;

pub use entries::Entries;
pub use vector::{Bits, Matrix, Trits, Vector};
pub use word::{Mod2, Mod3};

#[cfg(test)]
mod tests;
