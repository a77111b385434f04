//! π_TBBS+ (Construction 1): each signer sends one share, and whoever has them all combines them.

mod client;
mod clients;
mod collector;
mod rules;
mod signer;
mod verification;

pub use client::Client;
pub use clients::Clients;
pub use collector::EARLY_SHARES;
pub use rules::SigningRules;
pub use signer::Signer;
pub use verification::Verification;
