//! The kinds of signature that the harness can verify by itself.

use super::wire::curve::Curve;
use crate::crypto::bbs::{Message, Signature, Suite, Verifier, decode_public_key};
use blst::BLST_ERROR::BLST_SUCCESS;
use k256::ecdsa::signature::Verifier as _;
use serde::{Deserialize, Serialize};

/// The `signature` of a program's `ready`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    /// In the scenario's `scheme`.
    #[default]
    Bbs,
    Ed25519,
    Bip340,
    EcdsaSecp256k1,
    EcdsaP256,
    #[serde(rename = "bls12-381")]
    Bls12381,
    /// A copy of the program verifies.
    Own,
}

/// What is signed, in both forms: BBS signs scalars, and all others sign bytes.
#[derive(Clone, PartialEq)]
pub struct Statement {
    pub scalars: Message,
    pub bytes: Vec<u8>,
}

/// r‖s, perhaps with a recovery byte, or DER. Both values of s are taken.
macro_rules! ecdsa {
    ($curve:ident, $bytes:expr) => {{
        use $curve::ecdsa::Signature;
        let parsed = match $bytes.len() {
            64 | 65 => Signature::from_slice(&$bytes[..64]),
            _ => Signature::from_der($bytes),
        };
        parsed.ok().map(|signature| signature.normalize_s())
    }};
}

impl Algorithm {
    pub fn curve(self) -> Option<Curve> {
        match self {
            Self::Bbs | Self::Bls12381 => Some(Curve::Bls12381),
            Self::Ed25519 => Some(Curve::Ed25519),
            Self::Bip340 | Self::EcdsaSecp256k1 => Some(Curve::Secp256k1),
            Self::EcdsaP256 => Some(Curve::P256),
            Self::Own => None,
        }
    }

    /// Why the bytes are no key to sign under, if they are not. Under the identity, anyone can sign.
    pub fn objection_to(self, key: &[u8]) -> Option<String> {
        let is_sound = match self {
            Self::Bbs => return decode_public_key(key).err().map(|error| error.to_string()),
            Self::Bip340 => x_only(key).is_some(),
            Self::Own => true,
            _ => self.curve().is_some_and(|curve| {
                curve.has_point(key)
                    && curve.sum(Default::default(), key.len()).as_deref() != Some(key)
            }),
        };
        (!is_sound).then(|| "it is the identity, or not in the group".into())
    }

    /// `None` if the key or the signature does not decode, and for [`Self::Own`].
    pub fn verifies(
        self,
        suite: &Suite,
        key: &[u8],
        signed: &Statement,
        signature: &[u8],
    ) -> Option<bool> {
        let message = &signed.bytes[..];
        Some(match self {
            Self::Bbs => {
                let signature = Signature::from_any_curve_point(suite.scheme(), signature).ok()?;
                Verifier::new(suite.clone(), decode_public_key(key).ok()?)
                    .verify(&signed.scalars, &signature)
            }
            Self::Ed25519 => {
                let key = ed25519_dalek::VerifyingKey::try_from(key).ok()?;
                key.verify(message, &signature.try_into().ok()?).is_ok()
            }
            Self::Bip340 => {
                let signature =
                    k256::schnorr::Signature::from_bytes(signature.try_into().ok()?).ok()?;
                x_only(key)?.verify_raw(message, &signature).is_ok()
            }
            Self::EcdsaSecp256k1 => {
                let key = k256::ecdsa::VerifyingKey::from_sec1_bytes(&sec1(key)).ok()?;
                key.verify(message, &ecdsa!(k256, signature)?).is_ok()
            }
            Self::EcdsaP256 => {
                let key = p256::ecdsa::VerifyingKey::from_sec1_bytes(&sec1(key)).ok()?;
                key.verify(message, &ecdsa!(p256, signature)?).is_ok()
            }
            Self::Bls12381 => bls(key, message, signature)?,
            Self::Own => return None,
        })
    }

    /// The part of a signature that must not serve for two messages.
    pub fn nonce(self, signature: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::Bbs => signature.get(48..80).map(Into::into),
            Self::Ed25519 | Self::Bip340 => signature.get(..32).map(Into::into),
            Self::EcdsaSecp256k1 => Some(ecdsa!(k256, signature)?.r().to_bytes().to_vec()),
            Self::EcdsaP256 => Some(ecdsa!(p256, signature)?.r().to_bytes().to_vec()),
            Self::Bls12381 | Self::Own => None,
        }
    }

    pub fn is_same(self, one: &Statement, other: &Statement) -> bool {
        match self {
            Self::Bbs => one.scalars == other.scalars,
            _ => one.bytes == other.bytes,
        }
    }
}

