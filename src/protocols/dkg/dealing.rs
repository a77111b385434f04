//! One dealer's Feldman sharing, and what a recipient checks of it.

use crate::{
    crypto::{
        dpf::random_bytes,
        fields::{Counted, Fields, message},
        fixed_base::G2,
        hash::{Digest, Oracle},
        point::Point,
        shamir,
    },
    protocols::{
        draws::{Draw, Draws},
        interfaces::{Cause, Session, Stage},
    },
    uc::{Abort, Link, PartyId, Tag, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use zeroize::Zeroizing;

pub const REVEAL: Tag = Stage::Keygen.tag("reveal");

message! {
    /// A Schnorr proof that the dealer knows f(0).
    pub struct Proof {
        pub challenge: Scalar,
        pub response: Scalar,
    }
}

message! {
    /// The public part of a dealing.
    pub struct Opening {
        /// g2 to each coefficient of f, the constant first.
        pub coefficients: Counted<G2Projective>,
        pub proof: Proof,
        /// Keeps the commitment hiding.
        pub nonce: Digest,
    }
}

message! {
    /// What a dealer sends party j once every dealer is bound.
    pub struct Reveal {
        pub opening: Opening,
        /// f(j).
        pub share: Scalar,
    }
}

/// The purpose of the commitments' oracle. Its last input is the opening.
pub const COMMITMENT: &str = "DKG commitment";

pub const PROOF: &str = "DKG proof";

impl Opening {
    /// It names the session and the dealer, so nobody else can open a copy of it.
    pub fn commitment(&self, session: &Session, dealer: PartyId) -> Oracle {
        session
            .oracle(COMMITMENT)
            .with(&dealer.label())
            .bytes(&self.encoded().bytes)
    }

    pub fn coefficients(&self) -> &[G2Projective] {
        &self.coefficients.0
    }

    /// The query whose answer must be the proof's challenge. `None` if there is no f(0).
    pub fn proof_query(&self, session: &Session, dealer: PartyId) -> Option<Oracle> {
        let constant = *self.coefficients().first()?;
        let announcement =
            G2.times_public(&self.proof.response) - constant.times(&self.proof.challenge);
        Some(proof_query(session, dealer, constant, announcement))
    }
}

impl Reveal {
    /// Whether this party may accept it from the link's peer, who has sent `commitment`.
    pub fn check(
        &self,
        link: Link<'_>,
        session: &Session,
        commitment: &Digest,
    ) -> Result<(), Abort> {
        let Self { opening, share } = self;
        let opens = opening.commitment(session, link.peer).digest() == *commitment;
        link.require(opens, Cause::BadOpening, REVEAL)?;

        // One coefficient more would raise the threshold unnoticed.
        let has_degree = opening.coefficients().len() == session.committee.threshold();
        link.require(has_degree, Cause::WrongDegree, REVEAL)?;

        let challenge = opening
            .proof_query(session, link.peer)
            .map(|query| query.scalar());
        link.require(
            challenge == Some(opening.proof.challenge),
            Cause::BadProof,
            REVEAL,
        )?;

        // Feldman's check: g2^f(j) = Π_k C_k^(j^k).
        let expected = shamir::evaluate_in_exponent(opening.coefficients(), link.me().number());
        link.require(G2.times_secret(share) == expected, Cause::BadShare, REVEAL)
    }
}

/// What a party deals. A simulator decides that only after the commitments.
pub trait Dealer {
    fn opening(&self) -> Opening;
    fn share(&self, recipient: PartyId) -> Scalar;
}

/// One party's random polynomial f.
pub struct Dealing {
    polynomial: Zeroizing<Vec<Scalar>>,
    opening: Opening,
}

impl Dealing {
    /// An honest dealer has t coefficients.
    pub fn new(
        session: &Session,
        dealer: PartyId,
        coefficients: usize,
        draws: &Draws,
        tape: &Tape,
    ) -> Self {
        let mut rng = draws.stream(Draw::Polynomial, tape.clone());
        let polynomial: Zeroizing<Vec<Scalar>> = Zeroizing::new(
            (0..coefficients)
                .map(|_| Scalar::random(&mut rng))
                .collect(),
        );
        let coefficients: Vec<_> = polynomial
            .iter()
            .map(|secret| G2.times_secret(secret))
            .collect();

        let blind = Zeroizing::new(Scalar::random(
            &mut draws.stream(Draw::KeyProofNonce, tape.at("proof")),
        ));
        let challenge =
            proof_query(session, dealer, coefficients[0], G2.times_secret(&blind)).scalar();
        let response = *blind + challenge * polynomial[0];

        let opening = Opening {
            coefficients: Counted(coefficients),
            proof: Proof {
                challenge,
                response,
            },
            nonce: random_bytes(&mut draws.stream(Draw::CommitmentNonce, tape.at("nonce"))),
        };
        Self {
            polynomial,
            opening,
        }
    }
}

impl Dealer for Dealing {
    fn opening(&self) -> Opening {
        self.opening.clone()
    }

    fn share(&self, recipient: PartyId) -> Scalar {
        shamir::evaluate(&self.polynomial, recipient.number())
    }
}

fn proof_query(
    session: &Session,
    dealer: PartyId,
    constant: G2Projective,
    announcement: G2Projective,
) -> Oracle {
    session
        .oracle(PROOF)
        .with(&dealer.label())
        .with(&(constant, announcement))
}
