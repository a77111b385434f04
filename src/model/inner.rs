//! What the engine needs to run a model.

pub use super::{
    call::start,
    data::Parts,
    handles::{Statement, Task},
    network::{Actor, Network, Posted, Setup},
};
