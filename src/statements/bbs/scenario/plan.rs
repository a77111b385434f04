//! A scenario after checking: every party exists, every label is resolved, every action can apply.

pub use super::attacks::*;
use crate::{
    crypto::bbs::Message,
    protocols::{
        interfaces::{Admitted, End, Port, Primitive, Request, Session, SlotRequest},
        schedule,
        seedgen::{Backend, MpcProtocol, OtProtocol},
    },
    runtime::relay::Flip,
    sim::{
        file::{Expect, Parties},
        tamper::Tamper,
    },
    statements::bbs::terms::{Engine, Flaw, Layer, Model, OutcomeKind},
    uc::{Address, Estimate, PartyId, PartySet, Tag, Tape},
};
use std::collections::BTreeMap;

/// Each tuple costs the span comparison up to two reruns of setup, so it takes only the first ones.
pub const MAX_SPANNED_TUPLES: usize = 32;

#[derive(Clone)]
pub struct Plan {
    pub session: Session,
    pub corrupt: PartySet,
    pub statement: Layer,
    pub model: Model,
    pub engine: Engine,
    pub protocol: MpcProtocol,
    pub ot: OtProtocol,
    pub flaw: Option<Flaw>,
    pub seed: u64,
    /// Every action in setup but `tamper`.
    pub setup: Vec<SetupAction>,
    pub tampers: Vec<Tamper>,
    /// Between MP-SPDZ's machines, by the sender's end.
    pub flips: Vec<(End, Flip)>,
    pub secrecy: bool,
    /// What that check lacks, where it would otherwise have run.
    pub secrecy_obstacle: Option<String>,
    pub script: Option<String>,
    /// How many independent samples the scenario asks for.
    pub samples: Option<u64>,
    pub steps: Vec<Step>,
    pub expect: Expect,
    pub lineage: Lineage,
    /// The first session's plan has the others'. All number their steps alike.
    pub later: Vec<Plan>,
}

/// A session's place among those of its scenario.
#[derive(Clone, Default)]
pub struct Lineage {
    /// The names of the sessions before it, and so its index.
    pub earlier: Vec<String>,
    /// The session whose key it keeps.
    pub key_from: Option<usize>,
    /// The session that made that key.
    pub root: usize,
    pub name: String,
    /// Whether a later session may want its messages.
    pub is_followed: bool,
}

/// A step of another session, as far as it moves the clock.
#[derive(Clone)]
pub struct Elsewhere {
    pub session: usize,
    pub label: Option<String>,
    /// For a request, whether the clock runs past its deadline. `None` for `verify`.
    pub wait: Option<bool>,
}

impl Plan {
    pub fn parties(&self) -> Parties {
        Parties {
            committee: self.session.committee,
            corrupt: self.corrupt,
        }
    }

    pub fn honest(&self) -> PartySet {
        self.session.committee.all().minus(self.corrupt)
    }

    pub fn is_adversarys(&self, port: Port) -> bool {
        port == Port::CorruptClient
            || port
                .party()
                .is_some_and(|party| self.corrupt.contains(party))
    }

    /// Both worlds draw from this tape, by label.
    pub fn tape(&self) -> Tape {
        self.tape_of(self.lineage.earlier.len())
    }

    /// A later session's labels have a prefix.
    pub fn tape_of(&self, session: usize) -> Tape {
        let tape = Tape::from_seed(self.seed);
        if session == 0 {
            tape
        } else {
            tape.at("session").numbered(&(session as u64))
        }
    }

