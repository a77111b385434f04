//! F_zero: tells each pair whether its key equation holds, and nothing else.
//!
//! First every party binds itself to one A, one B and its key share. Only then does the box draw μ
//! and λ. Then each pair gives its two Z, and learns whether, for i < j,
//!
//! Z_i + Z_j = A_i·(B_j + μ·sk_j) + λ·A_j·(B_i + μ·sk_i).

use crate::{
    crypto::{codec::decode_with, fields::Fields, fixed_base::G2},
    protocols::interfaces::{
        Binding, Bound, ByEnd, Challenges, End, KeySum, Outbox, Service, Tested,
    },
    uc::{ByParty, Fault, Helper, PartyId, PartySet, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use group::Group;

pub struct FZero {
    all: PartySet,
    challenges: Challenges,
    /// Empty until the first round of calls.
    bindings: ByParty<Binding>,
}

impl FZero {
    pub fn new(all: PartySet, tape: &Tape) -> Self {
        let [mu, lambda] = ["mu", "lambda"].map(|name| tape.at(name).scalar());
        Self {
            all,
            challenges: Challenges { mu, lambda },
            bindings: ByParty::new(),
        }
    }

    /// For a simulator that plays this box.
    pub fn challenges(&self) -> Challenges {
        self.challenges
    }

    /// Likewise.
    pub fn binding(&self, party: PartyId) -> Option<&Binding> {
        self.bindings.get(&party)
    }

    /// Of a party's calls, the first that decodes counts for all its peers.
    fn bind(&mut self, calls: &ByEnd) -> ByEnd {
        let shape = Binding {
            coin: [0; 32],
            a: Scalar::ZERO,
            b: Scalar::ZERO,
            key_share: Scalar::ZERO,
            public_shares: vec![G2Projective::identity(); self.all.len()],
        };
        for (end, call) in calls {
            if let Ok(binding) = decode_with(call, |reader| shape.read_like(reader)) {
                self.bindings.entry(end.me).or_insert(binding);
            }
        }

        let reply = |&end: &End| {
            let own = self.bindings.get(&end.me)?;
            let bound = Bound {
                agreed: vec![own.coin == self.bindings.get(&end.peer)?.coin],
                challenges: self.challenges,
            };
            Some((end, bound.encoded().bytes))
        };
        calls.keys().filter_map(reply).collect()
    }

    fn test(&self, End { me, peer }: End, calls: &ByEnd) -> Option<bool> {
        let z = |me, peer| {
            let shape = KeySum { z: Scalar::ZERO };
            let sum = decode_with(calls.get(&End { me, peer })?, |reader| {
                shape.read_like(reader)
            });
            Some(sum.ok()?.z)
        };
        let product = |i: PartyId, j: PartyId| {
            let [owner, other] = [i, j].map(|party| self.bindings.get(&party));
            let factor = other?.b + self.challenges.mu * other?.key_share;
            Some(self.challenges.weight(i, j) * owner?.a * factor)
        };
        let balanced = z(me, peer)? + z(peer, me)? == product(me, peer)? + product(peer, me)?;

        // A key share counts only if the peer's list of public shares vouches for it.
        let vouched = |i: PartyId, j: PartyId| {
            let public_share = G2.times_public(&self.bindings[&i].key_share);
            self.bindings[&j].public_shares[i.index()] == public_share
        };
        Some(balanced && vouched(me, peer) && vouched(peer, me))
    }
}

impl Service for FZero {
    const HELPER: Helper = Helper::ZERO_TEST;

    fn answer(&mut self, calls: ByEnd, _: &mut Outbox) -> Result<ByEnd, Fault> {
        if self.bindings.is_empty() {
            return Ok(self.bind(&calls));
        }
        let reply = |&end: &End| {
            let holds = vec![self.test(end, &calls)?];
            Some((end, Tested { holds }.encoded().bytes))
        };
        Ok(calls.keys().filter_map(reply).collect())
    }
}
