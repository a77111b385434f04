//! F_Triples.

use crate::{
    crypto::pcg::{PcgParams, Preset},
    model::{ByParty, Coins, Field, Functionality, Parameter, Session, message},
    protocols::triples::{Batch, Extras, Order, Share},
    uc::{PartyId, PartySet},
};
use blstrs::Scalar;
use itertools::izip;
use std::ops::RangeInclusive;

/// The terms of each of the two noise polynomials. A term has a block of four slots.
pub const TAU: Parameter = Parameter::new("tau", 1, 2).costly();
/// The second stage makes a bit and an inverse. Its MAC check also stops some cheats, so a test of the
/// key check is sharper without it.
pub const STAGES: Parameter = Parameter::new("stages", 1, 2);
/// They all have one MAC key.
pub const BATCHES: Parameter = Parameter::new("batches", 1, 2).costly();

pub fn order(session: &Session) -> Order {
    let tau = session.get(TAU) as u64;
    let pcg = PcgParams::new(Preset::Regular, 4 * tau, Some(2), Some(tau)).expect("τ is 1 or 2");
    let each = session.get(STAGES) as u64 - 1;
    Order::new(
        pcg,
        Extras {
            masks: 4 * tau,
            bits: each,
            inverses: each,
        },
    )
    .expect("the slots suffice")
}

message! {
    #[derive(Default)]
    pub struct Shares { values: Vec<Scalar>, macs: Vec<Scalar> }

    /// One party's shares of all batches.
    #[derive(Default)]
    pub struct Holdings {
        x: Shares,
        y: Shares,
        z: Shares,
        masks_of_1: Shares,
        masks_of_2: Shares,
        bits: Shares,
        /// The values that `inverses` are the inverses of.
        units: Shares,
        inverses: Shares,
    }

    #[derive(Default)]
    pub struct Input {
        pub key_share: Scalar,
        /// The shares that it wants. The box reads only a corrupt party's.
        pub chosen: Holdings,
    }
}

impl Shares {
    fn extend(&mut self, shares: impl IntoIterator<Item = Share>) {
        for Share { value, mac } in shares {
            self.values.push(value);
            self.macs.push(mac);
        }
    }

    fn iter(&self) -> impl Iterator<Item = Share> {
        izip!(&self.values, &self.macs).map(|(&value, &mac)| Share { value, mac })
    }
}

/// The lists of [`Holdings`], in order.
type Columns<T> = [T; 8];

impl Holdings {
    fn from_columns(
        [x, y, z, masks_of_1, masks_of_2, bits, units, inverses]: Columns<Shares>,
    ) -> Self {
        Self {
            x,
            y,
            z,
            masks_of_1,
            masks_of_2,
            bits,
            units,
            inverses,
        }
    }

    fn columns(&self) -> Columns<&Shares> {
        let Self {
            x,
            y,
            z,
            masks_of_1,
            masks_of_2,
            bits,
            units,
            inverses,
        } = self;
        [x, y, z, masks_of_1, masks_of_2, bits, units, inverses]
    }

    pub fn add(&mut self, batch: &Batch) {
        for (part, column) in [&mut self.x, &mut self.y, &mut self.z]
            .into_iter()
            .enumerate()
        {
            column.extend(batch.triples().iter().map(|triple| triple[part]));
        }
        for (masks, column) in izip!(&batch.masks, [&mut self.masks_of_1, &mut self.masks_of_2]) {
            column.extend(masks.iter().copied());
        }
        self.bits.extend(batch.bits().iter().copied());
        for (part, column) in [&mut self.units, &mut self.inverses]
            .into_iter()
            .enumerate()
        {
            column.extend(batch.inverses().iter().map(|pair| pair[part]));
        }
    }

    fn random(session: &Session, coins: &mut Coins) -> Self {
        let order @ Order {
            masks,
            bits,
            inverses,
            ..
        } = order(session);
        let triples = order.triples();
        Self::from_columns(
            [
                triples, triples, triples, masks, masks, bits, inverses, inverses,
            ]
            .map(|count| {
                let [values, macs] = [(); 2].map(|()| scalars(coins, count * session.get(BATCHES)));
                Shares { values, macs }
            }),
        )
    }
}

pub fn scalars(coins: &mut Coins, count: usize) -> Vec<Scalar> {
    (0..count).map(|_| coins.scalar()).collect()
}

