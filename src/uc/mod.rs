//! The model of execution: frames, the nodes that send them, the router that carries and logs
//! them, and what functionalities and protocols have in common.

mod abort;
mod admission;
mod channel;
mod correlation;
mod correlations;
mod cost;
mod estimate;
mod fault;
mod foreign;
mod frame;
mod hybrids;
mod interface;
mod log;
mod node;
mod packet;
mod party;
mod port;
mod relaxed;
mod router;
mod sealed;
mod service;
mod session;
mod setup;
mod signing;
mod slots;
mod tables;
mod tape;
mod task;
mod traffic;
mod witness;

pub use abort::{Abort, Cause, Place};
pub use admission::{Admission, Admit, Admitted, Guard, Refusal, SlotRequest};
pub use channel::{Channel, Conduct, Link};
pub use correlation::{Correlation, PeerColumns};
pub use correlations::{Columns, Holding, correlations};
pub use cost::{Cost, Usage};
pub use estimate::{Estimate, Limits};
pub use fault::{Doing, Fault};
pub use foreign::{Crash, GaveUp, Hint, Opaque};
pub use frame::{Body, Frame, Objection};
pub use hybrids::{Binding, Bound, Challenges, KeySum, RandomOts, Tested};
pub use interface::{KeyGen, Setup};
pub use log::{Entry, Log, Pen};
pub use node::{Node, Opponent, Outbox, Seat};
pub use packet::{Packet, Stage, Tag};
pub use party::{Address, ByParty, Committee, PartyId, PartySet};
pub use port::{Functionality, Helper, Port};
pub use relaxed::{Influence, Leakage, Offsets, Predicate};
pub use router::{Execution, Router};
pub use sealed::Sealed;
pub use service::{ByEnd, End, Served, Service};
pub use session::{Primitive, Session};
pub use setup::{CrossKeys, Guess, KeyShare, PairKeys, PartyNoise, PcgKeys, Seeded, SetupInput};
pub use signing::{
    AbortReason, BlindRequest, Conclusion, Dropped, Query, Registration, Rejection, Request,
    ShareMessage, SignOutput, TupleFn, Verdict,
};
pub use slots::{Layout, Secrets, Slots};
pub use tables::Tables;
pub use tape::Tape;
pub use task::Task;
pub use traffic::{Traffic, warning_in};
pub use witness::Witnessed;
