//! The protocols whose views are tested, each run by itself with the real world's rules.

use super::{
    recorder::Recorder,
    sample::{Item, Place, Role, Sample},
};
use crate::{
    crypto::{
        bbs::Message,
        codec::bit_at,
        fields::{Field, Kind},
        pcg::{PcgParams, Preset},
        watch::Watch,
    },
    functionalities::keygen::random_sharing,
    protocols::{
        draws::{Draw, Draws},
        seedgen::{Backend, Feed},
        signing::Client,
    },
    sim::{
        scenario::plan::Plan,
        stack::{Outside, Stack},
        terms::Statement,
        trace::World,
    },
    uc::{
        Address, Admitted, Body, ByParty, Entry, Frame,
        Functionality::{KeyGen, Setup},
        Log, PartyId, Port, Router, SetupInput, Tape,
    },
};
use blstrs::G2Projective;
use group::Group;
use std::rc::Rc;

/// A test on single bits needs this many runs, which give a column of 64 differences.
pub const MANY_RUNS: u64 = 65;
/// For the runs that take long.
const FEW_RUNS: u64 = 6;

/// Which honest randomness a run has.
#[derive(Clone, Copy)]
pub struct Coins {
    pub inputs: u64,
    pub run: u64,
    /// The one draw that is not that run's.
    pub redrawn: Option<Draw>,
}

enum Protocol {
    Keygen,
    Seedgen(Backend),
    /// With the indices of the hidden attributes.
    BlindRequest(Vec<usize>),
}

pub struct Experiment<'a> {
    protocol: Protocol,
    /// With the smallest parameters in which every step has work to do.
    plan: Plan,
    outside: &'a Outside,
}

impl<'a> Experiment<'a> {
    /// One for each protocol of the scenario that has something to hide.
    pub fn all(stack: &Stack<'a>) -> Vec<Self> {
        let mut plan = stack.plan.behaving();
        plan.session.pcg =
            PcgParams::new(Preset::Toy, 4, Some(2), Some(1)).expect("these are valid");
        let backend = plan.backend();
        let blind = stack.plan.signs().find_map(|(_, sign)| sign.blind.clone());
        let protocols = [
            backend
                .filter(|_| plan.statement != Statement::Seedgen)
                .map(|_| Protocol::Keygen),
            backend
                .filter(|_| plan.statement != Statement::Keygen)
                .map(Protocol::Seedgen),
            blind.map(|blind| Protocol::BlindRequest(blind.hidden)),
        ];
        let experiment = |protocol| Self {
            protocol,
            plan: plan.clone(),
            outside: stack.outside,
        };
        protocols.into_iter().flatten().map(experiment).collect()
    }

    /// With the honest inputs varied.
    pub fn runs(&self) -> u64 {
        match self.protocol {
            Protocol::Seedgen(backend)
                if backend != Backend::Hybrid || self.plan.session.committee.size() > 2 =>
            {
                FEW_RUNS
            }
            _ => MANY_RUNS,
        }
    }

