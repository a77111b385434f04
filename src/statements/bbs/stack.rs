//! The worlds, as stacks. At each of the four interfaces stands the functionality or a protocol, and
//! in the ideal world a simulator stands around the adversary for each protocol that is gone.

use super::{
    adversary::setup::{AtPrep, Casting, Coalition, SetupAdversary},
    coupling::Coupling,
    flaws,
    inheritance::Inheritance,
    outline::Simulator,
    printed::{PrintedS1, PrintedTsig},
    scenario::plan::Plan,
    simulators::{Boxes, Briefing, KeySimulator, S1, S2, SeedCoins, SeedSimulator, SetupCoins},
    terms::{Layer, Model},
    trace::Trace,
    wiring::{Wiring, keeping},
};
use crate::{
    crypto::watch::Watch,
    functionalities::{
        keygen::{FKeyGen, random_sharing},
        ot::FRandomOt,
        prep::{Coins, FPrep},
        relaxed::{LeakySetup, RelaxedKeyGen},
        setup::FSetup,
        tsig::FTsig,
        zero::FZero,
    },
    protocols::{
        interfaces::{
            Body, End, Execution, KeyShare, Pen, Router, Seeded, Served, Session, Tables,
        },
        kept_keys::KeptKeys,
        seedgen::{Backend, native},
        signing::Verification,
    },
    runtime::{
        mp_spdz::{self, Machinery, Programs},
        network::Network,
        outside::OutsideSigner,
        program::Outside,
        relay::Flip,
    },
    sim::terms::World,
    uc::{ByParty, Opponent, Tape},
};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

pub type AnyOpponent<'a> = Box<dyn Opponent<Body> + 'a>;

/// Builds either world of one scenario.
pub struct Stack<'a> {
    pub plan: &'a Plan,
    pub outside: &'a Outside,
    pub tables: Tables,
    /// Set between the real world's run and the ideal one's.
    pub coupling: Coupling,
    /// What the real world's honest parties have got from a setup protocol.
    pub seeded: Rc<RefCell<ByParty<Seeded>>>,
    /// Whether seed generation's simulator has run out of tries.
    pub gave_up: Rc<Cell<bool>>,
    /// Set before each world's run.
    pub inheritance: RefCell<Inheritance>,
    /// Once MP-SPDZ has been started.
    pub machinery: Rc<RefCell<Option<Machinery>>>,
    /// The ideal world's random oracle.
    oracle: Watch,
}

impl<'p> Stack<'p> {
    pub fn new(plan: &'p Plan, outside: &'p Outside) -> Self {
        let tables = Tables::remembering_verdicts(&plan.session);
        Self {
            plan,
            outside,
            tables,
            coupling: Coupling::default(),
            seeded: Rc::default(),
            gave_up: Rc::default(),
            machinery: Rc::default(),
            inheritance: RefCell::default(),
            oracle: Watch::default(),
        }
    }

