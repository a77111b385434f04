//! Steps 10 to 17 need no MACs: an exhaustive check of that argument on one tree of depth 2.
//!
//! The claim is that, whatever a cheater sends, the victim's share of the tree is the product of the
//! payloads at one leaf, less a vector. Both the leaf and the vector follow from the cheater's view and
//! the victim's offset alone. So whether the key checks pass is a predicate on offsets, and tells nothing
//! of a payload. [`Trees`] computes the two, and the real protocol runs beside it.

use super::{link::Encounter, trees::Trees};
use crate::{
    crypto::{
        dpf::{Block, DpfKey, Side},
        fields::{Encoded, Kind},
        pcg::{Noise, PcgParams, Preset, RingCoin},
    },
    protocols::{
        draws::Draws,
        interfaces::{
            Body, Frame, Interface, PcgKeys, Pen, RandomOts, Router, Session, Setup, SetupInput,
            Task,
        },
        seedgen::{
            CORRECTION_WORDS, Generator, LAST_CORRECTIONS, PairInput, SeedRules,
            native::{self, adder, retrace::Both, tree},
        },
    },
    sim::parallel::in_parallel,
    uc::{Conduct, PartyId, Tag, Tape},
};
use blstrs::Scalar;
use ff::Field;
use itertools::{Itertools, iproduct};

const DEPTH: usize = 2;
/// One noise term times one factor, each way. All errors go into the first tree.
const TREES: usize = 2;
/// For the adder, the levels and the sign.
const OTS: usize = TREES * (DEPTH - 1) + TREES * DEPTH + TREES;

/// What a cheater adds to one entry of one message.
#[derive(Clone, Copy, Debug)]
struct Error {
    tag: Tag,
    field: &'static str,
    entry: usize,
    value: Block,
}

/// Every combination of errors in the entries that concern the first tree.
fn patterns(cheater: Side) -> Vec<Vec<Error>> {
    // A block's lowest bit is a control bit, and the others are a seed.
    const IN_A_BLOCK: &[Block] = &[0, 1, 1 << 64];
    const OR_ONE: &[Block] = &[0, 1];
    let mut sites = vec![
        (adder::CHOICES, "flips", cheater as usize, OR_ONE),
        (adder::CARRIES.nth(0), "corrections", 0, OR_ONE),
        (tree::SIGN_CHOICES, "flips", 0, OR_ONE),
        (tree::SIGNED_SHARES, "values", 0, OR_ONE),
        (LAST_CORRECTIONS, "shares", 0, OR_ONE),
    ];
    for level in 0..DEPTH {
        sites.extend([
            (tree::POSITION_CHOICES, "flips", level * TREES, OR_ONE),
            (tree::SELECTIONS.nth(level), "values", 0, IN_A_BLOCK),
            (CORRECTION_WORDS.nth(level), "left", 0, IN_A_BLOCK),
            (CORRECTION_WORDS.nth(level), "right_control", 0, OR_ONE),
        ]);
    }
    let errors = |(tag, field, entry, values): (Tag, &'static str, usize, &'static [Block])| {
        values.iter().map(move |&value| Error {
            tag,
            field,
            entry,
            value,
        })
    };
    sites
        .into_iter()
        .map(errors)
        .multi_cartesian_product()
        .collect()
}

impl Error {
    fn add_to(self, message: &mut Encoded) {
        let Self {
            field,
            entry,
            value,
            ..
        } = self;
        let place = message.field(field).unwrap().clone();
        match place.kind {
            Kind::Bit => message.bytes[place.bytes.start] ^= (value as u8) << entry,
            Kind::Block => message
                .edit(field, entry, |old: Block| old ^ value)
                .unwrap(),
            _ => message
                .edit(field, entry, |old: Scalar| old + Scalar::from(value as u64))
                .unwrap(),
        }
    }
}

/// A party as step 9 leaves it.
#[derive(Clone)]
struct Party {
    id: PartyId,
    input: PairInput,
    ots: RandomOts,
    payload_shares: Vec<Scalar>,
}

fn parties(victim: Side, offsets: Both<usize>, tape: &Tape) -> Both<Party> {
    let mut rng = tape.rng();
    let mut party = |side: Side, offset: usize| {
        let [vector, factors] = [(); 2].map(|()| Noise {
            offsets: vec![offset],
            payloads: vec![Scalar::random(&mut rng)],
        });
        Party {
            id: PartyId::new(1 + side as u8).unwrap(),
            input: PairInput {
                side,
                vector,
                factors,
            },
            ots: RandomOts::random(OTS, &mut rng),
            payload_shares: (0..TREES).map(|_| Scalar::random(&mut rng)).collect(),
        }
    };
    let (mut honest, mut corrupt) = (
        party(victim, offsets.honest),
        party(victim.other(), offsets.corrupt),
    );
    for ot in 0..OTS {
        honest.ots.chosen[ot] = corrupt.ots.offered[2 * ot + usize::from(honest.ots.choices[ot])];
        corrupt.ots.chosen[ot] = honest.ots.offered[2 * ot + usize::from(corrupt.ots.choices[ot])];
    }
    for (tree, (ours, theirs)) in honest
        .input
        .points()
        .iter()
        .zip(corrupt.input.points())
        .enumerate()
    {
        honest.payload_shares[tree] = ours.payload * theirs.payload - corrupt.payload_shares[tree];
    }
    Both { honest, corrupt }
}

