//! Everything that a party or a client draws at random. Each draw has a stream of its own, for each
//! peer where there is one, so that a simulation can watch, fix or repeat any one of them.

use crate::uc::Tape;
use rand_core::Rng;
use std::rc::Rc;

/// A draw's number labels its stream, so saved scenarios depend on it. A new draw takes a new number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Draw {
    /// The randomness for MP-SPDZ or F_ROT
    Computation = 0,
    /// The half of the PRF key
    PrfHalf = 1,
    /// The base OTs' secret s
    BaseSender = 2,
    /// The base OTs' secrets t
    BaseReceiver = 3,
    /// The digits of Δ
    OtDigits = 4,
    /// The roots of the OT extension's trees
    OtRoots = 5,
    /// The random choices u
    OtChoices = 6,
    /// The spare block of u
    SpareBlock = 7,
    /// The OT check's challenge
    OtChallenge = 8,
    /// The random rows x
    Rows = 9,
    /// The spare row
    SpareRow = 10,
    /// The mask of the outer product's check
    Mask = 11,
    /// The roots of the digit trees
    DigitRoots = 12,
    /// The digit check's challenge
    DigitChallenge = 13,
    /// The seed of ρ
    Combination = 14,
    /// The roots of the DPFs
    Roots = 15,
    /// The part of the coin
    Coin = 16,
    /// The ElGamal key
    ElGamalKey = 17,
    /// The coins of the encryptions of A and B and of their proofs
    ClaimCoins = 18,
    /// The coins of the encryption of Z and of its proof
    KeySumCoins = 19,
    /// The puzzle's mask
    PuzzleMask = 20,
    /// The puzzle's blind
    PuzzleBlind = 21,
    /// The coins of the puzzle's encryption and of its proof
    PuzzleCoins = 22,
    /// The seeds of the noise
    Seeds = 23,
    /// The DKG's polynomial
    Polynomial = 24,
    /// The nonce of the DKG's proof
    KeyProofNonce = 25,
    /// The nonce of the DKG's commitment
    CommitmentNonce = 26,
    /// The blinding s′
    Blinding = 27,
    /// The nonces of the blind request's proof
    BlindNonces = 28,
    /// The base OTs' points that are not chosen
    BaseDecoys = 29,
    /// The part of the ring's coin
    RingCoin = 30,
}

impl Draw {
    pub fn label(self) -> u32 {
        self as u32
    }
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
