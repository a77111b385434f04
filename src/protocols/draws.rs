//! Everything that a party or a client draws at random. Each draw has a stream of its own, for each
//! peer where there is one, so that a simulation can watch, fix or repeat any one of them.

use crate::uc::Tape;
use rand_core::Rng;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Draw {
    /// The randomness for MP-SPDZ or F_ROT
    Computation,
    /// The half of the PRF key
    PrfHalf,
    /// The base OTs' secret s
    BaseSender,
    /// The base OTs' secrets t
    BaseReceiver,
    /// The digits of Δ
    OtDigits,
    /// The roots of the OT extension's trees
    OtRoots,
    /// The random choices u
    OtChoices,
    /// The spare block of u
    SpareBlock,
    /// The OT check's challenge
    OtChallenge,
    /// The random rows x
    Rows,
    /// The spare row
    SpareRow,
    /// The mask of the outer product's check
    Mask,
    /// The roots of the digit trees
    DigitRoots,
    /// The digit check's challenge
    DigitChallenge,
    /// The seed of ρ
    Combination,
    /// The roots of the DPFs
    Roots,
    /// The part of the coin
    Coin,
    /// The ElGamal key
    ElGamalKey,
    /// The coins of the encryptions of A and B and of their proofs
    ClaimCoins,
    /// The coins of the encryption of Z and of its proof
    KeySumCoins,
    /// The puzzle's mask
    PuzzleMask,
    /// The puzzle's blind
    PuzzleBlind,
    /// The coins of the puzzle's encryption and of its proof
    PuzzleCoins,
    /// The seeds of the noise
    Seeds,
    /// The DKG's polynomial
    Polynomial,
    /// The nonce of the DKG's proof
    KeyProofNonce,
    /// The nonce of the DKG's commitment
    CommitmentNonce,
    /// The blinding s′
    Blinding,
    /// The nonces of the blind request's proof
    BlindNonces,
    /// The base OTs' points that are not chosen
    BaseDecoys,
    /// The part of the ring's coin
    RingCoin,
}

pub type Stream = Box<dyn Rng>;

type Open = Rc<dyn Fn(Draw, &Tape) -> Stream>;

/// Where draws come from.
#[derive(Clone)]
pub struct Draws {
    /// Picks the tape for a draw, given the part of the party's own that is for it alone.
    pub pick: Rc<dyn Fn(Draw, Tape) -> Tape>,
    pub open: Open,
}

impl Draws {
    pub fn fair() -> Self {
        Self {
            pick: Rc::new(|_, tape| tape),
            open: Rc::new(|_, tape| Box::new(tape.rng())),
        }
    }

    pub fn stream(&self, draw: Draw, tape: Tape) -> Stream {
        (self.open)(draw, &(self.pick)(draw, tape))
    }
}
