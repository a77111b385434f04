//! The four online phases for one signer, split as the paper's section 6.1 splits them.

use super::support::{deal, median, timed};
use crate::{
    crypto::{
        bbs::{Attribute, Message, Presignature, Scheme, Share, Signature, Suite, Verifier},
        pcg::PcgParams,
    },
    protocols::{
        interfaces::{Admitted, Layout, Session, ShareMessage, Tables},
        prep::Store,
    },
    uc::{Committee, Estimate, Limits, PartySet, Tape},
};
use blstrs::{G1Affine, Scalar};
use ff::Field;
use rand_chacha::ChaCha20Rng;
use serde::Serialize;

const REPETITIONS: usize = 501;
/// Each of this many slots has its own message, so that table lookups are not all cached.
const SLOTS: usize = 16;

/// Party 1 with the other signers' shares for a few slots.
pub struct Online {
    session: Session,
    verifier: Verifier,
    secret_key: Scalar,
    signers: PartySet,
    store: Store,
    requests: Vec<(Message, Vec<ShareMessage>)>,
}

/// Times are medians.
#[derive(Serialize)]
#[allow(missing_docs)]
pub struct Measurement {
    pub ns_adapt: f64,
    pub ns_sign: f64,
    pub ns_reconstruct: f64,
    pub ns_verify: f64,
    /// The sum of the four above, which start from decoded shares.
    pub ns_total: f64,
    /// Decoding the other t − 1 shares, subgroup checks included.
    pub ns_decode: f64,
    /// Two Miller loops on prepared points and one final exponentiation.
    pub ns_pairing_check: f64,
    pub ratio_to_pairing_check: f64,
    /// Signing with the whole key, and no threshold.
    pub ns_plain_sign: f64,
    /// That, and verifying.
    pub ns_plain_total: f64,
    /// Every timed signature verified.
    pub checked: bool,
}

impl Online {
    /// Deals and expands keys, and has the other signers sign.
    pub fn new(
        parties: u64,
        threshold: u64,
        scheme: Scheme,
        attributes: u64,
        pcg: PcgParams,
    ) -> Result<Self, String> {
        let committee = Committee::new(parties, threshold).map_err(|error| error.to_string())?;
        let session = Session::new([0; 32], committee, Suite::new(scheme, attributes)?, pcg);
        Estimate::expansion(&session, committee.size()).within(Limits::MEASUREMENT)?;
        let dealt = deal(&session);
        let tables = Tables::new(&session);
        let verifier = Verifier::new(session.suite.clone(), dealt.public_key);
        let signers: PartySet = committee.all().iter().take(committee.threshold()).collect();
        // Even for t = n, the signer set is applied online, as in the authors' benchmark.
        let mut stores = signers.iter().map(|party| {
            Store::open(&dealt.holding(&session, party), Layout::PerPeer, |coin| {
                tables.ring(coin)
            })
        });
        let store = stores.next().expect("t is at least 1");

        let message = |slot| {
            session.suite.message(
                &(0..attributes)
                    .map(|index| Attribute::Text(format!("{slot} {index}")))
                    .collect::<Vec<_>>(),
                &[],
            )
        };
        let mut requests = (0..SLOTS.min(pcg.slots()))
            .map(|slot| Ok((message(slot)?, Vec::new())))
            .collect::<Result<Vec<_>, String>>()?;
        for peer in stores {
            for (slot, (message, shares)) in requests.iter_mut().enumerate() {
                let share = Presignature::new(peer.tuple(slot, signers, &signers.lagrange()))
                    .sign(&session.suite, &verifier.base(message));
                shares.push(ShareMessage::new(
                    &session,
                    Admitted {
                        ssid: slot as u64,
                        signers,
                    },
                    share,
                ));
            }
        }
        Ok(Self {
            secret_key: dealt.secret_key(),
            session,
            verifier,
            signers,
            store,
            requests,
        })
    }

