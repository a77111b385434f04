//! Every decoder of a peer's bytes behind one function, for fuzzing.

use crate::{
    crypto::{
        bbs::{Scheme, Signature, Suite},
        codec::{Wire, decode_with},
        pcg::{PcgParams, Preset},
    },
    protocols::dkg::Opening,
    uc::{BlindRequest, Committee, Session, ShareMessage},
};
use blstrs::{G2Projective, Scalar};

/// What each decoder that accepts `bytes` encodes its result to. Each entry must equal `bytes`.
pub fn reencodings(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut accepted = vec![
        decode_with(bytes, <(Opening, Scalar)>::read).map(|reveal| reveal.encode()),
        decode_with(bytes, <Option<G2Projective>>::read).map(|solution| solution.encode()),
    ];
    for scheme in [Scheme::BbsPlus, Scheme::Bbs] {
        let (Ok(committee), Ok(suite), Ok(pcg)) =
            (Committee::new(2, 2), Suite::new(scheme, 2), PcgParams::new(Preset::Toy, 4, None, None))
        else {
            unreachable!("these parameters are valid")
        };
        let session = Session { id: [0; 32], committee, suite, pcg };
        accepted.push(ShareMessage::decode(&session, bytes).map(|message| message.encode()));
        accepted.push(BlindRequest::decode(&session, bytes).map(|request| request.encode()));
        accepted.push(Signature::from_bytes(scheme, bytes).map(|signature| signature.to_bytes()));
    }
    accepted.into_iter().flatten().collect()
}
