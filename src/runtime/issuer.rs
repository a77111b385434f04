//! A whole committee in one process, for programs that want credentials and no scenario.

use super::ceremony::{Ceremony, Nobody};
use crate::{
    crypto::{
        bbs::{Attribute, Scheme, Signature, Suite, Verifier},
        pcg::{PcgParams, Preset},
    },
    protocols::{
        interfaces::{Refusal, Request, Session, SlotRequest, Tables},
        seedgen::Backend,
    },
    uc::{Committee, Estimate, Limits, Tape},
};

/// Why an [`Issuer`] could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct IssuerError(String);

fn refuse(cause: impl ToString) -> IssuerError {
    IssuerError(cause.to_string())
}

/// What an [`Issuer`] is to be able to sign.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IssuerConfig {
    /// n.
    pub parties: u64,
    /// t.
    pub threshold: u64,
    /// The number of attributes in every credential.
    pub attributes: usize,
    /// `bbs+` unless changed.
    pub scheme: Scheme,
    /// `paper` unless changed.
    pub preset: Preset,
    /// How many credentials it can issue: a power of two, 1024 unless changed.
    pub slots: u64,
}

impl IssuerConfig {
    /// `threshold` of `parties`, signing `attributes` attributes.
    pub fn new(threshold: u64, parties: u64, attributes: usize) -> Self {
        Self {
            parties,
            threshold,
            attributes,
            scheme: Scheme::BbsPlus,
            preset: Preset::Paper,
            slots: 1024,
        }
    }
}

/// A committee that runs the real protocols on the operating system's randomness. One process
/// holds every party's secrets, so this shows the protocol and does not distribute trust.
pub struct Issuer {
    session: Session,
    verifier: Verifier,
    ceremony: Ceremony<'static>,
    next_slot: u64,
}

impl Issuer {
    /// Runs key generation and seed generation with the native engine, and expands the seeds.
    pub fn generate(config: IssuerConfig) -> Result<Self, IssuerError> {
        let tape = Tape::from_os().map_err(refuse)?;
        let committee = Committee::new(config.parties, config.threshold).map_err(refuse)?;
        let pcg = PcgParams::new(config.preset, config.slots, None, None).map_err(refuse)?;
        let suite = Suite::new(config.scheme, config.attributes as u64).map_err(refuse)?;
        let session = Session::new(tape.at("sid").bytes(), committee, suite, pcg);
        Estimate::expansion(&session, committee.size())
            .within(Limits::MEASUREMENT)
            .map_err(refuse)?;

        let all = committee.all();
        let tables = Tables::new(&session);
        let mut ceremony =
            Ceremony::new(&tables, all, Backend::NATIVE, None, Nobody).map_err(refuse)?;
        let public_key = ceremony.generate().map_err(refuse)?.public_key;
        ceremony.expand(all).map_err(refuse)?;
        Ok(Self {
            verifier: Verifier::new(session.suite.clone(), public_key),
            session,
            ceremony,
            next_slot: 0,
        })
    }

    /// The public key, as a compressed point of G2.
    pub fn public_key(&self) -> [u8; 96] {
        self.verifier.public_key().to_compressed()
    }

    /// Has the t parties with the numbers in `signers` sign, in the next unused slot. Only the
    /// `ietf` scheme takes a `header` that is not empty.
    pub fn issue(
        &mut self,
        signers: &[u8],
        attributes: &[Attribute],
        header: &[u8],
    ) -> Result<Signature, IssuerError> {
        let Session {
            committee,
            suite,
            pcg,
            ..
        } = &self.session;
        let slot = SlotRequest {
            ssid: self.next_slot.into(),
            signers: signers.iter().map(|&number| number.into()).collect(),
        };
        let set = slot.signer_set(*committee).map_err(refuse)?;
        let message = suite.message(attributes, header).map_err(refuse)?;
        if self.next_slot == pcg.slots() as u64 {
            return Err(refuse(format_args!("all {} slots are used", pcg.slots())));
        } else if set.len() != committee.threshold() {
            return Err(refuse(Refusal::WrongSignerCount));
        } else if attributes.len() != suite.attributes() {
            return Err(refuse(Refusal::WrongAttributeCount));
        }
        self.next_slot += 1;
        let signatures = self.ceremony.sign(set, Request::new(slot, message));
        Ok(signatures.map_err(refuse)?[0])
    }

    /// Whether `signature` is this committee's, on these attributes and header.
    pub fn verify(&self, attributes: &[Attribute], header: &[u8], signature: &Signature) -> bool {
        self.session
            .suite
            .message(attributes, header)
            .is_ok_and(|message| self.verifier.verify(&message, signature))
    }
}
