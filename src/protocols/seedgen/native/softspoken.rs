//! Steps 1 to 4, in place of F_ROT: 128 base OTs, extended by SoftSpokenOT to all that a pair needs.
//!
//! In each direction the *chooser* of the extended OTs is the sender of the base OTs and the builder
//! of the trees. The *sender* of the extended OTs holds Δ.

use super::{all_but_one, random_ot::RandomOt};
use crate::{
    crypto::{
        dpf::{Block, random_block, random_bytes},
        fields::message,
        hash::{Digest, Oracle},
        ot::{
            base,
            extension::{self, Column, Sums, TREES, WIDTH},
            punctured::{self, Openings, Seeds, Tree},
        },
    },
    protocols::{
        draws::Draw,
        interfaces::{Cause, RandomOts, Stage},
        seedgen::{generator::Pair, probe::Probed},
    },
    uc::{Abort, Tag},
};
use blstrs::G1Projective;

use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

pub const BASE: Tag = Stage::Pairing.tag("base-ot");
pub const COLUMNS: Tag = Stage::Pairing.tag("ot-columns");
pub const CHALLENGE: Tag = Stage::Pairing.tag("ot-challenge");
pub const RESPONSE: Tag = Stage::Pairing.tag("ot-response");

/// The purposes of the oracles.
pub const BASE_OTS: &str = "base OTs";
const OT_TREES: &str = "OT trees";
pub const EXTENDED_OTS: &str = "extended OTs";

message! {
    struct Base {
        /// S.
        offer: G1Projective,
        /// R_0 and R_1 of each transfer in turn.
        answers: Vec<G1Projective>,
        prf_half: Digest,
    }
}

message! {
    struct Columns {
        trees: Openings,
        /// For each tree in turn, u ⊕ ⨁ r_x.
        corrections: Vec<Block>,
    }
}

message! {
    struct Challenge {
        seed: Digest,
    }
}

message! {
    struct Response {
        /// h(u).
        choices: Block,
        /// A hash of every h(V_c).
        columns: Digest,
    }
}

/// After step 1.
struct BaseOts {
    /// The digits of Δ, by which this party chose.
    digits: Zeroizing<[u8; TREES]>,
    chosen: Zeroizing<Vec<Block>>,
    offered: Zeroizing<Vec<[Block; 2]>>,
    prf_key: Digest,
}

/// After step 2: this party's end of W_c = V_c ⊕ Δ_c·u, in each direction.
struct Correlated {
    u: Column,
    v: Vec<Column>,
    delta: Zeroizing<Block>,
    w: Vec<Column>,
}

pub struct SoftSpoken;

