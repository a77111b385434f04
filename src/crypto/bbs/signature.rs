//! Signatures, and Verify_pk.

use super::suite::{Message, Scheme, Suite};
use crate::crypto::{
    codec::{DecodeError, Wire, decode_with, decode_with_curve_point, encode_all},
    hash::{Digest, Oracle},
    memo::Memo,
    point::Point,
};
use blstrs::{Bls12, G1Affine, G1Projective, G2Affine, G2Prepared, G2Projective, Scalar};
use ff::Field;
use group::{CurveAffine, Group};
use pairing::{MillerLoopResult, MultiMillerLoop};
use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex, OnceLock, PoisonError},
};

/// A signature (A, e, s). It need not be valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The point A.
    pub a: G1Projective,
    /// The exponent e.
    pub e: Scalar,
    /// The blinding exponent s, which only BBS+ has.
    pub s: Option<Scalar>,
}

impl Signature {
    /// A‖e‖s: a compressed point and big-endian scalars, 112 bytes or 80.
    pub fn to_bytes(&self) -> Vec<u8> {
        [(self.a, self.e).encode(), encode_all(self.s.as_slice())].concat()
    }

    /// Reads what [`Self::to_bytes`] wrote, and nothing else. The IETF schemes also refuse an identity
    /// A and a zero e, as the draft's `octets_to_signature` does.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, DecodeError> {
        let signature = Self::decode(scheme, bytes)?;
        signature.check_form(scheme).map(|()| signature)
    }

    fn check_form(&self, scheme: Scheme) -> Result<(), DecodeError> {
        if scheme.is_ietf() && self.a.is_identity().into() {
            Err(DecodeError::Identity)
        } else if scheme.is_ietf() && self.e.is_zero_vartime() {
            Err(DecodeError::Zero)
        } else {
            Ok(())
        }
    }

    /// For the output of a program under test. An A outside the subgroup, or a value that the draft
    /// refuses, is a wrong result for the checks to report, and not garbage.
    pub(crate) fn from_any_curve_point(scheme: Scheme, bytes: &[u8]) -> Result<Self, DecodeError> {
        let (rest, a) = decode_with_curve_point(bytes, 0, |bytes| Self::decode(scheme, bytes))?;
        Ok(Self { a, ..rest })
    }

    fn decode(scheme: Scheme, bytes: &[u8]) -> Result<Self, DecodeError> {
        decode_with(bytes, |r| {
            Ok(Self {
                a: r.read()?,
                e: r.read()?,
                s: scheme.has_s().then(|| r.read()).transpose()?,
            })
        })
    }
}

/// A public key with its generators, ready to verify.
pub struct Verifier {
    suite: Suite,
    public_key: G2Projective,
    prepared: OnceLock<G2Prepared>,
    verdicts: Option<Mutex<HashMap<Digest, bool>>>,
}

impl Verifier {
    pub fn new(suite: Suite, public_key: G2Projective) -> Self {
        Self {
            suite,
            public_key: public_key.normalised(),
            prepared: OnceLock::new(),
            verdicts: None,
        }
    }

    /// Remembers each verdict. For simulations, where every party verifies the same signature.
    pub fn remembering(self) -> Self {
        Self {
            verdicts: Some(Mutex::default()),
            ..self
        }
    }

    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    pub fn public_key(&self) -> G2Projective {
        self.public_key
    }

    /// g1·∏ h_ℓ^(m_ℓ), the point that a signature's A is a root of, apart from h0^s.
    pub fn base(&self, message: &Message) -> G1Projective {
        self.suite.base(
            &self.public_key,
            &message.header,
            message.scalars.iter().enumerate(),
        )
    }

    /// Verify_pk. The pairing alone would accept an A with a component outside the subgroup.
    pub fn verify(&self, message: &Message, signature: &Signature) -> bool {
        static IN_SUBGROUP: Memo<[u8; 48], bool> = Memo::new();
        let a = G1Affine::from(signature.a);
        self.verify_combined(message, signature)
            && IN_SUBGROUP.recall(|| a.to_compressed(), || a.is_torsion_free().into())
    }

    /// Verify_pk for an A that is a sum of strictly decoded points, and so in the subgroup.
    pub fn verify_combined(&self, message: &Message, signature: &Signature) -> bool {
        let Some(verdicts) = &self.verdicts else {
            return self.check(message, signature);
        };
        let question = Oracle::new("verdict")
            .bytes(&encode_all(&message.scalars))
            .bytes(&message.header);
        *verdicts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(question.bytes(&signature.to_bytes()).digest())
            .or_insert_with(|| self.check(message, signature))
    }

    fn check(&self, message: &Message, signature: &Signature) -> bool {
        let is_degenerate = signature.a.is_identity() | self.public_key.is_identity();
        if message.scalars.len() != self.suite.attributes()
            || is_degenerate.into()
            || signature.check_form(self.suite.scheme()).is_err()
        {
            return false;
        }

        // B = g1·h0^s·∏ h_ℓ^(m_ℓ).
        let b = match (self.suite.h0(), signature.s) {
            (Some(h0), Some(s)) => self.base(message) + h0.times_public(&s),
            (None, None) => self.base(message),
            _ => return false,
        };
        // e(A, pk·g2^e) = e(B, g2), with e moved to G1 so that both G2 points are fixed.
        self.pairings_cancel(
            &signature.a.into(),
            &(signature.a.times(&signature.e) - b).into(),
        )
    }

    /// Whether e(x, pk)·e(y, g2) = 1.
    pub fn pairings_cancel(&self, x: &G1Affine, y: &G1Affine) -> bool {
        static G2: LazyLock<G2Prepared> = LazyLock::new(|| G2Affine::generator().into());
        static VERDICTS: Memo<([[u8; 48]; 2], [u8; 96]), bool> = Memo::new();
        let points = || {
            (
                [x.to_compressed(), y.to_compressed()],
                self.public_key.to_compressed(),
            )
        };
        VERDICTS.recall(points, || {
            let key = self
                .prepared
                .get_or_init(|| G2Affine::from(self.public_key).into());
            Bls12::multi_miller_loop(&[(x, key), (y, &G2)])
                .final_exponentiation()
                .is_identity()
                .into()
        })
    }
}
