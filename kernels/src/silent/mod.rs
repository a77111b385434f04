//! The two codes that silent OT compresses with, and the hash that makes its pads.

mod circulant;
mod convolute;
mod pads;

pub use circulant::Circulant;
pub use convolute::ExpandConvolute;
pub use pads::pads;

#[cfg(test)]
mod tests;
