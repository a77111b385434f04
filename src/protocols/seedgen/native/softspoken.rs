//! Steps 1 to 4, in place of F_ROT: 128 base OTs, extended by SoftSpokenOT to all that a pair needs.
//! Each party is the chooser in one direction and the sender in the other.

use super::random_ot::RandomOt;
use crate::{
    crypto::{
        dpf::{random_block, random_bytes},
        fields::message,
        hash::Digest,
        ot::{
            base,
            softspoken::{self, Batch, Challenge, Chooser, Columns, Digits, Response, Sender},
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
    pub struct Base {
        /// S.
        pub offer: G1Projective,
        /// R_0 and R_1 of each transfer in turn.
        pub answers: Vec<G1Projective>,
        prf_half: Digest,
    }
}

pub struct SoftSpoken;

impl RandomOt for SoftSpoken {
    async fn run(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort> {
        Ok(Extension::new(pair, count).run().await?.ots)
    }
}

/// One party, before it has sent anything.
pub struct Extension<'a> {
    pair: Pair<'a>,
    /// Where this party is the sender of the extended OTs, and so the receiver of the base OTs.
    pub sending: Direction,
    pub choosing: Direction,
    pub digits: Zeroizing<Digits>,
    pub base_receiver: base::Receiver,
}

pub struct Direction {
    pub base: base::Context,
    pub batch: Batch,
}

/// Its output, and all that a simulator extracts from.
pub struct Extended {
    pub ots: RandomOts,
    pub chooser: Chooser,
    pub challenge: Challenge,
    /// The peer's messages.
    pub base: Base,
    pub columns: Columns,
    pub response: Response,
}

impl<'a> Extension<'a> {
    pub fn new(pair: Pair<'a>, count: usize) -> Self {
        let rules = &pair.party.rules;
        let direction = |oracle, trees, rows| Direction {
            base: base::Context {
                oracle,
                to_point: rules.to_point,
            },
            batch: Batch {
                count,
                trees,
                rows,
                coefficients: rules.ot_coefficients,
            },
        };
        let sending = direction(
            pair.theirs(BASE_OTS),
            pair.theirs(OT_TREES),
            pair.ours(EXTENDED_OTS),
        );
        let choosing = direction(
            pair.ours(BASE_OTS),
            pair.ours(OT_TREES),
            pair.theirs(EXTENDED_OTS),
        );

        let mut digits = Zeroizing::new(random_bytes(&mut pair.rng(Draw::OtDigits)));
        pair.probe(Probed::OtDigits(&mut *digits));
        let coins = [Draw::BaseReceiver, Draw::BaseDecoys].map(|draw| pair.rng(draw));
        let base_receiver =
            base::Receiver::new(&sending.base, softspoken::base_choices(&digits), coins);
        pair.probe(Probed::HashedPoint(&|| {
            sending.base.point(0, 0, &base_receiver.answers[0][1])
        }));
        Self {
            pair,
            sending,
            choosing,
            digits,
            base_receiver,
        }
    }

    pub async fn run(&self) -> Result<Extended, Abort> {
        let Self {
            pair,
            sending,
            choosing,
            digits,
            base_receiver,
        } = self;

        // Step 1.
        let base_sender = base::Sender::new(&mut pair.rng(Draw::BaseSender));
        let sent = Base {
            offer: base_sender.offer,
            answers: base_receiver.answers.as_flattened().to_vec(),
            prf_half: random_bytes(&mut pair.rng(Draw::PrfHalf)),
        };
        let base = pair.link.exchange(BASE, &sent).await?;
        let mut offered =
            Zeroizing::new(base_sender.keys(&choosing.base, base.answers.as_chunks().0));
        pair.probe(Probed::BaseKeys(&mut offered));
        let chosen = Zeroizing::new(base_receiver.keys(&sending.base, &base.offer));
        let mut halves = [sent.prf_half, base.prf_half];
        if pair.peer() < pair.link.me() {
            halves.reverse();
        }
        let prf_key = pair.shared("PRF key").bytes(halves.as_flattened()).digest();

        // Step 2.
        let draw = |draw, count| {
            let mut rng = pair.rng(draw);
            (0..count).map(move |_| random_block(&mut rng))
        };
        let u = draw(Draw::OtChoices, choosing.batch.length() - 1).chain(draw(Draw::SpareBlock, 1));
        let (u, roots) = (Zeroizing::new(u.collect()), pair.rng(Draw::OtRoots));
        let (mut chooser, sent) =
            Chooser::new(&choosing.batch, &offered, u, roots, pair.probing_trees());
        pair.probe(Probed::OtColumns {
            u: &mut chooser.u,
            v: &mut chooser.v,
        });
        let columns = pair.link.exchange(COLUMNS, &sent).await?;
        let (sender, is_consistent) = Sender::new(&sending.batch, digits, &chosen, &columns);
        pair.link.require(is_consistent, Cause::BadTree, COLUMNS)?;

        // Steps 3 and 4.
        let challenge = Challenge {
            seed: random_bytes(&mut pair.rng(Draw::OtChallenge)),
        };
        let asked = pair.link.exchange(CHALLENGE, &challenge).await?;
        let response = pair
            .link
            .exchange(RESPONSE, &chooser.respond(&choosing.batch, &asked))
            .await?;
        pair.probe(Probed::OtCoefficients(&sending.batch.weights(&challenge)));
        let holds = sender.accepts(&sending.batch, &challenge, &response);
        pair.link.require(holds, Cause::OtCheck, RESPONSE)?;

        let ots = RandomOts::new(
            &chooser.ots(&choosing.batch),
            &sender.ots(&sending.batch),
            prf_key,
        );
        Ok(Extended {
            ots,
            chooser,
            challenge,
            base,
            columns,
            response,
        })
    }
}
