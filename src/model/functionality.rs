//! What a protocol is to achieve.

use super::{
    coins::Coins,
    data::{Data, decode, decode_own, encode},
    session::{Parameter, Session},
};
use crate::{
    crypto::fields::{Encoded, Field},
    uc::{ByParty, PartyId, PartySet, Tape},
};
use std::{marker::PhantomData, ops::RangeInclusive, panic::RefUnwindSafe, sync::Arc};

/// An ideal functionality, or box: a trusted party that takes an input from each party and gives each
/// an output. The adversary gets the corrupt parties' outputs first, and can then make any honest party
/// abort.
pub trait Functionality: 'static {
    /// Such as `F_com`.
    const NAME: &'static str;
    /// What it does, in words, for `tbbs explain --boxes` and the page.
    const DEFINITION: &'static str = "";
    /// How many parties a scenario may have.
    const PARTIES: RangeInclusive<usize> = 2..=8;
    /// Whether a scenario may set a `threshold` below the number of parties.
    const HAS_THRESHOLD: bool = false;
    /// What a scenario may set under `parameters`.
    const PARAMETERS: &'static [Parameter] = &[];
    /// Whether it has two phases, as a commitment has. The first fixes all inputs and reveals nothing.
    /// The second starts when an honest party goes on from [`Party::pause`](super::Party::pause).
    const PAUSES: bool = false;
    /// Whether every run's outputs are held to [`Self::allows`], with those that the corrupt parties' code
    /// returns. Set it if right outputs have a relation that is not linear, which no other test would
    /// find. Every attack must then return its party's true output.
    const CHECKS_OUTPUTS: bool = false;

    /// Whether a corrupt party chooses its own output, as in a box that deals correlated randomness.
    /// [`Self::evaluate_around`] then makes the others fit.
    const CORRUPTIBLE: bool = false;

    /// One party's input. Where parties have different roles, each leaves the others' lists empty.
    type Input: Data;
    /// One party's output.
    type Output: Data;

    /// A random input for this party. Every valid input has lists of the same lengths as this one.
    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Self::Input;

    /// Every party's output.
    fn evaluate(
        session: &Session,
        inputs: &ByParty<Self::Input>,
        coins: &mut Coins,
    ) -> ByParty<Self::Output>;

    /// Every party's output when these parties are corrupt. Replace it if they have more power than
    /// honest ones, such as a dealer that chooses its own coins.
    fn evaluate_against(
        session: &Session,
        _corrupt: PartySet,
        inputs: &ByParty<Self::Input>,
        coins: &mut Coins,
    ) -> ByParty<Self::Output> {
        Self::evaluate(session, inputs, coins)
    }

    /// Every party's output, when the corrupt parties of a [`CORRUPTIBLE`](Self::CORRUPTIBLE) box have
    /// `chosen` theirs.
    fn evaluate_around(
        _session: &Session,
        _inputs: &ByParty<Self::Input>,
        _chosen: &ByParty<Self::Output>,
        _coins: &mut Coins,
    ) -> ByParty<Self::Output> {
        panic!(
            "{} is `CORRUPTIBLE`, and has no `evaluate_around`",
            Self::NAME
        )
    }

    /// Whether [`Self::evaluate`] can give these outputs, which `tbbs measure` asks of an honest run.
    /// Replace it if `evaluate` uses its coins.
    fn allows(
        session: &Session,
        inputs: &ByParty<Self::Input>,
        outputs: &ByParty<Self::Output>,
    ) -> bool {
        let right = Self::evaluate(session, inputs, &mut Coins::new(&Tape::from_seed(0)));
        let bytes = |output| encode(output).bytes;
        right.values().map(bytes).eq(outputs.values().map(bytes))
    }
}

/// What a box computes. A [`Functionality`] and a script reach the engine through this alone.
pub trait Rules: Send + Sync + RefUnwindSafe {
    fn input(&self, session: &Session, party: PartyId, coins: &mut Coins) -> Encoded;

    fn is_input(&self, input: &Encoded) -> bool;

    /// Whether a corrupt party may choose it, where `shape` is an output that it could get.
    fn is_output(&self, _output: &Encoded, _shape: &Encoded) -> bool {
        false
    }

