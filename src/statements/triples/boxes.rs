//! The boxes that stand for OT, the two outer products and the two zero tests.

use super::functionality::{order, scalars};
use crate::{
    crypto::{codec::encode_all, dpf::Side, hash::Oracle},
    model::{ByParty, Coins, Digest, Field, Functionality, Session, message},
    protocols::{
        interfaces::RandomOts,
        seedgen::native::outer::CrossShares,
        triples::{
            equation::{Weights, partners},
            seeds, shapes,
        },
    },
    uc::PartyId,
};
use blstrs::Scalar;
use itertools::{iproduct, izip};
use std::ops::RangeInclusive;
use zeroize::Zeroizing;

/// Gives each of the two parties what `output` makes of its own input and its peer's.
fn each_way<I, O>(inputs: &ByParty<I>, output: impl Fn(&I, &I) -> O) -> ByParty<O> {
    let pairs = izip!(inputs, inputs.values().rev());
    pairs
        .map(|((&party, own), peers)| (party, output(own, peers)))
        .collect()
}

message! {
    pub struct Offers {
        choices: Vec<bool>,
        /// The pad for 0 and the pad for 1 of each OT in turn.
        offered: Vec<u128>,
    }
}

impl Offers {
    pub fn with(self, chosen: Vec<u128>) -> RandomOts {
        RandomOts {
            choices: self.choices,
            chosen,
            offered: self.offered,
            prf_key: Digest::default(),
        }
    }
}

pub struct RandomOt;

impl Functionality for RandomOt {
    const NAME: &'static str = "F_ROT";
    const DEFINITION: &'static str = "Oblivious transfers both ways. Each party gives choices and pairs of pads, which are random if it is honest. It gets the peer's pads that it has chosen.";
    const PARTIES: RangeInclusive<usize> = 2..=2;

    type Input = Offers;
    type Output = Vec<u128>;

    fn input(session: &Session, _: PartyId, coins: &mut Coins) -> Offers {
        let count = seeds::transfers(&order(session).pcg);
        Offers {
            choices: (0..count).map(|_| coins.bit()).collect(),
            offered: (0..2 * count).map(|_| coins.block()).collect(),
        }
    }

    fn evaluate(_: &Session, inputs: &ByParty<Offers>, _: &mut Coins) -> ByParty<Vec<u128>> {
        each_way(inputs, |own, peers| {
            let pads = izip!(&own.choices, peers.offered.chunks(2));
            pads.map(|(&choice, pads)| pads[usize::from(choice)])
                .collect()
        })
    }
}

message! {
    pub struct Multiplicands {
        pub rows: Vec<Scalar>,
        pub entries: Vec<Scalar>,
        /// One for each row and entry.
        pub pads: Vec<Scalar>,
    }
}

impl Multiplicands {
    pub fn shares(&self, output: Vec<Scalar>) -> CrossShares {
        CrossShares {
            of_own_rows: Zeroizing::new(output),
            of_own_entries: Zeroizing::new(self.pads.iter().map(|pad| -pad).collect()),
        }
    }
}

pub struct OuterProduct<const INDEX: usize>;
pub type FirstProduct = OuterProduct<0>;
pub type SecondProduct = OuterProduct<1>;

impl<const INDEX: usize> Functionality for OuterProduct<INDEX> {
    const NAME: &'static str = ["F_product1", "F_product2"][INDEX];
    const DEFINITION: &'static str = "Each party gives rows, entries and pads. It gets each of its rows times each of the peer's entries, plus one of the peer's pads.";
    const PARTIES: RangeInclusive<usize> = 2..=2;

    type Input = Multiplicands;
    type Output = Vec<Scalar>;

    fn input(session: &Session, _: PartyId, coins: &mut Coins) -> Multiplicands {
        let (rows, entries) = shapes(&order(session).pcg)[INDEX];
        let [rows, entries, pads] =
            [rows, entries, rows * entries].map(|count| scalars(coins, count));
        Multiplicands {
            rows,
            entries,
            pads,
        }
    }

