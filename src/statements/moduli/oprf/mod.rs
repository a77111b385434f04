//! The oblivious PRFs realise a box that answers any query. P1 is the server, and P2 the client.

mod attacks;
mod boxes;
mod realisation;

pub use realisation::Oprf;
