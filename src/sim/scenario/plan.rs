//! A scenario after checking: every party exists, every label is resolved, every action can apply.

use super::file::{
    Field, HeaderField, How, Malformation, OverallSetup, SetupKind, SetupOutcome, Worlds,
};
use crate::{
    crypto::bbs::Message,
    protocols::{
        schedule,
        seedgen::{Backend, MpcProtocol},
    },
    runtime::relay::Flip,
    sim::terms::{Check, Engine, Flaw, Model, OutcomeKind, Statement},
    uc::{
        Address, Admitted, ByParty, Cause, End, PartyId, PartySet, Request, Session, SlotRequest,
        Tag, Tape,
    },
};
use blstrs::Scalar;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Plan {
    pub session: Session,
    pub corrupt: PartySet,
    pub statement: Statement,
    pub model: Model,
    pub engine: Engine,
    pub protocol: MpcProtocol,
    pub flaw: Option<Flaw>,
    pub seed: u64,
    /// Every action in setup but `tamper`.
    pub setup: Vec<SetupAction>,
    pub tampers: Vec<Tamper>,
    /// Between MP-SPDZ's machines, by the sender's end.
    pub flips: Vec<(End, Flip)>,
    /// Whether every party is a black box.
    pub black_box: bool,
    /// In key generation.
    pub meddlings: Vec<Meddling>,
    pub secrecy: bool,
    pub script: Option<String>,
    pub steps: Vec<Step>,
    pub expect: Expect,
}

impl Plan {
    pub fn honest(&self) -> PartySet {
        self.session.committee.all().minus(self.corrupt)
    }

    /// Both worlds draw from this tape, by label.
    pub fn tape(&self) -> Tape {
        Tape::from_seed(self.seed)
    }

    /// Each party's own randomness, by its number.
    pub fn party_tapes(&self) -> Tape {
        self.tape().at("party")
    }

    pub fn backend(&self) -> Option<Backend> {
        match self.engine {
            Engine::Ideal => None,
            Engine::Native => Some(Backend::Native),
            Engine::Hybrid => Some(Backend::Hybrid),
            Engine::MpSpdz => Some(Backend::MpSpdz(self.protocol)),
        }
    }

    /// What a party sends each peer in the real world's setup.
    pub fn schedule(&self) -> Vec<Tag> {
        self.backend()
            .map_or(Vec::new(), |backend| self.schedule_under(backend))
    }

    pub fn schedule_under(&self, backend: Backend) -> Vec<Tag> {
        let seedgen = schedule::seedgen(backend, self.session.pcg.depth());
        match self.statement {
            Statement::Keygen => schedule::KEYGEN.into(),
            Statement::Seedgen => seedgen,
            _ => [&schedule::KEYGEN[..], &seedgen].concat(),
        }
    }

    /// The setup alone, with the corrupt parties behaving.
    pub fn behaving(&self) -> Self {
        Self {
            setup: Vec::new(),
            tampers: Vec::new(),
            flips: Vec::new(),
            script: None,
            steps: Vec::new(),
            ..self.clone()
        }
    }

    pub fn sign(&self, step: usize) -> Option<&Sign> {
        match self.steps.get(step)? {
            Step::Sign(sign) => Some(sign),
            _ => None,
        }
    }

    pub fn signs(&self) -> impl Iterator<Item = (usize, &Sign)> {
        (0..self.steps.len()).filter_map(|step| Some((step, self.sign(step)?)))
    }

    /// Blind signing has no ideal functionality, so such a scenario runs in the real world only.
    pub fn is_blind(&self) -> bool {
        self.signs().any(|(_, sign)| sign.blind.is_some())
    }

    pub fn all_meddlings(&self) -> impl Iterator<Item = &Meddling> {
        self.meddlings
            .iter()
            .chain(self.signs().flat_map(|(_, sign)| &sign.meddlings))
    }

    pub fn has_pcg(&self) -> bool {
        !self.black_box && !matches!(self.statement, Statement::Signing | Statement::Keygen)
    }

    /// Both worlds' keys and presignatures, and a simulator's copy of the corrupt parties'.
    pub fn memory(&self) -> u64 {
        if !self.has_pcg() {
            0
        } else {
            self.session
                .memory(self.session.committee.size() + 2 * self.corrupt.len())
        }
    }
}

#[derive(Clone)]
pub enum Step {
    Sign(Box<Sign>),
    Tuple {
        slot: SlotRequest,
        to: PartySet,
        expect: Expectations,
    },
    Verify {
        source: Source,
        message: Message,
        attributes: String,
        expect: Option<Option<bool>>,
    },
    Tick(u64),
    Restart(PartyId),
}

impl Step {
    /// The slot and signers, if the step is a request.
    pub fn slot(&self) -> Option<&SlotRequest> {
        match self {
            Self::Sign(sign) => Some(&sign.request.slot),
            Self::Tuple { slot, .. } => Some(slot),
            Self::Verify { .. } | Self::Tick(_) | Self::Restart(_) => None,
        }
    }
}

#[derive(Clone)]
pub struct Sign {
    pub label: Option<String>,
    pub request: Request,
    /// The message as it was written, for reports.
    pub attributes: String,
    pub to: PartySet,
    pub wait: bool,
    /// These restart as soon as their share has left.
    pub crash: PartySet,
    pub blind: Option<Blind>,
    pub actions: Vec<Action>,
    pub meddlings: Vec<Meddling>,
    pub expect: Expectations,
}

