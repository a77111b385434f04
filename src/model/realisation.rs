//! A protocol with its simulator.

use super::{
    data::{decode_own, encode},
    functionality::{Blueprint, Functionality, Typed},
    handles::{Abort, Code, Hybrid, Party, Statement, Task},
    session::{Parameter, Session},
    simulation::Simulation,
};
use crate::{crypto::fields::Encoded, uc::PartySet};
use std::{marker::PhantomData, sync::Arc};

/// The statement that a protocol realises a functionality, with the simulator that shows it.
///
/// The type's default value is the protocol as it should be. Other values are its flaws and attacks.
#[expect(
    async_fn_in_trait,
    reason = "a run stays on one thread, so its futures need not be `Send`"
)]
pub trait Realisation: Default + 'static {
    /// What a scenario's `statement` says, such as `coin-toss`.
    const NAME: &'static str;
    /// One sentence for `tbbs statements`.
    const DESCRIPTION: &'static str;
    /// Whether security is claimed only against corrupt parties that follow the protocol.
    const PASSIVE: bool = false;
    /// What a scenario may set beside the box's parameters. One with the name of a box's replaces that.
    const OWN_PARAMETERS: &'static [Parameter] = &[];
    /// What `tbbs measure` sweeps if it has no `--set`, such as `&["length=10,100"]`.
    const SWEEP: &'static [&'static str] = &[];

    /// What the protocol realises.
    type Functionality: Functionality;

    /// One party's part of the protocol. A corrupt party runs it too, unless it has an attack.
    async fn party(&self, party: &Party, input: Input<Self>) -> Result<Output<Self>, Abort>;

    /// Plays one honest party toward the adversary, without that party's input. With `Ok`, the party
    /// gets its output from the functionality. With `Err`, it aborts.
    ///
    /// `self` has the scenario's flaw, so that the simulator can send the flawed protocol's messages.
    async fn simulate(
        &self,
        party: &Party,
        simulation: &Simulation<Self::Functionality>,
    ) -> Result<(), Abort>;

    /// Whether security is claimed against these corrupt parties, who are fewer than the threshold. The
    /// search corrupts no others, and a scenario that does has no ideal world.
    fn tolerates(_session: &Session, _corrupt: PartySet) -> bool {
        true
    }

    /// Whether these parameters choose a form of the protocol whose claim is only [passive](Self::PASSIVE).
    fn is_passive_with(_session: &Session) -> bool {
        false
    }

    /// An error refuses parameters that do not fit together. Otherwise it may say in a few words how
    /// secure they are, which reports then repeat.
    fn vet(_session: &Session) -> Result<Option<&'static str>, String> {
        Ok(None)
    }

    /// Numbers that `tbbs measure` shows beside its own, each under its title, such as a paper's. If there are
    /// any, it also shows the bits and the messages of the protocol without its hybrids.
    fn figures(_session: &Session) -> Vec<(&'static str, u64)> {
        Vec::new()
    }

    /// The functionalities that the protocol calls.
    fn hybrids() -> Vec<Hybrid> {
        Vec::new()
    }

    /// Broken versions of the protocol, which a scenario's `flaw` makes every party run.
    fn flaws() -> Vec<Variant<Self>> {
        Vec::new()
    }

    /// Ways to cheat that `tamper` cannot express, such as a lie that two messages agree on. An action's
    /// `do` makes one corrupt party run such a variant of `self`.
    fn attacks(&self) -> Vec<Variant<Self>> {
        Vec::new()
    }
}

type Input<R> = <<R as Realisation>::Functionality as Functionality>::Input;
type Output<R> = <<R as Realisation>::Functionality as Functionality>::Output;

/// A flaw or an attack.
#[derive(Clone)]
pub struct Variant<R> {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) protocol: R,
    party: Option<u8>,
}

impl<R> Variant<R> {
    /// `name` is what scenarios say, and `description` is one sentence.
    pub fn new(name: &'static str, description: &'static str, protocol: R) -> Self {
        Self {
            name,
            description,
            protocol,
            party: None,
        }
    }

    /// For an attack that only the party with this number can run. A scenario that gives it to another is refused.
    #[must_use]
    pub fn by(self, party: u8) -> Self {
        Self {
            party: Some(party),
            ..self
        }
    }
}

