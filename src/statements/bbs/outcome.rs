//! What a request comes to.

use super::terms::OutcomeKind;
use crate::{
    crypto::bbs::{Signature, TupleValues},
    protocols::interfaces::{AbortReason, Refusal},
    sim::terms::name_of,
};

/// What a request came to for one party.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It output this signature.
    Signature(Signature),
    /// It admitted the request and output abort.
    Abort(AbortReason),
    /// It did not admit the request.
    Ignored(Refusal),
    /// It was still waiting when the scenario ended.
    Pending,
    /// It output this tuple.
    Tuple(TupleValues),
    /// It answered a client.
    Share,
}

/// Why a request was ignored or aborted.
#[derive(Debug, PartialEq)]
pub struct Reason {
    pub code: String,
    pub words: String,
}

impl Outcome {
    pub(crate) fn kind(&self) -> OutcomeKind {
        match self {
            Self::Signature(_) => OutcomeKind::Signature,
            Self::Abort(_) => OutcomeKind::Abort,
            Self::Ignored(_) => OutcomeKind::Ignored,
            Self::Pending => OutcomeKind::Pending,
            Self::Tuple(_) => OutcomeKind::Tuple,
            Self::Share => OutcomeKind::Share,
        }
    }

    pub(crate) fn reason(&self) -> Option<Reason> {
        fn of(reason: &(impl serde::Serialize + ToString)) -> Reason {
            Reason {
                code: name_of(reason),
                words: reason.to_string(),
            }
        }
        match self {
            Self::Abort(reason) => Some(of(reason)),
            Self::Ignored(reason) => Some(of(reason)),
            _ => None,
        }
    }

    /// The signature, if this is one.
    pub fn signature(&self) -> Option<Signature> {
        match self {
            Self::Signature(signature) => Some(*signature),
            _ => None,
        }
    }
}
