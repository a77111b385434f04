//! Runs seed generation alone, with one party that lies in its state and edits its messages.

use crate::{
    crypto::{
        dpf::Block,
        fields::{Atom, Encoded},
        hash::Oracle,
        ot::extension,
        pcg::{Column, RingCoin, Term},
    },
    functionalities::keygen::random_sharing,
    protocols::{
        interfaces::{
            Body, Cause, Frame, Interface, Outbox, PartyNoise, PcgKeys, Pen, Port, Router, Session,
            Setup, SetupInput, Tables, Task,
        },
        prep::setup_input,
        seedgen::{PairInput, Probe, Probed, checks::Fold},
    },
    runtime::program::Outside,
    sim::terms::World,
    statements::bbs::{
        scenario::Case,
        stack::Stack,
        terms::{Engine, Flaw},
        tests::support::scenario,
    },
    uc::{Abort, ByParty, Conduct, Fault, Node, PartyId},
};
use blstrs::Scalar;
use ff::Field;
use serde_json::json;
use std::{cell::RefCell, collections::BTreeMap, rc::Rc, sync::LazyLock};

/// The terms of a, with c = τ = 2. It is also the first tree of P1's a times P2's e.
pub const TERMS: usize = 4;
pub const OLE_TREE: usize = TERMS;

/// One party's messages to the other, by tag.
pub type Messages = BTreeMap<String, Encoded>;

/// Changes the cheater's message, with the victim's messages so far in view.
type Edit = Box<dyn Fn(&mut Encoded, &Messages)>;

pub struct Rig {
    parties: u8,
    cheater: u8,
    seed: u64,
    slots: u64,
    engine: Engine,
    flaw: Option<Flaw>,
    lie: Rc<dyn Probe>,
    noise: Rc<dyn Fn(&mut PartyNoise)>,
    edits: Vec<(String, Edit)>,
}

