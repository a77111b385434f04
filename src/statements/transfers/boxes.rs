//! The two boxes of random OT. They differ in who decides the choices.

use crate::{
    crypto::ot::random::{Chosen, Offered},
    model::{ByParty, Coins, Digest, Functionality, Parameter, Session, message},
    statements::ot::select,
    uc::PartyId,
};
use itertools::izip;
use std::ops::RangeInclusive;

pub const TRANSFERS: Parameter = Parameter::new("transfers", 1, 128);
/// SoftSpoken needs its base OTs the other way round.
pub const BASE_SENDER: Parameter = Parameter::new("sender", 1, 2);

/// The sender and the receiver of everything but F_pads.
pub fn roles(session: &Session) -> [PartyId; 2] {
    [1, 2].map(|number| session.party(number))
}

message! {
    /// One party's end of the OTs. The lists of the other role are empty.
    #[derive(Default)]
    pub struct Ots {
        pub zero: Vec<u128>,
        pub one: Vec<u128>,
        pub choices: Vec<bool>,
        pub chosen: Vec<u128>,
        /// The same for both parties. Later hashes take it in, and so are bound to these OTs.
        pub label: Digest,
    }
}

impl Ots {
    pub fn of_sender(offered: &[[u128; 2]], label: Digest) -> Self {
        let (zero, one) = offered.iter().map(|&[zero, one]| (zero, one)).unzip();
        Self {
            zero,
            one,
            label,
            ..Self::default()
        }
    }

    pub fn of_receiver(Chosen { choices, pads }: &Chosen, label: Digest) -> Self {
        Self {
            choices: choices.to_vec(),
            chosen: pads.to_vec(),
            label,
            ..Self::default()
        }
    }

    pub fn offered(&self) -> Offered {
        izip!(&self.zero, &self.one)
            .map(|(&zero, &one)| [zero, one])
            .collect()
    }
}

/// Random pads, but for those that a corrupt party has `chosen`.
fn deal(
    [sender, receiver]: [PartyId; 2],
    choices: &[bool],
    chosen: &ByParty<Ots>,
    coins: &mut Coins,
) -> ByParty<Ots> {
    let mut offered = match chosen.get(&sender) {
        Some(own) => own.offered(),
        None => choices
            .iter()
            .map(|_| [coins.block(), coins.block()])
            .collect(),
    };
    for own in chosen.get(&receiver).iter() {
        for (pads, &choice, &pad) in izip!(&mut *offered, choices, &own.chosen) {
            pads[usize::from(choice)] = pad;
        }
    }
    let label = chosen
        .values()
        .next()
        .map_or(coins.digest(), |own| own.label);
    ByParty::from([
        (sender, Ots::of_sender(&offered, label)),
        (
            receiver,
            Ots::of_receiver(&Chosen::of(&offered, choices), label),
        ),
    ])
}

fn fit(session: &Session, sender: &Ots, receiver: &Ots) -> bool {
    receiver.chosen.len() == session.get(TRANSFERS)
        && receiver.chosen == select(&sender.zero, &sender.one, &receiver.choices)
        && receiver.label == sender.label
}

pub struct FPads;

impl FPads {
    pub fn roles(session: &Session) -> [PartyId; 2] {
        let mut roles = roles(session);
        roles.rotate_left(session.get(BASE_SENDER) - 1);
        roles
    }
}

impl Functionality for FPads {
    const NAME: &'static str = "F_pads";
    const DEFINITION: &'static str = "The receiver gives a bit for each transfer. The sender gets two random pads, `zero` and `one`, and the receiver gets the one that its bit names. Both get the same random label. A corrupt party chooses its own pads and the label.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[TRANSFERS, BASE_SENDER];
    const CHECKS_OUTPUTS: bool = true;
    const CORRUPTIBLE: bool = true;

    type Input = Vec<bool>;
    type Output = Ots;

    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Vec<bool> {
        let count = if party == Self::roles(session)[1] {
            session.get(TRANSFERS)
        } else {
            0
        };
        (0..count).map(|_| coins.bit()).collect()
    }

    fn evaluate(session: &Session, inputs: &ByParty<Vec<bool>>, coins: &mut Coins) -> ByParty<Ots> {
        Self::evaluate_around(session, inputs, &ByParty::new(), coins)
    }

    fn evaluate_around(
        session: &Session,
        inputs: &ByParty<Vec<bool>>,
        chosen: &ByParty<Ots>,
        coins: &mut Coins,
    ) -> ByParty<Ots> {
        let roles = Self::roles(session);
        deal(roles, &inputs[&roles[1]], chosen, coins)
    }

    fn allows(session: &Session, inputs: &ByParty<Vec<bool>>, outputs: &ByParty<Ots>) -> bool {
        let [sender, receiver] = Self::roles(session);
        outputs[&receiver].choices == inputs[&receiver]
            && fit(session, &outputs[&sender], &outputs[&receiver])
    }
}

pub struct FRot;

impl Functionality for FRot {
    const NAME: &'static str = "F_ROT";
    const DEFINITION: &'static str = "Random OT. For each transfer, P1 gets two random pads, `zero` and `one`. P2 gets a random bit, and the pad that it names. Both get the same random label. A corrupt party chooses its own output, and may make the other party abort.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[TRANSFERS];
    const CHECKS_OUTPUTS: bool = true;
    const CORRUPTIBLE: bool = true;

    type Input = ();
    type Output = Ots;

    fn input(_: &Session, _: PartyId, _: &mut Coins) {}

    fn evaluate(session: &Session, inputs: &ByParty<()>, coins: &mut Coins) -> ByParty<Ots> {
        Self::evaluate_around(session, inputs, &ByParty::new(), coins)
    }

    fn evaluate_around(
        session: &Session,
        _: &ByParty<()>,
        chosen: &ByParty<Ots>,
        coins: &mut Coins,
    ) -> ByParty<Ots> {
        let roles = roles(session);
        let choices = match chosen.get(&roles[1]) {
            Some(own) => own.choices.clone(),
            None => (0..session.get(TRANSFERS)).map(|_| coins.bit()).collect(),
        };
        deal(roles, &choices, chosen, coins)
    }

    fn allows(session: &Session, _: &ByParty<()>, outputs: &ByParty<Ots>) -> bool {
        let [sender, receiver] = roles(session);
        fit(session, &outputs[&sender], &outputs[&receiver])
    }
}
