//! The random oracle of a model.

use super::{
    data::{Data, encode},
    network::Network,
};
use crate::crypto::{fields::Encoded, hash::Oracle};
use blstrs::{G1Projective, Scalar};
use std::rc::Rc;

/// The 32 bytes of a hash.
pub type Digest = [u8; 32];

/// A question to the random oracle, which is not asked until its answer is taken.
#[derive(Clone)]
#[must_use]
pub struct Hash {
    pub(crate) oracle: Oracle,
    inputs: Vec<Encoded>,
    network: Rc<Network>,
}

impl Hash {
    pub(crate) fn new(network: &Rc<Network>, purpose: &str, path: &str) -> Self {
        let oracle = Oracle::new(purpose).watched_by("a model", Some(&network.watch));
        Self {
            oracle: oracle.bytes(path.as_bytes()),
            inputs: Vec::new(),
            network: Rc::clone(network),
        }
    }

    /// Adds an input.
    pub fn with(mut self, input: &impl Data) -> Self {
        let input = encode(input);
        // With the lengths, no entry can pass from one list to the next unnoticed.
        let lengths: Vec<u8> = input
            .fields
            .iter()
            .flat_map(|field| (field.count as u64).to_be_bytes())
            .collect();
        self.oracle = self.oracle.bytes(&lengths).bytes(&input.bytes);
        self.inputs.push(input);
        self
    }

    /// The answer as 32 bytes.
    pub fn digest(self) -> Digest {
        self.oracle.fixed().unwrap_or_else(|| {
            let digest = self.oracle.digest();
            self.network
                .preimages
                .borrow_mut()
                .insert(digest, self.inputs);
            digest
        })
    }

    /// The answer as a scalar.
    pub fn scalar(self) -> Scalar {
        self.oracle.fixed().unwrap_or_else(|| self.oracle.scalar())
    }

    /// The answer as a point whose logarithm nobody knows.
    pub fn point(self) -> G1Projective {
        self.oracle.point()
    }
}

/// A form of a [`struct@Hash`]'s answer: a [`Digest`], a `Scalar` or a `G1Projective`.
pub trait Answer: Data {}
impl Answer for Digest {}
impl Answer for Scalar {}
impl Answer for G1Projective {}
impl Answer for Encoded {}
