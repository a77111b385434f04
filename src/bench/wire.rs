//! Every decoder of a peer's bytes behind one function, for fuzzing.

use crate::{
    crypto::{
        bbs::{Scheme, Signature, Suite},
        codec::{Wire, decode_with},
        fields::Fields,
        pcg::{PcgParams, Preset},
    },
    protocols::{
        dkg::{Dealer, Dealing, Reveal},
        draws::Draws,
        interfaces::{BlindRequest, Session, ShareMessage},
    },
    uc::{Committee, PartyId, Tape},
};
use blstrs::G2Projective;

/// What each decoder that accepts `bytes` encodes its result to. Each entry must equal `bytes`.
pub fn reencodings(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut accepted =
        vec![decode_with(bytes, G2Projective::read).map(|solution| solution.encode())];
    for scheme in [Scheme::BbsPlus, Scheme::Bbs] {
        let (Ok(committee), Ok(suite), Ok(pcg)) = (
            Committee::new(2, 2),
            Suite::new(scheme, 2),
            PcgParams::new(Preset::Toy, 4, None, None),
        ) else {
            unreachable!("these parameters are valid")
        };
        let session = Session::new([0; 32], committee, suite, pcg);
        let dealer = PartyId::new(1).expect("1 is a party's number");
        let dealing = Dealing::new(&session, dealer, 1, &Draws::fair(), &Tape::from_seed(0));
        let shape = Reveal {
            opening: dealing.opening(),
            share: dealing.share(dealer),
        };
        accepted.push(
            decode_with(bytes, |reader| shape.read_like(reader))
                .map(|reveal| reveal.encoded().bytes),
        );
        accepted.push(ShareMessage::decode(&session, bytes).map(|message| message.encode()));
        accepted.push(BlindRequest::decode(&session, bytes).map(|request| request.encode()));
        accepted.push(Signature::from_bytes(scheme, bytes).map(|signature| signature.to_bytes()));
    }
    accepted.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::testing::seeded;
    use blstrs::G1Projective;
    use group::Group;
    use proptest::{collection::vec, prelude::*};

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn decoders_survive_arbitrary_bytes(bytes in vec(any::<u8>(), 0..400)) {
            prop_assert!(reencodings(&bytes).iter().all(|encoded| *encoded == bytes));
        }

        /// Random bytes almost never get past the point, so these start from a good share.
        #[test]
        fn a_share_has_one_encoding(place: usize, byte: u8, length in 186..191usize) {
            let mut bytes = [&[1; ShareMessage::HEADER][..], &G1Projective::generator().encode(), &[1; 96]].concat();
            prop_assert_eq!(reencodings(&bytes), [bytes.clone()]);
            bytes.resize(length, 0);
            bytes[place % length] = byte;
            let accepted = reencodings(&bytes);
            prop_assert!(accepted.iter().all(|encoded| *encoded == bytes) && (length == 188 || accepted.is_empty()));
        }
    }
}