impl Sign {
    /// The message that whoever gets the signature wants it on.
    pub fn wanted(&self) -> &Message {
        match &self.blind {
            Some(Blind {
                cheat: Some(ClientCheat::Fold { wanted, .. }),
                ..
            }) => wanted,
            _ => &self.request.message,
        }
    }
}

#[derive(Clone)]
pub struct Blind {
    /// Indices, from 0.
    pub hidden: Vec<usize>,
    pub cheat: Option<ClientCheat>,
}

#[derive(Clone)]
pub enum ClientCheat {
    Fold { attribute: usize, wanted: Message },
    ReplayProof { step: usize },
    Split { to: PartySet },
}

/// Where a signature to verify comes from.
#[derive(Clone)]
pub enum Source {
    Step(usize),
    Forgery(String),
}

#[derive(Clone)]
pub struct Action {
    pub party: PartyId,
    pub to: Vec<Address>,
    pub deviation: Deviation,
}

impl Action {
    /// How many shares it floods its recipients with.
    pub fn flood(&self) -> u64 {
        match self.deviation {
            Deviation::Flood(count) => count * self.to.len() as u64,
            _ => 0,
        }
    }
}

/// An action's effect. Steps are named by their index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deviation {
    Withhold,
    Unasked,
    Delay(u64),
    Shift(Field, i128),
    Malformed {
        how: Malformation,
        then_share: bool,
    },
    Stale(usize),
    Intrude,
    IdentityShare,
    Duplicate,
    Rescale,
    ZeroDelta,
    Identity,
    Replay(usize),
    WrongHeader {
        field: HeaderField,
        bit: usize,
        then_share: bool,
    },
    Flood(u64),
}

impl Deviation {
    /// Whether it needs the honest parties' shares first.
    pub fn is_rushing(self) -> bool {
        matches!(
            self,
            Self::Rescale | Self::ZeroDelta | Self::Identity | Self::Replay(_)
        )
    }
}

#[derive(Clone, Copy)]
pub struct SetupAction {
    pub party: PartyId,
    pub kind: SetupKind,
    pub to: PartySet,
    pub value: Scalar,
    /// From 0.
    pub term: usize,
    /// From 0.
    pub level: usize,
    pub bit: bool,
}

/// A change to one message, on each link from `party` to one of `to`.
#[derive(Clone)]
pub struct Tamper {
    pub party: PartyId,
    pub to: PartySet,
    pub tag: Tag,
    /// Its name in the file.
    pub how: How,
    pub tampering: Tampering,
}

#[derive(Clone, PartialEq)]
pub enum Tampering {
    Drop,
    Silence,
    Truncate,
    Extend,
    Reflect,
    Replay(Tag),
    Twin,
    Edit(Edit),
}

#[derive(Clone, PartialEq)]
pub struct Edit {
    pub change: Change,
    /// `None` for every field.
    pub field: Option<String>,
    /// `None` for every entry.
    pub index: Option<u64>,
    /// Made before the party is bound to the value.
    pub early: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Flip(u64),
    Zero,
    Random,
    Add(i128),
    Negate,
}

/// A `tamper` with what a black box sends in one round.
#[derive(Clone)]
pub struct Meddling {
    pub party: PartyId,
    pub to: PartySet,
    pub at: Round,
    /// Its name in the file.
    pub how: How,
    pub effect: Effect,
}

/// A round of a black box, counted from 1 at a request or, with no step, at `keygen`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Round {
    pub step: Option<usize>,
    pub number: u64,
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    Drop,
    Silence,
    Truncate,
    Extend,
    Duplicate,
    Delay,
    Reflect,
    Replay(Round),
    Twin,
    Relabel {
        other: PartyId,
        field: Option<String>,
    },
    Cancel {
        field: String,
    },
    Edit(Edit),
}

/// What the scenario as a whole must come to.
#[derive(Clone)]
pub struct Expect {
    pub setup: ExpectedSetup,
    pub worlds: Worlds,
    pub violations: Option<Vec<Check>>,
}

#[derive(Clone)]
pub enum ExpectedSetup {
    Overall(OverallSetup),
    /// A party that is not named may come to anything.
    Each(ByParty<PartySetup>),
}

impl Default for ExpectedSetup {
    fn default() -> Self {
        Self::Overall(OverallSetup::Ok)
    }
}

/// What setup must come to for one party. What is `None` may be anything.
#[derive(Clone)]
pub struct PartySetup {
    pub outcome: SetupOutcome,
    pub reason: Option<Cause>,
    pub at: Option<String>,
    pub culprit: Option<PartyId>,
    pub missing: Option<PartySet>,
}

pub type Expectations = BTreeMap<Address, Expected>;

#[derive(Clone)]
pub struct Expected {
    pub kind: OutcomeKind,
    pub reason: Option<String>,
    pub same_as: Option<usize>,
}

/// A signed integer as a scalar.
pub fn integer(value: i128) -> Scalar {
    let magnitude = <Scalar as ff::PrimeField>::from_u128(value.unsigned_abs());
    if value < 0 { -magnitude } else { magnitude }
}

/// The request, if a corrupt signer would answer it: the admission rule without the spent slots.
pub fn well_formed(
    session: &Session,
    model: Model,
    slot: &SlotRequest,
    attributes: usize,
) -> Option<Admitted> {
    let strict = |slot: &Admitted| {
        slot.ssid < session.pcg.slots() as u64
            && slot.signers.len() == session.committee.threshold()
    };
    slot.parsed(session.committee).filter(|slot| {
        attributes == session.suite.attributes() && (model == Model::Printed || strict(slot))
    })
}
