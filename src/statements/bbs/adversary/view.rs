//! All that the adversary knows: the corrupt parties' state, the messages sent to them, and what
//! the environment passes on.

use super::corruption::Corruption;
use crate::{
    crypto::bbs::{Message, Presignature, Signature, TupleValues, Verifier, blind::BlindMessage},
    protocols::interfaces::{Admitted, Port, Session, ShareMessage, SlotRequest, Tables},
    statements::bbs::{
        outcome::Outcome,
        scenario::plan::{Plan, well_formed},
        terms::Model,
    },
    uc::{Address, PartyId, PartySet, Tape},
};
use blstrs::{G1Projective, G2Projective, Scalar};
use std::{collections::BTreeMap, sync::Arc};

/// A `sign` step as the adversary learns of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SeenRequest {
    /// The index of the step, from 0.
    pub step: usize,
    /// The step's label.
    pub label: Option<String>,
    /// The round in which it was made.
    pub round: u64,
    /// The slot and the signers, as written.
    pub slot: SlotRequest,
    /// The honest parties that got it.
    pub to: PartySet,
    /// `None` if the request is blind.
    pub message: Option<Message>,
    pub(crate) blind: Option<BlindMessage>,
    pub(crate) client: Option<Port>,
}

impl SeenRequest {
    /// The honest recipients of a signer's share.
    pub fn combiners(&self) -> Vec<Address> {
        match (self.client, &self.message) {
            (None, Some(_)) => self.to.iter().map(Into::into).collect(),
            (Some(Port::CorruptClient), _) => Vec::new(),
            _ => vec![Address::Client],
        }
    }
}

/// An honest signer's share for a corrupt client.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The round in which it arrived.
    pub round: u64,
    /// The signer.
    pub from: PartyId,
    /// The share.
    pub message: ShareMessage,
}

/// A message that a corrupt party got.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Received {
    /// The round in which it arrived.
    pub round: u64,
    /// The honest sender.
    pub from: PartyId,
    /// The corrupt recipient.
    pub to: PartyId,
    /// The bytes.
    pub bytes: Vec<u8>,
    /// The bytes decoded, if they are a share.
    pub message: Option<ShareMessage>,
}

/// What the adversary knows at one point of a run.
#[derive(Clone)]
pub struct View {
    pub(crate) session: Session,
    pub(crate) model: Model,
    pub(crate) corrupt: PartySet,
    pub(crate) corruption: Corruption,
    pub(crate) verifier: Arc<Verifier>,
    pub(crate) tape: Tape,
    pub(crate) round: u64,
    pub(crate) requests: Vec<SeenRequest>,
    pub(crate) received: Vec<Received>,
    pub(crate) answers: Vec<Answer>,
    /// Shares from other sessions, by step and sender.
    pub(crate) carried: BTreeMap<(usize, PartyId), ShareMessage>,
    pub(crate) outputs: BTreeMap<(usize, Address), Outcome>,
}

impl View {
    /// At the start of signing.
    pub(crate) fn new(plan: &Plan, tables: &Tables, corruption: Corruption) -> Self {
        Self {
            session: plan.session.clone(),
            model: plan.model,
            corrupt: plan.corrupt,
            verifier: tables.verifier(corruption.public_key),
            corruption,
            tape: plan.tape().at("adversary"),
            round: 1,
            requests: Vec::new(),
            received: Vec::new(),
            answers: Vec::new(),
            carried: BTreeMap::new(),
            outputs: BTreeMap::new(),
        }
    }

    /// The current round, from 1.
    pub fn round(&self) -> u64 {
        self.round
    }

    /// The whole committee.
    pub fn parties(&self) -> PartySet {
        self.session.committee.all()
    }

    /// t.
    pub fn threshold(&self) -> usize {
        self.session.committee.threshold()
    }

    /// N.
    pub fn slots(&self) -> usize {
        self.session.pcg.slots()
    }

    /// The parties that the adversary controls.
    pub fn corrupt(&self) -> PartySet {
        self.corrupt
    }

    /// pk.
    pub fn public_key(&self) -> G2Projective {
        self.corruption.public_key
    }

    /// pk_1 to pk_n. Empty under the `signing` statement, where there are none.
    pub fn public_shares(&self) -> &[G2Projective] {
        &self.corruption.public_shares
    }

    /// h0 if the scheme has it (Q1 for `ietf`), then one generator for each attribute.
    pub fn generators(&self) -> Vec<G1Projective> {
        self.session.suite.generators()
    }

    /// A corrupt party's sk_i. The `signing` statement has none.
    pub fn key_share(&self, party: PartyId) -> Option<Scalar> {
        self.corruption
            .stores
            .get(&party)
            .map(|store| *store.key_share)
    }

    /// Every request so far.
    pub fn requests(&self) -> &[SeenRequest] {
        &self.requests
    }

    /// Every message to a corrupt party so far.
    pub fn received(&self) -> &[Received] {
        &self.received
    }

