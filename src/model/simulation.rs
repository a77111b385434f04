//! What a simulator can do, and a protocol cannot.

use super::{
    call::Call,
    data::{Data, decode, decode_own, encode},
    functionality::{Functionality, typed},
    handles::{Abort, Party, Phase},
    hash::{Answer, Digest, Hash},
    ideal::Ideal,
    network::Deadline,
    session::Session,
};
use crate::uc::{ByParty, PartyId, PartySet};
use std::{marker::PhantomData, rc::Rc};

/// The simulator's access to the functionality `F`, and its powers over the random oracle and the
/// hybrids. All simulated parties share one functionality.
///
/// A request that a simulator has no right to make panics, and the report says that it failed.
pub struct Simulation<F> {
    party: Party,
    ideal: Rc<Ideal>,
    functionality: PhantomData<F>,
}

impl<F: Functionality> Simulation<F> {
    pub(super) fn new(party: &Party, ideal: Rc<Ideal>) -> Self {
        Self {
            party: party.clone(),
            ideal,
            functionality: PhantomData,
        }
    }

    /// The corrupt parties. There is at least one.
    pub fn corrupt(&self) -> PartySet {
        self.party.network.setup.corrupt
    }

    /// The corrupt party with the lowest number.
    pub fn first_corrupt(&self) -> PartyId {
        self.corrupt()
            .iter()
            .next()
            .expect("with nobody corrupt, no simulator runs")
    }

    /// Gives the functionality a corrupt party's input. Only the first for each party counts.
    #[track_caller]
    pub fn input(&self, corrupt: PartyId, input: &F::Input) {
        self.assert_corrupt(corrupt);
        let input = encode(input);
        let functionality = &self.ideal.functionality;
        if let Some((field, length)) = functionality.misfit(self.party.session(), corrupt, &input) {
            panic!(
                "`{}` in its input for {corrupt} has {} entries, and {} takes {length}",
                field.name,
                field.count,
                F::NAME
            );
        }
        self.ideal.give(corrupt, input);
        self.party.network.is_stirred.set(true);
    }

    /// The input that the functionality holds for a corrupt party. Under a
    /// [`PASSIVE`](super::Realisation::PASSIVE) claim, that is the party's true input from the start.
    #[track_caller]
    pub fn input_of(&self, corrupt: PartyId) -> Option<F::Input> {
        self.assert_corrupt(corrupt);
        self.ideal.inputs.borrow().get(&corrupt).map(decode_own)
    }

    /// A corrupt party's output. It waits for all inputs, and fails if an honest party gives none.
    pub async fn output(&self, corrupt: PartyId) -> Result<F::Output, Abort> {
        self.assert_corrupt(corrupt);
        let has_paused = self.party.scope.phase.get() == Phase::Second;
        assert!(
            has_paused || !F::PAUSES,
            "it has asked {} for an output before the pause",
            F::NAME
        );
        self.party.pause().await?;
        Ok(decode_own(
            &self.ideal.outputs(self.party.session())[&corrupt],
        ))
    }

    /// Pools a value of each simulated party that has not aborted. The adversary sees nothing of it.
    pub async fn gather<T: Clone + 'static>(&self, name: &'static str, own: T) -> ByParty<T> {
        let (network, pools) = (&self.party.network, &self.ideal.gathered);
        pools
            .borrow_mut()
            .entry(name)
            .or_default()
            .insert(self.party.me(), Rc::new(own));
        network.is_stirred.set(true);
        let running = || network.setup.honest().minus(self.ideal.ended.get());
        let is_full = || {
            running()
                .iter()
                .all(|party| pools.borrow()[name].contains_key(&party))
        };
        network
            .wait(Deadline::Last, || is_full().then_some(()))
            .await;
        let pools = pools.borrow();
        let values = pools[name]
            .iter()
            .filter_map(|(&party, value)| Some((party, value.downcast_ref::<T>()?.clone())));
        values.collect()
    }

    /// Input number `index`, from 0, of the question that was answered with `digest`. `None` if nobody has
    /// asked such a question.
    pub fn preimage<T: Data>(&self, digest: &Digest, index: usize) -> Option<T> {
        decode(
            self.party
                .network
                .preimages
                .borrow()
                .get(digest)?
                .get(index)?,
        )
    }

    /// Fixes the answer to a question. Whoever has asked it before keeps the old answer.
    pub fn program(&self, question: Hash, answer: &impl Answer) {
        question.oracle.fix(encode(answer).bytes);
    }

    /// Lets the simulator play a hybrid that its party has begun to call.
    pub fn play<H: Functionality>(&self, call: &Call<H>) -> Played<H> {
        Played {
            ideal: call
                .ideal()
                .expect("a simulated party runs no hybrid's protocol"),
            session: self.party.session().clone(),
            functionality: PhantomData,
        }
    }

    #[track_caller]
    fn assert_corrupt(&self, party: PartyId) {
        assert!(
            self.corrupt().contains(party),
            "it has acted toward {} for {party}, which is not corrupt",
            F::NAME
        );
    }
}

/// A call of the hybrid `F`, whose inputs and outputs the simulator can read and change.
pub struct Played<F> {
    ideal: Rc<Ideal>,
    session: Session,
    functionality: PhantomData<F>,
}

impl<F: Functionality> Played<F> {
    /// Every party's input.
    pub fn inputs(&self) -> ByParty<F::Input> {
        typed(&self.ideal.inputs.borrow())
    }

    /// Replaces a party's input. It panics once the outputs have been computed.
    #[track_caller]
    pub fn set_input(&self, party: PartyId, input: &F::Input) {
        assert!(
            !self.ideal.is_evaluated(),
            "it has changed an input of {} after the outputs were computed",
            F::NAME
        );
        self.ideal.inputs.borrow_mut().insert(party, encode(input));
    }

    /// Every party's output, which is computed now if it has not been.
    pub fn outputs(&self) -> ByParty<F::Output> {
        typed(&self.ideal.outputs(&self.session))
    }

    /// Replaces a party's output.
    pub fn set_output(&self, party: PartyId, output: &F::Output) {
        self.ideal
            .outputs(&self.session)
            .insert(party, encode(output));
    }
}
