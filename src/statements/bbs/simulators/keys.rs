//! The DKG's simulator, against the relaxed F_KG.
//!
//! It runs the honest parties, all but one with dealings of its own. It reads the corrupt dealings
//! off the adversary's queries to the random oracle, and gives F_KG the sum of all these. The last
//! honest party, the *pivot*, then deals F_KG's polynomial, of which the simulator knows only the
//! exponents and the corrupt parties' points. The oracle is programmed to make that fit the
//! pivot's commitment and proof.

use super::{
    briefing::Briefing,
    switch::{Switch, tell},
};
use crate::{
    crypto::{
        codec::decode_with,
        fields::{Counted, Fields},
        hash::Oracle,
        watch::Watch,
    },
    protocols::{
        dkg::{COMMITMENT, Dealer, Dealing, Opening, Proof},
        draws::Draws,
        interfaces::{
            Body, Cause, Frame, Influence, Interface::KeyGen, Leakage, Port, Router, Session,
        },
    },
    uc::{ByParty, Conduct, Fault, Opponent, PartyId, Seat, Tape},
};
use blstrs::{G2Projective, Scalar};
use group::Group;
use std::{cell::RefCell, rc::Rc};

struct Pivot {
    party: PartyId,
    /// A dummy, until F_KG has spoken.
    opening: RefCell<Opening>,
    /// The corrupt parties'. An honest party's share is zero, and F_KG adds the true one.
    shares: RefCell<ByParty<Scalar>>,
}

impl Dealer for Pivot {
    fn opening(&self) -> Opening {
        self.opening.borrow().clone()
    }

    fn share(&self, recipient: PartyId) -> Scalar {
        self.shares
            .borrow()
            .get(&recipient)
            .copied()
            .unwrap_or_default()
    }
}

pub struct KeySimulator<A> {
    adversary: A,
    /// With the oracle that the adversary has too.
    session: Session,
    oracle: Watch,
    tape: Tape,
    copy: Router,
    pivot: Rc<Pivot>,
    /// Of the other honest parties.
    dummies: Vec<Opening>,
    /// The first message from each corrupt party to the pivot.
    commitments: ByParty<Vec<u8>>,
    /// Whether the pivot's first round is the current one.
    committing: bool,
}

impl<A: Opponent<Body>> KeySimulator<A> {
    pub fn new(briefing: &Briefing, oracle: &Watch, tape: Tape, adversary: A) -> Self {
        let session = briefing.tables.session().watched_by(oracle);
        let threshold = session.committee.threshold();
        let deal =
            |party| Dealing::new(&session, party, threshold, &Draws::fair(), &tape.of(party));
        let first = briefing
            .honest()
            .iter()
            .next()
            .expect("fewer than t parties are corrupt");
        let pivot = Rc::new(Pivot {
            party: first,
            opening: deal(first).opening().into(),
            shares: RefCell::default(),
        });

        let mut copy = Router::new(briefing.pen.clone());
        let mut dummies = Vec::new();
        for party in briefing.honest().iter() {
            let mut generation = briefing.rules.generation(party, &session, &tape);
            generation.conduct = Conduct::overlooking(move |abort| {
                abort.cause == Cause::BadShare && abort.culprit == Some(first)
            });
            generation.dealer = Some(if party == first {
                pivot.clone()
            } else {
                let dealing = deal(party);
                dummies.push(dealing.opening());
                Rc::new(dealing)
            });
            copy.host(generation.keys());
        }
        Self {
            adversary,
            session,
            oracle: oracle.clone(),
            tape,
            copy,
            pivot,
            dummies,
            commitments: ByParty::new(),
            committing: false,
        }
    }

    /// `None` if the adversary cannot open this commitment, in which case the honest parties abort.
    fn extract(&self, commitment: &[u8]) -> Option<Opening> {
        let query = self.oracle.preimage(commitment.try_into().ok()?)?;
        let opening = query
            .inputs
            .last()
            .filter(|_| query.purpose == COMMITMENT)?;
        decode_with(opening, |reader| self.pivot.opening().read_like(reader)).ok()
    }

