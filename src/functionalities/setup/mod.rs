//! F_Setup^PCG (section 5) and F_Setup^PCF (appendix G.1): checks the key shares, then deals keys to
//! every pair.
//!
//! Two additions to the paper's box: each pair also gets a PRF key, and the adversary may guess
//! at single bits of noise positions. The protocols that replace it allow any joint guess.

mod deal;

use crate::{
    crypto::{fixed_base::G2, pcg::ole},
    protocols::interfaces::{
        Body, Cause, Frame, Guess, Interface::Setup, Outbox, PcgKeys, Port, Sealed, Session,
        SetupInput,
    },
    uc::{Abort, ByParty, Fault, Node, PartyId, PartySet, Tape},
};
pub use deal::deal;

/// Whether the parties' key shares and their lists of public shares fit together.
type KeyCheck = Box<dyn Fn(&ByParty<SetupInput>) -> bool>;

pub struct FSetup {
    session: Session,
    corrupt: PartySet,
    tape: Tape,
    check: KeyCheck,
    /// Who has given its input, and from which port.
    callers: ByParty<Port>,
    inputs: ByParty<SetupInput>,
    guesses: Vec<Guess>,
    finished: bool,
}

impl FSetup {
    pub fn new(session: &Session, corrupt: PartySet, tape: Tape) -> Self {
        let all = session.committee.all();
        Self {
            session: session.clone(),
            corrupt,
            tape,
            check: Box::new(move |inputs| key_shares_match(inputs, all)),
            callers: ByParty::new(),
            inputs: ByParty::new(),
            guesses: Vec::new(),
            finished: false,
        }
    }

    /// Replaces step 1's check, for a simulator that has only dummies for some key shares.
    pub fn checking(self, check: impl Fn(&ByParty<SetupInput>) -> bool + 'static) -> Self {
        let check = Box::new(check);
        Self { check, ..self }
    }

    fn finish(&self) -> Result<ByParty<PcgKeys>, Abort> {
        let present: PartySet = self.inputs.keys().copied().collect();
        let missing = self.session.committee.all().minus(present);
        if !missing.is_empty() {
            return Err(Abort::silence(missing, Setup));
        }
        if !(self.check)(&self.inputs) {
            return Err(Abort::new(Cause::KeyShares, Setup));
        }
        // The adversary's only answer to its guesses is whether setup aborts.
        if let Some(wrong) = self.guesses.iter().find(|guess| !self.is_right(guess)) {
            return Err(Abort::caught(wrong.guesser, Cause::WrongGuess, Setup));
        }
        Ok(deal(&self.session, &self.inputs, |low, high| {
            self.tape.of(low).of(high)
        }))
    }

    fn is_right(&self, guess: &Guess) -> bool {
        let [victim, guesser] =
            [guess.victim, guess.guesser].map(|party| self.inputs[&party].noise(&self.session));
        let position = ole::point(&victim.a, &guesser.factors[0], guess.tree).position;
        let place = self.session.pcg.depth() - 1 - guess.level;
        (position >> place & 1 == 1) == guess.bit
    }
}

/// Step 1: every party i gave the same list, and g2^(sk_ℓ) = pk_ℓ^(i) for each ℓ among `parties`.
pub fn key_shares_match(inputs: &ByParty<SetupInput>, parties: PartySet) -> bool {
    let lists: Vec<_> = inputs.values().map(|input| &input.public_shares).collect();
    let listed = |party: PartyId| {
        let actual = G2.times_public(&inputs[&party].key_share);
        lists[0].get(party.index()) == Some(&actual)
    };
    lists.iter().all(|list| *list == lists[0]) && parties.iter().all(listed)
}

impl Node<Body> for FSetup {
    fn ports(&self) -> Vec<Port> {
        Setup.ports(self.session.committee.all())
    }

    fn receive(&mut self, frame: Frame, _: &mut Outbox) -> Result<(), Fault> {
        match (frame.to, frame.body) {
            (Port::Party(_, party), Body::Seeds(input)) => {
                self.callers.entry(party).or_insert(frame.from);
                self.inputs.entry(party).or_insert(*input);
            }
            (Port::Backdoor(_), Body::Guess(guess)) if self.corrupt.contains(guess.guesser) => {
                self.guesses.push(guess);
            }
            _ => {}
        }
        Ok(())
    }

    /// The deadline is the end of the round after an honest party's input. A corrupt party aborts by
    /// giving none.
    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        if self.finished
            || self
                .callers
                .keys()
                .all(|&party| self.corrupt.contains(party))
        {
            return Ok(());
        }
        self.finished = true;

        match self.finish() {
            // Step 2.
            Ok(keys) => {
                for (party, keys) in keys {
                    out.send(
                        Setup.of(party),
                        self.callers[&party],
                        Body::Keys(Sealed::new(keys)),
                    );
                }
            }
            Err(abort) => {
                for (&party, &caller) in &self.callers {
                    out.send(Setup.of(party), caller, Body::Abort(abort));
                }
            }
        }
        Ok(())
    }
}