/// With the tag that a bare x‖y lacks.
fn sec1(key: &[u8]) -> Vec<u8> {
    [if key.len() == 64 { &[4][..] } else { &[] }, key].concat()
}

/// BIP 340's key, or a compressed point whose parity is ignored.
fn x_only(key: &[u8]) -> Option<k256::schnorr::VerifyingKey> {
    k256::schnorr::VerifyingKey::from_slice(if key.len() == 33 { &key[1..] } else { key }).ok()
}

/// Keys in either group, under the basic or the proof-of-possession suite.
fn bls(key: &[u8], message: &[u8], signature: &[u8]) -> Option<bool> {
    macro_rules! verifies {
        ($variant:ident, $group:literal) => {{
            let key = blst::$variant::PublicKey::from_bytes(key).ok()?;
            let signature = blst::$variant::Signature::from_bytes(signature).ok()?;
            ["NUL", "POP"].iter().any(|suite| {
                let tag = format!("BLS_SIG_BLS12381{}_XMD:SHA-256_SSWU_RO_{suite}_", $group);
                signature.verify(true, message, tag.as_bytes(), &[], &key, true) == BLST_SUCCESS
            })
        }};
    }
    Some(if key.len() == 48 {
        verifies!(min_pk, "G2")
    } else {
        verifies!(min_sig, "G1")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::bbs::Scheme;
    use k256::ecdsa::signature::Signer;

    #[test]
    fn each_algorithm_takes_its_crates_signature_on_that_message_alone() {
        const MESSAGE: &[u8] = b"Ada";
        let secret = [7; 32];
        let ed25519 = ed25519_dalek::SigningKey::from_bytes(&secret);
        let bip340 = k256::schnorr::SigningKey::from_slice(&secret).unwrap();
        let (k256, p256) = (
            k256::ecdsa::SigningKey::from_slice(&secret).unwrap(),
            p256::ecdsa::SigningKey::from_slice(&secret).unwrap(),
        );
        let (of_k256, of_p256): (k256::ecdsa::Signature, p256::ecdsa::Signature) =
            (k256.sign(MESSAGE), p256.sign(MESSAGE));
        let high_s = k256::ecdsa::Signature::from_scalars(of_k256.r(), -of_k256.s()).unwrap();
        let in_g1 = blst::min_pk::SecretKey::from_bytes(&secret).unwrap();
        let in_g2 = blst::min_sig::SecretKey::from_bytes(&secret).unwrap();
        let signed: [(_, Vec<u8>, Vec<u8>); 6] = [
            (
                Algorithm::Ed25519,
                ed25519.verifying_key().to_bytes().into(),
                ed25519.sign(MESSAGE).to_bytes().into(),
            ),
            (
                Algorithm::Bip340,
                bip340.verifying_key().to_bytes().to_vec(),
                bip340
                    .sign_raw(MESSAGE, &[0; 32])
                    .unwrap()
                    .to_bytes()
                    .into(),
            ),
            (
                Algorithm::EcdsaSecp256k1,
                k256.verifying_key().to_sec1_point(true).as_bytes().into(),
                high_s.to_bytes().to_vec(),
            ),
            (
                Algorithm::EcdsaP256,
                p256.verifying_key().to_sec1_point(false).as_bytes()[1..].into(),
                of_p256.to_der().as_bytes().into(),
            ),
            (
                Algorithm::Bls12381,
                in_g1.sk_to_pk().compress().into(),
                in_g1
                    .sign(MESSAGE, b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_", &[])
                    .compress()
                    .into(),
            ),
            (
                Algorithm::Bls12381,
                in_g2.sk_to_pk().compress().into(),
                in_g2
                    .sign(MESSAGE, b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_", &[])
                    .compress()
                    .into(),
            ),
        ];
        let suite = Suite::new(Scheme::BbsPlus, 1).unwrap();
        let statement = |bytes: &[u8]| Statement {
            scalars: suite.message(&[], &[]).unwrap(),
            bytes: bytes.into(),
        };
        for (algorithm, key, signature) in signed {
            let verdict = |message, signature| {
                algorithm.verifies(&suite, &key, &statement(message), signature)
            };
            assert_eq!(
                [
                    verdict(MESSAGE, &signature),
                    verdict(b"Eve", &signature),
                    verdict(MESSAGE, &signature[1..])
                ],
                [Some(true), Some(false), None],
                "{algorithm:?}"
            );
            let identity = algorithm
                .curve()
                .unwrap()
                .sum(Default::default(), key.len())
                .unwrap_or(vec![0; 32]);
            assert!(
                algorithm.objection_to(&key).is_none()
                    && algorithm.objection_to(&identity).is_some(),
                "{algorithm:?}"
            );
        }
    }
}
