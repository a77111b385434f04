//! The relaxed F_Setup: setup and the expansion together, with leakage.
//!
//! The adversary may guess at the honest noise offsets. It never learns a payload or a key share, and
//! after a wrong guess nobody gets an output. A corrupt party has one a, e and s toward all its peers.

use crate::{
    crypto::{
        fixed_base::G2,
        pcg::{RingCoin, Term},
    },
    protocols::interfaces::{
        Body, Cause, Correlation, Frame, Influence, Interface::Setup, Leakage, Offsets, Outbox,
        PeerColumns, Port, Predicate, Sealed, SetupInput, Tables,
    },
    uc::{Abort, ByParty, Fault, Node, PartyId, PartySet, Tape},
};
use blstrs::Scalar;
use ff::Field;
use zeroize::Zeroizing;

pub struct LeakySetup {
    tables: Tables,
    corrupt: PartySet,
    /// Whose key share must match its public one.
    checked: PartySet,
    tape: Tape,
    /// Who waits for an output, and at which port.
    callers: ByParty<Port>,
    inputs: ByParty<SetupInput>,
    guessed_wrongly: bool,
    /// The one that the simulated parties have tossed, if some party is corrupt.
    ring: RingCoin,
    /// The adversary's, and from the first release on the honest parties' vectors.
    correlations: ByParty<Correlation>,
}

impl LeakySetup {
    pub fn new(tables: &Tables, corrupt: PartySet, tape: Tape) -> Self {
        Self {
            tables: tables.clone(),
            corrupt,
            checked: tables.session().committee.all(),
            ring: RingCoin::Tossed(tape.at("ring").bytes()),
            tape,
            callers: ByParty::new(),
            inputs: ByParty::new(),
            guessed_wrongly: false,
            correlations: ByParty::new(),
        }
    }

    /// For a simulator that has only dummies for the honest key shares.
    pub fn trusting_the_honest(self) -> Self {
        Self {
            checked: self.corrupt,
            ..self
        }
    }

    fn honest(&self) -> PartySet {
        self.tables.session().committee.all().minus(self.corrupt)
    }

    fn judge(&mut self, guess: &Predicate) -> Leakage {
        let offsets = |(&party, input): (&PartyId, &SetupInput)| {
            let noise = input.noise(self.tables.session());
            (
                party,
                noise
                    .vectors()
                    .map(|vector| vector.offsets.clone())
                    .collect(),
            )
        };
        let offsets: Offsets = self.inputs.iter().map(offsets).collect();
        if guess(&offsets) {
            return Leakage::Right;
        }
        self.guessed_wrongly = true;
        Leakage::Wrong(offsets)
    }

    /// A party's own vectors, with no shares yet.
    fn vectors(&self, input: &SetupInput) -> Correlation {
        let noise = input.noise(self.tables.session());
        let terms: Vec<_> = noise
            .vectors()
            .map(|vector| vec![Term::Vector(vector)])
            .collect();
        let mut factors = self.tables.ring(self.ring).expand(&terms);
        Correlation {
            key_share: Zeroizing::new(input.key_share),
            a: factors.remove(0),
            factors,
            peers: ByParty::new(),
            prf_keys: ByParty::new(),
        }
    }

    fn release(&mut self, party: PartyId) -> Result<Correlation, Abort> {
        if self.guessed_wrongly {
            return Err(Abort::new(Cause::WrongGuess, Setup));
        }
        for (&party, input) in &self.inputs {
            if !self.correlations.contains_key(&party) {
                self.correlations.insert(party, self.vectors(input));
            }
        }
        let all = self.tables.session().committee.all();
        let missing = all.minus(self.correlations.keys().copied().collect::<PartySet>());
        if !missing.is_empty() {
            return Err(Abort::silence(missing, Setup));
        }

        let list = &self.inputs[&party].public_shares;
        let is_listed = |party: PartyId| {
            let public_share = G2.times_public(&self.correlations[&party].key_share);
            list.get(party.index()) == Some(&public_share)
        };
        let agreed = self
            .inputs
            .values()
            .all(|input| input.public_shares == *list);
        if !agreed || !self.checked.iter().all(is_listed) {
            return Err(Abort::new(Cause::KeyShares, Setup));
        }

        let mut output = self.correlations[&party].clone();
        for peer in all.minus(party).iter() {
            self.add_shares(&mut output, party, peer)
                .ok_or(Abort::silence(peer, Setup))?;
        }
        Ok(output)
    }

    /// The true products less the peer's shares. Of two honest parties, the lower one's are random.
    fn add_shares(&self, own: &mut Correlation, party: PartyId, peer: PartyId) -> Option<()> {
        let theirs = &self.correlations[&peer];
        if self.corrupt.contains(peer) {
            own.peers
                .insert(peer, own.complement(theirs, theirs.peers.get(&party)?));
            own.prf_keys
                .insert(peer, theirs.prf_keys.get(&party)?.clone());
            return Some(());
        }
        let tape = self.tape.of(party.min(peer)).of(party.max(peer));
        let mut rng = tape.rng();
        let random =
            PeerColumns::filled(own.a.len(), own.factors.len(), || Scalar::random(&mut rng));
        let shares = if party < peer {
            random
        } else {
            own.complement(theirs, &random)
        };
        own.peers.insert(peer, shares);
        own.prf_keys.insert(peer, Zeroizing::new(tape.bytes()));
        Some(())
    }

    fn answer(&mut self, party: PartyId, output: Body, out: &mut Outbox) {
        if let Some(caller) = self.callers.remove(&party) {
            out.send(Setup.of(party), caller, output);
        }
    }
}

impl Node<Body> for LeakySetup {
    fn ports(&self) -> Vec<Port> {
        Setup.ports(self.honest())
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        let leak = |out: &mut Outbox, leakage| {
            out.send(Setup.backdoor(), Port::Adversary, Body::Leakage(leakage))
        };
        match (frame.to, frame.body) {
            (Port::Party(_, party), Body::Seeds(input)) if !self.inputs.contains_key(&party) => {
                leak(out, Leakage::Joined(party, input.public_shares.clone()));
                self.callers.insert(party, frame.from);
                self.inputs.insert(party, *input);
            }
            (Port::Backdoor(_), Body::Influence(influence)) => match influence {
                // Once the adversary is bound there are no more guesses, which it could lose for free.
                Influence::Guess(guess) if self.correlations.is_empty() => {
                    leak(out, self.judge(&guess))
                }
                Influence::Correlations(ring, chosen) if self.correlations.is_empty() => {
                    self.ring = ring;
                    self.correlations = chosen.take();
                    self.correlations
                        .retain(|&party, _| self.corrupt.contains(party));
                }
                Influence::Release(party) if self.callers.contains_key(&party) => {
                    let output = self.release(party).map(Sealed::new);
                    self.answer(
                        party,
                        output.map_or_else(Body::Abort, Body::Correlation),
                        out,
                    );
                }
                Influence::Stop(party, abort) => self.answer(party, Body::Abort(abort), out),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }
}
