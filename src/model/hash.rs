//! The random oracle of a model.

use super::{
    data::{Data, encode},
    network::{Actor, Network},
};
use crate::crypto::{fields::Encoded, hash::Oracle};
use blstrs::{G1Projective, Scalar};
use std::rc::Rc;

const MOST_ANSWERS_KEPT: usize = 16;

/// The 32 bytes of a hash.
pub type Digest = [u8; 32];

/// A question to the random oracle, which is not asked until its answer is taken.
#[derive(Clone)]
#[must_use]
pub struct Hash {
    pub(crate) oracle: Oracle,
    inputs: Vec<Encoded>,
    network: Rc<Network>,
    /// A corrupt party, whose answers are part of the adversary's view.
    pub(super) witness: Option<Rc<Actor>>,
}

impl Hash {
    pub(crate) fn new(network: &Rc<Network>, purpose: &str, path: &str) -> Self {
        let oracle = Oracle::new(purpose).watched_by("a model", Some(&network.watch));
        Self {
            oracle: oracle.bytes(path.as_bytes()),
            inputs: Vec::new(),
            network: Rc::clone(network),
            witness: None,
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
        let digest = self.oracle.fixed().unwrap_or_else(|| {
            let digest = self.oracle.digest();
            self.network
                .preimages
                .borrow_mut()
                .insert(digest, self.inputs.clone());
            digest
        });
        self.seen(digest)
    }

    /// The answer as a scalar.
    pub fn scalar(self) -> Scalar {
        self.seen(self.oracle.fixed().unwrap_or_else(|| self.oracle.scalar()))
    }

    /// The answer as a point whose logarithm nobody knows.
    pub fn point(self) -> G1Projective {
        self.seen(self.oracle.point())
    }

    fn seen<T: Data>(&self, answer: T) -> T {
        for mut answers in self.witness.iter().map(|actor| actor.answers.borrow_mut()) {
            if answers.len() < MOST_ANSWERS_KEPT {
                answers.push(encode(&answer));
            }
        }
        answer
    }
}

/// A form of a [`struct@Hash`]'s answer: a [`Digest`], a `Scalar` or a `G1Projective`.
pub trait Answer: Data {}
impl Answer for Digest {}
impl Answer for Scalar {}
impl Answer for G1Projective {}
impl Answer for Encoded {}