    fn evaluate(
        _: &Session,
        inputs: &ByParty<Multiplicands>,
        _: &mut Coins,
    ) -> ByParty<Vec<Scalar>> {
        each_way(inputs, |own, peers| {
            let products = izip!(iproduct!(&own.rows, &peers.entries), &peers.pads);
            products
                .map(|((row, entry), pad)| row * entry + pad)
                .collect()
        })
    }
}

message! {
    /// Values that a party has sent a hash of, in place of their encryptions.
    pub struct Sealed {
        pub values: Vec<Scalar>,
        pub nonce: u128,
        /// The hash that its peer has sent in turn.
        pub peers_hash: Digest,
    }

    pub struct Statement {
        pub key_share: Sealed,
        /// X, Y, Z and R.
        pub claims: Sealed,
        /// μ and then ν.
        pub weights: Vec<Scalar>,
        pub left_side: Scalar,
    }
}

impl Sealed {
    pub fn new(values: Vec<Scalar>, coins: &mut Coins) -> Self {
        Self {
            values,
            nonce: coins.block(),
            peers_hash: Digest::default(),
        }
    }

    pub fn hash(&self, sender: PartyId) -> Digest {
        let oracle = Oracle::new("sealed values")
            .with(&sender.label())
            .with(&self.nonce);
        oracle.bytes(&encode_all(&self.values)).digest()
    }
}

impl Statement {
    /// Its X, Y, V + ν·R and α.
    pub fn factors(&self, side: Side) -> [Scalar; 4] {
        let weights = Weights {
            mu: std::array::from_fn(|index| self.weights[index]),
            nu: std::array::from_fn(|index| self.weights[3 + index]),
        };
        let claims = std::array::from_fn(|index| self.claims.values[index]);
        weights.factors(side, claims, self.key_share.values[0])
    }
}

pub struct ZeroTest;

impl ZeroTest {
    /// Whether both parties have these weights, and give the values that their peer has the hashes of.
    pub fn is_bound(inputs: &ByParty<Statement>) -> bool {
        izip!(inputs, inputs.values().rev()).all(|((&party, own), peers)| {
            own.key_share.hash(party) == peers.key_share.peers_hash
                && own.claims.hash(party) == peers.claims.peers_hash
                && own.weights == peers.weights
        })
    }
}

impl Functionality for ZeroTest {
    const NAME: &'static str = "F_zero";
    const DEFINITION: &'static str = "Each party gives its key share, its claims, the weights and its L. Both learn whether those fit the hashes that they have exchanged and satisfy the key equation.";
    const PARTIES: RangeInclusive<usize> = 2..=2;

    type Input = Statement;
    type Output = bool;

    fn input(_: &Session, _: PartyId, coins: &mut Coins) -> Statement {
        let [key_share, claims] = [1, 4].map(|count| Sealed::new(scalars(coins, count), coins));
        Statement {
            key_share,
            claims,
            weights: scalars(coins, 5),
            left_side: coins.scalar(),
        }
    }

    fn evaluate(session: &Session, inputs: &ByParty<Statement>, _: &mut Coins) -> ByParty<bool> {
        let [zero, one] = [1, 2].map(|number| &inputs[&session.party(number)]);
        let products = izip!(partners(zero.factors(Side::Zero)), one.factors(Side::One));
        let right_side: Scalar = products.map(|(zero, one)| zero * one).sum();
        let holds = Self::is_bound(inputs) && zero.left_side + one.left_side == right_side;
        each_way(inputs, |_, _| holds)
    }
}

pub struct SumTest;

impl Functionality for SumTest {
    const NAME: &'static str = "F_cancel";
    const DEFINITION: &'static str =
        "Each party gives a value. Both learn whether the two add up to zero.";
    const PARTIES: RangeInclusive<usize> = 2..=2;

    type Input = Scalar;
    type Output = bool;

    fn input(_: &Session, _: PartyId, coins: &mut Coins) -> Scalar {
        coins.scalar()
    }

    fn evaluate(_: &Session, inputs: &ByParty<Scalar>, _: &mut Coins) -> ByParty<bool> {
        each_way(inputs, |own, peers| own + peers == Scalar::ZERO)
    }
}
