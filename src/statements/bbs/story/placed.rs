//! A line with its place in the run.

use crate::{
    protocols::interfaces::Stage,
    sim::story,
    uc::{Address, PartyId, Tag},
};

/// Equal for lines that stand for the same thing in both worlds.
#[derive(Clone, PartialEq)]
pub enum Anchor {
    Input,
    SetupResult,
    Stage(Stage),
    /// With whether its sender and its recipient are corrupt.
    Message(Tag, [bool; 2]),
    Tuple(PartyId),
    Share {
        from: PartyId,
        with_corrupt: bool,
    },
    Output(Address),
    Remark(String),
}

pub type Placed = story::Placed<Anchor>;
