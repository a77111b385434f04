//! The adversary: what it sees, what it can do, and the ones that scenario files describe.

mod corrupted;
mod corruption;
mod ending;
mod flood;
mod hybrid_model;
mod listed;
pub mod malformed;

pub mod script;
pub mod setup;
mod strategy;
mod view;

pub use corrupted::Corrupted;
pub use corruption::Corruption;
pub use ending::Ending;
pub use flood::FLOOD;
pub use hybrid_model::InHybridModel;
pub use listed::Listed;
pub use strategy::{Adversary, Envelope, NoiseTerm};
pub use view::{Answer, Received, SeenRequest, View};
