//! What everybody knows of a run before it starts.

use crate::uc::{Committee, PartyId, PartySet};
use std::collections::BTreeMap;

/// A number from 1 up that a scenario can set under `parameters`.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) default: usize,
    pub(crate) max: usize,
    /// The search goes above the default in one run of this many.
    pub(crate) rarity: u64,
}

impl Parameter {
    /// A scenario that asks for more than `max` is refused.
    pub const fn new(name: &'static str, default: usize, max: usize) -> Self {
        Self {
            name,
            default,
            max,
            rarity: 2,
        }
    }

    /// For one whose every step up multiplies the time of a run.
    pub(crate) const fn costly(self) -> Self {
        Self { rarity: 10, ..self }
    }
}

/// The parties and the parameters of a run.
#[derive(Clone, Debug)]
pub struct Session {
    pub(crate) committee: Committee,
    pub(crate) parameters: BTreeMap<&'static str, usize>,
}

impl Session {
    /// All parties. They are numbered from 1.
    pub fn parties(&self) -> PartySet {
        self.committee.all()
    }

    /// The party with this number.
    ///
    /// # Panics
    /// If the run has none.
    pub fn party(&self, number: u8) -> PartyId {
        (self.committee.member(number)).unwrap_or_else(|| panic!("there is no party {number}"))
    }

    /// Fewer parties than this are corrupt. It is the number of parties, unless the scenario sets it.
    pub fn threshold(&self) -> usize {
        self.committee.threshold()
    }

    /// The value of one of the functionality's [`PARAMETERS`](super::Functionality::PARAMETERS).
    pub fn get(&self, parameter: Parameter) -> usize {
        self.parameters
            .get(parameter.name)
            .copied()
            .unwrap_or(parameter.default)
    }
}
