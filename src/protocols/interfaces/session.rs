//! The public parameters of one run.

use crate::{
    crypto::{
        bbs::{Scheme, Suite},
        dpf::Side,
        hash::{Digest, Oracle},
        pcg::PcgParams,
        shamir,
        watch::Watch,
    },
    uc::{Committee, PartyId, PartySet},
};
use blstrs::Scalar;

/// What presignatures come from.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Primitive {
    /// Construction 2: seeds that are expanded to all slots at once.
    #[default]
    Pcg,
    /// Construction 6: keys that are evaluated slot by slot. Its parameters are insecure toy ones.
    Pcf,
}

/// What every party and functionality knows from the start.
#[derive(Clone)]
pub struct Session {
    /// sid.
    pub id: Digest,
    pub committee: Committee,
    pub suite: Suite,
    /// A PCF takes only its number of slots from these.
    pub pcg: PcgParams,
    pub preprocessing: Primitive,
    /// The sid in the hashes of each purpose. Only a planted flaw has anything but the session's own.
    pub sid_for: fn(&Session, &str) -> Digest,
    /// In a simulation, whoever sees this copy's queries to the random oracle.
    pub watch: Option<Watch>,
}

impl Session {
    pub fn new(id: Digest, committee: Committee, suite: Suite, pcg: PcgParams) -> Self {
        Self {
            id,
            committee,
            suite,
            pcg,
            preprocessing: Primitive::Pcg,
            sid_for: |session, _| session.id,
            watch: None,
        }
    }

    /// Of two parties that sign nothing, so that no step reads the suite.
    pub fn of_a_pair(id: Digest, pcg: PcgParams) -> Self {
        let committee = Committee::new(2, 2).expect("two parties are a committee");
        let suite = Suite::new(Scheme::Bbs, 1).expect("one attribute is allowed");
        Self::new(id, committee, suite, pcg)
    }

    pub fn watched_by(&self, watch: &Watch) -> Self {
        Self {
            watch: Some(watch.clone()),
            ..self.clone()
        }
    }

    /// A random oracle that belongs to this session.
    pub fn oracle(&self, purpose: &'static str) -> Oracle {
        Oracle::new(purpose)
            .watched_by(purpose, self.watch.as_ref())
            .with(&(self.sid_for)(self, purpose))
    }

    /// An oracle that also belongs to one direction of one pair.
    pub fn directed(&self, purpose: &'static str, sender: PartyId, receiver: PartyId) -> Oracle {
        self.oracle(purpose)
            .with(&(sender.label(), receiver.label()))
    }

    pub fn oles(&self) -> usize {
        self.suite.scheme().oles()
    }
}

#[cfg(test)]
impl Session {
    /// Four slots, and one attribute of the scheme without s.
    pub fn toy(threshold: u64, parties: u64) -> Self {
        use crate::crypto::pcg::Preset;
        Self::new(
            [0; 32],
            Committee::new(parties, threshold).unwrap(),
            Suite::new(Scheme::Bbs, 1).unwrap(),
            PcgParams::new(Preset::Toy, 4, None, None).unwrap(),
        )
    }
}

impl PartyId {
    /// In every DPF of a pair, the lower-numbered party is side 0.
    pub(crate) fn side_toward(self, peer: Self) -> Side {
        if self < peer { Side::Zero } else { Side::One }
    }
}

impl PartySet {
    /// L_{j,T} for each member j, in ascending order.
    pub(crate) fn lagrange(self) -> Vec<Scalar> {
        shamir::lagrange(&self.iter().map(PartyId::number).collect::<Vec<_>>(), 0)
    }
}
