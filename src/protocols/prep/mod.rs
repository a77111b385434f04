//! π_Prep (Construction 2, or with a PCF Construction 6). It calls two interfaces, and cannot tell
//! whether F_KG and F_Setup answer there or the protocols that replace them.

mod store;

pub use super::interfaces::Layout;
use super::{
    draws::{Draw, Draws},
    interfaces::{
        Admission, Body, Frame, Holding,
        Interface::{KeyGen, Prep, Setup},
        KeyShare, Outbox, Port, Refusal, Sealed, Seeded, SetupInput, SlotRequest, Tables,
    },
};
use crate::{
    crypto::{bbs::Presignature, pcg::Seed},
    uc::{Fault, Node, PartyId, PartySet, Tape},
};
use blstrs::{G2Projective, Scalar};
use std::{cell::LazyCell, rc::Rc};
pub use store::{Store, tuple_function};

/// Whether a seed's noise may be used.
pub type Screen = Rc<dyn Fn(&Seed) -> bool>;

/// Step 2: fresh seeds ρ_a, ρ_e and ρ_s, with F_KG's output. Each is drawn until it `passes`.
pub fn screened_input(
    key: &KeyShare,
    draws: &Draws,
    tape: &Tape,
    passes: &dyn Fn(&Seed) -> bool,
) -> SetupInput {
    let seed = |label| {
        let mut tape = (draws.pick)(Draw::Seeds, tape.clone()).at(label);
        while !passes(&tape.bytes()) {
            tape = tape.at("again");
        }
        tape.bytes()
    };
    SetupInput {
        seeds: ["rho a", "rho e", "rho s"].map(seed),
        chosen_noise: None,
        key_share: key.secret,
        public_shares: key.public_shares.clone(),
    }
}

/// Step 2, with the first seeds that come.
pub fn setup_input(key: &KeyShare, tape: &Tape) -> SetupInput {
    screened_input(key, &Draws::fair(), tape, &|_| true)
}

/// Step 3, not yet carried out. It is most of the work, and a party that never signs never needs it.
pub type Expansion = Box<dyn FnOnce() -> Store>;

/// The decisions of the protocol that a simulation can replace.
#[derive(Clone)]
pub struct PrepRules {
    pub expand: Rc<dyn Fn(PartyId, Seeded) -> Expansion>,
    pub lagrange: fn(PartySet) -> Vec<Scalar>,
    /// Whether a slot is wiped once used. Only a rule that admits a slot twice needs it kept.
    pub erase: bool,
}

impl PrepRules {
    pub fn safe(tables: &Tables, layout: Layout) -> Self {
        let tables = tables.clone();
        let expand = move |me, Seeded { input, keys }| -> Expansion {
            let tables = tables.clone();
            Box::new(move || {
                Store::open(
                    &Holding {
                        session: tables.session(),
                        me,
                        input: &input,
                        keys: &keys,
                    },
                    layout,
                    |coin| tables.ring(coin),
                )
            })
        };
        Self {
            expand: Rc::new(expand),
            lagrange: PartySet::lagrange,
            erase: true,
        }
    }
}

/// Between steps 2 and 3.
struct Keyed {
    public_key: G2Projective,
    input: SetupInput,
}

/// One party of π_Prep.
pub struct Preprocessing {
    me: PartyId,
    choose_input: Box<dyn Fn(&KeyShare) -> SetupInput>,
    admission: Box<dyn Admission>,
    rules: PrepRules,
    /// Who sent `init`.
    caller: Port,
    keyed: Option<Keyed>,
    store: Option<LazyCell<Store, Expansion>>,
}

impl Preprocessing {
    /// An honest party's `choose_input` is [`screened_input`].
    pub fn new(
        me: PartyId,
        choose_input: impl Fn(&KeyShare) -> SetupInput + 'static,
        admission: Box<dyn Admission>,
        rules: PrepRules,
    ) -> Self {
        Self {
            me,
            choose_input: Box::new(choose_input),
            admission,
            rules,
            caller: Port::Environment,
            keyed: None,
            store: None,
        }
    }

    /// Steps 5 to 8.
    fn tuple(&mut self, request: &SlotRequest) -> Result<Presignature, Refusal> {
        let store = self.store.as_mut().ok_or(Refusal::NoSetup)?;
        let admitted = self.admission.admit(request, None)?;
        let slot = (admitted.ssid % store.slots() as u64) as usize;
        let lagrange = (self.rules.lagrange)(admitted.signers);
        let tuple = Presignature::new(store.tuple(slot, admitted.signers, &lagrange));
        if self.rules.erase {
            store.erase(slot);
        }
        Ok(tuple)
    }
}

impl Node<Body> for Preprocessing {
    fn ports(&self) -> Vec<Port> {
        vec![Prep.of(self.me)]
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        let port = frame.to;
        match frame.body {
            // Step 1: send `keygen` to F_KG.
            Body::Init => {
                self.caller = frame.from;
                out.send(port, KeyGen.of(self.me), Body::Init);
            }
            // Step 2: on (sk_i, pk, {pk_ℓ}), send them to F_Setup with seeds ρ_a, ρ_e and ρ_s.
            Body::Key(key) => {
                let input = (self.choose_input)(&key);
                out.send(
                    port,
                    Port::Adversary,
                    Body::PublicShares(key.public_shares.clone()),
                );
                out.send(port, Setup.of(self.me), Body::Seeds(input.clone().into()));
                let public_key = key.public_key;
                self.keyed = Some(Keyed { public_key, input });
            }
            // Steps 3 and 4: expand the PCG keys, and output pk.
            Body::Keys(keys) => {
                if let Some(Keyed { public_key, input }) = self.keyed.take() {
                    let keys = keys.take();
                    self.store = Some(LazyCell::new((self.rules.expand)(
                        self.me,
                        Seeded { input, keys },
                    )));
                    out.send(port, self.caller, Body::Ready(public_key));
                }
            }
            Body::Correlation(correlation) => {
                if let Some(Keyed { public_key, .. }) = self.keyed.take() {
                    let store = Store::of(self.me, correlation.take());
                    self.store = Some(LazyCell::new(Box::new(|| store)));
                    out.send(port, self.caller, Body::Ready(public_key));
                }
            }
            abort @ Body::Abort(_) => {
                self.keyed = None;
                out.send(port, self.caller, abort);
            }
            Body::Expand => {
                self.store.as_ref().map(LazyCell::force);
            }
            Body::AskTuple(request) => {
                let answer = self.tuple(&request).map(Sealed::new);
                out.send(
                    port,
                    frame.from,
                    answer.map_or_else(Body::Ignored, Body::Tuple),
                );
            }
            Body::Restart => self.admission.restarted(),
            _ => {}
        }
        Ok(())
    }
}