    pub fn build<'a>(
        &self,
        world: World,
        pen: Pen,
        adversary: AnyOpponent<'a>,
    ) -> Execution<AnyOpponent<'a>> {
        match world {
            World::Real => Execution {
                router: self.real(pen),
                opponent: adversary,
            },
            World::Ideal => Execution {
                opponent: self.simulator(&pen, adversary),
                router: self.ideal(pen),
            },
        }
    }

    /// The model's rules, which in the real world a planted flaw or an outside signer changes.
    pub fn wiring(&self, world: World) -> Wiring {
        let mut wiring = Wiring::specified(&self.tables, self.plan.model);
        match (world, &self.outside.signer, self.plan.flaw) {
            (World::Real, Some(_), _) => wiring.oblige(&self.tables),
            (World::Real, None, Some(flaw)) => flaws::plant(
                flaw,
                self.plan,
                &self.tables,
                &self.inheritance.borrow().key,
                &mut wiring,
            ),
            _ => {}
        }
        wiring
    }

    /// The corrupt parties in setup. In the ideal world they call a box for all that has no simulator.
    pub fn corrupt_parties(&self, world: World) -> Box<dyn SetupAdversary> {
        let plan = self.plan;
        if plan.statement == Layer::Signing {
            return Box::new(AtPrep::new(plan));
        }
        let (session, backend) = match world {
            World::Real => (plan.session.clone(), plan.backend()),
            World::Ideal => (
                plan.session.watched_by(&self.oracle),
                plan.backend().map(Backend::simulated),
            ),
        };
        let rules = self.wiring(world).parties;
        let mut coalition = Coalition::new(&Casting {
            plan,
            session: Session {
                sid_for: rules.sid_for,
                ..session
            },
            rules,
            backend,
            carried: self.inheritance.borrow().messages.clone(),
        });

        coalition.given_keys = self.given_keys();
        coalition
            .given_keys
            .extend(self.inheritance.borrow().key.corrupt.clone());
        Box::new(coalition)
    }

    /// The key shares that the environment hands out under `seedgen`, and otherwise none.
    pub fn given_keys(&self) -> ByParty<KeyShare> {
        match self.plan.statement {
            Layer::Seedgen => random_sharing(
                self.plan.session.committee,
                &ByParty::new(),
                &self.plan.tape().at("F_KG"),
            ),
            _ => ByParty::new(),
        }
    }

    fn kept_keys(&self) -> Option<ByParty<KeyShare>> {
        self.plan
            .lineage
            .key_from
            .map(|_| self.inheritance.borrow().key.honest.clone())
    }

    fn boxes(&self) -> Boxes {
        self.plan.backend().map_or(Boxes::Paper, |_| Boxes::Relaxed)
    }

    fn real(&self, pen: Pen) -> Router {
        let plan = self.plan;
        let mut wiring = self.wiring(World::Real);
        if plan.backend().is_some() {
            wiring.parties.prep = keeping(&wiring.parties.prep, &self.seeded);
        }
        let mut router = Router::new(pen);
        if plan.statement.has_signers() {
            router.host(Verification(self.tables.clone()));
            for party in plan.honest().iter() {
                match &self.outside.signer {
                    None => router.host(wiring.parties.signer(party, &self.tables)),
                    Some(command) => router.host(OutsideSigner::new(party, &plan.session, command)),
                }
            }
        }

        if plan.statement == Layer::Signing {
            router.host(self.f_prep(&wiring));
            return router;
        }
        if !plan.statement.is_setup_only() {
            for party in plan.honest().iter() {
                router.host(
                    wiring
                        .parties
                        .preprocessing(party, plan.party_tapes().of(party)),
                );
            }
        }

        if let Some(shares) = self.kept_keys() {
            router.host(KeptKeys {
                parties: plan.honest(),
                shares,
            });
        }
        match plan.backend() {
            None => self.host_boxes(&mut router, &wiring),
            Some(backend) => self.host_generation(&mut router, &wiring, backend),
        }
        router
    }

    fn host_boxes(&self, router: &mut Router, wiring: &Wiring) {
        let plan = self.plan;
        if plan.has_dkg() {
            router.host(FKeyGen::new(
                wiring.f_keygen_committee,
                plan.corrupt,
                plan.tape().at("F_KG"),
            ));
        }
        let f_setup = FSetup::new(&plan.session, plan.corrupt, self.f_setup_tape());
        router.host(match wiring.f_setup_checks_shares {
            true => f_setup,
            false => f_setup.checking(|_| true),
        });
    }

    fn host_generation(&self, router: &mut Router, wiring: &Wiring, backend: Backend) {
        for party in self.plan.honest().iter() {
            let tape = self.plan.party_tapes().of(party);
            let generation = wiring.generation(party, &self.plan.session, &tape);
            match self.plan.lineage.key_from {
                None => generation.host(router, backend),
                Some(_) => router.host(generation.seeds(backend)),
            }
        }
        self.host_helpers(router, backend, &self.plan.tape());
    }

    /// Whatever seed generation calls under this engine.
    pub fn host_helpers(&self, router: &mut Router, backend: Backend, tape: &Tape) {
        let plan = self.plan;
        let session = plan.session.clone();
        let all = session.committee.all();
        match backend {
            Backend::Native(_) => {}
            Backend::Hybrid | Backend::OverZeroTest(_) => {
                router.host(Served::new(FRandomOt {
                    corrupt: plan.corrupt,
                    count: native::transfers(&session),
                    tape: tape.at("F_ROT"),
                }));
                router.host(Served::new(FZero::new(all, &tape.at("F_zero"))));
            }
            Backend::MpSpdz(protocol) => {
                let installation = self.outside.mp_spdz.clone();
                let flips = plan.flips.clone();
                let machinery = self.machinery.clone();
                router.host(Programs::served(move || {
                    let compiled = installation.compile(&session, protocol)?;
                    let mut routes = mp_spdz::on_loopback(all)?;
                    let relays = (!flips.is_empty())
                        .then(|| mp_spdz::relayed(&mut routes, Network::default(), &flips))
                        .transpose()?;
                    machinery.replace(Some(Machinery {
                        build: compiled.build.clone(),
                        relays: relays.unwrap_or_default(),
                    }));
                    Ok((compiled, routes))
                }));
            }
        }
    }

    fn ideal(&self, pen: Pen) -> Router {
        let mut router = Router::new(pen);
        let Plan {
            session, corrupt, ..
        } = self.plan;
        match (self.plan.statement, self.plan.model) {
            (Layer::Keygen, _) => router.host(RelaxedKeyGen::new(
                session.committee,
                *corrupt,
                self.plan.tape().at("F_KG"),
            )),
            (Layer::Seedgen, _) => {
                router.host(LeakySetup::new(&self.tables, *corrupt, self.f_setup_tape()))
            }
            (Layer::Preprocessing, _) => self
                .boxes()
                .host(&mut router, self.f_prep(&self.wiring(World::Ideal))),
            (_, Model::Repaired) => self
                .boxes()
                .host(&mut router, FTsig::new(&self.tables, *corrupt)),
            (_, Model::Printed) => self
                .boxes()
                .host(&mut router, PrintedTsig::new(&self.tables, *corrupt)),
        }
        router
    }

    fn simulator<'a>(&self, pen: &Pen, adversary: AnyOpponent<'a>) -> AnyOpponent<'a> {
        let around = |inner, simulator| {
            let pen = (0..self.plan.depth_of(simulator)).fold(pen.clone(), |pen, _| pen.within());
            match simulator {
                Simulator::S1 => self.s1(pen, inner),
                Simulator::S2 => self.s2(pen, inner),
                Simulator::Keys => self.s_keys(pen, inner),
                Simulator::Seeds => self.s_seeds(pen, inner),
            }
        };
        self.plan
            .simulators()
            .into_iter()
            .rev()
            .fold(adversary, around)
    }

    fn s1<'a>(&self, pen: Pen, adversary: AnyOpponent<'a>) -> AnyOpponent<'a> {
        let f_prep = self.f_prep(&self.wiring(World::Ideal));
        match self.plan.model {
            Model::Repaired => Box::new(S1::new(self.briefing(pen), f_prep, adversary)),
            Model::Printed => Box::new(PrintedS1::new(self.briefing(pen), f_prep, adversary)),
        }
    }

    fn s2<'a>(&self, pen: Pen, adversary: AnyOpponent<'a>) -> AnyOpponent<'a> {
        let coins = SetupCoins {
            dummy_shares: self.plan.tape().at("S2's dummy shares"),
            parties: self.plan.party_tapes(),
            f_setup: self.f_setup_tape(),
            kept: self.kept_keys(),
        };
        Box::new(S2::new(
            self.briefing(pen),
            coins,
            self.plan.model,
            adversary,
        ))
    }

    fn s_keys<'a>(&self, pen: Pen, adversary: AnyOpponent<'a>) -> AnyOpponent<'a> {
        let tape = self.plan.tape().at("the DKG's simulator");
        Box::new(KeySimulator::new(
            &self.briefing(pen),
            &self.oracle,
            tape,
            adversary,
        ))
    }

    fn s_seeds<'a>(&self, pen: Pen, adversary: AnyOpponent<'a>) -> AnyOpponent<'a> {
        let tape = self.plan.tape();
        let coins = SeedCoins {
            own: tape.at("seed generation's simulator"),
            parties: self.plan.party_tapes(),
            f_rot: tape.at("F_ROT"),
            f_zero: tape.at("F_zero"),
            uniform: self.coupling.uniform.clone(),
        };
        Box::new(SeedSimulator::new(
            self.briefing(pen),
            self.plan.simulated_backend(),
            &self.oracle,
            coins,
            self.gave_up.clone(),
            adversary,
        ))
    }

    fn briefing(&self, pen: Pen) -> Briefing {
        Briefing {
            boxes: self.boxes(),
            tables: self.tables.clone(),
            corrupt: self.plan.corrupt,
            rules: self.wiring(World::Ideal).parties,
            pen,
        }
    }

    /// Every F_Prep of a run has the same coins, so that under `signing` the two worlds' transcripts
    /// can be compared byte for byte.
    fn f_prep(&self, wiring: &Wiring) -> FPrep {
        let session = &self.plan.session;
        let coins_of = |tape: Tape| Coins::from_tape(session, &tape.at("F_Prep"));
        let coins = Coins {
            secret_key: coins_of(self.plan.tape_of(self.plan.lineage.root)).secret_key,
            ..coins_of(self.plan.tape())
        };
        FPrep::new(session, self.plan.corrupt, coins, &wiring.f_prep_admission)
    }

    /// Complains of each `flip-wire` beyond the last byte of a run that has ended well.
    pub fn missed_flips(&self, trace: &Trace) -> Vec<String> {
        let machinery = self.machinery.borrow();
        let missed = |(end, flip): &(End, Flip)| {
            let pair = [end.me.min(end.peer), end.me.max(end.peer)];
            let sent = machinery
                .as_ref()?
                .relays
                .0
                .get(&pair)?
                .bytes_from(flip.from);
            (flip.byte >= sent && trace.setup().value.is_ok()).then(|| {
                format!(
                    "{}'s `flip-wire` cannot apply: its machine sends {} only {sent} bytes",
                    end.me, end.peer
                )
            })
        };
        self.plan.flips.iter().filter_map(missed).collect()
    }

    pub fn f_setup_tape(&self) -> Tape {
        self.plan.tape().at("F_Setup")
    }
}
