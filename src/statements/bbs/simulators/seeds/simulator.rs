//! It plays F_ROT, F_zero and the honest parties, whose inputs it does not know. Up to step 9 it runs
//! them on dummies, and from there to step 17 it sends uniform messages. It turns the zero test into
//! one guess at the honest offsets. If that is right, it extracts what the corrupt parties hold.

use super::{
    equation::{Claim, Equation},
    link::Encounter,
    pairing::SimulatedOts,
    stage::{Backstage, PlayedZero, Reader},
    trees::Trees,
};
use crate::{
    crypto::{
        codec::{Wire, decode_with, pack_bits},
        fields::{Encoded, Fields, Kind},
        fixed_base::G2,
        pcg::RingCoin,
        watch::Watch,
    },
    functionalities::{ot::FRandomOt, zero::FZero},
    protocols::{
        interfaces::{
            Body, Correlation, End, Frame, Influence, Interface::Setup, KeySum, Leakage, Offsets,
            Port, RandomOts, Router, Sealed, Served, SetupInput,
        },
        schedule,
        seedgen::{
            Backend,
            checks::Fold,
            native::{self, random_ot, retrace::Both},
        },
    },
    statements::bbs::simulators::{
        briefing::Briefing,
        switch::{Switch, tell},
    },
    uc::{ByParty, Fault, Helper, Opponent, PartyId, Seat, Tag, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use rand_core::Rng;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::Arc,
};
use zeroize::Zeroizing;

/// Whether a cheat passes can depend on coins that are no party's input. So that it passes in both
/// worlds of a coupled run or in neither, all but `own` are the real world's there.
pub struct SeedCoins {
    pub own: Tape,
    /// Of the honest parties' draws in seed generation.
    pub parties: Tape,
    pub f_rot: Tape,
    pub f_zero: Tape,
    /// The uniform messages of steps 10 to 17. Where there is none, it draws one.
    pub uniform: BTreeMap<(End, Tag), Vec<u8>>,
}

pub struct SeedSimulator<A> {
    adversary: A,
    briefing: Briefing,
    coins: SeedCoins,
    copy: Router,
    backstage: Rc<RefCell<Backstage>>,
    /// By the honest end, as are the next two.
    links: BTreeMap<End, Encounter>,
    /// The corrupt parties' latest calls to F_zero.
    calls: BTreeMap<End, Vec<u8>>,
    equations: Arc<BTreeMap<End, Equation>>,
    /// Each honest party's list of public key shares.
    lists: ByParty<Vec<G2Projective>>,
    /// Set if it finds no offsets that pass.
    gave_up: Rc<Cell<bool>>,
}

impl<A: Opponent<Body>> SeedSimulator<A> {
    pub fn new(
        briefing: Briefing,
        backend: Backend,
        oracle: &Watch,
        coins: SeedCoins,
        gave_up: Rc<Cell<bool>>,
        adversary: A,
    ) -> Self {
        let session = &briefing.tables.session().watched_by(oracle);
        let corrupt = briefing.corrupt;
        let backstage = Rc::new(RefCell::new(Backstage {
            dummies: BTreeMap::new(),
            extracted: BTreeMap::new(),
            coins: ByParty::new(),
            zero: FZero::new(session.committee.all(), &coins.f_zero),
            verdicts: None,
        }));

        let mut copy = Router::new(briefing.pen.clone());
        copy.host(Served::new(FRandomOt {
            corrupt,
            count: native::transfers(session),
            tape: coins.f_rot.clone(),
        }));
        copy.host(Served::new(PlayedZero {
            corrupt,
            backstage: backstage.clone(),
        }));
        let mut links = BTreeMap::new();
        for honest in briefing.honest().iter() {
            let mut generation =
                briefing
                    .rules
                    .generation(honest, session, &coins.parties.of(honest));
            generation.probes = vec![Rc::new(Reader(honest, backstage.clone()))];
            let ot = SimulatedOts {
                protocol: backend.ot(),
                corrupt,
                tape: coins.f_rot.clone(),
                backstage: backstage.clone(),
            };
            copy.host(generation.seeds_over(backend, ot));
            for corrupt in corrupt.iter() {
                links.insert(
                    End {
                        me: honest,
                        peer: corrupt,
                    },
                    Encounter::new(briefing.tables.session(), Both { honest, corrupt }),
                );
            }
        }
        Self {
            adversary,
            briefing,
            coins,
            copy,
            backstage,
            links,
            calls: BTreeMap::new(),
            equations: Arc::default(),
            lists: ByParty::new(),
            gave_up,
        }
    }

    fn start(&mut self, party: PartyId, public_shares: Vec<G2Projective>) -> Result<(), Fault> {
        let tape = self.coins.own.of(party);
        let dummy = SetupInput {
            seeds: ["a", "e", "s"].map(|vector| tape.at(vector).bytes()),
            chosen_noise: None,
            key_share: tape.scalar(),
            public_shares: public_shares.clone(),
        };
        self.lists.insert(party, public_shares);
        self.copy
            .input(Frame::input(Setup.of(party), Body::Seeds(dummy.into())))
            .map(drop)
    }

    /// `None` if the equation cannot hold for any offsets.
    fn equation(&self, end: End, backstage: &Backstage) -> Option<Equation> {
        let session = self.briefing.tables.session();
        let shape = KeySum { z: Scalar::ZERO };
        let sum = decode_with(self.calls.get(&end)?, |reader| shape.read_like(reader)).ok()?;
        let binding = backstage.zero.binding(end.peer)?;

        // Each must vouch for the other's key share. F_Setup sees to it that the honest one is true.
        let list = &self.lists[&end.me];
        let vouched = list[end.peer.index()] == G2.times_public(&binding.key_share)
            && list[end.me.index()] == binding.public_shares[end.me.index()];
        let claim = Claim {
            a: binding.a,
            b: binding.b,
            key_share: binding.key_share,
            z: sum.z,
        };
        let trees = Trees::read(&self.links[&end], &backstage.dummies[&end]).filter(|_| vouched)?;
        let fold = Fold::new(session, &backstage.coins[&end.me]);
        Some(Equation::new(
            session.pcg,
            trees,
            claim,
            &fold,
            backstage.zero.challenges(),
            [end.me, end.peer],
        ))
    }

    /// If this is the round of the zero test: one guess that every pair's equation holds.
    fn guess(&mut self) -> Option<Influence> {
        let mut backstage = self.backstage.borrow_mut();
        for (end, ots) in std::mem::take(&mut backstage.extracted) {
            self.links
                .entry(end)
                .and_modify(|link| link.ots = Some(ots));
        }
        let is_testing = |end: &&End| {
            backstage
                .dummies
                .get(end)
                .is_some_and(|dummy| dummy.is_testing)
        };
        let testing: Vec<End> = self.links.keys().filter(is_testing).copied().collect();
        if testing.is_empty() {
            return None;
        }
        let equations = testing
            .into_iter()
            .filter_map(|end| Some((end, self.equation(end, &backstage)?)));
        self.equations = Arc::new(equations.collect());
        backstage.dummies.clear();

        let equations = self.equations.clone();
        let all_hold = move |offsets: &Offsets| {
            equations
                .iter()
                .all(|(end, equation)| equation.holds(&offsets[&end.me]))
        };
        Some(Influence::Guess(Arc::new(all_hold)))
    }

    /// After a wrong guess it has the offsets, and can tell each pair its own result.
    fn answer_test(&mut self, revealed: Option<&Offsets>) -> Result<(), Fault> {
        let verdict = |(&end, equation): (&End, &Equation)| {
            (
                end,
                revealed.is_none_or(|offsets| equation.holds(&offsets[&end.me])),
            )
        };
        self.backstage.borrow_mut().verdicts = Some(self.equations.iter().map(verdict).collect());
        self.copy.end_round()
    }

    /// A corrupt party's vectors come from its first honest peer, since all have been shown the same.
    fn extract(&self, coin: RingCoin) -> Option<ByParty<Correlation>> {
        let ring = &self.briefing.tables.ring(coin);
        let mut rng = self.coins.own.at("offsets").rng();
        let mut correlations = ByParty::new();
        for (end, equation) in self.equations.iter() {
            let offsets = equation.sample(&mut rng)?;
            let correlation = correlations
                .entry(end.peer)
                .or_insert_with(|| equation.vectors(ring, &offsets));
            correlation
                .peers
                .insert(end.me, equation.shares(ring, &offsets));
            correlation.prf_keys.insert(
                end.me,
                Zeroizing::new(self.links[end].ots.as_ref()?.prf_key),
            );
        }
        Some(correlations)
    }

    fn release(
        &mut self,
        party: PartyId,
        ring: RingCoin,
        outer: &mut dyn Seat<Body>,
    ) -> Result<(), Fault> {
        if !self.equations.is_empty() {
            match self.extract(ring) {
                Some(correlations) => tell(
                    outer,
                    Setup,
                    Influence::Correlations(ring, Sealed::new(correlations)),
                )?,
                None => self.gave_up.set(true),
            }
            self.equations = Arc::default();
        }
        tell(outer, Setup, Influence::Release(party))
    }

    fn with_adversary(
        &mut self,
        outer: &mut dyn Seat<Body>,
        act: impl FnOnce(&mut A, &mut dyn Seat<Body>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let look = |frame: &Frame| match (frame.from, frame.to, &frame.body) {
            (Port::Party(_, peer), Port::Party(_, me), Body::Packet(packet)) => {
                self.links
                    .entry(End { me, peer })
                    .and_modify(|link| link.answered(&packet.content.bytes));
            }
            (
                Port::Party(_, peer),
                Port::Helper(Helper::ZERO_TEST),
                Body::Call { peer: me, input },
            ) => {
                self.calls
                    .insert(End { me: *me, peer }, input.content.bytes.clone());
            }
            _ => {}
        };
        act(
            &mut self.adversary,
            &mut Switch {
                own: Setup,
                copy: &mut self.copy,
                outer,
                look,
            },
        )
    }

    /// Notes a frame that is on its way to the adversary, with a uniform message put in.
    fn note(&mut self, frame: &mut Frame) {
        let session = self.briefing.tables.session();
        match (frame.from, frame.to, &mut frame.body) {
            (Port::Party(_, me), Port::Party(_, peer), Body::Packet(packet)) => {
                let end = End { me, peer };
                if schedule::under_pads(session.pcg.depth()).contains(&packet.tag) {
                    match self.coins.uniform.remove(&(end, packet.tag)) {
                        Some(coupled) => packet.content.bytes = coupled,
                        None => {
                            let tape = self.coins.own.at(&packet.tag.to_string());
                            randomise(&mut packet.content, &mut tape.of(me).of(peer).rng());
                        }
                    }
                }
                self.links.entry(end).and_modify(|link| link.sent(packet));
            }
            (_, Port::Party(_, peer), Body::Replies { tag, by_peer })
                if *tag == random_ot::CALL =>
            {
                let shape =
                    RandomOts::random(native::transfers(session), &mut self.coins.own.rng());
                for (&me, reply) in by_peer.iter() {
                    let ots = decode_with(reply, |reader| shape.read_like(reader)).ok();
                    self.links
                        .entry(End { me, peer })
                        .and_modify(|link| link.ots = ots);
                }
            }
            _ => {}
        }
    }

    /// Passes on what the copy has produced: messages to the adversary, and results to F_Setup.
    fn pass_on(&mut self, outer: &mut dyn Seat<Body>) -> Result<(), Fault> {
        while let Some(mut frame) = self.copy.next_leaving() {
            match (frame.from, &frame.body) {
                (Port::Party(_, party), Body::Keys(dummies)) => {
                    self.release(party, dummies.take().ring, outer)?;
                }
                (Port::Party(_, party), &Body::Abort(abort)) => {
                    tell(outer, Setup, Influence::Stop(party, abort))?
                }
                _ => {
                    self.note(&mut frame);
                    self.with_adversary(outer, |adversary, seat| adversary.receive(frame, seat))?;
                }
            }
        }
        Ok(())
    }
}

/// Makes a message of bits, blocks and scalars uniform.
fn randomise(message: &mut Encoded, rng: &mut impl Rng) {
    for field in &message.fields {
        let bytes = &mut message.bytes[field.bytes.clone()];
        match field.kind {
            Kind::Bit => {
                let bits: Vec<_> = (0..field.count).map(|_| rng.next_u32() & 1 == 1).collect();
                bytes.copy_from_slice(&pack_bits(&bits));
            }
            Kind::Scalar => (bytes.chunks_mut(32))
                .for_each(|entry| entry.copy_from_slice(&Scalar::random(rng).encode())),
            _ => rng.fill_bytes(bytes),
        }
    }
}

impl<A: Opponent<Body>> Opponent<Body> for SeedSimulator<A> {
    fn receive(&mut self, frame: Frame, outer: &mut dyn Seat<Body>) -> Result<(), Fault> {
        match frame.body {
            // With nobody corrupt there is nobody to fool.
            Body::Leakage(Leakage::Joined(party, list)) if self.links.is_empty() => {
                drop(self.lists.insert(party, list))
            }
            Body::Leakage(Leakage::Joined(party, list)) => self.start(party, list)?,
            Body::Leakage(Leakage::Right) => self.answer_test(None)?,
            Body::Leakage(Leakage::Wrong(offsets)) => self.answer_test(Some(&offsets))?,
            _ => self.with_adversary(outer, |adversary, seat| adversary.receive(frame, seat))?,
        }
        self.pass_on(outer)
    }

    fn last_move(&mut self, outer: &mut dyn Seat<Body>) -> Result<(), Fault> {
        self.calls.clear();
        self.with_adversary(outer, A::last_move)?;
        if self.links.is_empty() {
            for party in std::mem::take(&mut self.lists).into_keys() {
                tell(outer, Setup, Influence::Release(party))?;
            }
        }
        match self.guess() {
            // The round ends once F_Setup has answered.
            Some(guess) => tell(outer, Setup, guess)?,
            None => self.copy.end_round()?,
        }
        self.pass_on(outer)
    }
}
