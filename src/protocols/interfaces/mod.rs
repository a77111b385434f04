//! What the protocols of threshold BBS+ share with their functionalities: sessions, inputs, outputs
//! and messages.

mod admission;
mod body;
mod cause;
mod correlations;
mod estimates;
mod foreign;
mod hybrids;
mod places;
mod realised;
mod relaxed;
mod sealed;
mod service;
mod session;
mod setup;
mod signing;
mod slots;
mod tables;
mod task;
mod traffic;

pub use admission::{Admission, Admit, Admitted, Guard, Refusal, SlotRequest};
pub use body::{Body, Entry, Execution, Frame, Log, Objection, Outbox, Pen, Router};
pub use cause::Cause;
pub use correlations::{Columns, Correlation, Holding, PeerColumns, correlations};
pub use foreign::{Crash, Usage};
pub use hybrids::{Binding, Bound, Challenges, KeySum, RandomOts, Tested};
pub use places::{Interface, Port, Stage};
pub use realised::{KeyGen, Setup};
pub use relaxed::{Influence, Leakage, Offsets, Predicate};
pub use sealed::Sealed;
pub use service::{ByEnd, End, Served, Service};
pub use session::{Primitive, Session};
pub use setup::{CrossKeys, Guess, KeyShare, PairKeys, PartyNoise, PcgKeys, Seeded, SetupInput};
pub use signing::{
    AbortReason, BlindRequest, Conclusion, Dropped, Query, Registration, Rejection, Request,
    ShareMessage, SignOutput, TupleFn, Validity,
};
pub use slots::{Layout, Secrets, Slots};
pub use tables::Tables;
pub use task::Task;
pub use traffic::{Traffic, warning_in};
