//! What both `party` and `box` have: the session, and coins.

use crate::{
    model::{Coins, Session},
    sim::script::Fallible,
    uc::{PartyId, PartySet},
};
use rhai::{Array, Dynamic, Engine};

/// Draws one random value.
type Draw = fn(&mut Coins) -> Dynamic;

/// The methods that draw coins.
pub const DRAWS: [(&str, Draw); 5] = [
    ("random_scalar", |coins| Dynamic::from(coins.scalar())),
    ("random_bit", |coins| coins.bit().into()),
    ("random_trit", |coins| Dynamic::from(coins.trit())),
    ("random_block", |coins| {
        Dynamic::from_blob(coins.block().to_be_bytes().into())
    }),
    ("random_digest", |coins| {
        Dynamic::from_blob(coins.digest().into())
    }),
];

pub fn number(party: PartyId) -> Dynamic {
    i64::from(party.number()).into()
}

pub fn numbers(parties: PartySet) -> Array {
    parties.iter().map(number).collect()
}

pub fn member(session: &Session, number: i64) -> Result<PartyId, String> {
    let last = session.parties().len();
    (session.committee.member(number))
        .ok_or_else(|| format!("there is no party {number}: they are numbered from 1 to {last}"))
}

/// Gives the type `T` the properties of its session.
pub fn register<T: Clone + 'static>(engine: &mut Engine, session: fn(&T) -> &Session) {
    engine
        .register_get("parties", move |own: &mut T| {
            numbers(session(own).parties())
        })
        .register_get("threshold", move |own: &mut T| {
            session(own).threshold() as i64
        })
        .register_fn(
            "parameter",
            move |own: &mut T, name: &str| -> Fallible<i64> {
                let value = session(own)
                    .parameters
                    .get(name)
                    .and_then(|value| value.as_i64());
                Ok(value.ok_or(format!("`PARAMETERS` has no `{name}`"))?)
            },
        );
}
