//! The PCF of Construction 6: nothing is expanded, and step 4 evaluates the keys at one slot. So no
//! slot can be erased either.

use super::interface::{Correlations, Holding};
use crate::{
    crypto::{
        codec::Wire,
        hash::{Oracle, prf},
        pcf::{self, Read, Staircase},
        pcg::{Ring, RingCoin, ole::OleKey, vole::VoleKey},
    },
    protocols::interfaces::{
        session::Session,
        setup::{CrossKeys, PcgKeys, SetupInput},
        slots::{Layout, PeerShares, Secrets, Slots},
    },
    uc::PartyId,
};
use blstrs::Scalar;
use ff::Field;
use rand_chacha::ChaCha20Rng;
use std::rc::Rc;

pub struct Pcf;

/// Those of a, e, and s if the scheme has it.
fn staircases(session: &Session, input: &SetupInput) -> Vec<Staircase> {
    input.seeds[..=session.oles()]
        .iter()
        .map(Staircase::from_seed)
        .collect()
}

impl Correlations for Pcf {
    fn deal(
        &self,
        session: &Session,
        owner: &SetupInput,
        other: &SetupInput,
        forest: &dyn Fn(usize) -> Oracle,
        rng: &mut ChaCha20Rng,
    ) -> [CrossKeys; 2] {
        let a = &staircases(session, owner)[0];
        let mut sides = a
            .times_scalar(&other.key_share, forest(0), rng)
            .map(|key| CrossKeys {
                vole: VoleKey(key),
                oles: Vec::new(),
            });
        for (index, factor) in staircases(session, other).iter().enumerate().skip(1) {
            for (side, key) in sides.iter_mut().zip(a.times(factor, forest(index), rng)) {
                side.oles.push(OleKey(key));
            }
        }
        sides
    }

    fn open(
        &self,
        holding: &Holding<'_>,
        _: Layout,
        _: &dyn Fn(RingCoin) -> Rc<Ring>,
    ) -> Box<dyn Slots> {
        Box::new(Evaluator {
            me: holding.me,
            rows: Oracle::new("PCF row").with(&holding.session.id),
            vectors: staircases(holding.session, holding.input),
            keys: holding.keys.clone(),
        })
    }
}

struct Evaluator {
    me: PartyId,
    rows: Oracle,
    vectors: Vec<Staircase>,
    keys: PcgKeys,
}

impl Evaluator {
    /// Hashing the slot makes the weak PCF a strong one.
    fn row(&self, slot: usize) -> Vec<Read> {
        pcf::row(&self.rows.clone().with(&(slot as u64)))
    }
}

impl Slots for Evaluator {
    fn secrets(&self, slot: usize) -> Secrets {
        let row = self.row(slot);
        let [a, e, s] = [0, 1, 2].map(|index| {
            self.vectors
                .get(index)
                .map_or(Scalar::ZERO, |vector| vector.evaluate(&row))
        });
        Secrets { a, e, s }
    }

    fn shares(&self, slot: usize, peer: PartyId) -> PeerShares {
        let row = self.row(slot);
        let pair = &self.keys.peers[&peer];
        // A DPF's few values would make the slots' shares depend on each other. So one side adds a PRF
        // value of the slot and the product, and the other subtracts it.
        let mask = |owner: PartyId, product: usize| {
            let input = [
                &b"PCF"[..],
                &(slot as u64, (owner.label(), product as u32)).encode(),
            ]
            .concat();
            pair.prf.as_ref().map_or(Scalar::ZERO, |key| {
                self.me.side_toward(peer).signed(prf(key, &input)[0])
            })
        };
        let vole = |keys: &CrossKeys, owner| pcf::vole_share(&keys.vole.0, &row) + mask(owner, 0);
        let ole = |keys: &CrossKeys, owner, index: usize| {
            keys.oles.get(index).map_or(Scalar::ZERO, |key| {
                pcf::ole_share(&key.0, &row) + mask(owner, 1 + index)
            })
        };
        PeerShares {
            our_vole: vole(&pair.ours, self.me),
            their_vole: vole(&pair.theirs, peer),
            oles: [0, 1]
                .map(|index| ole(&pair.ours, self.me, index) + ole(&pair.theirs, peer, index)),
        }
    }
}
