//! The protocols whose views are tested, each run by itself with the real world's rules.

use super::{
    recorder::{self, Recorder},
    redraw::{Part, Redraw},
};
use crate::{
    crypto::{
        bbs::Message,
        codec::bit_at,
        fields::{Field, Kind},
        pcg::{PcgParams, RingCoin},
        watch::Watch,
    },
    functionalities::keygen::random_sharing,
    protocols::{
        draws::Draw,
        interfaces::{
            Admitted, Body, Entry, Frame,
            Interface::{KeyGen, Setup},
            Log, Port, Router, SetupInput,
        },
        seedgen::Backend,
        signing::Client,
    },
    runtime::program::Outside,
    sim::{
        secrecy::sample::{Item, MANY_RUNS, Position, Role, Sample},
        terms::World,
    },
    statements::bbs::{scenario::plan::Plan, stack::Stack, terms::Layer},
    uc::{Address, ByParty, Estimate, PartyId, Tape},
};
use blstrs::G2Projective;
use group::Group;
use itertools::Itertools;

/// For the runs that take long.
const FEW_RUNS: u64 = 6;
/// An index runs over terms and trees, and hardly over levels, so a test at size needs no more slots.
const SLOTS_AT_SIZE: usize = 64;
/// Room for three parties at the paper's c and τ.
const MOST_MEMORY: u64 = 512 << 20;

/// Which honest randomness a run has.
#[derive(Clone, Copy)]
pub struct Coins {
    pub inputs: u64,
    pub run: u64,
    pub redraw: Option<Redraw>,
}

enum Protocol {
    Keygen,
    Seedgen(Backend),
    /// With the indices of the hidden attributes.
    BlindRequest(Vec<usize>),
}

pub struct Experiment<'a> {
    protocol: Protocol,
    plan: Plan,
    outside: &'a Outside,
}

impl<'a> Experiment<'a> {
    /// One for each protocol of the scenario that has something to hide, at the smallest parameters.
    pub fn smallest(stack: &Stack<'a>) -> Vec<Self> {
        let plan = stack.plan;
        let keygen = plan.backend().filter(|_| plan.statement != Layer::Seedgen);
        let seedgen = plan.backend().filter(|_| plan.statement != Layer::Keygen);
        let steps = plan.sessions().flat_map(Plan::signs);
        let hidden = steps.filter_map(|(_, sign)| Some(sign.blind.as_ref()?.hidden.clone()));
        (seedgen.map(Protocol::Seedgen).into_iter())
            .chain(keygen.map(|_| Protocol::Keygen))
            .chain(hidden.unique().map(Protocol::BlindRequest))
            .map(|protocol| Self::new(stack, protocol, PcgParams::smallest()))
            .collect()
    }

    /// Seed generation at the scenario's own c and τ, if those give more terms than the smallest.
    pub fn at_size(stack: &Stack<'a>) -> Option<Self> {
        let own = stack.plan.session.pcg;
        let slots = own
            .slots()
            .min(SLOTS_AT_SIZE.max(own.tau().next_power_of_two()));
        let [slots, c, tau] = [slots, own.c(), own.tau()].map(|count| count as u64);
        let pcg = PcgParams::new(own.preset(), slots, Some(c), Some(tau))
            .expect("each term still has a slot");
        let protocol = Protocol::Seedgen(stack.plan.backend()?);
        (own.terms() > PcgParams::smallest().terms()).then(|| Self::new(stack, protocol, pcg))
    }

    fn new(stack: &Stack<'a>, protocol: Protocol, pcg: PcgParams) -> Self {
        let mut plan = stack.plan.behaving();
        plan.session.pcg = pcg;
        Self {
            protocol,
            plan,
            outside: stack.outside,
        }
    }

    pub fn is_affordable(&self) -> bool {
        let session = &self.plan.session;
        Estimate::generation(session, session.committee.size()).memory <= MOST_MEMORY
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

    /// Each pair's base OTs take longer than all the rest of a run.
    pub fn is_slow(&self) -> bool {
        matches!(self.protocol, Protocol::Seedgen(Backend::Native(_)))
            && self.plan.session.committee.size() > 2
    }

    /// The changes to single draws that must have an effect.
    pub fn redraws(&self) -> Vec<Redraw> {
        let parts = |draw: Draw| match draw {
            // Seeds come from no stream, and `derivations` follows them.
            Draw::Seeds => vec![Part::Whole],
            _ if recorder::is_public(draw) => vec![Part::Whole, Part::InnerBytes],
            _ => vec![Part::InnerBytes],
        };
        let redraws = |&draw| {
            parts(draw)
                .into_iter()
                .map(move |part| Redraw { draw, part })
        };
        self.draws().iter().flat_map(redraws).collect()
    }

    /// The `hybrid` engine answers for the draws that it shares with `native`.
    fn draws(&self) -> &'static [Draw] {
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
        if let Some(redraw) = coins.redraw {
            redraw.apply(&mut draws);
        }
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
            item.sent(Position {
                message: "the blind request".into(),
                recipient: None,
                field,
            })
        };
        let queries = oracle.take_queries();
        Sample {
            items: recorder
                .finish()
                .into_iter()
                .chain(fields.map(placed))
                .collect(),
            sid: session.id,
            honest_queries: queries.clone(),
            // A signer hashes the same when it checks the proof.
            corrupt_queries: queries,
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
                if let Some(redraw) = coins.redraw {
                    redraw.apply(&mut rules.draws);
                    redraw.apply(&mut generation.draws);
                }
                recorder.tap(&mut generation.draws);
                generation
            };
            generation.probes.push(recorder.clone());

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
                    Body::Keys(keys) => {
                        let coin = match keys.take().ring {
                            RingCoin::Tossed(coin) => coin,
                            RingCoin::Fixed => [0; 32],
                        };
                        recorders[&output.from.party()?].note(
                            "coin for the ring",
                            Role::Fresh,
                            &[coin],
                        );
                    }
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
            honest_queries: honest_oracle.take_queries(),
            corrupt_queries: corrupt_oracle.take_queries(),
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
            item.sent(Position {
                message: format!("{} from {from}", packet.tag),
                recipient: Some(*to),
                field: field.name.clone(),
            })
        };
        fields.map(item).collect()
    }
}
