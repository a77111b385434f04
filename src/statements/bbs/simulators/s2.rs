//! S2 (appendix J): plays F_KG and F_Setup toward the adversary, knowing only F_Prep's public key.

use super::{
    briefing::{Boxes, Briefing},
    ending::{Ended, Ending},
    sharing::Sharing,
};
use crate::{
    functionalities::{
        keygen::FKeyGen,
        relaxed::{LeakySetup, RelaxedKeyGen},
        setup::{FSetup, key_shares_match},
    },
    protocols::{
        interfaces::{
            Body, Correlation, Frame, Influence,
            Interface::{Prep, Tsig},
            KeyShare, Objection, PcgKeys, PeerColumns, Port, Router, Sealed, Seeded, SetupInput,
        },
        kept_keys::KeptKeys,
        prep::{Store, tuple_function},
    },
    statements::bbs::terms::Model,
    uc::{ByParty, Fault, Opponent, PartyId, PartySet, Seat, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use std::sync::Arc;

pub struct SetupCoins {
    pub dummy_shares: Tape,
    /// The honest parties' seeds, as in the real world: a guess is then right in both or in neither.
    pub parties: Tape,
    pub f_setup: Tape,
    /// If the session keeps a key: the dummy shares that the honest parties had for it.
    pub kept: Option<ByParty<KeyShare>>,
}

pub struct S2<A> {
    adversary: A,
    briefing: Briefing,
    coins: SetupCoins,
    model: Model,
    /// The real world of Theorem 2, in which the honest parties have dummy key shares.
    copy: Router,
    held: Held,
    ending: Ending,
}

/// What the corrupt parties gave its F_Setup, and what they got.
#[derive(Default)]
struct Held {
    inputs: ByParty<SetupInput>,
    keys: ByParty<PcgKeys>,
    /// In place of both, if the box is the relaxed one.
    correlations: ByParty<Correlation>,
}

impl<A: Opponent<Body>> S2<A> {
    pub fn new(briefing: Briefing, coins: SetupCoins, model: Model, adversary: A) -> Self {
        Self {
            adversary,
            copy: Router::new(briefing.pen.clone()),
            ending: Ending::new(briefing.honest()),
            briefing,
            coins,
            model,
            held: Held::default(),
        }
    }

    /// F_Prep has sent pk.
    fn start(&mut self, public_key: G2Projective) -> Result<(), Fault> {
        let session = self.briefing.tables.session();
        let committee = session.committee;
        let corrupt = self.briefing.corrupt;

        let sharing = Sharing {
            committee,
            public_key,
            dummies: self.coins.dummy_shares.clone(),
            model: self.model,
        };
        match (self.coins.kept.take(), self.briefing.boxes) {
            (Some(shares), _) => self.copy.host(KeptKeys {
                parties: self.briefing.honest(),
                shares,
            }),
            (None, Boxes::Paper) => {
                self.copy
                    .host(FKeyGen::sharing(committee.all(), corrupt, move |chosen| {
                        sharing.through(chosen)
                    }))
            }
            (None, Boxes::Relaxed) => {
                self.copy
                    .host(RelaxedKeyGen::adding(committee, corrupt, move |theirs| {
                        sharing.addend(corrupt, theirs)
                    }))
            }
        }
        // The dummies do not match their public shares, so only the corrupt parties' are checked.
        let tape = self.coins.f_setup.clone();
        match self.briefing.boxes {
            Boxes::Paper => self.copy.host(
                FSetup::new(session, corrupt, tape)
                    .checking(move |inputs| key_shares_match(inputs, corrupt)),
            ),
            Boxes::Relaxed => self
                .copy
                .host(LeakySetup::new(&self.briefing.tables, corrupt, tape).trusting_the_honest()),
        }

        for party in self.briefing.honest().iter() {
            self.copy.host(
                self.briefing
                    .rules
                    .preprocessing(party, self.coins.parties.of(party)),
            );
            self.copy.input(Frame::input(Prep.of(party), Body::Init))?;
        }
        Ok(())
    }

    fn with_adversary(
        &mut self,
        outer: &mut dyn Seat<Body>,
        act: impl FnOnce(&mut A, &mut dyn Seat<Body>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut seat = Switch {
            copy: &mut self.copy,
            held: &mut self.held,
            outer,
        };
        act(&mut self.adversary, &mut seat)
    }

    /// Passes on what the copy has produced: messages to the adversary, and the result to F_Prep.
    fn pass_on(&mut self, f_prep: &mut dyn Seat<Body>) -> Result<(), Fault> {
        let mut ended = None;
        while let Some(frame) = self.copy.next_leaving() {
            match (frame.from, frame.to, &frame.body) {
                (Port::Party(_, party), Port::Environment, output) => {
                    ended = self.ending.add(party, output);
                    continue;
                }
                (_, Port::Party(_, party), Body::Keys(keys)) => {
                    drop(self.held.keys.insert(party, keys.peek()))
                }
                _ => {}
            }
            self.with_adversary(f_prep, |adversary, seat| adversary.receive(frame, seat))?;
        }

        let Some(Ended { stops, result }) = ended else {
            return Ok(());
        };
        let answer = result.map_or_else(Body::Abort, |_| self.ok());
        for body in stops.into_iter().chain([answer]) {
            f_prep.send(Frame::new(Port::Adversary, Prep.backdoor(), body))?;
        }
        Ok(())
    }

    /// Step 3: Tuple computes what π_Prep would from the corrupt parties' seeds and keys.
    fn ok(&mut self) -> Body {
        let Held {
            inputs,
            keys,
            mut correlations,
        } = std::mem::take(&mut self.held);
        let expand = |(party, keys)| {
            let input = inputs[&party].clone();
            let expansion = (self.briefing.rules.prep.expand)(party, Seeded { input, keys });
            (party, expansion())
        };
        share_among_themselves(&mut correlations);
        let expanded = |(party, mut correlation): (PartyId, Correlation)| {
            if self.model == Model::Printed {
                correlation.prf_keys.clear();
            }
            (party, Store::of(party, correlation))
        };
        let stores = keys
            .into_iter()
            .map(expand)
            .chain(correlations.into_iter().map(expanded));
        Body::Ok(Sealed::new(tuple_function(Arc::new(stores.collect()))))
    }
}

/// Honest tuples depend only on the sum of the corrupt ones, so of two corrupt parties one can hold
/// the whole of their products.
fn share_among_themselves(correlations: &mut ByParty<Correlation>) {
    for [low, high] in correlations.keys().copied().collect::<PartySet>().pairs() {
        let lows = &correlations[&low];
        let nothing = PeerColumns::filled(lows.a.len(), lows.factors.len(), || Scalar::ZERO);
        let products = correlations[&high].complement(lows, &nothing);
        for (party, peer, shares) in [(low, high, nothing), (high, low, products)] {
            correlations
                .entry(party)
                .and_modify(|own| drop(own.peers.insert(peer, shares)));
        }
    }
}

impl<A: Opponent<Body>> Opponent<Body> for S2<A> {
    fn receive(&mut self, frame: Frame, outer: &mut dyn Seat<Body>) -> Result<(), Fault> {
        match (frame.from, &frame.body) {
            (Port::Backdoor(Prep), Body::PublicKey(public_key)) => self.start(*public_key)?,
            _ => self.with_adversary(outer, |adversary, seat| adversary.receive(frame, seat))?,
        }
        self.pass_on(outer)
    }

    fn last_move(&mut self, outer: &mut dyn Seat<Body>) -> Result<(), Fault> {
        self.with_adversary(outer, A::last_move)?;
        if !self.ending.is_over() {
            self.copy.end_round()?;
        }
        self.pass_on(outer)
    }
}

/// The adversary's seat. Setup is with S2, and signing is none of its business.
struct Switch<'a> {
    copy: &'a mut Router,
    held: &'a mut Held,
    outer: &'a mut dyn Seat<Body>,
}

impl Seat<Body> for Switch<'_> {
    fn send(&mut self, frame: Frame) -> Result<Option<Objection>, Fault> {
        match (frame.from, &frame.body) {
            (Port::Party(Tsig, _), _) => return self.outer.send(frame),
            (Port::Party(_, party), Body::Seeds(input)) => {
                self.held
                    .inputs
                    .entry(party)
                    .or_insert_with(|| (**input).clone());
            }
            (_, Body::Influence(Influence::Correlations(_, chosen))) => {
                self.held.correlations = chosen.peek()
            }
            _ => {}
        }
        self.copy.send(frame)
    }
}
