//! The arithmetic of Construction 1: a share from a presignature, and a signature from shares.

use super::{
    signature::Signature,
    suite::{Scheme, Suite},
};
use crate::crypto::{
    codec::{DecodeError, Reader, Wire, encode_all},
    point::Point,
};
use blstrs::{G1Projective, Scalar};
use ff::Field;
use std::{fmt, ops::Add};
use zeroize::{Zeroize, ZeroizeOnDrop};

/// A tuple (a_i, e_i, s_i, δ_i, α_i) in the open. The short schemes have zero for s and α.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Zeroize)]
pub struct TupleValues {
    /// A share of the mask a.
    pub a: Scalar,
    /// A share of e.
    pub e: Scalar,
    /// A share of s.
    pub s: Scalar,
    /// A share of a·(sk + e).
    pub delta: Scalar,
    /// A share of a·s.
    pub alpha: Scalar,
}

impl Add for TupleValues {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            a: self.a + other.a,
            e: self.e + other.e,
            s: self.s + other.s,
            delta: self.delta + other.delta,
            alpha: self.alpha + other.alpha,
        }
    }
}

/// A party's tuple for one slot and signer set. Two shares from one tuple allow a forgery, so it
/// cannot be copied, and signing consumes it.
#[derive(ZeroizeOnDrop)]
pub struct Presignature(TupleValues);

impl Presignature {
    pub fn new(values: TupleValues) -> Self {
        Self(values)
    }

    /// Gives the tuple away, to an environment or an outside signer.
    pub fn expose(self) -> TupleValues {
        self.0
    }

    /// Step 2: A_i = base^(a_i)·h0^(α_i), in constant time.
    pub fn sign(self, suite: &Suite, base: &G1Projective) -> Share {
        let tuple = &self.0;
        let a = base.times(&tuple.a);
        match suite.h0() {
            Some(h0) => Share {
                a: a + h0.times_secret(&tuple.alpha),
                delta: tuple.delta,
                e: tuple.e,
                s: Some(tuple.s),
            },
            None => Share {
                a,
                delta: tuple.delta,
                e: tuple.e,
                s: None,
            },
        }
    }
}

impl fmt::Debug for Presignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Presignature(redacted)")
    }
}

/// A partial signature (A_i, δ_i, e_i, s_i).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// The point A_i.
    pub a: G1Projective,
    /// δ_i.
    pub delta: Scalar,
    /// e_i.
    pub e: Scalar,
    /// s_i, which only BBS+ has.
    pub s: Option<Scalar>,
}

impl Add for Share {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let s = self.s.zip(other.s).map(|(ours, theirs)| ours + theirs);
        Self {
            a: self.a + other.a,
            delta: self.delta + other.delta,
            e: self.e + other.e,
            s,
        }
    }
}

impl Share {
    /// Step 3(a), on the sum of all shares. Their points add up to B^a and their δ to a·(sk + e), so
    /// the mask a cancels, and A = B^(1/(sk + e)). `None` if Σδ = 0.
    pub fn into_signature(self) -> Option<Signature> {
        let inverse = self.delta.invert().into_option()?;
        Some(Signature {
            a: self.a.times(&inverse),
            e: self.e,
            s: self.s,
        })
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        [
            (self.a, (self.delta, self.e)).encode(),
            encode_all(self.s.as_slice()),
        ]
        .concat()
    }

    pub(crate) fn read(scheme: Scheme, r: &mut Reader<'_>) -> Result<Self, DecodeError> {
        Ok(Self {
            a: r.read()?,
            delta: r.read()?,
            e: r.read()?,
            s: scheme.has_s().then(|| r.read()).transpose()?,
        })
    }
}