impl Hybrid {
    /// A functionality that always stays a box.
    pub fn of<F: Functionality>() -> Self {
        Self::new(Blueprint::of::<F>(), None)
    }

    /// `R`'s functionality, which a scenario's `protocols` can replace with `R`'s protocol.
    pub fn realised_by<R: Realisation>() -> Self {
        Statement::of::<R>().into_hybrid()
    }

    /// Has the caller give it these numbers as its parameters, such as a size that follows from the
    /// caller's own. A scenario then sets none of them.
    #[must_use]
    pub fn sized(self, settings: fn(&Session) -> Vec<(Parameter, usize)>) -> Self {
        Self {
            settings: Some(settings),
            ..self
        }
    }

    /// For one whose protocol takes many times as long as its caller's.
    pub(crate) fn costly(self) -> Self {
        Self {
            is_costly: true,
            ..self
        }
    }

    /// A functionality that the caller does without if a scenario's `protocols` has `name`. It then runs
    /// steps of its own, which have no simulator.
    pub(crate) fn inlined<F: Functionality>(name: &'static str) -> Self {
        Statement {
            name,
            description: "",
            is_passive: false,
            file: None,
            functionality: Blueprint::of::<F>(),
            hybrids: Vec::new(),
            parameters: &[],
            sweep: &[],
            flaws: Vec::new(),
            attacks: Vec::new(),
            code: Arc::new(Inlined),
        }
        .into_hybrid()
    }
}

struct Inlined;

impl Code for Inlined {
    fn tolerates(&self, _: &Session, _: PartySet) -> bool {
        true
    }

    fn has_simulator(&self) -> bool {
        false
    }

    fn party(&self, _: Party, _: Encoded) -> Task<Encoded> {
        unreachable!("the caller runs these steps itself")
    }

    fn simulate(&self, _: Party) -> Task<()> {
        unreachable!("there is no ideal world")
    }
}

impl Statement {
    pub fn of<R: Realisation>() -> Self {
        let listed = |variants: Vec<Variant<R>>| {
            variants
                .iter()
                .map(|variant| (variant.name, variant.description))
                .collect()
        };
        Self {
            name: R::NAME,
            description: R::DESCRIPTION,
            is_passive: R::PASSIVE,
            file: None,
            functionality: Blueprint::of::<R::Functionality>(),
            hybrids: R::hybrids(),
            parameters: R::OWN_PARAMETERS,
            sweep: R::SWEEP,
            flaws: listed(R::flaws()),
            attacks: listed(R::default().attacks()),
            code: Arc::new(Typed::<R>(PhantomData)),
        }
    }
}

impl<R: Realisation> Code for Typed<R> {
    fn tolerates(&self, session: &Session, corrupt: PartySet) -> bool {
        R::tolerates(session, corrupt)
    }

    fn attacker(&self, attack: &str) -> Option<u8> {
        R::default()
            .attacks()
            .iter()
            .find(|variant| variant.name == attack)?
            .party
    }

    fn is_passive_with(&self, session: &Session) -> bool {
        R::is_passive_with(session)
    }

    fn vet(&self, session: &Session) -> Result<Option<&'static str>, String> {
        R::vet(session)
    }

    fn figures(&self, session: &Session) -> Vec<(&'static str, u64)> {
        R::figures(session)
    }

    fn party(&self, party: Party, input: Encoded) -> Task<Encoded> {
        Box::pin(async move {
            let output = variant::<R>(&party)
                .party(&party, decode_own(&input))
                .await?;
            Ok(encode(&output))
        })
    }

    fn simulate(&self, party: Party) -> Task<()> {
        Box::pin(async move {
            variant::<R>(&party)
                .simulate(&party, &Simulation::new(&party))
                .await
        })
    }
}

/// The version of the protocol that this party runs.
fn variant<R: Realisation>(party: &Party) -> R {
    let named = |variants: Vec<Variant<R>>, name: Option<&str>| {
        let variant = variants
            .into_iter()
            .find(|variant| Some(variant.name) == name);
        variant.map(|variant| variant.protocol)
    };
    let [flaw, attack] = party.variants();
    let protocol = named(R::flaws(), flaw).unwrap_or_default();
    named(protocol.attacks(), attack).unwrap_or(protocol)
}