    fn evaluate(
        &self,
        session: &Session,
        corrupt: PartySet,
        inputs: &ByParty<Encoded>,
        chosen: &ByParty<Encoded>,
        coins: &mut Coins,
    ) -> ByParty<Encoded>;

    fn allows(
        &self,
        session: &Session,
        inputs: &ByParty<Encoded>,
        outputs: &ByParty<Encoded>,
    ) -> bool;
}

/// Stands for a type of the user's, which need not be `Send`.
pub struct Typed<T>(pub PhantomData<fn() -> T>);

impl<F: Functionality> Rules for Typed<F> {
    fn input(&self, session: &Session, party: PartyId, coins: &mut Coins) -> Encoded {
        encode(&F::input(session, party, coins))
    }

    fn is_input(&self, input: &Encoded) -> bool {
        decode::<F::Input>(input).is_some()
    }

    fn is_output(&self, output: &Encoded, shape: &Encoded) -> bool {
        output.fields == shape.fields && decode::<F::Output>(output).is_some()
    }

    fn evaluate(
        &self,
        session: &Session,
        corrupt: PartySet,
        inputs: &ByParty<Encoded>,
        chosen: &ByParty<Encoded>,
        coins: &mut Coins,
    ) -> ByParty<Encoded> {
        let outputs = match chosen.is_empty() {
            true => F::evaluate_against(session, corrupt, &typed(inputs), coins),
            false => F::evaluate_around(session, &typed(inputs), &typed(chosen), coins),
        };
        let each = |party| match outputs.get(&party) {
            Some(output) => (party, encode(output)),
            None => panic!("{} gives {party} no output", F::NAME),
        };
        session.parties().iter().map(each).collect()
    }

    fn allows(
        &self,
        session: &Session,
        inputs: &ByParty<Encoded>,
        outputs: &ByParty<Encoded>,
    ) -> bool {
        F::allows(session, &typed(inputs), &typed(outputs))
    }
}

/// A box without its types, which is how the engine holds it.
#[derive(Clone)]
pub struct Blueprint {
    pub name: &'static str,
    pub definition: Arc<str>,
    pub parties: RangeInclusive<usize>,
    pub has_threshold: bool,
    pub pauses: bool,
    pub checks_outputs: bool,
    pub is_corruptible: bool,
    pub parameters: Arc<[Parameter]>,
    pub rules: Arc<dyn Rules>,
}

impl Blueprint {
    pub fn of<F: Functionality>() -> Self {
        Self {
            name: F::NAME,
            definition: F::DEFINITION.into(),
            parties: F::PARTIES,
            has_threshold: F::HAS_THRESHOLD,
            pauses: F::PAUSES,
            checks_outputs: F::CHECKS_OUTPUTS,
            is_corruptible: F::CORRUPTIBLE,
            parameters: F::PARAMETERS.into(),
            rules: Arc::new(Typed::<F>(PhantomData)),
        }
    }

    /// A valid input, which has the shape of all others.
    pub fn sample(&self, session: &Session, party: PartyId) -> Encoded {
        self.rules
            .input(session, party, &mut Coins::new(&Tape::from_seed(0)))
    }

    /// An output that this party could get.
    pub fn sample_output(&self, session: &Session, party: PartyId, coins: &mut Coins) -> Encoded {
        let inputs = session
            .parties()
            .iter()
            .map(|party| (party, self.sample(session, party)))
            .collect();
        self.rules.evaluate(
            session,
            PartySet::default(),
            &inputs,
            &ByParty::new(),
            coins,
        )[&party]
            .clone()
    }

    pub fn accepts(&self, session: &Session, party: PartyId, input: &Encoded) -> bool {
        self.rules.is_input(input) && self.misfit(session, party, input).is_none()
    }

    /// The first list of `input` that is not as long as this party's must be, and the right length.
    pub fn misfit(
        &self,
        session: &Session,
        party: PartyId,
        input: &Encoded,
    ) -> Option<(Field, usize)> {
        let mut fields = input.fields.iter().zip(self.sample(session, party).fields);
        let (given, valid) = fields.find(|(given, valid)| given.count != valid.count)?;
        Some((given.clone(), valid.count))
    }
}

pub fn typed<T: Data>(values: &ByParty<Encoded>) -> ByParty<T> {
    values
        .iter()
        .map(|(&party, value)| (party, decode_own(value)))
        .collect()
}
