//! Either form of F_KG, for a public key whose secret key S2 does not know.

use crate::{
    crypto::shamir::{self, evaluate_in_exponent, interpolate},
    functionalities::relaxed::Addend,
    protocols::interfaces::KeyShare,
    statements::bbs::terms::Model,
    uc::{ByParty, Committee, PartyId, PartySet, Tape},
};
use blstrs::{G2Projective, Scalar};
use group::Group;

pub struct Sharing {
    pub committee: Committee,
    pub public_key: G2Projective,
    pub dummies: Tape,
    pub model: Model,
}

impl Sharing {
    /// The points that fix the key's polynomial: pk at 0, and `public_share` of each of `known`.
    fn points(
        &self,
        known: PartySet,
        public_share: impl Fn(PartyId) -> G2Projective,
    ) -> Vec<(u8, G2Projective)> {
        // The paper assumes t − 1 corruptions. With fewer, dummy shares must make up the number, or
        // the degree comes out low.
        let padding = match self.model {
            Model::Repaired => self.committee.threshold() - 1 - known.len(),
            Model::Printed => 0,
        };
        let others = self.committee.all().minus(known);
        (known.iter().chain(others.iter().take(padding)))
            .map(|party| (party.number(), public_share(party)))
            .chain([(0, self.public_key)])
            .collect()
    }

    /// Steps 1 and 2: take the adversary's shares, and interpolate the others in the exponent.
    pub fn through(&self, chosen: &ByParty<Scalar>) -> ByParty<KeyShare> {
        let all = self.committee.all();
        let secret = |party: PartyId| {
            chosen
                .get(&party)
                .copied()
                .unwrap_or_else(|| self.dummies.of(party).scalar())
        };
        let points = self.points(chosen.keys().copied().collect(), |party| {
            G2Projective::generator() * secret(party)
        });
        let public_shares: Vec<_> = all
            .iter()
            .map(|party| interpolate(&points, party.number()))
            .collect();
        let output = |party| KeyShare {
            secret: secret(party),
            public_key: self.public_key,
            public_shares: public_shares.clone(),
        };
        all.iter().map(|party| (party, output(party))).collect()
    }

    /// What to add to the adversary's polynomial to hit pk. The corrupt parties' points are true.
    pub fn addend(&self, corrupt: PartySet, adversarys: &[G2Projective]) -> Addend {
        let point = |party: PartyId| self.dummies.of(party).scalar();
        let public_share = |party: PartyId| {
            evaluate_in_exponent(adversarys, party.number())
                + G2Projective::generator() * point(party)
        };
        let mut sum = shamir::coefficients(&self.points(corrupt, public_share));
        sum.resize(adversarys.len(), G2Projective::identity());
        Addend {
            coefficients: sum
                .iter()
                .zip(adversarys)
                .map(|(sum, theirs)| sum - theirs)
                .collect(),
            points: self
                .committee
                .all()
                .iter()
                .map(|party| (party, point(party)))
                .collect(),
        }
    }
}
