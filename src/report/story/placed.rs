//! A line with its place in the run.

use crate::{
    report::line::Line,
    uc::{Address, PartyId, Stage, Tag},
};

/// Equal for lines that stand for the same thing in both worlds.
#[derive(Clone, PartialEq)]
pub enum Anchor {
    Input,
    SetupResult,
    Stage(Stage),
    Message { tag: Tag, with_corrupt: bool },
    Tuple(PartyId),
    Share { from: PartyId, with_corrupt: bool },
    Output(Address),
    Remark(String),
}

pub struct Placed {
    pub round: u64,
    pub step: Option<usize>,
    pub anchor: Option<Anchor>,
    pub line: Line,
}

impl Placed {
    pub fn matches(&self, other: &Self) -> bool {
        self.anchor.is_some() && self.anchor == other.anchor && self.step == other.step
    }
}
