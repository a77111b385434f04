//! The model of execution: frames, the nodes that send them, and the router that carries and logs
//! them. It names no protocol.

mod abort;
mod channel;
mod cost;
mod estimate;
mod fault;
mod frame;
mod log;
mod node;
mod packet;
mod party;
mod port;
mod router;
mod tape;
mod witness;

pub use abort::{Abort, Grounds, Place};
pub use channel::{Channel, Conduct, Desk, Link};
pub use cost::Cost;
pub use estimate::{Estimate, Limits};
pub use fault::{Doing, Fault};
pub use frame::{Frame, Payload};
pub use log::{Entry, Log, Pen};
pub use node::{Node, Opponent, Outbox, Seat};
pub use packet::{Packet, Tag, Topic};
pub use party::{Address, ByParty, Committee, PartyId, PartySet};
pub use port::{Helper, Port};
pub use router::{Execution, Router};
pub use tape::Tape;
pub use witness::Witnessed;
