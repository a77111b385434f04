//! What a simulator can do, and a protocol cannot.

use super::{
    call::Call,
    data::{Data, decode, decode_own, encode},
    functionality::{Blueprint, Functionality, typed},
    handles::{Abort, Party, Phase},
    hash::{Answer, Digest, Hash},
    ideal::Ideal,
    network::{Deadline, Deed},
};
use crate::{
    crypto::fields::Encoded,
    uc::{ByParty, PartyId, PartySet},
};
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
    pub(crate) fn new(party: &Party) -> Self {
        let ideal = party.scope.ideal.clone();
        Self {
            party: party.clone(),
            ideal: ideal.expect("only an honest party of the ideal world is simulated"),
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
                field.name, field.count, self.ideal.functionality.name
            );
        }
        if !self.ideal.inputs.borrow().contains_key(&corrupt) {
            self.tell(Deed::Gave(corrupt, input.clone()));
        }
        self.ideal.give(corrupt, input);
        self.party.network.is_stirred.set(true);
    }

    /// Chooses a corrupt party's output from a [`CORRUPTIBLE`](Functionality::CORRUPTIBLE) box, which must
    /// not have computed any output yet. Only the first for each party counts.
    #[track_caller]
    pub fn choose(&self, corrupt: PartyId, output: &F::Output) {
        self.assert_corrupt(corrupt);
        if self.ideal.chosen.borrow().contains_key(&corrupt) {
            return;
        }
        assert!(
            self.ideal.functionality.is_corruptible && !self.ideal.is_evaluated(),
            "the simulator has chosen an output of {}, which does not allow that now",
            self.ideal.functionality.name
        );
        self.party.note(format!(
            "chooses {corrupt}'s output of {}",
            self.ideal.functionality.name
        ));
        self.ideal
            .chosen
            .borrow_mut()
            .insert(corrupt, encode(output));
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
            has_paused || !self.ideal.functionality.pauses,
            "the simulator has asked {} for an output before the pause",
            self.ideal.functionality.name
        );
        self.party.pause().await?;
        let output = self.ideal.outputs()[&corrupt].clone();
        self.tell(Deed::Got(corrupt, output.clone()));
        Ok(decode_own(&output))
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
        decode(self.question(digest)?.get(index)?)
    }

    /// All inputs of the question that was answered with `digest`.
    pub(crate) fn question(&self, digest: &Digest) -> Option<Vec<Encoded>> {
        let inputs = self.party.network.preimages.borrow().get(digest).cloned();
        self.party.note(match inputs {
            Some(_) => "finds a digest among the oracle's answers",
            None => "does not find a digest among the oracle's answers",
        });
        inputs
    }

    /// Fixes the answer to a question. Whoever has asked it before keeps the old answer.
    pub fn program(&self, question: Hash, answer: &impl Answer) {
        self.party.note("programs the oracle");
        question.oracle.fix(encode(answer).bytes);
    }

    /// Lets the simulator play a hybrid that its party has begun to call.
    pub fn play<H: Functionality>(&self, call: &Call<H>) -> Played<H> {
        Played {
            ideal: call
                .ideal()
                .expect("a simulated party runs no hybrid's protocol"),
            party: self.party.clone(),
            functionality: PhantomData,
        }
    }

    pub(crate) fn functionality(&self) -> &Blueprint {
        &self.ideal.functionality
    }

    /// A story has no lifeline for the box of an inner simulator.
    fn tell(&self, deed: Deed) {
        if self.party.scope.is_outermost {
            self.party.record(deed);
        }
    }

    #[track_caller]
    fn assert_corrupt(&self, party: PartyId) {
        assert!(
            self.corrupt().contains(party),
            "the simulator has acted toward {} for {party}, which is not corrupt",
            self.ideal.functionality.name
        );
    }
}

impl Party {
    /// For steps that a protocol and its simulator share. Only a simulated party gets to play the hybrid.
    pub(crate) async fn call_playing<H: Functionality>(
        &self,
        input: &H::Input,
    ) -> Result<(H::Output, Option<Played<H>>), Abort> {
        let call = self.begin::<H>(input).await?;
        let played = self
            .scope
            .ideal
            .is_some()
            .then(|| Simulation::<H>::new(self).play(&call));
        Ok((call.finish().await?, played))
    }
}

/// A call of the hybrid `F`, whose inputs and outputs the simulator can read and change.
pub struct Played<F> {
    ideal: Rc<Ideal>,
    party: Party,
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
            "the simulator has changed an input of {} after the outputs were computed",
            self.ideal.functionality.name
        );
        self.tell("input", party);
        self.ideal.inputs.borrow_mut().insert(party, encode(input));
    }

    /// Every party's output, which is computed now if it has not been.
    pub fn outputs(&self) -> ByParty<F::Output> {
        typed(&self.ideal.outputs())
    }

    /// Replaces a party's output.
    pub fn set_output(&self, party: PartyId, output: &F::Output) {
        self.tell("output", party);
        self.ideal.outputs().insert(party, encode(output));
    }

    fn tell(&self, what: &str, party: PartyId) {
        let hybrid = self.ideal.functionality.name;
        self.party
            .note(format!("changes {party}'s {what} of {hybrid}"));
    }
}
