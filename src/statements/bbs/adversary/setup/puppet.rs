//! A corrupt party is an honest party's nodes, on a router of its own. It never aborts.

use super::{lies::SetupLies, setup_log::SetupLog};
use crate::{
    protocols::{
        draws::Draws,
        interfaces::{
            Body, Frame,
            Interface::{self, KeyGen, Prep, Setup},
            KeyShare, Pen, Port, Router, Seeded, Session,
        },
        party::Rules,
        prep::Preprocessing,
        seedgen::Backend,
    },
    sim::{tamper::Tamperer, terms::name_of, view::SetupMessage},
    statements::bbs::{
        scenario::{attacks::SetupAction, plan::Plan, setup_file::SetupKind},
        terms::Layer,
        wiring::keeping,
    },
    uc::{ByParty, Conduct, Fault, PartyId, PartySet, Tag},
};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

/// What the corrupt parties' machines are in one world.
pub struct Casting<'a> {
    pub plan: &'a Plan,
    /// With the random oracle that this world gives the adversary.
    pub session: Session,
    pub rules: Rules,
    /// Without one, the parties talk to the paper's F_KG and F_Setup.
    pub backend: Option<Backend>,
    /// By session, the messages of earlier setups.
    pub carried: Vec<Vec<Rc<SetupMessage>>>,
}

/// One copy of the party's nodes.
struct Machine {
    router: Router,
    /// What its π_Prep was about to expand.
    seeded: Rc<RefCell<ByParty<Seeded>>>,
}

/// A second copy, which has the party's coins up to one message and others from there on.
struct Twin {
    machine: Machine,
    audience: PartySet,
    /// The last message that it shares with the party.
    last_shared: Option<Tag>,
    parted: Rc<Cell<bool>>,
}

pub struct Puppet {
    pub lies: Rc<SetupLies>,
    pub tamperer: Rc<Tamperer>,
    own: Machine,
    twin: Option<Twin>,
    runs_protocols: bool,
}

/// What a party's nodes want to send in one round.
#[derive(Default)]
pub struct Utterance {
    pub messages: Vec<SetupMessage>,
    /// The twin's messages to its audience.
    pub twins: Vec<SetupMessage>,
    /// For the paper's boxes.
    pub inputs: Vec<Frame>,
}

impl Puppet {
    pub fn new(casting: &Casting<'_>, me: PartyId, record: &Rc<RefCell<SetupLog>>) -> Self {
        let Casting {
            plan,
            session,
            rules,
            ..
        } = casting;
        let lies = Rc::new(SetupLies::new(plan, session, me));
        let tamperer = Rc::new(Tamperer::new(
            me,
            &plan.tampers,
            &plan.tape(),
            &casting.carried,
        ));
        let backend = casting.backend.filter(|_| !lies.does(SetupKind::Withhold));

        let machine = |draws: Draws| {
            let mut router = Router::new(Pen::default());
            let seeded = Rc::default();
            let choose_input = {
                let (lies, record, draws) = (lies.clone(), record.clone(), draws.clone());
                move |key: &KeyShare| {
                    record
                        .borrow_mut()
                        .keys
                        .entry(me)
                        .or_insert_with(|| key.clone());
                    lies.setup_input(key, &draws)
                }
            };
            router.host(Preprocessing::new(
                me,
                choose_input,
                (rules.prep_admission)(me),
                keeping(&rules.prep, &seeded),
            ));

            if let Some(backend) = backend {
                let (liar, notes, honest) = (tamperer.clone(), record.clone(), plan.honest());

                let mut generation = rules.generation(me, session, &plan.party_tapes().of(me));
                generation.probes = vec![lies.clone()];
                generation.conduct = Conduct {
                    lie: Some(Rc::new(move |tag, part| {
                        notes.borrow_mut().lie(&liar, tag, part, honest)
                    })),
                    ..Conduct::overlooking(|_| true)
                };
                if plan.has_dkg() {
                    generation.dealer = Some(Rc::new(lies.dealing(&draws)));
                    router.host(generation.keys());
                }
                generation.draws = draws;
                if plan.statement != Layer::Keygen {
                    router.host(generation.seeds(backend));
                }
            }
            Machine { router, seeded }
        };

        let twin = tamperer.twin().zip(backend).and_then(|(tamper, backend)| {
            let tags = plan.schedule_under(backend);
            let last_shared = tags[..tags.iter().position(|&tag| tag == tamper.at)?]
                .last()
                .copied();
            let parted = Rc::new(Cell::new(last_shared.is_none()));
            let has_parted = parted.clone();
            let draws = Draws {
                pick: Rc::new(move |_, tape| {
                    if has_parted.get() {
                        tape.at("twin")
                    } else {
                        tape
                    }
                }),
                ..Draws::fair()
            };
            Some(Twin {
                machine: machine(draws),
                audience: tamper.to,
                last_shared,
                parted,
            })
        });
        Self {
            own: machine(Draws::fair()),
            twin,
            runs_protocols: backend.is_some(),
            lies,
            tamperer,
        }
    }

