//! Partially blind signing (appendix C): a Pedersen commitment to the hidden attributes, with a
//! Fiat–Shamir proof that the client can open it over h0 and the hidden generators alone.

use super::{
    signature::Verifier,
    suite::{Message, Suite},
};
use crate::crypto::{
    codec::{DecodeError, Reader, Wire, encode_all},
    hash::Oracle,
    point::Point,
};
use blstrs::{G1Projective, Scalar};
use ff::Field;
use rand_core::Rng;
use zeroize::Zeroizing;

/// What the signers see of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlindMessage {
    /// `None` where the attribute is hidden.
    pub public: Vec<Option<Scalar>>,
    pub commitment: G1Projective,
    pub challenge: Scalar,
    pub responses: Vec<Scalar>,
}

impl BlindMessage {
    /// Hides the attributes at the indices in `hidden` under the client's secret `blinding`, s′.
    /// The proof holds only for `context`.
    pub fn new(
        suite: &Suite,
        message: &Message,
        hidden: &[usize],
        blinding: Scalar,
        context: Oracle,
        rng: &mut impl Rng,
    ) -> Self {
        let attributes = || message.scalars.iter().copied().enumerate();
        let public: Vec<_> = attributes()
            .map(|(index, m)| (!hidden.contains(&index)).then_some(m))
            .collect();
        let secrets = attributes()
            .filter(|(index, _)| hidden.contains(index))
            .map(|(_, m)| m);
        let opening = Zeroizing::new(std::iter::once(blinding).chain(secrets).collect::<Vec<_>>());
        let nonces = Zeroizing::new(
            opening
                .iter()
                .map(|_| Scalar::random(rng))
                .collect::<Vec<_>>(),
        );

        // C = h0^(s′)·∏ h_ℓ^(m_ℓ) over the hidden attributes, and a Schnorr proof of those exponents.
        let commitment = commit(suite, &public, &opening);
        let announcement = commit(suite, &public, &nonces);
        let challenge = challenge(context, &public, commitment, announcement);
        let responses = nonces
            .iter()
            .zip(opening.iter())
            .map(|(nonce, secret)| nonce + challenge * secret)
            .collect();
        Self {
            public,
            commitment,
            challenge,
            responses,
        }
    }

    pub fn proof_holds(&self, suite: &Suite, context: Oracle) -> bool {
        let announcement =
            commit(suite, &self.public, &self.responses) - self.commitment.times(&self.challenge);
        suite.h0().is_some()
            && self.challenge == challenge(context, &self.public, self.commitment, announcement)
    }

    /// g1·C·∏ h_ℓ^(m_ℓ) over the public attributes.
    pub fn base(&self, verifier: &Verifier) -> G1Projective {
        let public = self
            .public
            .iter()
            .enumerate()
            .filter_map(|(index, m)| Some((index, m.as_ref()?)));
        verifier.suite().base(&verifier.public_key(), &[], public) + self.commitment
    }

    pub fn encode(&self) -> Vec<u8> {
        [
            encode_all(&self.public),
            (self.commitment, self.challenge).encode(),
            encode_all(&self.responses),
        ]
        .concat()
    }

    pub fn read(suite: &Suite, r: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let public: Vec<Option<Scalar>> = r.many(suite.attributes())?;
        let hidden = public.iter().filter(|m| m.is_none()).count();
        Ok(Self {
            public,
            commitment: r.read()?,
            challenge: r.read()?,
            responses: r.many(1 + hidden)?,
        })
    }
}

/// h0 and the hidden attributes' generators, raised to `exponents`.
fn commit(suite: &Suite, public: &[Option<Scalar>], exponents: &[Scalar]) -> G1Projective {
    let hidden = (0..public.len())
        .filter(|&index| public[index].is_none())
        .map(|index| suite.h(index));
    suite
        .h0()
        .map(|h0| h0.point)
        .into_iter()
        .chain(hidden)
        .zip(exponents)
        .map(|(base, x)| base.times(x))
        .sum()
}

fn challenge(
    context: Oracle,
    public: &[Option<Scalar>],
    commitment: G1Projective,
    announcement: G1Projective,
) -> Scalar {
    context
        .bytes(&encode_all(public))
        .with(&(commitment, announcement))
        .scalar()
}