impl RandomOt for SoftSpoken {
    async fn run(pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort> {
        let base = base_ots(pair).await?;
        let correlated = extend(pair, &base, extension::blocks(count)).await?;
        check(pair, &correlated).await?;
        Ok(hash_rows(pair, &correlated, count, base.prf_key))
    }
}

/// Step 1.
async fn base_ots(pair: Pair<'_>) -> Result<BaseOts, Abort> {
    let to_point = pair.party.rules.to_point;
    let [ours, theirs] = [pair.ours(BASE_OTS), pair.theirs(BASE_OTS)]
        .map(|oracle| base::Context { oracle, to_point });

    let mut digits = Zeroizing::new(random_bytes(&mut pair.rng(Draw::OtDigits)));
    pair.probe(Probed::OtDigits(&mut *digits));
    let choices = digits
        .iter()
        .copied()
        .flat_map(punctured::choices)
        .collect();
    let receiver = base::Receiver::new(
        &theirs,
        choices,
        [Draw::BaseReceiver, Draw::BaseDecoys].map(|draw| pair.rng(draw)),
    );
    pair.probe(Probed::HashedPoint(&|| {
        theirs.point(0, 0, &receiver.answers[0][1])
    }));
    let sender = base::Sender::new(&mut pair.rng(Draw::BaseSender));

    let sent = Base {
        offer: sender.offer,
        answers: receiver.answers.as_flattened().to_vec(),
        prf_half: random_bytes(&mut pair.rng(Draw::PrfHalf)),
    };
    let received = pair.link.exchange(BASE, &sent).await?;

    let mut offered = Zeroizing::new(sender.keys(&ours, received.answers.as_chunks().0));
    pair.probe(Probed::BaseKeys(&mut offered));
    let mut halves = [sent.prf_half, received.prf_half];
    if pair.peer() < pair.link.me() {
        halves.reverse();
    }
    Ok(BaseOts {
        digits,
        chosen: Zeroizing::new(receiver.keys(&theirs, &received.offer)),
        offered,
        prf_key: pair.shared("PRF key").bytes(halves.as_flattened()).digest(),
    })
}

/// Step 2, for columns of this many blocks and the spare one.
async fn extend(pair: Pair<'_>, base: &BaseOts, blocks: usize) -> Result<Correlated, Abort> {
    let length = blocks + 1;
    let draw = |draw, count| {
        let mut rng = pair.rng(draw);
        (0..count).map(move |_| random_block(&mut rng))
    };

    // As the chooser: build the trees, and correct each one's sum to the same u.
    let mut u: Column = Zeroizing::new(
        draw(Draw::OtChoices, blocks)
            .chain(draw(Draw::SpareBlock, 1))
            .collect(),
    );
    let expand = |tree: &Tree, seeds: &Seeds| Sums::expand(tree, seeds, length);
    let (trees, sums) = all_but_one::build(
        pair,
        &pair.ours(OT_TREES),
        pair.rng(Draw::OtRoots),
        &base.offered,
        expand,
    );
    let corrections = sums.iter().flat_map(|sums| sums.correction(&u)).collect();
    let mut v: Vec<Column> = sums.into_iter().flat_map(|sums| sums.by_bit).collect();
    pair.probe(Probed::OtColumns {
        u: &mut u,
        v: &mut v,
    });
    let received = pair
        .link
        .exchange(COLUMNS, &Columns { trees, corrections })
        .await?;

    // As the sender: rebuild the peer's trees, but for the leaves that Δ names.
    let digits = &*base.digits;
    let w = all_but_one::rebuild(
        pair,
        &pair.theirs(OT_TREES),
        (COLUMNS, &received.trees),
        digits,
        &base.chosen,
        |index, tree, seeds| {
            expand(tree, seeds).corrected(digits[index], &received.corrections[index * length..])
        },
    )?;

    Ok(Correlated {
        u,
        v,
        delta: Zeroizing::new(Block::from_le_bytes(*digits)),
        w: w.into_flattened(),
    })
}

/// Steps 3 and 4: the chooser shows that it used one u for all trees. With several, the pads would
/// depend on single digits of Δ, which it could then read off the first message under those pads.
async fn check(pair: Pair<'_>, Correlated { u, v, delta, w }: &Correlated) -> Result<(), Abort> {
    let seed = random_bytes(&mut pair.rng(Draw::OtChallenge));
    let asked = pair.link.exchange(CHALLENGE, &Challenge { seed }).await?;
    let [ours, theirs] = [pair.ours(EXTENDED_OTS), pair.theirs(EXTENDED_OTS)];
    let coefficients = |context: &Oracle, seed: &Digest| {
        (pair.party.rules.ot_coefficients)(
            &context.clone().bytes(b"challenge").with(seed),
            u.len() - 1,
        )
    };

    let chi = coefficients(&theirs, &asked.seed);
    let sent = Response {
        choices: extension::fingerprint(&chi, u),
        columns: extension::hash_fingerprints(&theirs, &extension::fingerprints(&chi, v)),
    };
    let received = pair.link.exchange(RESPONSE, &sent).await?;

    let chi = coefficients(&ours, &seed);
    pair.probe(Probed::OtCoefficients(&chi));
    let expected = extension::expected_fingerprints(&chi, w, **delta, received.choices);
    let holds = extension::hash_fingerprints(&ours, &expected).ct_eq(&received.columns);
    pair.link.require(holds.into(), Cause::OtCheck, RESPONSE)
}

fn hash_rows(pair: Pair<'_>, correlated: &Correlated, count: usize, prf_key: Digest) -> RandomOts {
    let Correlated { u, v, delta, w } = correlated;
    let [our_pads, their_pads] = [pair.ours(EXTENDED_OTS), pair.theirs(EXTENDED_OTS)]
        .map(|context| extension::pads(&context));
    let w = extension::rows(w, count);
    let [zero, one] = [0, **delta].map(|delta| our_pads(&w, delta));
    RandomOts {
        choices: (0..count)
            .map(|j| u[j / WIDTH] >> (j % WIDTH) & 1 == 1)
            .collect(),
        chosen: their_pads(&extension::rows(v, count), 0).to_vec(),
        offered: zero
            .iter()
            .zip(&*one)
            .flat_map(|(&zero, &one)| [zero, one])
            .collect(),
        prf_key,
    }
}
