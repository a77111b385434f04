//! The tree DPF of Boyle, Gilboa and Ishai (2016), with outputs in the scalar field.
//!
//! Two keys describe two trees that agree everywhere except along the path to one leaf. A key's
//! *raw value* at a leaf is `convert(seed) + control·last`. Side 0's raw values minus side 1's are
//! the point function.

pub mod kernel;
mod key;
mod moments;
mod sum;
mod survey;

pub use kernel::{Block, Kernel, Prg};
pub use key::{DpfKey, FULL_DEPTH, Point, Side, Subtree, random_block, random_bytes, select};
pub use moments::{Moments, moments};
pub use sum::{Leaves, sum, sum_unreduced};
pub use survey::{LeafSums, leaf_sums, level_sums};

#[cfg(test)]
mod tests;
