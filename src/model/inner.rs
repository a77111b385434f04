//! What the engine needs to run a model.

pub use super::{
    call::start,
    data::{BARE, Parts, decode_own, encode},
    functionality::{Blueprint, Rules},
    handles::{Code, Statement, Task},
    network::{Actor, Deed, Done, Network, Posted, Setup},
};
