//! Silent VOLE and OT, after Boyle et al., *Efficient Two-Round OT Extension and Silent Non-Interactive
//! Secure Computation*. docs/silent-ot-protocol.md has the messages.
//!
//! A sender has Δ, and a receiver a sparse vector e. Punctured trees give them shares of Δ·e, and each
//! compresses its share with a public code. They end with w = v + u·Δ, where u is the compressed e.

mod code;
mod element;
mod forest;
mod messages;
pub mod ots;
mod params;
mod receiver;
mod sender;

pub use code::Code;
pub use element::Element;
pub use forest::{Forest, Masked, Rules, Security};
pub use messages::{Offer, Reply};
pub use params::{Params, Shape};
pub use receiver::{Receiver, Spike, View};
pub use sender::Sender;

#[cfg(test)]
mod tests;
