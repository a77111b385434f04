//! Verification from bytes, for signatures that were made elsewhere.

use super::{
    signature::{Signature, Verifier},
    suite::{Attribute, Scheme, Suite},
};
use crate::crypto::codec::{DecodeError, Wire, decode_with};
use blstrs::G2Projective;
use group::Group;

/// Why [`verify`] did not accept a signature.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The scheme has no such attributes or header.
    #[error("{0}")]
    Message(String),
    /// The public key is not one.
    #[error("the public key does not decode: {0}")]
    PublicKey(DecodeError),
    /// The signature is not one.
    #[error("the signature does not decode: {0}")]
    Signature(DecodeError),
    /// The pairing equation does not hold.
    #[error("the signature is not this key's on this message")]
    Mismatch,
}

/// Verifies a signature under a compressed public key. Only the IETF schemes take a `header` that is
/// not empty.
pub fn verify(
    scheme: Scheme,
    public_key: &[u8],
    attributes: &[Attribute],
    header: &[u8],
    signature: &[u8],
) -> Result<(), VerifyError> {
    let suite = Suite::new(scheme, attributes.len() as u64).map_err(VerifyError::Message)?;
    let message = suite
        .message(attributes, header)
        .map_err(|cause| VerifyError::Message(cause.into()))?;
    let public_key = decode_public_key(public_key).map_err(VerifyError::PublicKey)?;
    let signature = Signature::from_bytes(scheme, signature).map_err(VerifyError::Signature)?;
    let valid = Verifier::new(suite, public_key).verify(&message, &signature);
    valid.then_some(()).ok_or(VerifyError::Mismatch)
}

/// Under the identity, anyone can sign.
pub fn decode_public_key(bytes: &[u8]) -> Result<G2Projective, DecodeError> {
    let key = decode_with(bytes, G2Projective::read)?;
    if key.is_identity().into() {
        Err(DecodeError::Identity)
    } else {
        Ok(key)
    }
}