    /// Every share that a corrupt client has got so far.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// The share of `party` for a step, if the adversary can compute it or has been sent it.
    pub(crate) fn known_share(&self, step: usize, party: PartyId) -> Option<ShareMessage> {
        let request = self.requests.iter().find(|request| request.step == step)?;
        self.share(party, request)
            .or_else(|| self.answer(party, request, self.well_formed(request)?))
    }

    /// The honest outputs of earlier rounds, each with the index of its step.
    pub fn outputs(&self) -> impl Iterator<Item = (usize, Address, Outcome)> {
        self.outputs
            .iter()
            .map(|(&(step, address), &outcome)| (step, address, outcome))
    }

    /// A random scalar that depends only on the scenario's seed and `label`.
    pub fn random(&self, label: &str) -> Scalar {
        self.tape.at(label).scalar()
    }

    /// g1·∏ h_ℓ^(m_ℓ).
    pub fn base(&self, message: &Message) -> G1Projective {
        self.verifier.base(message)
    }

    /// Verify_pk, which anyone can compute. It does not involve the functionality.
    pub fn verify(&self, message: &Message, signature: &Signature) -> bool {
        self.verifier.verify(message, signature)
    }

    /// The tuple of a corrupt member of `signers`, for slot `ssid` mod N.
    pub fn tuple(&self, party: PartyId, ssid: u64, signers: PartySet) -> Option<TupleValues> {
        let held =
            self.corrupt.and(signers).contains(party) && signers.minus(self.parties()).is_empty();
        let served = self.model == Model::Printed || signers.len() >= self.threshold();
        (held && served).then(|| {
            (self.corruption.tuples)(
                Admitted { ssid, signers }.slot(&self.session),
                signers,
                party,
            )
        })
    }

    /// What a corrupt signer would send if it were honest. `None` if the request is ill-formed or
    /// does not name the party.
    pub fn share(&self, party: PartyId, request: &SeenRequest) -> Option<ShareMessage> {
        self.share_as_one_of(party, request, self.well_formed(request)?.signers)
    }

    /// The signature of a step: the output of its lowest-numbered honest party that has one, else
    /// what the adversary's own untampered shares and the honest ones that it got combine to.
    pub fn signature(&self, step: usize) -> Option<Signature> {
        let output = self
            .outputs()
            .filter(|(of, ..)| *of == step)
            .find_map(|(.., outcome)| outcome.signature());
        output.or_else(|| self.assemble(self.requests.iter().find(|request| request.step == step)?))
    }

    fn assemble(&self, request: &SeenRequest) -> Option<Signature> {
        let slot = self
            .well_formed(request)
            .filter(|_| request.message.is_some())?;
        let same = |other: &SeenRequest| {
            let other_slot = self
                .well_formed(other)
                .filter(|_| other.message == request.message)?;
            (other_slot.slot(&self.session) == slot.slot(&self.session)
                && other_slot.signers == slot.signers)
                .then_some(other_slot)
        };
        let honest = |party: PartyId| {
            let mut asked = self
                .requests
                .iter()
                .filter(|other| other.to.contains(party));
            asked.find_map(|other| self.answer(party, other, same(other)?))
        };
        let shares = slot.signers.iter().map(|party| {
            if self.corrupt.contains(party) {
                self.share(party, request)
            } else {
                honest(party)
            }
        });
        shares
            .map(|message| Some(message?.share))
            .reduce(|sum, share| Some(sum? + share?))??
            .into_signature()
    }

    /// What an honest party sent in answer to `request`, and not to an earlier one of its round.
    fn answer(
        &self,
        party: PartyId,
        request: &SeenRequest,
        slot: Admitted,
    ) -> Option<ShareMessage> {
        let ignored = matches!(
            self.outputs.get(&(request.step, party.into())),
            Some(Outcome::Ignored(_))
        );
        let to_parties = self.received.iter().filter_map(|received| {
            Some(Answer {
                round: received.round,
                from: received.from,
                message: received.message?,
            })
        });
        let mut sent = to_parties.chain(self.answers.iter().copied());
        sent.find(|sent| {
            !ignored
                && sent.from == party
                && sent.round == request.round
                && sent.message.request() == slot
        })
        .map(|sent| sent.message)
    }

    pub(crate) fn well_formed(&self, request: &SeenRequest) -> Option<Admitted> {
        let attributes = request
            .message
            .as_ref()
            .map_or(self.session.suite.attributes(), |message| {
                message.scalars.len()
            });
        well_formed(&self.session, self.model, &request.slot, attributes)
    }

    /// A share for `request`, from the party's tuple for the set `members`.
    pub(crate) fn share_as_one_of(
        &self,
        party: PartyId,
        request: &SeenRequest,
        members: PartySet,
    ) -> Option<ShareMessage> {
        let slot = self.well_formed(request)?;
        let tuple = Presignature::new(self.tuple(party, slot.ssid, members)?);
        let base = match (&request.message, &request.blind) {
            (Some(message), _) => self.base(message),
            (None, blind) => blind.as_ref()?.base(&self.verifier),
        };
        Some(ShareMessage::new(
            &self.session,
            slot,
            tuple.sign(&self.session.suite, &base),
        ))
    }
}
