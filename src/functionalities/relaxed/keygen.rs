//! The relaxed F_KG: the key's polynomial is the adversary's, plus a secret random one.
//!
//! The adversary is bound before it sees anything, so the key is uniform unless it aborts.

use crate::{
    crypto::{
        fixed_base::G2,
        shamir::{evaluate, evaluate_in_exponent},
    },
    protocols::interfaces::{
        Body, Cause, Frame, Influence, Interface::KeyGen, KeyShare, Leakage, Outbox, Port,
    },
    uc::{Abort, ByParty, Committee, Fault, Node, PartyId, PartySet, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;

/// The box's own polynomial.
pub struct Addend {
    /// In the exponent, the constant first.
    pub coefficients: Vec<G2Projective>,
    /// Every party's point of it.
    pub points: ByParty<Scalar>,
}

/// Draws the addend, given the adversary's polynomial.
type Draw = Box<dyn Fn(&[G2Projective]) -> Addend>;

struct Polynomials {
    adversarys: Vec<G2Projective>,
    own: Addend,
}

pub struct RelaxedKeyGen {
    committee: Committee,
    corrupt: PartySet,
    draw: Draw,
    /// Who waits for an output, and at which port.
    callers: ByParty<Port>,
    polynomials: Option<Polynomials>,
}

impl RelaxedKeyGen {
    pub fn new(committee: Committee, corrupt: PartySet, tape: Tape) -> Self {
        Self::adding(committee, corrupt, move |_| {
            let mut rng = tape.rng();
            let secret: Vec<_> = (0..committee.threshold())
                .map(|_| Scalar::random(&mut rng))
                .collect();
            let point = |party: PartyId| (party, evaluate(&secret, party.number()));
            Addend {
                coefficients: secret.iter().map(|x| G2.times_public(x)).collect(),
                points: committee.all().iter().map(point).collect(),
            }
        })
    }

    /// For a simulator, which must hit a public key that it was given.
    pub fn adding(
        committee: Committee,
        corrupt: PartySet,
        draw: impl Fn(&[G2Projective]) -> Addend + 'static,
    ) -> Self {
        Self {
            committee,
            corrupt,
            draw: Box::new(draw),
            callers: ByParty::new(),
            polynomials: None,
        }
    }

    fn bind(&mut self, adversarys: Vec<G2Projective>, out: &mut Outbox) {
        if self.polynomials.is_some() || adversarys.len() != self.committee.threshold() {
            return;
        }
        let own = (self.draw)(&adversarys);
        let shown = Leakage::Addend {
            coefficients: own.coefficients.clone(),
            points: self
                .corrupt
                .iter()
                .map(|party| (party, own.points[&party]))
                .collect(),
        };
        out.send(KeyGen.backdoor(), Port::Adversary, Body::Leakage(shown));
        self.polynomials = Some(Polynomials { adversarys, own });
    }

    /// `None` unless `point` is the party's point of the adversary's polynomial.
    fn key(&self, party: PartyId, point: Scalar) -> Option<KeyShare> {
        let Polynomials { adversarys, own } = self.polynomials.as_ref()?;
        let matches = G2.times_public(&point) == evaluate_in_exponent(adversarys, party.number());
        let public =
            |x| evaluate_in_exponent(adversarys, x) + evaluate_in_exponent(&own.coefficients, x);
        matches.then(|| KeyShare {
            secret: point + own.points[&party],
            public_key: public(0),
            public_shares: self
                .committee
                .all()
                .iter()
                .map(|party| public(party.number()))
                .collect(),
        })
    }

    fn answer(&mut self, party: PartyId, output: Body, out: &mut Outbox) {
        if let Some(caller) = self.callers.remove(&party) {
            out.send(KeyGen.of(party), caller, output);
        }
    }
}

impl Node<Body> for RelaxedKeyGen {
    fn ports(&self) -> Vec<Port> {
        KeyGen.ports(self.committee.all().minus(self.corrupt))
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.to, frame.body) {
            (Port::Party(_, party), Body::Init) => {
                self.callers.insert(party, frame.from);
                out.send(
                    KeyGen.backdoor(),
                    Port::Adversary,
                    Body::Leakage(Leakage::Asked(party)),
                );
            }
            (Port::Backdoor(_), Body::Influence(influence)) => match influence {
                Influence::Polynomial(coefficients) => self.bind(coefficients, out),
                Influence::Point(party, point) => {
                    let output = match self.key(party, point) {
                        Some(key) => Body::Key(key.into()),
                        None => Body::Abort(Abort::new(Cause::BadShare, KeyGen)),
                    };
                    self.answer(party, output, out);
                }
                Influence::Stop(party, abort) => self.answer(party, Body::Abort(abort), out),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }
}
