//! The OPRF's box, and its dealer.

use crate::{
    crypto::planes::{Bits, Trits},
    model::{ByParty, Coins, Functionality, Parameter, Session, Trit, message},
    protocols::moduli::{
        circuits::{PUBLIC, TRITS, WIDTH},
        gates::{ByWire, Clear, alone},
        modulus::Digits,
        oprf::{Masking, invertible},
    },
    statements::{
        moduli::setting::{BOX, is_relaxed},
        transfers::roles,
    },
    uc::{PartyId, PartySet},
};
use itertools::izip;
use std::ops::RangeInclusive;

pub const QUERIES: Parameter = Parameter::new("queries", 1, 8).measured_up_to(1 << 10);
const PROTOCOL: Parameter = Parameter::choice("protocol", &["1", "2"]);

pub fn masking(session: &Session) -> Masking {
    if session.has(PROTOCOL, "1") {
        Masking::Added
    } else {
        Masking::Multiplied
    }
}

message! {
    /// The server has only a key, and the client only inputs.
    #[derive(Default)]
    pub struct Input {
        pub key: Bits,
        /// One after the other.
        pub inputs: Vec<bool>,
        /// For each query, the bits are added to k·x and the trits to the answer. Only the relaxed box has these.
        pub errors: Digits,
    }

    #[derive(Default)]
    pub struct Output {
        pub answers: Vec<Trit>,
        /// Empty, unless an attack returns what it takes the key to be.
        pub key: Bits,
    }
}

impl Input {
    pub fn queries(&self) -> impl Iterator<Item = Bits> {
        self.inputs.chunks(WIDTH).map(Bits::of)
    }

    /// With as many of the errors as the box takes of this party.
    pub fn within_the_box(mut self, session: &Session, party: PartyId) -> Self {
        let (is_server, queries) = (party == roles(session)[0], session.get(QUERIES));
        let shifts_the_product =
            is_relaxed(session) && (is_server || masking(session) == Masking::Added);
        self.errors
            .bits
            .resize(usize::from(shifts_the_product) * queries * WIDTH, false);
        self.errors.trits.resize(
            usize::from(is_relaxed(session) && is_server) * queries * TRITS,
            Trit::default(),
        );
        self
    }
}

/// The weak PRF, with an error added to k·x.
pub fn value(key: Bits, input: Bits, error: Bits) -> Trits {
    let errors = ByWire {
        conversions: error.into(),
        ..ByWire::default()
    };
    alone(PUBLIC.weak.at(&mut Clear { errors }, key, input))
}

pub struct FOprf;

impl Functionality for FOprf {
    const NAME: &'static str = "F_OPRF";
    const DEFINITION: &'static str = "P1 gives a key k. P2 gives any inputs x, and gets the weak PRF at each. That is no random function. The relaxed box lets a corrupt P1 add errors to k·x and to the answers, and under protocol 1 it lets a corrupt P2 add errors to k·x.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[PROTOCOL, QUERIES, BOX];

    type Input = Input;
    type Output = Output;

    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Input {
        let mut own = Input::default();
        if party == roles(session)[0] {
            own.key = invertible(Bits::random(WIDTH, &mut coins.0));
        } else {
            own.inputs = (0..session.get(QUERIES) * WIDTH)
                .map(|_| coins.bit())
                .collect();
        }
        own.within_the_box(session, party)
    }

    fn evaluate(session: &Session, inputs: &ByParty<Input>, coins: &mut Coins) -> ByParty<Output> {
        Self::evaluate_against(session, PartySet::default(), inputs, coins)
    }

    fn evaluate_against(
        session: &Session,
        corrupt: PartySet,
        inputs: &ByParty<Input>,
        _: &mut Coins,
    ) -> ByParty<Output> {
        let [server, client] = roles(session);
        let mut errors = corrupt
            .iter()
            .next()
            .map(|party| inputs[&party].errors.clone())
            .unwrap_or_default();
        let answer = |input| {
            (value(inputs[&server].key, input, errors.take_or_zero(WIDTH))
                + errors.take_or_zero(TRITS))
            .entries()
        };
        let answers = inputs[&client].queries().flat_map(answer).collect();
        ByParty::from([
            (server, Output::default()),
            (
                client,
                Output {
                    answers,
                    ..Output::default()
                },
            ),
        ])
    }
}

message! {
    pub struct Dealt {
        /// The client's is empty.
        pub key_mask: Bits,
        pub tickets: Digits,
    }
}

pub struct FTickets;

impl Functionality for FTickets {
    const NAME: &'static str = "F_tickets";
    const DEFINITION: &'static str = "The dealer. P1 gets a mask for its key. For each query, both parties get shares of a mask for k·x under either modulus, and pads that fit the key's mask.";
    const PARTIES: RangeInclusive<usize> = 2..=2;

    type Input = ();
    type Output = Dealt;

    fn input(_: &Session, _: PartyId, _: &mut Coins) {}

    fn evaluate(session: &Session, _: &ByParty<()>, coins: &mut Coins) -> ByParty<Dealt> {
        let (masking, mut stocks) = (masking(session), Default::default());
        let key_mask = masking.key_mask(&mut coins.0);
        (0..session.get(QUERIES)).for_each(|_| masking.deal(key_mask, &mut stocks, &mut coins.0));
        let own = |(party, key_mask, tickets)| (party, Dealt { key_mask, tickets });
        izip!(roles(session), [key_mask, Bits::default()], stocks)
            .map(own)
            .collect()
    }
}
