//! The adversarial interfaces of the relaxed F_KG and F_Setup, which a protocol can realise.

use super::{correlations::Correlation, sealed::Sealed};
use crate::{
    crypto::pcg::RingCoin,
    uc::{Abort, ByParty, PartyId},
};
use blstrs::{G2Projective, Scalar};
use std::sync::Arc;

/// Each honest party's noise offsets: those of a, then of e, then of s.
pub type Offsets = ByParty<Vec<Vec<usize>>>;

pub type Predicate = Arc<dyn Fn(&Offsets) -> bool + Send + Sync>;

/// From the adversary to a box.
#[derive(Clone)]
pub enum Influence {
    /// F_KG: its part of the key's polynomial, in the exponent.
    Polynomial(Vec<G2Projective>),
    /// F_KG: this party's point of that part. The party then gets its key.
    Point(PartyId, Scalar),
    /// F_Setup: a guess at the honest offsets.
    Guess(Predicate),
    /// F_Setup: the ring's coin, the corrupt parties' vectors, and their shares with each honest party.
    Correlations(RingCoin, Sealed<ByParty<Correlation>>),
    /// F_Setup: this party gets its output.
    Release(PartyId),
    /// This party aborts, whatever the others do.
    Stop(PartyId, Abort),
}

/// From a box to the adversary.
#[derive(Clone)]
pub enum Leakage {
    /// F_KG: this party has asked for a key.
    Asked(PartyId),
    /// F_KG: its own part of the polynomial in the exponent, and the corrupt parties' points of it.
    Addend {
        coefficients: Vec<G2Projective>,
        points: ByParty<Scalar>,
    },
    /// F_Setup: this party has given its input, with this list of public key shares.
    Joined(PartyId, Vec<G2Projective>),
    /// F_Setup: the guess is right.
    Right,
    /// F_Setup: the guess is wrong, so no party will get an output.
    Wrong(Offsets),
}
