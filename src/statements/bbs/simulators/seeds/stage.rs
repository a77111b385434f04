//! What the simulator runs for itself: copies of the honest parties with dummy inputs, and F_zero.

use super::link::Dummy;
use crate::{
    crypto::{fields::Fields, hash::Oracle},
    functionalities::zero::FZero,
    protocols::{
        interfaces::{ByEnd, End, Outbox, RandomOts, Service, Tested},
        seedgen::{Probe, Probed},
    },
    uc::{ByParty, Fault, Helper, PartyId, PartySet},
};
use std::{
    cell::{RefCell, RefMut},
    collections::BTreeMap,
    rc::Rc,
};

/// What the simulator shares with the nodes on its router.
pub struct Backstage {
    pub dummies: BTreeMap<End, Dummy>,
    /// By the honest end, the corrupt peer's OTs, if a protocol has made them.
    pub extracted: BTreeMap<End, RandomOts>,
    /// The tossed coin, as each copy has it.
    pub coins: ByParty<Oracle>,
    pub zero: FZero,
    /// For an honest party and a corrupt peer: whether their equation holds. From the round of the
    /// test on.
    pub verdicts: Option<BTreeMap<End, bool>>,
}

/// Reads one copy's state.
pub struct Reader(pub PartyId, pub Rc<RefCell<Backstage>>);

impl Reader {
    fn dummy(&self, peer: PartyId) -> RefMut<'_, Dummy> {
        let end = End { me: self.0, peer };
        RefMut::map(self.1.borrow_mut(), |backstage| {
            backstage.dummies.entry(end).or_default()
        })
    }
}

impl Probe for Reader {
    fn probe(&self, peer: PartyId, value: &mut Probed<'_>) {
        match value {
            Probed::Input(input) => {
                self.dummy(peer).input = Some(input.clone());
            }
            Probed::Rows(digits) => {
                self.dummy(peer).digits = digits.to_vec();
            }
            Probed::PayloadShares(shares) => {
                self.dummy(peer).payload_shares = shares.to_vec();
            }
            Probed::FoldedNoise { coin, .. } => {
                self.1.borrow_mut().coins.insert(self.0, coin.clone());
            }
            Probed::FoldedKeys(_) => {
                self.dummy(peer).is_testing = true;
            }
            _ => {}
        }
    }
}

/// F_zero, with the simulator's verdict wherever a dummy's Z would count.
pub struct PlayedZero {
    pub corrupt: PartySet,
    pub backstage: Rc<RefCell<Backstage>>,
}

impl Service for PlayedZero {
    const HELPER: Helper = Helper::ZERO_TEST;

    fn answer(&mut self, calls: ByEnd, out: &mut Outbox) -> Result<ByEnd, Fault> {
        let Backstage { zero, verdicts, .. } = &mut *self.backstage.borrow_mut();
        let mut replies = zero.answer(calls, out)?;
        let Some(verdicts) = verdicts else {
            return Ok(replies);
        };
        for (end, reply) in &mut replies {
            let holds = match [end.me, end.peer].map(|party| self.corrupt.contains(party)) {
                [true, true] => continue,
                [false, false] => true,
                [false, true] => verdicts.get(end) == Some(&true),
                [true, false] => verdicts.get(&end.opposite()) == Some(&true),
            };
            *reply = Tested { holds: vec![holds] }.encoded().bytes;
        }
        Ok(replies)
    }
}