    /// Every dealing but the pivot's, summed.
    fn others_polynomial(&self) -> Vec<G2Projective> {
        let extracted = self
            .commitments
            .values()
            .filter_map(|commitment| self.extract(commitment));
        let mut sum = vec![G2Projective::identity(); self.session.committee.threshold()];
        for opening in extracted.chain(self.dummies.iter().cloned()) {
            for (sum, coefficient) in sum.iter_mut().zip(opening.coefficients()) {
                *sum += coefficient;
            }
        }
        sum
    }

    /// Has the pivot deal F_KG's polynomial. The proof is simulated: its challenge comes first.
    fn equivocate(&self, coefficients: Vec<G2Projective>, points: ByParty<Scalar>) {
        let Pivot {
            party,
            opening,
            shares,
        } = &*self.pivot;
        let challenge = Oracle::new("simulated challenge").with(&self.tape.at("challenge").bytes());
        let dummy = opening.borrow().clone();
        let dealt = Opening {
            coefficients: Counted(coefficients),
            proof: Proof {
                challenge: challenge.scalar(),
                response: self.tape.at("response").scalar(),
            },
            nonce: dummy.nonce,
        };
        if let Some(query) = dealt.proof_query(&self.session, *party) {
            query.program(&challenge);
        }
        dealt
            .commitment(&self.session, *party)
            .program(&dummy.commitment(&self.session, *party));
        opening.replace(dealt);
        shares.replace(points);
    }

    fn with_adversary(
        &mut self,
        outer: &mut dyn Seat<Body>,
        act: impl FnOnce(&mut A, &mut dyn Seat<Body>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let look = |frame: &Frame| {
            if let (Port::Party(_, sender), Body::Packet(packet)) = (frame.from, &frame.body)
                && frame.to == KeyGen.of(self.pivot.party)
            {
                self.commitments
                    .entry(sender)
                    .or_insert_with(|| packet.content.bytes.clone());
            }
        };
        act(
            &mut self.adversary,
            &mut Switch {
                own: KeyGen,
                copy: &mut self.copy,
                outer,
                look,
            },
        )
    }

    /// Passes on what the copy has produced: messages to the adversary, and results to F_KG.
    fn pass_on(&mut self, outer: &mut dyn Seat<Body>) -> Result<(), Fault> {
        while let Some(frame) = self.copy.next_leaving() {
            match (frame.from, &frame.body) {
                // The copy's share lacks only the pivot's part.
                (Port::Party(_, party), Body::Key(key)) => {
                    tell(outer, KeyGen, Influence::Point(party, key.secret))?
                }
                (Port::Party(_, party), &Body::Abort(abort)) => {
                    tell(outer, KeyGen, Influence::Stop(party, abort))?
                }
                _ => {
                    self.with_adversary(outer, |adversary, seat| adversary.receive(frame, seat))?
                }
            }
        }
        Ok(())
    }
}

impl<A: Opponent<Body>> Opponent<Body> for KeySimulator<A> {
    fn receive(&mut self, frame: Frame, outer: &mut dyn Seat<Body>) -> Result<(), Fault> {
        match frame.body {
            Body::Leakage(Leakage::Asked(party)) => {
                self.committing = true;
                self.copy
                    .input(Frame::input(KeyGen.of(party), Body::Init))?;
            }
            Body::Leakage(Leakage::Addend {
                coefficients,
                points,
            }) => self.equivocate(coefficients, points),
            _ => self.with_adversary(outer, |adversary, seat| adversary.receive(frame, seat))?,
        }
        self.pass_on(outer)
    }

    fn last_move(&mut self, outer: &mut dyn Seat<Body>) -> Result<(), Fault> {
        self.with_adversary(outer, A::last_move)?;
        if std::mem::take(&mut self.committing) {
            tell(
                outer,
                KeyGen,
                Influence::Polynomial(self.others_polynomial()),
            )?;
        }
        self.copy.end_round()?;
        self.pass_on(outer)
    }
}
