//! What everybody knows of a run before it starts.

use crate::uc::{Committee, PartyId, PartySet};
use serde_json::Value;
use std::collections::BTreeMap;

/// What a scenario can set under `parameters`: a number from 1 up, or one of a few words.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) default: usize,
    pub(crate) max: usize,
    /// The limit of `tbbs measure`, which makes one run where a scenario makes hundreds.
    pub(crate) most_measured: usize,
    pub(crate) choices: &'static [&'static str],
    /// The search tries the next value after the default in one run of this many.
    pub(crate) rarity: u64,
    /// Whether it tries every choice equally often instead.
    pub(crate) is_searched_throughout: bool,
}

impl Parameter {
    /// A scenario that asks for more than `max` is refused.
    pub const fn new(name: &'static str, default: usize, max: usize) -> Self {
        Self {
            name,
            default,
            max,
            most_measured: max,
            choices: &[],
            rarity: 2,
            is_searched_throughout: false,
        }
    }

    /// The first choice is the default.
    pub const fn choice(name: &'static str, choices: &'static [&'static str]) -> Self {
        assert!(!choices.is_empty());
        Self {
            choices,
            ..Self::new(name, 1, 1)
        }
    }

    /// Lets `tbbs measure` go further than a scenario may.
    pub const fn measured_up_to(self, most_measured: usize) -> Self {
        Self {
            most_measured,
            ..self
        }
    }

    /// Has the search try every choice, and not only the first two.
    pub const fn searched_throughout(self) -> Self {
        assert!(!self.choices.is_empty());
        Self {
            is_searched_throughout: true,
            ..self
        }
    }

    /// For one whose every step up multiplies the time of a run.
    pub(crate) const fn costly(self) -> Self {
        Self { rarity: 10, ..self }
    }

    /// For one that the search is to leave alone.
    pub(crate) const fn unsearched(self) -> Self {
        Self { rarity: 1, ..self }
    }

    /// The default, or the value this many steps after it.
    pub(crate) fn step(&self, steps: usize) -> Value {
        match self.choices.get(steps).or(self.choices.last()) {
            Some(&word) => word.parse::<u64>().map_or(word.into(), Value::from),
            None => (self.default + steps).min(self.max).into(),
        }
    }
}

/// The parties and the parameters of a run.
#[derive(Clone, Debug)]
pub struct Session {
    pub(crate) committee: Committee,
    pub(crate) parameters: BTreeMap<&'static str, Value>,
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

    /// The value of a parameter that is a number.
    pub fn get(&self, parameter: Parameter) -> usize {
        self.value(parameter)
            .as_u64()
            .map_or(parameter.default, |value| value as usize)
    }

    /// Whether a parameter with choices has this one.
    ///
    /// # Panics
    /// If that is not among its choices.
    pub fn has(&self, parameter: Parameter, choice: &str) -> bool {
        let steps = parameter.choices.iter().position(|&known| known == choice);
        self.value(parameter) == parameter.step(steps.expect("the parameter has no such choice"))
    }

    /// The choice that a parameter has.
    ///
    /// # Panics
    /// If it is a number.
    pub fn choice(&self, parameter: Parameter) -> &'static str {
        let mut choices = parameter.choices.iter();
        choices
            .find(|choice| self.has(parameter, choice))
            .expect("the parameter has no choices")
    }

    fn value(&self, parameter: Parameter) -> Value {
        self.parameters
            .get(parameter.name)
            .cloned()
            .unwrap_or_else(|| parameter.step(0))
    }
}