    /// Steps 5 to 8 of π_Prep: Lagrange coefficients, PRF masks and the tuple.
    pub fn adapt(&self, slot: usize) -> Presignature {
        Presignature::new(
            self.store
                .tuple(slot, self.signers, &self.signers.lagrange()),
        )
    }

    /// Step 2 of π_TBBS+.
    pub fn sign(&self, slot: usize, presignature: Presignature) -> Share {
        presignature.sign(
            &self.session.suite,
            &self.verifier.base(&self.requests[slot].0),
        )
    }

    /// Step 3(a).
    pub fn reconstruct(&self, slot: usize, own: Share) -> Option<Signature> {
        self.requests[slot]
            .1
            .iter()
            .fold(own, |sum, theirs| sum + theirs.share)
            .into_signature()
    }

    /// Step 3(b), with nothing kept from step 2.
    pub fn verify(&self, slot: usize, signature: &Signature) -> bool {
        self.verifier
            .verify_combined(&self.requests[slot].0, signature)
    }

    /// Appendix A: A = (g1·h0^s·∏ h_ℓ^(m_ℓ))^(1/(sk + e)), with fresh e and s.
    fn sign_alone(&self, slot: usize, coins: &mut ChaCha20Rng) -> Option<Signature> {
        let (e, base) = (
            Scalar::random(&mut *coins),
            self.verifier.base(&self.requests[slot].0),
        );
        let blinding = self
            .session
            .suite
            .h0()
            .map(|h0| (h0, Scalar::random(coins)));
        let b = blinding.map_or(base, |(h0, s)| base + h0.times_public(&s));
        let a = b * (self.secret_key + e).invert().into_option()?;
        Some(Signature {
            a,
            e,
            s: blinding.map(|(_, s)| s),
        })
    }

    /// Times each phase.
    pub fn measure(&self) -> Measurement {
        let mut times: [Vec<_>; 7] = Default::default();
        let (mut checked, mut coins) = (true, Tape::from_seed(0).rng());
        for slot in (0..self.requests.len()).cycle().take(REPETITIONS) {
            let (presignature, adapt) = timed(|| self.adapt(slot));
            let (share, sign) = timed(|| self.sign(slot, presignature));
            let (signature, reconstruct) = timed(|| self.reconstruct(slot, share));
            let (valid, verify) =
                timed(|| signature.is_some_and(|signature| self.verify(slot, &signature)));
            let encoded: Vec<_> = self.requests[slot]
                .1
                .iter()
                .map(ShareMessage::encode)
                .collect();
            let (decoded, decode) = timed(|| {
                encoded
                    .iter()
                    .all(|bytes| ShareMessage::decode(&self.session, bytes).is_ok())
            });
            let point = G1Affine::from(share.a);
            let (_, pairing) = timed(|| self.verifier.pairings_cancel(&point, &point));
            let (plain, alone) = timed(|| self.sign_alone(slot, &mut coins));
            checked &= valid && decoded && plain.is_some_and(|plain| self.verify(slot, &plain));
            times
                .iter_mut()
                .zip([adapt, sign, reconstruct, verify, alone, decode, pairing])
                .for_each(|(times, time)| times.push(time));
        }
        let [
            ns_adapt,
            ns_sign,
            ns_reconstruct,
            ns_verify,
            ns_plain_sign,
            ns_decode,
            ns_pairing_check,
        ] = times.map(median);
        let ns_total = ns_adapt + ns_sign + ns_reconstruct + ns_verify;
        let ratio_to_pairing_check = ns_total / ns_pairing_check;
        Measurement {
            ns_adapt,
            ns_sign,
            ns_reconstruct,
            ns_verify,
            ns_total,
            ns_decode,
            ns_pairing_check,
            ratio_to_pairing_check,
            ns_plain_sign,
            ns_plain_total: ns_plain_sign + ns_verify,
            checked,
        }
    }
}
