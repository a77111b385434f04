//! The decisions of π_TBBS+ that a simulation can replace.

use crate::{
    crypto::{
        bbs::{Message, Share, Signature, Suite, Verifier, blind::BlindMessage},
        codec::DecodeError,
        hash::Oracle,
    },
    protocols::interfaces::{Session, ShareMessage},
};

#[derive(Clone, Copy)]
pub struct SigningRules {
    pub decode: fn(&Session, &[u8]) -> Result<ShareMessage, DecodeError>,
    /// Which of a sender's earlier and later share counts.
    pub choose: fn(Share, Share) -> Share,
    pub verify: fn(&Verifier, &Message, &Signature) -> bool,
    pub check_proof: fn(&BlindMessage, &Suite, Oracle) -> bool,
    /// How many rounds a request waits after its own, if not for ever.
    pub patience: Option<u64>,
}

impl SigningRules {
    pub const SAFE: Self = Self {
        decode: ShareMessage::decode,
        choose: |first, _| first,
        verify: Verifier::verify_combined,
        check_proof: BlindMessage::proof_holds,
        patience: Some(1),
    };
}
