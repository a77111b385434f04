//! What passes between signers, their environment and their preprocessing.

use super::{
    admission::{Admitted, SlotRequest},
    places::Port,
    session::Session,
};
use crate::{
    crypto::{
        bbs::{Message, Share, Signature, TupleValues, blind::BlindMessage},
        codec::{DecodeError, Reader, Wire, decode_with},
        hash::{Digest, Oracle},
    },
    uc::{ByParty, PartyId, PartySet},
};
use blstrs::G2Projective;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The environment's input (sign, sid, ssid, T, m).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub slot: SlotRequest,
    pub message: Message,
    /// The client that alone gets the shares, if the signers do not combine them themselves.
    pub client: Option<Port>,
}

impl Request {
    pub fn new(slot: SlotRequest, message: Message) -> Self {
        Self {
            slot,
            message,
            client: None,
        }
    }
}

/// A signer's only message: (sid, ssid, T, A_i, δ_i, e_i, s_i).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShareMessage {
    /// The session.
    pub sid: Digest,
    /// The slot.
    pub ssid: u64,
    /// T.
    pub signers: PartySet,
    /// The partial signature.
    pub share: Share,
}

impl ShareMessage {
    /// Where A starts in the encoding. The scalars follow it.
    pub(crate) const HEADER: usize = 32 + 8 + 4;

    pub(crate) fn new(session: &Session, request: Admitted, share: Share) -> Self {
        Self {
            sid: session.id,
            ssid: request.ssid,
            signers: request.signers,
            share,
        }
    }

    /// The bytes on the wire.
    pub fn encode(&self) -> Vec<u8> {
        [
            (self.sid, (self.ssid, self.signers)).encode(),
            self.share.encode(),
        ]
        .concat()
    }

    pub(crate) fn read(session: &Session, r: &mut Reader<'_>) -> Result<Self, DecodeError> {
        Ok(Self {
            sid: r.read()?,
            ssid: r.read()?,
            signers: r.read()?,
            share: Share::read(session.suite.scheme(), r)?,
        })
    }

    pub(crate) fn decode(session: &Session, bytes: &[u8]) -> Result<Self, DecodeError> {
        decode_with(bytes, |reader| Self::read(session, reader))
    }

    pub(crate) fn request(&self) -> Admitted {
        Admitted {
            ssid: self.ssid,
            signers: self.signers,
        }
    }
}

/// A client's message to the signers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlindRequest {
    pub slot: Admitted,
    pub message: BlindMessage,
}

impl BlindRequest {
    /// What the proof is bound to, beside the public attributes.
    pub fn context(session: &Session, slot: Admitted) -> Oracle {
        session
            .oracle("blind request")
            .with(&(slot.ssid, slot.signers))
    }

    pub fn encode(&self) -> Vec<u8> {
        [
            (self.slot.ssid, self.slot.signers).encode(),
            self.message.encode(),
        ]
        .concat()
    }

    pub fn decode(session: &Session, bytes: &[u8]) -> Result<Self, DecodeError> {
        decode_with(bytes, |r| {
            Ok(Self {
                slot: Admitted {
                    ssid: r.read()?,
                    signers: r.read()?,
                },
                message: BlindMessage::read(&session.suite, r)?,
            })
        })
    }
}

/// Why an admitted request gave no signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AbortReason {
    /// `missing-share`
    #[error("a share was still missing at the deadline")]
    MissingShare,
    /// `zero-delta`
    #[error("the δ shares sum to zero")]
    ZeroDelta,
    /// `invalid-signature`
    #[error("the combined signature does not verify")]
    InvalidSignature,
    /// `unspecified`
    #[error("the outside signer gave no known reason")]
    Unspecified,
}

/// Why a received message does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Dropped {
    #[error(transparent)]
    Malformed(#[from] DecodeError),
    #[error("it belongs to another session")]
    OtherSession,
    #[error("its signer set lacks the sender or the recipient, or is not of this committee")]
    Outsider,
    #[error("the sender's first share counts")]
    Duplicate,
}

/// The output (sig, sid, ssid, T, m, out).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignOutput {
    pub ssid: u64,
    pub result: Result<Signature, AbortReason>,
    /// The signers whose shares had not come, as far as the party says.
    pub missing: PartySet,
}

impl SignOutput {
    pub fn new(ssid: u64, result: Result<Signature, AbortReason>) -> Self {
        let missing = PartySet::default();
        Self {
            ssid,
            result,
            missing,
        }
    }
}

/// The input (verify, sid, m, σ, pk).
#[derive(Clone)]
pub struct Query {
    pub public_key: G2Projective,
    pub message: Message,
    pub signature: Signature,
}

/// The answer to a [`Query`].
#[derive(Clone, Copy, Debug)]
pub struct Validity {
    pub signature: Signature,
    pub valid: bool,
}

/// Tuple(ssid, T, j): the corrupt parties' tuples.
pub type TupleFn = Arc<dyn Fn(usize, PartySet, PartyId) -> TupleValues + Send + Sync>;

/// A simulator's word to F_tsig that this is the signature of a request.
#[derive(Clone)]
pub struct Registration {
    pub request: Admitted,
    pub message: Message,
    pub signature: Signature,
}

/// The printed F_tsig's `sig` message.
#[derive(Clone)]
pub struct Conclusion {
    pub registration: Registration,
    /// The paper's set I. The reasons are only for reports.
    pub aborting: ByParty<AbortReason>,
}

/// A rule of F_tsig that the simulator tried to break. Its message has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("a signature is already registered for this slot and signer set")]
    AlreadyRegistered,
    #[error("not every honest signer asked for this slot, signer set and message")]
    NotRequested,
    #[error("the signature does not verify, or is on record as invalid")]
    Invalid,
    #[error("the party has no pending request for this slot")]
    NotPending,
    #[error("the signature is not registered for the party's message")]
    NotRegistered,
    #[error("all signers are honest, so only their own signature may be delivered")]
    HonestSigners,
}