    fn routers(&mut self) -> impl Iterator<Item = &mut Router> {
        let twin = self.twin.as_mut().map(|twin| &mut twin.machine.router);
        std::iter::once(&mut self.own.router).chain(twin)
    }

    /// Under `seedgen`, or in a session that keeps one, it has its `key` already.
    pub fn start(&mut self, key: Option<KeyShare>) -> Result<(), Fault> {
        let input = key.map_or(Body::Init, |key| Body::Key(key.into()));
        self.hear(Frame::input(Prep.of(self.lies.party), input))
    }

    pub fn hear(&mut self, frame: Frame) -> Result<(), Fault> {
        self.routers()
            .try_for_each(|router| router.input(frame.clone()).map(drop))
    }

    pub fn end_round(&mut self) -> Result<(), Fault> {
        self.routers().try_for_each(Router::end_round)
    }

    pub fn speak(&mut self) -> Utterance {
        let mut said = Utterance::default();
        let me = self.lies.party;
        while let Some(frame) = self.own.router.next_leaving() {
            match (as_message(me, frame.clone()), frame.to) {
                (Some(message), _) => said.messages.push(message),
                // A party that takes no part has no node for the messages that it gets.
                (None, Port::Party(functionality, _))
                    if !self.runs_protocols && frame.from.party() == Some(me) =>
                {
                    said.inputs.extend(self.address(functionality, frame));
                }
                _ => {}
            }
        }
        if let Some(twin) = &mut self.twin {
            let frames = std::iter::from_fn(|| twin.machine.router.next_leaving());
            said.twins
                .extend(frames.filter_map(|frame| as_message(me, frame)));
            if said
                .twins
                .iter()
                .any(|message| Some(message.packet.tag) == twin.last_shared)
            {
                twin.parted.set(true);
            }
            said.twins
                .retain(|message| twin.audience.contains(message.to));
        }
        said
    }

    /// Its keys toward each peer, from whichever copy made them with that peer.
    pub fn seeded(&self) -> Option<Seeded> {
        let me = self.lies.party;
        let mut seeded = self.own.seeded.borrow().get(&me)?.clone();
        if let Some(twin) = &self.twin {
            let twins = twin.machine.seeded.borrow().get(&me)?.keys.clone();
            let heard = twins
                .peers
                .into_iter()
                .filter(|(peer, _)| twin.audience.contains(*peer));
            seeded.keys.peers.extend(heard);
            // If the two copies have tossed different coins, no party has finished.
            seeded.keys.ring = twins.ring;
        }
        Some(seeded)
    }

    /// What it makes of its input to a functionality. A functionality has no messages to tamper with,
    /// and all that such an action can do there is what a party does that is caught: make it abort.
    fn address(&self, functionality: Interface, input: Frame) -> Vec<Frame> {
        let party = self.lies.party;
        let withheld = self.notes(|action| action.kind == SetupKind::Withhold);
        let lapsed = self.notes(|action| action.kind.tampers_with() == Some(functionality));
        if !(withheld.is_empty() && lapsed.is_empty()) {
            let explain = |note| format!("{note}, which toward {functionality} means withhold");
            let notes = withheld.into_iter().chain(lapsed.into_iter().map(explain));
            return vec![Frame::new(input.from, input.from, Body::Withheld).noted(notes.collect())];
        }

        let backdoor = |body| Frame::new(Port::Adversary, functionality.backdoor(), body);
        let notes_on = |kinds: &[SetupKind]| self.notes(|action| kinds.contains(&action.kind));
        match functionality {
            KeyGen => {
                let share = backdoor(Body::ChosenShare(party, self.lies.key_share()));
                vec![input, share.noted(notes_on(&[SetupKind::ChosenKeyShare]))]
            }
            Setup => {
                let lies = notes_on(&[
                    SetupKind::SameSeeds,
                    SetupKind::WrongKeyShare,
                    SetupKind::WrongPublicKeys,
                ]);
                let note = |party: PartyId| vec![format!("{party}: guess")];
                let guesses = self
                    .lies
                    .guesses()
                    .map(|guess| backdoor(Body::Guess(guess)).noted(note(party)));
                [input.noted(lies)].into_iter().chain(guesses).collect()
            }
            _ => vec![input],
        }
    }

    pub fn notes(&self, applies: impl Fn(&SetupAction) -> bool) -> Vec<String> {
        let actions = self.lies.actions.iter().filter(|action| applies(action));
        actions
            .map(|action| format!("{}: {}", action.party, name_of(&action.kind)))
            .collect()
    }
}

fn as_message(me: PartyId, frame: Frame) -> Option<SetupMessage> {
    let (to, packet, helper) = match (frame.to, frame.body) {
        (Port::Party(_, peer), Body::Packet(packet)) => (peer, packet, None),
        (Port::Helper(helper), Body::Call { peer, input }) => (peer, input, Some(helper)),
        _ => return None,
    };
    (frame.from.party() == Some(me)).then_some(SetupMessage {
        from: me,
        to,
        packet,
        helper,
        notes: Vec::new(),
    })
}