    /// The draws that must have an effect. The `hybrid` engine answers for those that it shares.
    pub fn draws(&self) -> &'static [Draw] {
        use Draw::*;
        match self.protocol {
            Protocol::Keygen => &[Polynomial, KeyProofNonce, CommitmentNonce],
            Protocol::BlindRequest(_) => &[Blinding, BlindNonces],
            Protocol::Seedgen(Backend::Hybrid) => &[
                Seeds,
                Rows,
                SpareRow,
                Mask,
                DigitRoots,
                DigitChallenge,
                Combination,
                Roots,
                Coin,
                RingCoin,
            ],
            Protocol::Seedgen(_) => &[
                PrfHalf,
                BaseSender,
                BaseReceiver,
                BaseDecoys,
                OtDigits,
                OtRoots,
                OtChoices,
                SpareBlock,
                OtChallenge,
                ElGamalKey,
                ClaimCoins,
                KeySumCoins,
                PuzzleMask,
                PuzzleBlind,
                PuzzleCoins,
            ],
        }
    }

    /// `None` if a party does not finish.
    pub fn run(&self, coins: Coins) -> Option<Sample> {
        let stack = Stack::new(&self.plan, self.outside);
        match &self.protocol {
            Protocol::BlindRequest(hidden) => Some(self.request(&stack, hidden, coins)),
            _ => self.generate(&stack, coins),
        }
    }

    fn tape(&self, label: &str, number: u64) -> Tape {
        self.plan.tape().at("secrecy").at(label).numbered(&number)
    }

    fn request(&self, stack: &Stack<'_>, hidden: &[usize], coins: Coins) -> Sample {
        let wiring = stack.wiring(World::Real);
        let oracle = Watch::default();
        let session = &self.plan.session.watched_by(&oracle);
        let attribute = |index: usize| {
            let number = if hidden.contains(&index) {
                coins.inputs
            } else {
                0
            };
            self.tape("attributes", number)
                .numbered(&(index as u64))
                .scalar()
        };
        let message = Message {
            scalars: (0..session.suite.attributes()).map(attribute).collect(),
            header: Vec::new(),
        };
        let recorder = Recorder::new(Address::Client, false);
        recorder.note(
            "hidden attribute",
            Role::Input,
            &hidden.iter().copied().map(attribute).collect::<Vec<_>>(),
        );
        let mut draws = wiring.parties.draws;
        redraw(&mut draws, coins.redrawn);
        recorder.tap(&mut draws);

        let mut client = Client::new(
            session,
            stack.tables.verifier(G2Projective::generator()),
            wiring.client,
        );
        let slot = Admitted {
            ssid: 0,
            signers: session.committee.all(),
        };
        let sent = client
            .request(
                slot,
                &message,
                hidden,
                &draws,
                &self.tape("coins", coins.run),
            )
            .message;

        let public: Vec<_> = sent.public.into_iter().flatten().collect();
        let fields = [
            Item::of("public".into(), Address::Client, Role::Known, &public),
            Item::of(
                "commitment".into(),
                Address::Client,
                Role::Received,
                &[sent.commitment],
            ),
            Item::of(
                "challenge".into(),
                Address::Client,
                Role::Received,
                &[sent.challenge],
            ),
            Item::of(
                "responses".into(),
                Address::Client,
                Role::Received,
                &sent.responses,
            ),
        ];
        let placed = |item: Item| {
            let field = item.name.clone();
            item.sent(Place {
                message: "the blind request".into(),
                recipient: None,
                field,
            })
        };
        Sample {
            items: recorder
                .finish()
                .into_iter()
                .chain(fields.map(placed))
                .collect(),
            sid: session.id,
            honest_queries: oracle.queries(),
            // A signer hashes the same when it checks the proof.
            corrupt_queries: oracle.queries(),
        }
    }

    /// Runs the DKG or seed generation. The corrupt parties follow the protocol.
    fn generate(&self, stack: &Stack<'_>, coins: Coins) -> Option<Sample> {
        let Plan {
            session, corrupt, ..
        } = &self.plan;
        let wiring = stack.wiring(World::Real);
        let [honest_oracle, corrupt_oracle] = [(); 2].map(|()| Watch::default());
        let log = Log::complete();
        let mut router = Router::new(log.pen());

        let chosen = corrupt
            .iter()
            .map(|party| (party, self.tape("corrupt key shares", 0).of(party).scalar()));
        let keys = random_sharing(
            session.committee,
            &chosen.collect(),
            &self.tape("key", coins.inputs),
        );
        let mut recorders = ByParty::new();
        let mut inputs = Vec::new();
        for party in session.committee.all().iter() {
            let is_corrupt = corrupt.contains(party);
            let recorder = Recorder::new(party, is_corrupt);
            let mut rules = wiring.parties.clone();
            let mut generation = if is_corrupt {
                rules.generation(
                    party,
                    &session.watched_by(&corrupt_oracle),
                    &self.tape("corrupt coins", 0).of(party),
                )
            } else {
                let mut generation = wiring.generation(
                    party,
                    &session.watched_by(&honest_oracle),
                    &self.tape("coins", coins.run).of(party),
                );
                redraw(&mut rules.draws, coins.redrawn);
                redraw(&mut generation.draws, coins.redrawn);
                recorder.tap(&mut generation.draws);
                generation
            };
            let feeds: [Rc<dyn Feed>; 2] = [generation.feed, recorder.clone()];
            generation.feed = Rc::new(feeds);

            if let Protocol::Seedgen(backend) = self.protocol {
                let tape = self.tape("seeds", if is_corrupt { 0 } else { coins.inputs });
                let input = rules.setup_input(&keys[&party], &tape.of(party));
                self.note_input(&recorder, &input);
                router.host(generation.seeds(backend));
                inputs.push(Frame::input(Setup.of(party), Body::Seeds(input.into())));
            } else {
                router.host(generation.keys());
                inputs.push(Frame::input(KeyGen.of(party), Body::Init));
            }
            recorders.insert(party, recorder);
        }
        if let Protocol::Seedgen(backend) = self.protocol {
            stack.host_helpers(&mut router, backend, &self.tape("hybrids", coins.run));
        }

        let mut running = inputs.len();
        inputs
            .into_iter()
            .try_for_each(|input| router.input(input).map(drop))
            .ok()?;
        let mut received = Vec::new();
        while running > 0 {
            received.extend(
                log.drain()
                    .iter()
                    .flat_map(|entry| self.received(entry, &corrupt_oracle)),
            );
            router.end_round().ok()?;
            while let Some(output) = router.next_leaving() {
                match output.body {
                    Body::Abort(_) => return None,
                    Body::Key(key) => recorders[&output.from.party()?].note(
                        "key share",
                        Role::Secret,
                        &[key.secret],
                    ),
                    _ => {}
                }
                running -= 1;
            }
        }
        Some(Sample {
            items: recorders
                .values()
                .flat_map(|recorder| recorder.finish())
                .chain(received)
                .collect(),
            sid: session.id,
            honest_queries: honest_oracle.queries(),
            corrupt_queries: corrupt_oracle.queries(),
        })
    }

    fn note_input(&self, recorder: &Recorder, input: &SetupInput) {
        recorder.note("key share", Role::Input, &[input.key_share]);
        let width = self.plan.session.pcg.depth() - 1;
        for (name, vector) in ["a", "e", "s"]
            .into_iter()
            .zip(input.noise(&self.plan.session).vectors())
        {
            recorder.note(&format!("payload of {name}"), Role::Input, &vector.payloads);
            let bits = vector
                .offsets
                .iter()
                .flat_map(|offset| (0..width).map(move |bit| offset >> bit & 1 == 1));
            recorder.note_bits(&format!("offset of {name}"), Role::Input, bits);
        }
    }

    /// The fields of an honest party's message to a corrupt one, which has not yet read it.
    fn received(&self, entry: &Entry, corrupt_oracle: &Watch) -> Vec<Item> {
        let Frame {
            from: Port::Party(_, from),
            to: Port::Party(_, to),
            body: Body::Packet(packet),
            ..
        } = &entry.frame
        else {
            return Vec::new();
        };
        let is_corrupt = |party: &PartyId| self.plan.corrupt.contains(*party);
        let fields = packet
            .content
            .fields
            .iter()
            .filter(|_| !is_corrupt(from) && is_corrupt(to));
        let item = |field: &Field| {
            let bytes = &packet.content.bytes[field.bytes.clone()];
            let role = if field.count == 1 && corrupt_oracle.has_seen(bytes) {
                Role::Echoed
            } else {
                Role::Received
            };
            let bits = (0..field.count).map(|bit| u8::from(bit_at(bytes, bit)));
            let item = Item {
                name: String::new(),
                owner: (*from).into(),
                role,
                kind: field.kind,
                bytes: if field.kind == Kind::Bit {
                    bits.collect()
                } else {
                    bytes.to_vec()
                },
                place: None,
            };
            item.sent(Place {
                message: format!("{} from {from}", packet.tag),
                recipient: Some(*to),
                field: field.name.clone(),
            })
        };
        fields.map(item).collect()
    }
}

fn redraw(draws: &mut Draws, redrawn: Option<Draw>) {
    let pick = draws.pick.clone();
    draws.pick = Rc::new(move |draw, tape| {
        pick(
            draw,
            if Some(draw) == redrawn {
                tape.at("redrawn")
            } else {
                tape
            },
        )
    });
}
