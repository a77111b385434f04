//! Randomness addressed by label, so that one more draw in one place moves no other.

use super::{fault::Fault, party::PartyId};
use crate::crypto::{
    codec::Wire,
    hash::{Digest, Oracle},
};
use blstrs::Scalar;
use rand_chacha::ChaCha20Rng;
use zeroize::ZeroizeOnDrop;

/// A tree of independent random streams.
#[derive(Clone, ZeroizeOnDrop)]
pub struct Tape(Digest);

impl Tape {
    /// For simulations: anyone who knows the seed knows every secret.
    pub fn from_seed(seed: u64) -> Self {
        Self(Oracle::new("tape from seed").with(&seed).digest())
    }

    /// For a party that keeps its secret in a file between two steps.
    pub fn from_secret(secret: &Digest) -> Self {
        Self(*secret)
    }

    pub fn from_os() -> Result<Self, Fault> {
        let mut tape = Self([0; 32]);
        getrandom::fill(&mut tape.0)
            .map_err(|error| Fault(format!("the operating system gave no randomness: {error}")))?;
        Ok(tape)
    }

    pub fn at(&self, label: &str) -> Self {
        Self(
            self.oracle("labelled tape")
                .bytes(label.as_bytes())
                .digest(),
        )
    }

    pub fn numbered(&self, label: &impl Wire) -> Self {
        Self(self.oracle("numbered tape").with(label).digest())
    }

    pub fn of(&self, party: PartyId) -> Self {
        self.numbered(&party.label())
    }

    pub fn rng(&self) -> ChaCha20Rng {
        self.oracle("tape stream").rng()
    }

    pub fn scalar(&self) -> Scalar {
        self.oracle("tape scalar").scalar()
    }

    pub fn bytes(&self) -> Digest {
        self.oracle("tape bytes").digest()
    }

    fn oracle(&self, purpose: &'static str) -> Oracle {
        Oracle::new(purpose).with(&self.0)
    }
}
