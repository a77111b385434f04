//! Either form of F_KG, for a public key whose secret key S2 does not know.

use crate::{
    crypto::{
        fixed_base::G2,
        point::Point,
        shamir::{self, evaluate_in_exponent, interpolate},
    },
    functionalities::relaxed::Addend,
    protocols::interfaces::KeyShare,
    statements::bbs::terms::Model,
    uc::{ByParty, Committee, PartyId, PartySet, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use group::Group;

pub struct Sharing {
    pub committee: Committee,
    pub public_key: G2Projective,
    pub dummies: Tape,
    pub model: Model,
}

impl Sharing {
    /// The points that fix a polynomial as those of the key's do: one at 0, and one for each of `known`.
    fn points<T>(&self, known: PartySet, at_zero: T, at: impl Fn(PartyId) -> T) -> Vec<(u8, T)> {
        // The paper assumes t − 1 corruptions. With fewer, dummy shares must make up the number, or
        // the degree comes out low.
        let padding = match self.model {
            Model::Repaired => self.committee.threshold() - 1 - known.len(),
            Model::Printed => 0,
        };
        let others = self.committee.all().minus(known);
        (known.iter().chain(others.iter().take(padding)))
            .map(|party| (party.number(), at(party)))
            .chain([(0, at_zero)])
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
        // The key's polynomial is `known` + sk·`unit`.
        let known = self.points(chosen.keys().copied().collect(), Scalar::ZERO, secret);
        let unit = self.points(chosen.keys().copied().collect(), Scalar::ONE, |_| {
            Scalar::ZERO
        });
        let public_share = |party: PartyId| {
            let [known, unit] = [&known, &unit].map(|points| interpolate(points, party.number()));
            let of_key = (unit != Scalar::ZERO).then(|| self.public_key.times(&unit));
            of_key
                .iter()
                .fold(G2.times_public(&known), |sum, part| sum + part)
        };
        let public_shares: Vec<_> = all.iter().map(public_share).collect();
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
            evaluate_in_exponent(adversarys, party.number()) + G2.times_public(&point(party))
        };
        let mut sum = shamir::coefficients(&self.points(corrupt, self.public_key, public_share));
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