impl Party {
    fn start(&self, session: &Session, tape: &Tape) -> Router {
        let (own, session, tape) = (self.clone(), session.clone(), tape.of(self.id));
        let all = session.committee.all();
        let task = Task::<Setup>::new(self.id, all, Conduct::strict(), async move |channel, _| {
            let (rules, draws, probes) = (SeedRules::safe(), Draws::fair(), Vec::new());
            let party = Generator {
                channel,
                session,
                rules,
                draws,
                probes,
                tape,
            };
            let peers = party.with_each(async |pair| {
                native::from_step_10(pair, &own.input, own.ots.clone(), &own.payload_shares).await
            });
            Ok(PcgKeys {
                peers: peers.await?,
                ring: RingCoin::Fixed,
            })
        });
        let unused = SetupInput {
            seeds: [[0; 32]; 3],
            chosen_noise: None,
            key_share: Scalar::ZERO,
            public_shares: Vec::new(),
        };
        let mut router = Router::new(Pen::default());
        router.host(task);
        router
            .input(Frame::input(
                Interface::Setup.of(self.id),
                Body::Seeds(unused.into()),
            ))
            .unwrap();
        router
    }
}

/// The victim's key for the first tree, and what has passed between the two.
fn grow(
    session: &Session,
    parties: &Both<Party>,
    pattern: &[Error],
    tape: &Tape,
) -> (DpfKey, Encounter) {
    let Both { honest, corrupt } = parties;
    let mut link = Encounter::new(
        session,
        Both {
            honest: honest.id,
            corrupt: corrupt.id,
        },
    );
    link.ots = Some(corrupt.ots.clone());
    let [mut victim, mut cheater] = [honest, corrupt].map(|party| party.start(session, tape));
    loop {
        let [sent, mut answer] =
            [&mut victim, &mut cheater].map(|router| router.next_leaving().unwrap());
        match (&sent.body, &mut answer.body) {
            (Body::Packet(sent), Body::Packet(answer)) => {
                let errors = pattern.iter().filter(|error| error.tag == answer.tag);
                errors.for_each(|error| error.add_to(&mut answer.content));
                link.sent(sent);
                link.answered(&answer.content.bytes);
            }
            (Body::Keys(keys), _) => {
                let keys = keys.take().peers.remove(&corrupt.id).unwrap();
                let first = if honest.input.side == Side::Zero {
                    keys.ours
                } else {
                    keys.theirs
                };
                return (first.vole.0.trees[0].clone(), link);
            }
            _ => panic!("nothing is checked in these steps, so nobody aborts"),
        }
        for (router, frame) in [(&mut victim, answer), (&mut cheater, sent)] {
            router.input(frame).unwrap();
            router.end_round().unwrap();
        }
    }
}

/// Checks the claim, and returns whether the victim's other offset would have asked for another vector.
fn holds_as_claimed(
    session: &Session,
    victim: Side,
    offsets: Both<usize>,
    pattern: &[Error],
    tape: &Tape,
) -> bool {
    let offset = offsets.honest;
    let parties = parties(victim, offsets, tape);
    let (key, link) = grow(session, &parties, pattern, tape);

    // Of the victim's input, the simulator gets only the shape.
    let Both { honest, corrupt } = parties;
    let layout = PairInput {
        side: victim,
        ..corrupt.input.clone()
    };
    let payloads = [
        &corrupt.input.vector.payloads[..],
        &corrupt.input.factors.payloads,
    ]
    .concat();
    let trees = Trees::from_step_10(&link, layout, 0, payloads, corrupt.payload_shares).unwrap();

    let mut expected = vec![Scalar::ZERO; 1 << DEPTH];
    expected[trees.position(0, offset)] =
        honest.input.points()[0].payload * corrupt.input.points()[0].payload;
    let share = trees.share(0, offset);
    let sums: Vec<_> = (0..1 << DEPTH)
        .map(|leaf| victim.signed(key.at(leaf)) + share[leaf])
        .collect();
    assert_eq!(sums, expected, "{victim:?} at {offset}: {pattern:?}");
    share != trees.share(0, 1 - offset)
}

/// Every `stride`th pattern, against both sides and all offsets. Returns the number of runs.
fn check_patterns(stride: usize) -> usize {
    let pcg = PcgParams::new(Preset::Toy, 1 << (DEPTH - 1), None, Some(1)).unwrap();
    let session = Session {
        pcg,
        ..Session::toy(2, 2)
    };
    let mut runs = 0;
    for (victim, honest, corrupt) in iproduct!([Side::Zero, Side::One], 0..2, 0..2) {
        let patterns: Vec<_> = (0..)
            .zip(patterns(victim.other()))
            .step_by(stride)
            .collect();
        let is_a_guess = in_parallel(&patterns, |(seed, pattern)| {
            holds_as_claimed(
                &session,
                victim,
                Both { honest, corrupt },
                pattern,
                &Tape::from_seed(*seed),
            )
        });
        // The first pattern has no error, and so tests nothing of the victim's. Others do.
        assert!(!is_a_guess[0] && is_a_guess.contains(&true));
        runs += patterns.len();
    }
    runs
}

#[test]
fn some_patterns_of_errors_are_only_guesses_at_the_offset() {
    check_patterns(97);
}

#[test]
#[ignore = "takes a minute; .ci/run runs it"]
fn every_pattern_of_errors_is_only_a_guess_at_the_offset() {
    assert_eq!(check_patterns(1), 8 * 41_472);
}
