//! The box that evaluates a function on shares.

use super::setting::{BOX, FUNCTION, function, is_relaxed};
use crate::{
    crypto::planes::Bits,
    model::{ByParty, Coins, Functionality, Parameter, Session, message},
    protocols::moduli::{circuits::Circuit, dealer::Bill, gates::ByWire, modulus::Digits},
    uc::PartyId,
};
use itertools::Itertools;
use std::ops::RangeInclusive;

message! {
    /// One party's shares.
    pub struct Shares {
        pub key: Bits,
        pub input: Bits,
        /// Only the relaxed box has these, and it ignores an honest party's.
        pub errors: ByWire,
    }
}

impl Shares {
    pub fn of(wires: &[Bits], errors: ByWire) -> Self {
        Self {
            key: wires[0],
            input: wires[1],
            errors,
        }
    }

    pub fn wires(&self) -> [Bits; 2] {
        [self.key, self.input]
    }
}

pub struct FShared<const PARTIES: usize>;

/// The last two parties, who get the output.
pub fn holders(session: &Session) -> [PartyId; 2] {
    let last = session.parties().len() as u8;
    [last - 1, last].map(|number| session.party(number))
}

fn value(session: &Session, inputs: &ByParty<Shares>, errors: ByWire) -> Digits {
    let wires = [0, 1].map(|wire| inputs.values().map(|shares| shares.wires()[wire]).sum());
    function(session).in_the_clear(&wires, errors)
}

impl<const PARTIES: usize> Functionality for FShared<PARTIES> {
    const NAME: &'static str = if PARTIES == 2 { "F_eval" } else { "F_eval3" };
    const DEFINITION: &'static str = "Each party gives XOR shares of a key and of an input. The last two parties get additive shares of the function's value, and a corrupt one chooses its own. The relaxed box also takes an error from a corrupt party for each wire that the protocol opens, and adds it there.";
    const PARTIES: RangeInclusive<usize> = PARTIES..=PARTIES;
    const PARAMETERS: &'static [Parameter] = if PARTIES == 2 {
        &[FUNCTION, BOX]
    } else {
        &[FUNCTION]
    };
    const CORRUPTIBLE: bool = true;

    type Input = Shares;
    type Output = Digits;

    fn input(session: &Session, _: PartyId, coins: &mut Coins) -> Shares {
        let wires = function(session)
            .widths()
            .into_iter()
            .map(|width| Bits::random(width, &mut coins.0));
        let errors = is_relaxed(session).then(|| Bill::of(function(session)).opened);
        Shares::of(&wires.collect_vec(), errors.unwrap_or_default())
    }

    fn evaluate(session: &Session, inputs: &ByParty<Shares>, coins: &mut Coins) -> ByParty<Digits> {
        Self::evaluate_around(session, inputs, &ByParty::new(), coins)
    }

    fn evaluate_around(
        session: &Session,
        inputs: &ByParty<Shares>,
        chosen: &ByParty<Digits>,
        coins: &mut Coins,
    ) -> ByParty<Digits> {
        let errors = chosen
            .keys()
            .next()
            .map(|corrupt| inputs[corrupt].errors.clone());
        let (value, [first, second]) = (
            value(session, inputs, errors.unwrap_or_default()),
            holders(session),
        );
        let shares = match (chosen.get(&first), chosen.get(&second)) {
            (Some(own), _) => [own.clone(), &value - own],
            (_, Some(own)) => [&value - own, own.clone()],
            _ => value.split(coins),
        };
        let nothing = session
            .parties()
            .iter()
            .map(|party| (party, Digits::default()));
        nothing
            .chain([first, second].into_iter().zip(shares))
            .collect()
    }

    fn allows(session: &Session, inputs: &ByParty<Shares>, outputs: &ByParty<Digits>) -> bool {
        let ([first, second], value) =
            (holders(session), value(session, inputs, ByWire::default()));
        &value - &outputs[&first] == outputs[&second]
    }
}
