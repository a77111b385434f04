//! What the statements have in common: their parameters, hybrids, flaws and attacks.

use super::{
    attacks::{self, Attack, Listed},
    exchange::Exchange,
    flaws::Flaw,
    setting,
};
use crate::{
    crypto::silent::{Code, Params, Security, Shape},
    model::{
        Abort, Functionality, Hybrid, Parameter, Party, Realisation, Session, Simulation, Variant,
    },
    statements::transfers::{BASE_SENDER, BaseOt, SoftSpoken, TRANSFERS, roles},
};
use std::marker::PhantomData;

pub type Input<L> = <<L as Layer>::Box as Functionality>::Input;
pub type Output<L> = <<L as Layer>::Box as Functionality>::Output;

/// What one statement makes of the trees.
pub trait Layer: Sized + 'static {
    const NAME: &'static str;
    const DESCRIPTION: &'static str;
    /// The first is the size, unless the layer has a `shape` of its own.
    const PARAMETERS: &'static [Parameter];
    const SWEEP: &'static [&'static str] = &[];
    const FLAWS: &'static [Flaw] = &[];
    /// Beside the common ones.
    const ATTACKS: &'static [Listed] = &[];

    type Box: Functionality;

    async fn sender(exchange: Exchange<'_>, input: Input<Self>) -> Result<Output<Self>, Abort>;
    async fn receiver(exchange: Exchange<'_>, input: Input<Self>) -> Result<Output<Self>, Abort>;

    /// The simulator, when that party is corrupt.
    async fn against_sender(
        exchange: Exchange<'_>,
        simulation: &Simulation<Self::Box>,
    ) -> Result<(), Abort>;
    async fn against_receiver(
        exchange: Exchange<'_>,
        simulation: &Simulation<Self::Box>,
    ) -> Result<(), Abort>;

    fn vet(session: &Session) -> Result<Option<&'static str>, String> {
        setting::params(session, Self::PARAMETERS[0]).map(|(_, security)| Some(security))
    }

    fn params(session: &Session) -> Params {
        setting::params(session, Self::PARAMETERS[0])
            .expect("they have been vetted")
            .0
    }

    fn shape(session: &Session) -> Shape {
        Self::params(session).shape()
    }

    fn code(exchange: Exchange<'_>) -> Code {
        let mut params = Self::params(exchange.party.session());
        // The toy sizes use all of a code's outputs.
        params.is_cyclic |= exchange.flaw == Some(Flaw::UntruncatedCode);
        Code::new(params)
    }

    fn more_hybrids() -> Vec<Hybrid> {
        Vec::new()
    }
}

pub struct Silent<L> {
    flaw: Option<Flaw>,
    attack: Option<Attack>,
    layer: PhantomData<L>,
}

impl<L> Default for Silent<L> {
    fn default() -> Self {
        Self {
            flaw: None,
            attack: None,
            layer: PhantomData,
        }
    }
}

impl<L: Layer> Silent<L> {
    fn exchange<'a>(&self, party: &'a Party) -> Exchange<'a> {
        Exchange {
            party,
            shape: L::shape(party.session()),
            flaw: self.flaw,
            attack: self.attack,
        }
    }
}

fn is_sender(party: &Party) -> bool {
    party.me() == roles(party.session())[0]
}

impl<L: Layer> Realisation for Silent<L> {
    const NAME: &'static str = L::NAME;
    const DESCRIPTION: &'static str = L::DESCRIPTION;
    const OWN_PARAMETERS: &'static [Parameter] = L::PARAMETERS;
    const SWEEP: &'static [&'static str] = L::SWEEP;

    type Functionality = L::Box;

    async fn party(&self, party: &Party, input: Input<L>) -> Result<Output<L>, Abort> {
        match is_sender(party) {
            true => L::sender(self.exchange(party), input).await,
            false => L::receiver(self.exchange(party), input).await,
        }
    }

    async fn simulate(&self, party: &Party, simulation: &Simulation<L::Box>) -> Result<(), Abort> {
        match is_sender(party) {
            true => L::against_receiver(self.exchange(party), simulation).await,
            false => L::against_sender(self.exchange(party), simulation).await,
        }
    }

    fn is_passive_with(session: &Session) -> bool {
        setting::security(session) == Security::Passive
    }

    fn vet(session: &Session) -> Result<Option<&'static str>, String> {
        L::vet(session)
    }

    fn hybrids() -> Vec<Hybrid> {
        let size =
            |session: &Session| vec![(TRANSFERS, L::shape(session).transfers()), (BASE_SENDER, 1)];
        let mut hybrids = vec![
            Hybrid::realised_by::<BaseOt>().sized(size).costly(),
            Hybrid::realised_by::<SoftSpoken>().sized(size),
        ];
        hybrids.extend(L::more_hybrids());
        hybrids
    }

    fn flaws() -> Vec<Variant<Self>> {
        let variant = |&flaw: &Flaw| {
            let (name, description) = flaw.words();
            Variant::new(
                name,
                description,
                Self {
                    flaw: Some(flaw),
                    ..Self::default()
                },
            )
        };
        L::FLAWS.iter().map(variant).collect()
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        let variant = |&(attack, name, description): &Listed| {
            Variant::new(
                name,
                description,
                Self {
                    attack: Some(attack),
                    ..*self
                },
            )
            .by(attack.party())
        };
        attacks::COMMON
            .iter()
            .chain(L::ATTACKS)
            .map(variant)
            .collect()
    }
}