/// The share that makes `value` and its MAC together with `other`.
pub fn complement(value: Scalar, key: Scalar, other: Share) -> Share {
    Share {
        value: value - other.value,
        mac: key * value - other.mac,
    }
}

pub struct FTriples;

impl Functionality for FTriples {
    const NAME: &'static str = "F_Triples";
    const DEFINITION: &'static str = "Each party gives its share of the MAC key α. The box draws triples x, y and x·y, masks for each party, bits, and values with their inverses. It gives out additive shares of each value and of α times it. A mask is all in its owner's share. A corrupt party chooses its own shares and its own masks. The adversary may make an honest party abort.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[TAU, STAGES, BATCHES];
    const CHECKS_OUTPUTS: bool = true;

    type Input = Input;
    type Output = Holdings;

    fn input(session: &Session, _: PartyId, coins: &mut Coins) -> Input {
        Input {
            key_share: coins.scalar(),
            chosen: Holdings::random(session, coins),
        }
    }

    fn evaluate(
        session: &Session,
        inputs: &ByParty<Input>,
        coins: &mut Coins,
    ) -> ByParty<Holdings> {
        Self::evaluate_against(session, PartySet::default(), inputs, coins)
    }

    fn evaluate_against(
        session: &Session,
        corrupt: PartySet,
        inputs: &ByParty<Input>,
        coins: &mut Coins,
    ) -> ByParty<Holdings> {
        let key: Scalar = inputs.values().map(|input| input.key_share).sum();
        // The shares of one party come first, and the other gets the rest of each sum.
        let (first, mut chosen) = match corrupt.iter().next() {
            Some(party) => (party, inputs[&party].chosen.clone()),
            None => (session.party(1), Holdings::random(session, coins)),
        };
        let second = session.party(3 - first.number());

        let mut draw = |like: &Shares| scalars(coins, like.values.len());
        let [x, y, units, mut masks_of_1, mut masks_of_2] = [
            &chosen.x,
            &chosen.y,
            &chosen.units,
            &chosen.masks_of_1,
            &chosen.masks_of_2,
        ]
        .map(&mut draw);
        if first.number() == 1 {
            masks_of_1.clone_from(&chosen.masks_of_1.values);
            chosen.masks_of_2.values.fill(Scalar::ZERO);
        } else {
            masks_of_2.clone_from(&chosen.masks_of_2.values);
            chosen.masks_of_1.values.fill(Scalar::ZERO);
        }
        let z = izip!(&x, &y).map(|(x, y)| x * y).collect();
        let bits = chosen
            .bits
            .iter()
            .map(|_| u64::from(coins.bit()).into())
            .collect();
        let inverses = units
            .iter()
            .map(|unit| unit.invert().unwrap_or(Scalar::ZERO))
            .collect();

        let mut rest = Columns::<Shares>::default();
        let values = [x, y, z, masks_of_1, masks_of_2, bits, units, inverses];
        for (rest, values, chosen) in izip!(&mut rest, values, chosen.columns()) {
            rest.extend(
                izip!(values, chosen.iter()).map(|(value, share)| complement(value, key, share)),
            );
        }
        ByParty::from([(first, chosen), (second, Holdings::from_columns(rest))])
    }

    fn allows(session: &Session, inputs: &ByParty<Input>, outputs: &ByParty<Holdings>) -> bool {
        let key: Scalar = inputs.values().map(|input| input.key_share).sum();
        let [one, two] = [1, 2].map(|number| &outputs[&session.party(number)]);
        let sums: Columns<Vec<Share>> = std::array::from_fn(|column| {
            let shares = izip!(one.columns()[column].iter(), two.columns()[column].iter());
            shares.map(|(one, two)| one.plus(two)).collect()
        });
        let [x, y, z, _, _, bits, units, inverses] = &sums;
        let mut foreign_masks = one.masks_of_2.values.iter().chain(&two.masks_of_1.values);
        sums.iter().flatten().all(|sum| sum.mac == key * sum.value)
            && izip!(x, y, z).all(|(x, y, z)| x.value * y.value == z.value)
            && foreign_masks.all(|share| *share == Scalar::ZERO)
            && bits.iter().all(|bit| bit.value.square() == bit.value)
            && izip!(units, inverses)
                .all(|(unit, inverse)| unit.value * inverse.value == Scalar::ONE)
    }
}