    /// This one, and those after it.
    pub fn sessions(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.later)
    }

    /// The index of the session that a step belongs to.
    pub fn owner(&self, step: usize) -> usize {
        match &self.steps[step] {
            Step::Elsewhere(other) => other.session,
            _ => self.lineage.earlier.len(),
        }
    }

    pub fn has_dkg(&self) -> bool {
        self.statement != Layer::Seedgen && self.lineage.key_from.is_none()
    }

    /// Each party's own randomness, by its number.
    pub fn party_tapes(&self) -> Tape {
        self.party_tapes_of(self.lineage.earlier.len())
    }

    pub fn party_tapes_of(&self, session: usize) -> Tape {
        self.tape_of(session).at("party")
    }

    pub fn backend(&self) -> Option<Backend> {
        match self.engine {
            Engine::Ideal => None,
            Engine::Native => Some(Backend::Native(self.ot)),
            Engine::Hybrid => Some(Backend::Hybrid),
            Engine::MpSpdz => Some(Backend::MpSpdz(self.protocol)),
        }
    }

    pub fn simulated_backend(&self) -> Backend {
        self.backend().map_or(Backend::Hybrid, Backend::simulated)
    }

    /// What a party sends each peer in the real world's setup.
    pub fn schedule(&self) -> Vec<Tag> {
        self.backend()
            .map_or(Vec::new(), |backend| self.schedule_under(backend))
    }

    pub fn schedule_under(&self, backend: Backend) -> Vec<Tag> {
        let seedgen = schedule::seedgen(backend, self.session.pcg.depth());
        match self.statement {
            Layer::Keygen => schedule::KEYGEN.into(),
            _ if !self.has_dkg() => seedgen,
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
            samples: None,
            steps: Vec::new(),
            later: Vec::new(),
            ..self.clone()
        }
    }

    /// The same scenario with all its coins tossed again.
    pub fn reseeded(&self, seed: u64) -> Self {
        Self {
            seed,
            later: self.later.iter().map(|plan| plan.reseeded(seed)).collect(),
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

    /// Whether a strategy has any move to make: a corrupt party's, or a forgery.
    pub fn gives_a_strategy_a_say(&self) -> bool {
        let forges = |step: &Step| {
            matches!(
                step,
                Step::Verify {
                    source: Source::Forgery(_),
                    ..
                }
            )
        };
        !self.corrupt.is_empty() || self.steps.iter().any(forges)
    }

    pub fn has_client(&self) -> bool {
        self.signs()
            .any(|(_, sign)| sign.blind.is_some() || sign.request.client.is_some())
    }

    /// Blind signing has no ideal functionality, so such a scenario runs in the real world only.
    pub fn is_blind(&self) -> bool {
        self.signs().any(|(_, sign)| sign.blind.is_some())
    }

    pub fn has_pcg(&self) -> bool {
        self.session.preprocessing == Primitive::Pcg
            && !matches!(self.statement, Layer::Signing | Layer::Keygen)
    }

    /// Of all its sessions, in both worlds.
    pub fn estimate(&self) -> Estimate {
        if !self.has_pcg() {
            return Estimate::default();
        }
        let parties = self.session.committee.size();
        let expansion = Estimate::expansion(&self.session, parties);
        let generation = self
            .backend()
            .map(|_| Estimate::generation(&self.session, parties));
        let of_session =
            |plan: &Self| expansion.times(1 + plan.span_samples()) + generation.unwrap_or_default();
        // Both worlds' keys and presignatures, and a simulator's copy of the corrupt parties'.
        let held = Estimate::expansion(&self.session, parties + 2 * self.corrupt.len());
        let computation = generation.map_or(0, |_| {
            Estimate::computation_memory(&self.session, parties, self.corrupt.len())
        });
        Estimate {
            memory: (held.memory + computation) * self.sessions().count() as u64,
            ..(self.sessions().map(of_session).sum::<Estimate>())
                .times(1 + self.samples.unwrap_or(0) as usize)
        }
    }

    /// About how often the span comparison deals and expands the keys again: once for each degree of
    /// freedom, and a few times more.
    fn span_samples(&self) -> usize {
        let asked = self.steps.iter().map(|step| match step {
            Step::Tuple { to, .. } => to.len(),
            _ => 0,
        });
        match asked.sum::<usize>() {
            0 => 0,
            tuples => tuples.min(MAX_SPANNED_TUPLES) + 3,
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
    Elsewhere(Elsewhere),
}

impl Step {
    /// The slot and signers, if the step is a request.
    pub fn slot(&self) -> Option<&SlotRequest> {
        match self {
            Self::Sign(sign) => Some(&sign.request.slot),
            Self::Tuple { slot, .. } => Some(slot),
            Self::Verify { .. } | Self::Tick(_) | Self::Restart(_) | Self::Elsewhere(_) => None,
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

pub type Expectations = BTreeMap<Address, Expected>;

#[derive(Clone, Default)]
pub struct Expected {
    /// `None` for any.
    pub kind: Option<OutcomeKind>,
    pub reason: Option<String>,
    pub same_as: Option<usize>,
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
