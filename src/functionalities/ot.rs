//! F_ROT: random 1-of-2 OTs of 128 bits, in both directions of a pair, and a key for the pair.
//!
//! Each party's call proposes its output. An honest party's proposal is ignored and a corrupt one's
//! is granted, since no protocol can keep a party from picking its own randomness.

use crate::{
    crypto::{codec::decode_with, fields::Fields},
    protocols::interfaces::{ByEnd, End, Outbox, RandomOts, Service},
    uc::{Fault, Helper, PartySet, Tape},
};

pub struct FRandomOt {
    pub corrupt: PartySet,
    /// The OTs each way.
    pub count: usize,
    pub tape: Tape,
}

impl FRandomOt {
    /// What `end` gets if nothing of its peer's overrides it. `None` if it has not called properly.
    fn draw(&self, end: End, calls: &ByEnd) -> Option<RandomOts> {
        let random = RandomOts::random(self.count, &mut self.tape.of(end.me).of(end.peer).rng());
        let proposed = decode_with(calls.get(&end)?, |reader| random.read_like(reader)).ok()?;
        Some(if self.corrupt.contains(end.me) {
            proposed
        } else {
            random
        })
    }

    /// What an honest party gets if its corrupt peer has proposed this, where `own` is random. The key is
    /// the one that a corrupt party has seen before it proposes.
    pub fn against(proposed: &RandomOts, mut own: RandomOts) -> RandomOts {
        let mut peers = proposed.clone();
        Self::connect(&mut own, &mut peers, true);
        Self::connect(&mut peers, &mut own, false);
        own.prf_key = proposed.prf_key;
        own
    }

    /// Makes the receiver's pads those that its choices pick.
    fn connect(sender: &mut RandomOts, receiver: &mut RandomOts, receiver_decides: bool) {
        let (offered, _) = sender.offered.as_chunks_mut::<2>();
        for ((pads, chosen), &choice) in offered
            .iter_mut()
            .zip(&mut receiver.chosen)
            .zip(&receiver.choices)
        {
            let pad = &mut pads[usize::from(choice)];
            if receiver_decides {
                *pad = *chosen;
            } else {
                *chosen = *pad;
            }
        }
    }
}

impl Service for FRandomOt {
    const HELPER: Helper = Helper::RANDOM_OT;

    fn answer(&mut self, calls: ByEnd, _: &mut Outbox) -> Result<ByEnd, Fault> {
        let mut replies = ByEnd::new();
        for &end in calls.keys().filter(|end| end.me < end.peer) {
            let (Some(mut low), Some(mut high)) =
                (self.draw(end, &calls), self.draw(end.opposite(), &calls))
            else {
                continue;
            };
            Self::connect(&mut low, &mut high, self.corrupt.contains(end.peer));
            Self::connect(&mut high, &mut low, self.corrupt.contains(end.me));
            low.prf_key = self.tape.of(end.me).of(end.peer).at("key").bytes();
            high.prf_key = low.prf_key;
            replies.insert(end, low.encoded().bytes);
            replies.insert(end.opposite(), high.encoded().bytes);
        }
        Ok(replies)
    }
}
