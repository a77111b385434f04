//! All that the boxes and the protocols of threshold BBS+ say to each other.

use super::{
    admission::{Refusal, SlotRequest},
    correlations::Correlation,
    foreign::{Crash, Usage},
    places::Interface,
    relaxed::{Influence, Leakage},
    sealed::Sealed,
    setup::{Guess, KeyShare, PcgKeys, SetupInput},
    signing::{
        Conclusion, Dropped, Query, Registration, Rejection, Request, SignOutput, TupleFn, Validity,
    },
};
use crate::{
    crypto::bbs::{Presignature, Signature},
    uc::{self, Abort, ByParty, Packet, PartyId, Tag},
};
use blstrs::{G2Projective, Scalar};

#[derive(Clone)]
pub enum Body {
    // Initialisation, at every interface.
    /// The paper's `keygen` and `init`.
    Init,
    /// F_KG's output.
    Key(Box<KeyShare>),
    /// F_Setup's input.
    Seeds(Box<SetupInput>),
    /// F_Setup's output.
    Keys(Sealed<PcgKeys>),
    /// The relaxed F_Setup's output, which is already expanded.
    Correlation(Sealed<Correlation>),
    /// F_Prep's and F_tsig's output: the public key.
    Ready(G2Projective),
    /// An output in place of the three above, or the adversary's order to give it. What it says
    /// about the cause is for reports.
    Abort(Abort),

    // Tuples and signing.
    /// Has π_Prep expand its keys now, and not at its first tuple.
    Expand,
    AskTuple(SlotRequest),
    Tuple(Sealed<Presignature>),
    Sign(Request),
    Signed(SignOutput),
    /// A signer has sent the client its share.
    Answered,
    Ignored(Refusal),
    Restart,
    Verify(Box<Query>),
    Validity(Validity),

    // Between parties.
    Packet(Packet),
    Share(Vec<u8>),
    BlindRequest(Vec<u8>),

    // Of outside programs.
    Crashed(Crash),
    /// What the signer writes to disk after its next share has left will be lost.
    Fuse,

    // Between a party and a helper.
    Call {
        peer: PartyId,
        input: Packet,
    },
    /// One for all of a round's calls. It lacks each peer that made no matching call.
    Replies {
        tag: Tag,
        by_peer: ByParty<Vec<u8>>,
    },
    /// What the programs report when they end.
    Usage(Vec<Usage>),

    // At the adversarial interfaces.
    /// F_KG's `corruptedShares`, for one party.
    ChosenShare(PartyId, Scalar),
    /// pk_1 to pk_n, which are public.
    PublicShares(Vec<G2Projective>),
    Guess(Guess),
    Influence(Influence),
    Leakage(Leakage),
    /// From F_Prep, or to F_tsig in place of the algorithm Verify_pk.
    PublicKey(G2Projective),
    /// F_Prep's (ok, Tuple).
    Ok(Sealed<TupleFn>),
    Register(Box<Registration>),
    Deliver(PartyId, SignOutput),
    /// To the client of the frame's step.
    DeliverToClient(SignOutput),
    /// A simulator's `fail`, with the forgery that it saw.
    Fail(Signature),

    // At the adversarial interface of F_tsig as the paper prints it.
    CorruptSign(PartyId, Request),
    /// Every signer has made this request.
    Complete(Request),
    Sig(Box<Conclusion>),

    // From a port to itself, to put on record that something does not happen.
    /// A corrupt party sends nothing.
    Withheld,
    /// The environment stops waiting for this party.
    Unanswered(PartyId),
    NothingToVerify,
}

impl uc::Payload for Body {
    type Interface = Interface;
    type Objection = Objection;

    fn on_the_wire(&self) -> Option<&[u8]> {
        match self {
            Self::Packet(packet) => Some(&packet.content.bytes),

            Self::Share(bytes) | Self::BlindRequest(bytes) => Some(bytes),
            _ => None,
        }
    }

    fn is_failure(&self) -> bool {
        matches!(self, Self::Fail(_))
    }

    /// Seed generation can send gigabytes, and a call is a party's secret input.
    fn abridged(&self) -> Self {
        match self {
            Self::Packet(packet) => Self::Packet(packet.abridged()),
            Self::Call { peer, input } => Self::Call {
                peer: *peer,
                input: input.outline(),
            },
            Self::Replies { tag, .. } => Self::Replies {
                tag: *tag,
                by_peer: ByParty::new(),
            },
            other => other.clone(),
        }
    }
}

/// Why a frame had no effect on its recipient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    Dropped(Dropped),
    Rejected(Rejection),
}

impl From<Dropped> for Objection {
    fn from(dropped: Dropped) -> Self {
        Self::Dropped(dropped)
    }
}

impl From<Rejection> for Objection {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

pub type Frame = uc::Frame<Body>;
pub type Outbox = uc::Outbox<Body>;
pub type Router = uc::Router<Body>;
pub type Execution<O> = uc::Execution<Body, O>;
pub type Entry = uc::Entry<Body>;
pub type Log = uc::Log<Body>;
pub type Pen = uc::Pen<Body>;
