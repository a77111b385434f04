//! Random OT from Diffie–Hellman in G1, after Masny and Rindal. Neither side's message depends on the
//! other's, so it takes one round.
//!
//! The receiver sends R_0 and R_1, which define two public keys K_b = R_b·Point(b, R_(1−b)). It can
//! know the secret key of one of them, since whichever R it fixes last changes the other K.

use crate::crypto::{
    dpf::Block,
    fixed_base::{FixedBase, G1},
    hash::Oracle,
    point::Point,
};
use blstrs::{G1Projective, Scalar};
use ff::Field;

use rand_core::Rng;
use rayon::prelude::*;

use subtle::{Choice, ConditionallySelectable};
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// From this many transfers on, a table of the offer's multiples saves more than it costs.
const WORTH_A_TABLE: usize = 16;

/// The oracle Point. Nobody may know the logarithm of its output.
pub type ToPoint = fn(&Oracle) -> G1Projective;

/// What the two ends of one batch of transfers hash with.
pub struct Context {
    /// Names the session, the sender and the receiver.
    pub oracle: Oracle,
    pub to_point: ToPoint,
}

impl Context {
    pub fn point_input(&self, index: usize, b: u8, other: &G1Projective) -> Oracle {
        self.oracle
            .clone()
            .bytes(b"point")
            .with(&(index as u64, b))
            .with(other)
    }

    pub fn point(&self, index: usize, b: u8, other: &G1Projective) -> G1Projective {
        (self.to_point)(&self.point_input(index, b, other))
    }

    /// Key b of a transfer, from K_b^s.
    pub fn key(
        &self,
        index: usize,
        b: u8,
        offer: &G1Projective,
        r: &[G1Projective; 2],
        shared: &G1Projective,
    ) -> Block {
        let oracle = self.oracle.clone().bytes(b"key").with(&(index as u64, b));
        oracle.with(offer).with(&(r[0], r[1])).with(shared).block()
    }
}

#[derive(ZeroizeOnDrop)]
pub struct Sender {
    s: Scalar,
    /// S = g^s.
    #[zeroize(skip)]
    pub offer: G1Projective,
}

impl Sender {
    pub fn new(rng: &mut impl Rng) -> Self {
        let s = Scalar::random(rng);
        let offer = G1.times_secret(&s).normalised();
        Self { s, offer }
    }

    /// Both keys of each transfer.
    pub fn keys(&self, context: &Context, answers: &[[G1Projective; 2]]) -> Vec<[Block; 2]> {
        let keys = |(index, r): (usize, &[G1Projective; 2])| {
            [0, 1].map(|b: u8| {
                let public_key =
                    r[usize::from(b)] + context.point(index, b, &r[usize::from(1 - b)]);
                context.key(index, b, &self.offer, r, &public_key.times(&self.s))
            })
        };
        answers.par_iter().enumerate().map(keys).collect()
    }
}

pub struct Receiver {
    pub choices: Zeroizing<Vec<bool>>,
    /// For each transfer, the t with K_c = g^t.
    secrets: Zeroizing<Vec<Scalar>>,
    /// R_0 and R_1 of each transfer.
    pub answers: Vec<[G1Projective; 2]>,
}

impl Receiver {
    /// One stream is for the secrets t, and the other for the points that are not chosen.
    pub fn new<R: Rng>(context: &Context, choices: Vec<bool>, streams: [R; 2]) -> Self {
        let draw = |mut rng: R| {
            Zeroizing::new(
                choices
                    .iter()
                    .map(|_| Scalar::random(&mut rng))
                    .collect::<Vec<_>>(),
            )
        };
        let [secrets, decoys] = streams.map(draw);

        let answer = |index: usize| {
            let c = u8::from(choices[index]);
            let mut other = G1.times_secret(&decoys[index]).normalised();
            let mut chosen =
                (G1.times_secret(&secrets[index]) - context.point(index, c, &other)).normalised();
            G1Projective::conditional_swap(&mut chosen, &mut other, Choice::from(c));
            [chosen, other]
        };
        Self {
            answers: (0..choices.len()).into_par_iter().map(answer).collect(),
            choices: Zeroizing::new(choices),
            secrets,
        }
    }

    /// The chosen key of each transfer: K_c^s is S^t.
    pub fn keys(&self, context: &Context, offer: &G1Projective) -> Vec<Block> {
        let table = (self.answers.len() >= WORTH_A_TABLE).then(|| FixedBase::new(*offer));
        let key = |index: usize| {
            let secret = &self.secrets[index];
            let shared = table
                .as_ref()
                .map_or_else(|| offer.times(secret), |table| table.times_secret(secret));
            context.key(
                index,
                self.choices[index].into(),
                offer,
                &self.answers[index],
                &shared,
            )
        };
        (0..self.answers.len()).into_par_iter().map(key).collect()
    }
}
