//! The types that refer to each other: a party calls hybrids, whose protocols run on a party.

use super::{
    functionality::Blueprint,
    ideal::Ideal,
    network::{Actor, Network},
    session::{Parameter, Session},
};
use crate::{
    crypto::fields::Encoded,
    uc::{self, Committee, Helper, PartySet},
};
use std::{
    cell::Cell, collections::BTreeMap, fmt, panic::RefUnwindSafe, path::PathBuf, pin::Pin, rc::Rc,
    sync::Arc,
};

/// A party has given up. It comes from [`Party::receive`] or [`Party::check`].
#[derive(Clone, Copy, Debug)]
pub struct Abort(pub(crate) uc::Abort);

impl fmt::Display for Abort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Abort {}

#[doc(hidden)]
impl From<Abort> for uc::Abort {
    fn from(abort: Abort) -> Self {
        abort.0
    }
}

/// One party's access to its channels, its coins, the random oracle and the hybrids.
/// Channels are private and authenticated.
#[derive(Clone)]
pub struct Party {
    pub(super) network: Rc<Network>,
    pub(super) actor: Rc<Actor>,
    pub(super) scope: Rc<Scope>,
}

/// One party's side of one call.
pub struct Scope {
    /// Tells this call from all others, and is the same for every party.
    pub path: String,
    pub session: Session,
    /// What its messages' tags start with.
    pub topic: &'static str,
    /// Whether the environment has made the call, and not another protocol.
    pub is_outermost: bool,
    pub helper: Option<Helper>,
    pub hybrids: Vec<Hybrid>,
    pub calls: Cell<usize>,
    pub phase: Cell<Phase>,
    /// For an honest party that does not run a protocol.
    pub ideal: Option<Rc<Ideal>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    First,
    Paused,
    Second,
}

/// A functionality that a protocol calls.
#[derive(Clone)]
pub struct Hybrid {
    pub(crate) functionality: Blueprint,
    pub(crate) protocol: Option<Statement>,
    /// Its parameters, if the caller sets them and not the scenario.
    pub(crate) settings: Option<Settings>,
    /// Whether its protocol is too slow for the search to swap it in often.
    pub(crate) is_costly: bool,
}

pub type Settings = fn(&Session) -> Vec<(Parameter, usize)>;

impl Hybrid {
    pub(crate) fn new(functionality: Blueprint, protocol: Option<Statement>) -> Self {
        Self {
            functionality,
            protocol,
            settings: None,
            is_costly: false,
        }
    }

    /// That of a call, given the caller's.
    pub(crate) fn session(&self, callers: &Session) -> Session {
        let (mut session, settings) = (
            callers.clone(),
            self.settings
                .map_or(Vec::new(), |settings| settings(callers)),
        );
        session.parameters.extend(
            settings
                .into_iter()
                .map(|(parameter, value)| (parameter.name, value.into())),
        );
        session
    }
}

pub type Task<T> = Pin<Box<dyn Future<Output = Result<T, Abort>>>>;

/// A protocol and its simulator. A [`Realisation`](super::Realisation) and a script reach the engine
/// through this alone.
pub trait Code: Send + Sync + RefUnwindSafe {
    fn tolerates(&self, session: &Session, corrupt: PartySet) -> bool;

    /// The one party that can run this attack, if not all can.
    fn attacker(&self, _attack: &str) -> Option<u8> {
        None
    }

    /// Whether these parameters lower the claim of a statement that is not passive throughout.
    fn is_passive_with(&self, _: &Session) -> bool {
        false
    }

    /// The security of these parameters in a few words, or why they do not fit together.
    fn vet(&self, _: &Session) -> Result<Option<&'static str>, String> {
        Ok(None)
    }

    fn figures(&self, _: &Session) -> Vec<(&'static str, u64)> {
        Vec::new()
    }

    /// Without a simulator there is an ideal world only if nobody is corrupt.
    fn has_simulator(&self) -> bool {
        true
    }

    fn party(&self, party: Party, input: Encoded) -> Task<Encoded>;

    fn simulate(&self, party: Party) -> Task<()>;
}

/// A statement without its types, which is how the engine holds it.
#[derive(Clone)]
pub struct Statement {
    pub name: &'static str,
    pub description: &'static str,
    pub is_passive: bool,
    /// The absolute path of its script, if it has one.
    pub file: Option<PathBuf>,
    pub functionality: Blueprint,
    pub hybrids: Vec<Hybrid>,
    /// The protocol's own.
    pub parameters: &'static [Parameter],
    /// What `tbbs measure` sweeps unless it is told, as its `--set` is written.
    pub sweep: &'static [&'static str],
    /// Names, with their descriptions.
    pub flaws: Vec<(&'static str, &'static str)>,
    pub attacks: Vec<(&'static str, &'static str)>,
    pub code: Arc<dyn Code>,
}

impl Statement {
    pub fn into_hybrid(self) -> Hybrid {
        Hybrid::new(self.functionality.clone(), Some(self))
    }

    pub fn is_passive_in(&self, session: &Session) -> bool {
        self.is_passive || self.code.is_passive_with(session)
    }

    /// With the fewest parties, and no parameter set.
    pub fn is_passive_by_default(&self) -> bool {
        let parties = *self.functionality.parties.start() as u64;
        let session = |committee| Session {
            committee,
            parameters: BTreeMap::new(),
        };
        Committee::new(parties, parties).map_or(self.is_passive, |committee| {
            self.is_passive_in(&session(committee))
        })
    }

    /// Refuses parameters that do not fit it, or a protocol that is swapped in.
    pub fn vet(
        &self,
        session: &Session,
        is_swapped_in: &impl Fn(&str) -> bool,
    ) -> Result<(), String> {
        self.code.vet(session)?;
        self.hybrids
            .iter()
            .try_for_each(|hybrid| match &hybrid.protocol {
                Some(protocol) if is_swapped_in(protocol.name) => {
                    protocol.vet(&hybrid.session(session), is_swapped_in)
                }
                _ => Ok(()),
            })
    }

    /// What a scenario can set. The statement's own come last, so that they hold for its hybrids too.
    pub fn settable(&self, is_swapped_in: &impl Fn(&str) -> bool) -> Vec<Parameter> {
        let mut all = Vec::new();
        for hybrid in self
            .hybrids
            .iter()
            .filter(|hybrid| hybrid.settings.is_none())
        {
            match hybrid
                .protocol
                .as_ref()
                .filter(|protocol| is_swapped_in(protocol.name))
            {
                Some(protocol) => all.extend(protocol.settable(is_swapped_in)),
                None => all.extend(hybrid.functionality.parameters.iter()),
            }
        }
        all.extend(self.own_parameters());
        all
    }

    /// The box's, unless the protocol has one of the same name, and the protocol's.
    pub fn own_parameters(&self) -> impl Iterator<Item = &Parameter> {
        let is_kept =
            |of_box: &&Parameter| self.parameters.iter().all(|own| own.name != of_box.name);
        self.functionality
            .parameters
            .iter()
            .filter(is_kept)
            .chain(self.parameters)
    }

    /// Its hybrids, and those of the protocols that `is_swapped_in` accepts, however deep.
    pub fn hybrids_within(&self, is_swapped_in: &impl Fn(&str) -> bool) -> Vec<&Hybrid> {
        let protocols = self
            .hybrids
            .iter()
            .filter_map(|hybrid| hybrid.protocol.as_ref());
        let deeper = protocols
            .filter(|protocol| is_swapped_in(protocol.name))
            .flat_map(|protocol| protocol.hybrids_within(is_swapped_in));
        self.hybrids.iter().chain(deeper).collect()
    }
}
