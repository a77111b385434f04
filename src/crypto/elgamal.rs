//! ElGamal in the exponent, in G2, with a proof that the sender knows how it made a ciphertext.

use super::{
    fields::{Fields, message},
    fixed_base::G2,
    hash::Oracle,
    point::Point,
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use group::Group;
use rand_core::Rng;
use std::ops::{Add, Mul, Sub};
use zeroize::Zeroizing;

message! {
    /// An encryption of m. It binds m whoever made the key.
    #[derive(Copy)]
    pub struct Ciphertext {
        /// g^r.
        ephemeral: G2Projective,
        /// key^r·g^m.
        masked: G2Projective,
    }
}

impl Ciphertext {
    /// The encryption of m with r = 0, under any key, for someone who knows only g^m.
    pub fn of_point(g_to_m: G2Projective) -> Self {
        Self {
            ephemeral: G2Projective::identity(),
            masked: g_to_m,
        }
    }

    /// g^m.
    pub fn decrypt(&self, secret_key: &Scalar) -> G2Projective {
        self.masked - self.ephemeral.times(secret_key)
    }

    fn with_coins(key: G2Projective, m: &Scalar, r: &Scalar) -> Self {
        Self {
            ephemeral: G2.times_secret(r),
            masked: key.times(r) + G2.times_secret(m),
        }
    }
}

impl Add for Ciphertext {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            ephemeral: self.ephemeral + other.ephemeral,
            masked: self.masked + other.masked,
        }
    }
}

impl Sub for Ciphertext {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            ephemeral: self.ephemeral - other.ephemeral,
            masked: self.masked - other.masked,
        }
    }
}

impl Mul<Scalar> for Ciphertext {
    type Output = Self;

    fn mul(self, factor: Scalar) -> Self {
        Self {
            ephemeral: self.ephemeral.times(&factor),
            masked: self.masked.times(&factor),
        }
    }
}

message! {
    /// Enc(m; r)·∏ C_k^(w_k), for given ciphertexts C_k, with a Schnorr proof of knowledge of r, m and
    /// every w_k. Without the proof, a sender could add a multiple of someone's secret to the
    /// plaintext, knowing only its public key.
    pub struct Proven {
        pub ciphertext: Ciphertext,
        challenge: Scalar,
        /// For r, m and each w_k.
        responses: Vec<Scalar>,
    }
}

impl Proven {
    /// `terms` has each C_k with its w_k.
    pub fn new(
        key: G2Projective,
        m: &Scalar,
        terms: &[(Ciphertext, Scalar)],
        context: Oracle,
        rng: &mut impl Rng,
    ) -> Self {
        let bases: Vec<Ciphertext> = terms.iter().map(|&(base, _)| base).collect();
        let weights = terms.iter().map(|&(_, weight)| weight);
        let witness: Zeroizing<Vec<Scalar>> = Zeroizing::new(
            [Scalar::random(rng), *m]
                .into_iter()
                .chain(weights)
                .collect(),
        );
        let nonces: Zeroizing<Vec<Scalar>> =
            Zeroizing::new(witness.iter().map(|_| Scalar::random(rng)).collect());

        let ciphertext = combine(key, &bases, &witness);
        let announcement = combine(key, &bases, &nonces);
        let challenge = challenge(context, key, &bases, [ciphertext, announcement]);
        let response = |(nonce, secret): (&Scalar, &Scalar)| nonce + challenge * secret;
        Self {
            ciphertext,
            challenge,
            responses: nonces.iter().zip(witness.iter()).map(response).collect(),
        }
    }

    /// Whether the proof holds for this key, these C_k and this context.
    pub fn holds(&self, key: G2Projective, bases: &[Ciphertext], context: Oracle) -> bool {
        if self.responses.len() != 2 + bases.len() {
            return false;
        }
        let announcement = combine(key, bases, &self.responses) - self.ciphertext * self.challenge;
        challenge(context, key, bases, [self.ciphertext, announcement]) == self.challenge
    }
}

/// The ciphertext for the exponents r, m and each w_k.
fn combine(key: G2Projective, bases: &[Ciphertext], exponents: &[Scalar]) -> Ciphertext {
    let fresh = Ciphertext::with_coins(key, &exponents[1], &exponents[0]);
    let terms = bases.iter().zip(&exponents[2..]);
    terms.fold(fresh, |sum, (&base, &weight)| sum + base * weight)
}

fn challenge(
    context: Oracle,
    key: G2Projective,
    bases: &[Ciphertext],
    sent: [Ciphertext; 2],
) -> Scalar {
    let absorb =
        |oracle: Oracle, ciphertext: &Ciphertext| oracle.bytes(&ciphertext.encoded().bytes);
    bases
        .iter()
        .chain(&sent)
        .fold(context.with(&key), absorb)
        .scalar()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::testing::rng;

    #[test]
    fn a_proof_holds_for_its_own_ciphertext_key_and_context() {
        let g = G2Projective::generator();
        let context = || Oracle::new("test");
        let [secret, value] = [5, 9].map(Scalar::from);
        let key = g * secret;
        let base = Proven::new(key, &value, &[], context(), &mut rng(0)).ciphertext;
        let proven = Proven::new(
            key,
            &value,
            &[(base, Scalar::from(2))],
            context(),
            &mut rng(1),
        );
        assert!(proven.holds(key, &[base], context()));
        assert_eq!(
            proven.ciphertext.decrypt(&secret),
            g * (value * Scalar::from(3))
        );

        let shifted = Proven {
            ciphertext: proven.ciphertext + Ciphertext::of_point(G2Projective::random(&mut rng(2))),
            ..proven.clone()
        };
        assert!(!shifted.holds(key, &[base], context()));
        assert!(!proven.holds(g, &[base], context()));
        assert!(!proven.holds(key, &[base + base], context()));
        assert!(!proven.holds(key, &[], context()));
        assert!(!proven.holds(key, &[base], Oracle::new("other")));
    }
}
