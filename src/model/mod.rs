//! Model your own protocol: write a [`Functionality`] and a [`Realisation`] of it, and add that to a
//! [`Catalogue`](crate::Catalogue). docs/modelling.md walks through an example.

mod call;
mod channel;
mod coins;
mod data;
mod functionality;
mod handles;
mod hash;
mod ideal;
pub(crate) mod inner;
mod network;
mod party;
mod realisation;
mod session;
mod simulation;

pub use crate::{crypto::Trit, uc::ByParty};
pub use call::Call;
pub use coins::Coins;
pub use data::Data;
#[doc(inline)]
pub use data::message;
pub use ff::Field;
pub use functionality::Functionality;
pub use group::Group;
pub use handles::{Abort, Hybrid, Party};
pub use hash::{Answer, Digest, Hash};
pub use realisation::{Realisation, Variant};
pub use session::{Parameter, Session};
pub use simulation::{Played, Simulation};
