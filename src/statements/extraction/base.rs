//! The base OT of Masny and Rindal. The context's oracle must be a watched one.

use crate::crypto::{
    codec::Wire,
    dpf::{Block, select},
    fixed_base::G1,
    ot::{
        base::{Context, Receiver},
        random::Offered,
    },
    point::Point,
};
use blstrs::{G1Projective, Scalar};
use ff::Field;
use itertools::izip;
use rand_core::Rng;

/// A receiver can know only the key whose hash it has asked for first: the other point is fixed by then.
pub fn choices(context: &Context, answers: &[[G1Projective; 2]]) -> Vec<bool> {
    let choice = |(index, [r0, r1]): (usize, &[G1Projective; 2])| {
        let asked = |b, other| {
            context
                .point_input(index, b, other)
                .first_asked()
                .unwrap_or(usize::MAX)
        };
        asked(1, r0) < asked(0, r1)
    };
    answers.iter().enumerate().map(choice).collect()
}

/// An honest receiver that also knows the secret of each public key that it has not chosen.
pub struct Trapdoor<'a> {
    context: &'a Context,
    receiver: &'a Receiver,
    secrets: Vec<Scalar>,
}

impl<'a> Trapdoor<'a> {
    /// It programs the oracle, so nobody may have seen the receiver's answers yet.
    pub fn new(context: &'a Context, receiver: &'a Receiver, rng: &mut impl Rng) -> Self {
        let program = |(index, r, &choice): (usize, &[G1Projective; 2], &bool)| {
            let (secret, other) = (Scalar::random(&mut *rng), usize::from(!choice));
            let point = G1.times_public(&secret) - r[other];
            context
                .point_input(index, other as u8, &r[1 - other])
                .fix(point.encode());
            secret
        };
        let secrets = izip!(0.., &receiver.answers, &*receiver.choices)
            .map(program)
            .collect();
        Self {
            context,
            receiver,
            secrets,
        }
    }

    /// Both of the sender's keys for each transfer.
    pub fn keys(&self, offer: &G1Projective) -> Offered {
        let Receiver {
            choices, answers, ..
        } = self.receiver;
        let both = |(index, chosen): (usize, Block)| {
            let (choice, shared) = (choices[index], offer.times(&self.secrets[index]));
            let other = self
                .context
                .key(index, (!choice).into(), offer, &answers[index], &shared);
            [choice, !choice].map(|is_other| select(is_other.into(), [chosen, other]))
        };
        self.receiver
            .keys(self.context, offer)
            .into_iter()
            .enumerate()
            .map(both)
            .collect()
    }
}