impl Rig {
    /// P2 against P1.
    pub fn new(seed: u64) -> Self {
        Self {
            parties: 2,
            cheater: 2,
            seed,
            slots: 2,
            engine: Engine::Native,
            flaw: None,
            lie: Rc::new(|_, _: &mut Probed<'_>| ()),
            noise: Rc::new(|_| ()),
            edits: Vec::new(),
        }
    }

    /// The victim is the lowest other party.
    pub fn among(self, parties: u8, cheater: u8) -> Self {
        Self {
            parties,
            cheater,
            ..self
        }
    }

    pub fn slots(self, slots: u64) -> Self {
        Self { slots, ..self }
    }

    pub fn hybrid(self) -> Self {
        Self {
            engine: Engine::Hybrid,
            ..self
        }
    }

    pub fn with(self, flaw: Option<Flaw>) -> Self {
        Self { flaw, ..self }
    }

    pub fn lie(self, lie: impl Fn(PartyId, &mut Probed<'_>) + 'static) -> Self {
        Self {
            lie: Rc::new(lie),
            ..self
        }
    }

    /// Changes the cheater's noise, in its trees and in its claim alike.
    pub fn noise(self, change: impl Fn(&mut PartyNoise) + 'static) -> Self {
        Self {
            noise: Rc::new(change),
            ..self
        }
    }

    pub fn rush(mut self, tag: &str, edit: impl Fn(&mut Encoded, &Messages) + 'static) -> Self {
        self.edits.push((tag.into(), Box::new(edit)));
        self
    }

    pub fn edit<T: Atom>(
        self,
        tag: &str,
        field: &'static str,
        index: usize,
        change: impl Fn(T) -> T + 'static,
    ) -> Self {
        self.rush(tag, move |own, _| {
            own.edit(field, index, &change).expect(field)
        })
    }

    pub fn add_one(self, tag: &str, field: &'static str, index: usize) -> Self {
        self.edit(tag, field, index, |value: Scalar| value + Scalar::ONE)
    }

    pub fn xor(self, tag: &str, field: &'static str, index: usize, error: Block) -> Self {
        self.edit(tag, field, index, move |block: Block| block ^ error)
    }

    pub fn flip(self, tag: &str, field: &'static str, bit: usize) -> Self {
        self.rush(tag, move |own, _| {
            let start = own
                .fields
                .iter()
                .find(|found| found.name == field)
                .expect(field)
                .bytes
                .start;
            own.bytes[start + bit / 8] ^= 1 << (bit % 8);
        })
    }

    pub fn reflect(self, tag: &'static str) -> Self {
        self.rush(tag, move |own, victims| own.clone_from(&victims[tag]))
    }

    fn scenario(&self) -> Case {
        scenario(json!({
            "parties": self.parties,
            "threshold": 2,
            "corrupt": [self.cheater],
            "engine": self.engine,
            "flaw": self.flaw,
            "seed": self.seed,
            "pcg": { "slots": self.slots }, "secrecy": false,
        }))
    }

    pub fn run(self) -> Ran {
        let scenario = self.scenario();
        let plan = &scenario.plan;
        let outside = Outside::default();
        let stack = Stack::new(plan, &outside);
        let session = &plan.session;
        let backend = plan.backend().unwrap();
        let [victim, cheater] = [plan.honest(), plan.corrupt].map(|set| set.iter().next().unwrap());

        let keys = random_sharing(session.committee, &ByParty::new(), &plan.tape());
        let input = |(&party, key)| (party, setup_input(key, &plan.party_tapes().of(party)));
        let inputs: ByParty<SetupInput> = keys.iter().map(input).collect();
        let mut noise: ByParty<PartyNoise> = (inputs.iter())
            .map(|(&party, input)| (party, input.noise(session)))
            .collect();
        (self.noise)(noise.get_mut(&cheater).unwrap());

        let states = [(); 2].map(|()| Rc::<RefCell<State>>::default());
        let [victims, cheaters] = states.clone();
        let honest = Rc::new(move |_, value: &mut Probed<'_>| victims.borrow_mut().note(value));
        let own = Own {
            session: session.clone(),
            party: cheater,
            noise: noise[&cheater].clone(),
            key_share: inputs[&cheater].key_share,
        };
        let lie = self.lie;
        let cheating = Rc::new(move |peer, value: &mut Probed<'_>| {
            own.insert(peer, value);
            cheaters.borrow_mut().note(value);
            lie.probe(peer, value);
        });

        let mut router = Router::new(Pen::default());
        stack.host_helpers(&mut router, backend, &plan.tape());
        let rules = stack.wiring(World::Real).parties;
        let wire = Rc::new(RefCell::new(Wire {
            victim,
            cheater,
            edits: self.edits,
            from_victim: Messages::new(),
            from_cheater: Messages::new(),
        }));
        for party in session.committee.all().iter() {
            let mut generation = rules.generation(party, session, &plan.party_tapes().of(party));

            if party == victim {
                generation.probes.push(honest.clone());
            } else if party == cheater {
                generation.probes.push(cheating.clone());
                generation.conduct = Conduct::overlooking(|_| true);
            }
            router.host(Tapped(generation.seeds(backend), wire.clone()));
        }

        for (&party, input) in &inputs {
            let seeds = Body::Seeds(input.clone().into());
            router
                .input(Frame::input(Interface::Setup.of(party), seeds))
                .unwrap();
        }
        let mut results = ByParty::new();
        while results.len() < inputs.len() {
            router.end_round().unwrap();
            while let Some(frame) = router.next_leaving() {
                let result = match frame.body {
                    Body::Keys(keys) => Ok(keys.take()),
                    Body::Abort(abort) => Err(abort),
                    _ => unreachable!(),
                };
                results.insert(frame.from.party().unwrap(), result);
            }
        }

        let [victim_state, cheater_state] = states.map(|state| state.take());
        let mut wire = wire.borrow_mut();
        for (tag, _) in &wire.edits {
            let fired = [&wire.from_victim, &wire.from_cheater]
                .iter()
                .all(|sent| sent.contains_key(tag));
            assert!(fired, "the run never came to {tag}");
        }
        Ran {
            tables: stack.tables.clone(),
            victim,
            cheater,
            inputs,
            noise,
            results,
            victim_state,
            cheater_state,
            from_victim: std::mem::take(&mut wire.from_victim),
            from_cheater: std::mem::take(&mut wire.from_cheater),
        }
    }
}

/// The cheater's true secrets.
struct Own {
    session: Session,
    party: PartyId,
    noise: PartyNoise,
    key_share: Scalar,
}

impl Own {
    fn insert(&self, peer: PartyId, value: &mut Probed<'_>) {
        match value {
            Probed::Input(input) => {
                **input = PairInput::new(self.party.side_toward(peer), &self.noise, self.key_share);
            }
            Probed::FoldedNoise { coin, a, b } => {
                let folded = Fold::new(&self.session, coin).noise(&self.noise);
                **a = folded.a;
                **b = folded.b;
            }
            _ => {}
        }
    }
}

/// Copies of a party's secrets. The victim's tell a test which guess is right, and whether an attack
/// has found what it claims to have.
#[derive(Default)]
pub struct State {
    pub ot_digits: Vec<u8>,
    pub base_keys: Vec<[Block; 2]>,
    pub u: Vec<Block>,
    pub v: Vec<extension::Column>,
    pub rows: Vec<u8>,
    pub coin: Option<Oracle>,
    pub a: Scalar,
}

impl State {
    fn note(&mut self, value: &Probed<'_>) {
        match value {
            Probed::OtDigits(digits) => self.ot_digits = digits.to_vec(),
            Probed::BaseKeys(keys) => self.base_keys = keys.to_vec(),
            Probed::OtColumns { u, v } => {
                self.u = u.to_vec();
                self.v = v.to_vec();
            }
            Probed::Rows(digits) => self.rows = digits.to_vec(),
            Probed::FoldedNoise { coin, a, .. } => {
                self.coin = Some((*coin).clone());
                self.a = **a;
            }
            _ => {}
        }
    }
}

/// The link between the victim and the cheater.
struct Wire {
    victim: PartyId,
    cheater: PartyId,
    edits: Vec<(String, Edit)>,
    from_victim: Messages,
    from_cheater: Messages,
}

/// A party whose messages pass the wire. The victim's are recorded as they leave and the cheater's
/// are edited as they arrive, which makes the cheater rushing.
struct Tapped(Task<Setup>, Rc<RefCell<Wire>>);

impl Tapped {
    fn record(&self, out: &Outbox) {
        let mut wire = self.1.borrow_mut();
        for frame in out.frames() {
            if let Body::Packet(packet) = &frame.body
                && [frame.from.party(), frame.to.party()] == [Some(wire.victim), Some(wire.cheater)]
            {
                wire.from_victim
                    .insert(packet.tag.to_string(), packet.content.clone());
            }
        }
    }
}

impl Node<Body> for Tapped {
    fn ports(&self) -> Vec<Port> {
        self.0.ports()
    }

    fn receive(&mut self, mut frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        {
            let wire = &mut *self.1.borrow_mut();
            if let Body::Packet(packet) = &mut frame.body
                && [frame.from.party(), frame.to.party()] == [Some(wire.cheater), Some(wire.victim)]
            {
                let tag = packet.tag.to_string();
                let is_heard = wire.from_victim.contains_key(&tag);
                for (_, edit) in wire.edits.iter().filter(|(at, _)| is_heard && *at == tag) {
                    edit(&mut packet.content, &wire.from_victim);
                }
                wire.from_cheater.insert(tag, packet.content.clone());
            }
        }
        self.0.receive(frame, out)?;
        self.record(out);
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        self.0.end_round(out)?;
        self.record(out);
        Ok(())
    }
}

pub struct Ran {
    pub tables: Tables,
    pub victim: PartyId,
    pub cheater: PartyId,
    pub inputs: ByParty<SetupInput>,
    pub noise: ByParty<PartyNoise>,
    pub results: ByParty<Result<PcgKeys, Abort>>,
    pub victim_state: State,
    pub cheater_state: State,
    pub from_victim: Messages,
    pub from_cheater: Messages,
}

impl Ran {
    pub fn session(&self) -> &Session {
        self.tables.session()
    }

    pub fn abort(&self) -> Option<Abort> {
        self.results[&self.victim].as_ref().err().copied()
    }

    #[track_caller]
    pub fn assert_caught(&self, cause: Cause, at: &str) -> &Self {
        let abort = self.abort().expect("an abort");
        assert_eq!(
            (abort.cause, &*abort.at.to_string(), abort.culprit),
            (cause.into(), at, Some(self.cheater))
        );
        self
    }

    #[track_caller]
    pub fn assert_unsent(&self, tag: &str) {
        static HONEST: LazyLock<Messages> = LazyLock::new(|| Rig::new(0).run().from_victim);
        assert!(HONEST.contains_key(tag), "no run has {tag}");
        assert!(!self.from_victim.contains_key(tag), "{tag} was sent");
    }

    #[track_caller]
    pub fn assert_fails_the_key_check(&self) {
        self.assert_caught(Cause::KeyCheck, "checks/puzzle")
            .assert_unsent("checks/solution");
    }

    /// Whether the cheat went unnoticed. If so the expansions multiply out, and if not it was the key
    /// check that noticed.
    #[track_caller]
    pub fn was_lucky(&self) -> bool {
        match self.abort() {
            None => self.assert_succeeds(),
            Some(_) => self.assert_fails_the_key_check(),
        }
        self.abort().is_none()
    }

    #[track_caller]
    pub fn assert_succeeds(&self) {
        assert_eq!(self.abort(), None);
        let errors = self.errors();
        assert!(errors.iter().flatten().all(|error| *error == Scalar::ZERO));
    }

    pub fn expand(&self, term: Term<'_>) -> Column {
        let ring = self.results[&self.victim]
            .as_ref()
            .map_or(RingCoin::Fixed, |keys| keys.ring);
        self.tables.ring(ring).expand(&[vec![term]]).remove(0)
    }

    /// In each slot, both parties' shares less the true product: for the victim's a times the
    /// cheater's key share, e and s, and then the other way round.
    pub fn errors(&self) -> Vec<Vec<Scalar>> {
        let mut errors = Vec::new();
        for [owner, other] in [[self.victim, self.cheater], [self.cheater, self.victim]] {
            let pair = |party, peer| &self.results[&party].as_ref().unwrap().peers[&peer];
            let sides = [&pair(owner, other).ours, &pair(other, owner).theirs];
            let a = self.expand(Term::Vector(&self.noise[&owner].a));
            let mut compare = |shares: [Term<'_>; 2], factor: &[Scalar]| {
                let [ours, theirs] = shares.map(|term| self.expand(term));
                errors.push(
                    (0..a.len())
                        .map(|slot| ours[slot] + theirs[slot] - a[slot] * factor[slot])
                        .collect(),
                );
            };
            let key_share = vec![self.inputs[&other].key_share; a.len()];
            compare(
                sides.map(|keys| Term::Vole(&keys.vole, Scalar::ONE)),
                &key_share,
            );
            for (ole, factor) in self.noise[&other].factors.iter().enumerate() {
                compare(
                    sides.map(|keys| Term::Ole(&keys.oles[ole])),
                    &self.expand(Term::Vector(factor)),
                );
            }
        }
        errors
    }
}
