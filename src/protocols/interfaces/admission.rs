//! The admission rule, the same in π_TBBS+, π_Prep, F_Prep and F_tsig.

use super::session::Session;
use crate::uc::{Committee, PartyId, PartySet};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, rc::Rc};

/// A slot and a signer set as the environment wrote them, which may be nonsense.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotRequest {
    /// ssid.
    pub ssid: i128,
    /// T, in any order.
    pub signers: Vec<i128>,
}

impl SlotRequest {
    pub(crate) fn new(ssid: u64, signers: PartySet) -> Self {
        Self {
            ssid: ssid.into(),
            signers: signers.iter().map(|party| party.number().into()).collect(),
        }
    }

    /// The slot and signers, if a message on the wire could name them.
    pub(crate) fn parsed(&self, committee: Committee) -> Option<Admitted> {
        Some(Admitted {
            ssid: self.ssid.try_into().ok()?,
            signers: self.signer_set(committee).ok()?,
        })
    }

    /// The signers, if they are distinct members of the committee.
    pub(crate) fn signer_set(&self, committee: Committee) -> Result<PartySet, Refusal> {
        let members = self
            .signers
            .iter()
            .map(|&number| committee.member(number).ok_or(Refusal::UnknownParty));
        let set: PartySet = members.collect::<Result<_, _>>()?;
        if set.len() == self.signers.len() {
            Ok(set)
        } else {
            Err(Refusal::RepeatedParty)
        }
    }
}

/// A request that a party has taken on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Admitted {
    pub ssid: u64,
    pub signers: PartySet,
}

impl Admitted {
    /// Equal to ssid, unless a lax rule let in an ssid of N or more.
    pub fn slot(self, session: &Session) -> usize {
        (self.ssid % session.pcg.slots() as u64) as usize
    }

    /// What π_TBBS+ asks of F_Prep in step 1.
    pub fn for_preprocessing(self, session: &Session) -> SlotRequest {
        SlotRequest::new(self.slot(session) as u64, self.signers)
    }
}

/// Why a party ignored a request. It keeps the slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Refusal {
    /// `no-setup`
    #[error("setup did not succeed")]
    NoSetup,
    /// `slot-out-of-range`
    #[error("ssid is not one of the slots")]
    SlotOutOfRange,
    /// `unknown-party`
    #[error("the signer set names a party outside the committee")]
    UnknownParty,
    /// `repeated-party`
    #[error("the signer set names a party twice")]
    RepeatedParty,
    /// `wrong-signer-count`
    #[error("the signer set does not have exactly t members")]
    WrongSignerCount,
    /// `not-a-signer`
    #[error("the party is not in the signer set")]
    NotASigner,
    /// `wrong-attribute-count`
    #[error("the message does not have k attributes")]
    WrongAttributeCount,
    /// `slot-used`
    #[error("the party has used this slot")]
    SlotUsed,
    /// `bad-proof`
    #[error("the client's request or proof is not valid")]
    BadProof,
    /// `unspecified`
    #[error("the outside signer gave no known reason")]
    Unspecified,
}

/// One party's rule for taking on requests.
pub trait Admission {
    /// Spends the slot, or says why not. A request for a bare tuple has no `attributes`.
    fn admit(
        &mut self,
        request: &SlotRequest,
        attributes: Option<usize>,
    ) -> Result<Admitted, Refusal>;

    /// The request ended in abort. The safe rule does not care.
    fn aborted(&mut self, _ssid: u64) {}

    /// The party restarted. The safe rule does not care.
    fn restarted(&mut self) {}
}

/// Makes each party its own copy of a rule.
pub type Admit = Rc<dyn Fn(PartyId) -> Box<dyn Admission>>;

/// The safe rule: a well-formed request, for a slot never used before.
pub struct Guard {
    me: PartyId,
    session: Session,
    spent: BTreeSet<u64>,
}

impl Guard {
    pub fn new(me: PartyId, session: &Session) -> Self {
        Self {
            me,
            session: session.clone(),
            spent: BTreeSet::new(),
        }
    }
}

impl Admission for Guard {
    fn admit(
        &mut self,
        request: &SlotRequest,
        attributes: Option<usize>,
    ) -> Result<Admitted, Refusal> {
        let Session {
            committee,
            suite,
            pcg,
            ..
        } = &self.session;
        let ssid = u64::try_from(request.ssid)
            .ok()
            .filter(|&ssid| ssid < pcg.slots() as u64);
        let ssid = ssid.ok_or(Refusal::SlotOutOfRange)?;
        let signers = request.signer_set(*committee)?;
        if signers.len() != committee.threshold() {
            Err(Refusal::WrongSignerCount)
        } else if !signers.contains(self.me) {
            Err(Refusal::NotASigner)
        } else if attributes.is_some_and(|count| count != suite.attributes()) {
            Err(Refusal::WrongAttributeCount)
        } else if !self.spent.insert(ssid) {
            Err(Refusal::SlotUsed)
        } else {
            Ok(Admitted { ssid, signers })
        }
    }
}
