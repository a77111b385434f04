//! The random oracle, for a statement's script and for an adversary's.

use super::values::encode;
use crate::{
    model::{Hash, inner::Network},
    sim::script::Meter,
};
use rhai::Dynamic;
use std::rc::Rc;

/// Takes a question's answer in one form.
type Answer = fn(Hash) -> Dynamic;

/// The methods that ask the oracle.
pub const HASHES: [(&str, Answer); 3] = [
    ("hash", |hash| Dynamic::from_blob(hash.digest().into())),
    ("hash_to_scalar", |hash| Dynamic::from(hash.scalar())),
    ("hash_to_point", |hash| Dynamic::from(hash.point())),
];

/// Adds each entry of a list as an input. Any other value is the only input.
pub fn question(hash: Hash, inputs: &Dynamic, meter: &Meter) -> Result<Hash, String> {
    let list = (inputs.as_array_ref()).map_or_else(|_| vec![inputs.clone()], |list| list.clone());
    list.iter().try_fold(hash, |hash, input| {
        let input = encode(input)?;
        meter.weigh(&input)?;
        Ok(hash.with(&input))
    })
}

/// The oracle of the statement's own protocol, as the adversary has it.
#[derive(Clone)]
pub struct RandomOracle {
    network: Rc<Network>,
    statement: &'static str,
}

impl RandomOracle {
    pub fn of(network: &Rc<Network>, statement: &'static str) -> Self {
        Self {
            network: Rc::clone(network),
            statement,
        }
    }

    pub fn hash(&self, purpose: &str) -> Hash {
        Hash::new(&self.network, purpose, self.statement)
    }
}
