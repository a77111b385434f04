//! For each defence, an attack that works once it is taken out, and fails while it is there.

use super::{
    cheats::{digits::guessing_a_digit, key_checks::another_key_share},
    rig::{Ran, Rig, TERMS},
};
use crate::{
    crypto::{
        codec::{bit_at, decode_with},
        dpf::Block,
        elgamal::Proven,
        fields::Fields,
        hash::{Digest, Oracle},
        ot::{
            base,
            digits::{self, DIGITS},
            extension::{self, TREES},
            punctured::{BITS, Openings, Tree},
        },
        testing::rng,
    },
    protocols::seedgen::{
        checks::encrypted::HINT,
        native::{
            outer::{self, Offers, PRODUCT},
            softspoken::{BASE_OTS, EXTENDED_OTS},
        },
    },
    sim::parallel::in_parallel,
    statements::bbs::terms::Flaw,
};
use blstrs::{G1Projective, G2Projective, Scalar};
use ff::Field;
use group::Group;

/// Says whether it has worked against parties with this flaw.
type Attack = fn(Option<Flaw>) -> bool;

const ATTACKS: [(Flaw, Attack); 9] = [
    (Flaw::PointWithKnownLog, learns_both_base_keys),
    (Flaw::PoweredChallenge, learns_delta_and_the_key_share),
    (Flaw::NoOtCheck, learns_delta_and_the_key_share),
    (Flaw::NoSpareBlock, learns_a_sum_of_the_choices),
    (Flaw::NoOuterMask, solves_for_the_key_share),
    (Flaw::NoSpareRow, learns_a_byte_of_a_payload),
    (Flaw::OneAdderPad, learns_the_offsets_lowest_bits),
    (Flaw::EarlyMu, gets_another_key_share_accepted),
    (Flaw::NoPuzzleProof, wins_the_chosen_plaintext_game),
];

#[test]
fn each_defence_stops_an_attack_that_works_without_it() {
    in_parallel(&ATTACKS, |&(flaw, attack)| {
        assert!(attack(Some(flaw)), "the attack fails with {flaw:?}");
        assert!(!attack(None), "the attack on {flaw:?} works without it");
        // A flaw must not show in an honest run, or it would be no test of anything.
        Rig::new(0).with(Some(flaw)).run().assert_succeeds();
    });
}

/// The oracle for something that the victim sends the cheater.
fn from_victim(ran: &Ran, purpose: &'static str) -> Oracle {
    ran.session().directed(purpose, ran.victim, ran.cheater)
}

fn learns_both_base_keys(flaw: Option<Flaw>) -> bool {
    let logs = [3, 5].map(Scalar::from);
    let r = logs.map(|log| G1Projective::generator() * log);
    let rig = (0..2).fold(Rig::new(0).with(flaw), |rig, b| {
        rig.edit("pairing/base-ot", "answers", b, move |_| r[b])
    });
    let ran = rig.run();

    let offer: G1Projective = ran.from_victim["pairing/base-ot"].get("offer", 0).unwrap();
    let context = base::Context {
        oracle: from_victim(&ran, BASE_OTS),
        to_point: Oracle::point,
    };
    let key = |b: usize| {
        let log = logs[b] + context.point_input(0, b as u8, &r[1 - b]).scalar();
        context.key(0, b as u8, &offer, &r, &(offer * log))
    };
    [0, 1].map(key) == ran.victim_state.base_keys[0]
}

/// In tree i's column it flips the choice of OT 8i, and the same bit of the spare block. That OT's
/// pad then depends on digit i of Δ, and digit tree i, which is sent under it, tells which.
fn learns_delta_and_the_key_share(flaw: Option<Flaw>) -> bool {
    let rig = Rig::new(0).with(flaw).rush("pairing/ot-columns", |own, _| {
        let length = own.fields.last().unwrap().count / TREES;
        for tree in 0..TREES {
            for block in [0, length - 1] {
                own.edit("corrections", tree * length + block, |sent: Block| {
                    sent ^ 1 << (BITS * tree)
                })
                .unwrap();
            }
        }
    });
    let ran = rig.run();
    let Some(offers) = victims_offers(&ran) else {
        return false;
    };

    let own = &ran.cheater_state;
    let rows = extension::rows(&own.v, (TREES + 1) * BITS);
    let pads = extension::pads(&from_victim(&ran, EXTENDED_OTS));
    let rebuild = |index: usize, digit: u8, offset: &dyn Fn(usize) -> Block| {
        let rows: Vec<Block> = (0..rows.len()).map(|j| rows[j] ^ offset(j)).collect();
        let pads = &pads(&rows, 0)[index * BITS..][..BITS];
        let tree = Tree::new(&from_victim(&ran, PRODUCT), index);
        let rebuilt = tree.rebuild(digit, pads, &offers.trees.get(index));
        rebuilt.consistent.then_some((tree, rebuilt.seeds))
    };
    let digit_of_delta = |index: usize| {
        let mut candidates = (0..256).map(|digit: Block| digit << (BITS * index));
        candidates.find(|&part| {
            rebuild(index, own.rows[index], &|j| {
                if j == index * BITS { part } else { 0 }
            })
            .is_some()
        })
    };
    let delta: Block = (0..TREES).filter_map(digit_of_delta).sum();

    // With Δ it has both pads of every OT, and so w = digit·y − v for two digits of one tree.
    let columns = offers.corrections.len() / own.rows.len();
    let w = |digit: u8, offset: Block| {
        let (tree, seeds) = rebuild(TREES, digit, &|_| offset)?;
        Some(
            digits::accept(
                &tree,
                &seeds,
                digit,
                &offers.corrections[TREES * columns..][..1],
            )[0],
        )
    };
    let digit = own.rows[TREES];
    let gap = Scalar::from(u64::from(digit)) - Scalar::from(u64::from(!digit));
    let slope = w(digit, 0)
        .zip(w(!digit, delta))
        .map(|(own, other)| (own - other) * gap.invert().unwrap());
    slope == Some(ran.inputs[&ran.victim].key_share)
}

fn victims_offers(ran: &Ran) -> Option<Offers> {
    let sent = ran.from_victim.get("payloads/digit-offers")?;
    let mut shape = Offers {
        trees: Openings::default(),
        corrections: vec![Scalar::ZERO; sent.fields.last()?.count],
    };
    let any = Tree::new(&Oracle::new("shape"), 0)
        .build(0, &[[0; 2]; BITS])
        .opening;
    (0..(TERMS + 1) * DIGITS).for_each(|_| shape.trees.push(&any));
    decode_with(&sent.bytes, |reader| shape.read_like(reader)).ok()
}

/// h(u) is then 128 bits of information on the choices, and so on the digits and offsets behind them.
fn learns_a_sum_of_the_choices(flaw: Option<Flaw>) -> bool {
    let ran = Rig::new(0).with(flaw).run();
    let seed: Digest = ran.from_cheater["pairing/ot-challenge"]
        .get("seed", 0)
        .unwrap();
    let context = ran
        .session()
        .directed(EXTENDED_OTS, ran.cheater, ran.victim);

    let mut choices = ran.victim_state.u.clone();
    *choices.last_mut().unwrap() = 0;
    let chi = extension::independent_coefficients(
        &context.bytes(b"challenge").with(&seed),
        choices.len() - 1,
    );
    ran.from_victim["pairing/ot-response"].get("choices", 0)
        == Some(extension::fingerprint(&chi, &choices))
}

/// ỹ is then an equation in the key share and the noise. Whoever learns the noise has the key share.
fn solves_for_the_key_share(flaw: Option<Flaw>) -> bool {
    let ran = Rig::new(0).with(flaw).run();
    let seed: Digest = ran.from_cheater["payloads/digit-challenge"]
        .get("seed", 0)
        .unwrap();
    let folded: Scalar = ran.from_victim["payloads/digit-response"]
        .get("folded", 0)
        .unwrap();

    let mut chi = outer::expand(&from_victim(&ran, PRODUCT), b"chi", &seed);
    let of_key_share = chi.next().unwrap();
    let payloads = ran.noise[&ran.victim]
        .factors
        .iter()
        .flat_map(|factor| &factor.payloads);
    let rest: Scalar = payloads.zip(chi).map(|(payload, chi)| payload * chi).sum();
    (folded - rest) * of_key_share.invert().unwrap() == ran.inputs[&ran.victim].key_share
}

/// One run in 256, its guess at the lowest digit of x_0 is right. It then has that of a_0 − δ_0.
fn learns_a_byte_of_a_payload(flaw: Option<Flaw>) -> bool {
    let lowest = DIGITS - 1;
    let guess = Rig::new(0).with(flaw).run().victim_state.rows[lowest];
    let ran = guessing_a_digit(Rig::new(0).with(flaw), lowest, guess).run();
    ran.assert_succeeds();
    let delta: Scalar = ran.from_victim["payloads/combination"]
        .get("deltas", 0)
        .unwrap();
    (ran.noise[&ran.victim].a.payloads[0] - delta).to_bytes_be()[lowest] == guess
}

/// The trees of its first term of a share a pad, and the one with the key share has offset 0.
fn learns_the_offsets_lowest_bits(flaw: Option<Flaw>) -> bool {
    let ran = Rig::new(0).among(2, 1).with(flaw).run();
    let sent = &ran.from_victim["positions/carries/1"].bytes;
    let offsets = ran.noise[&ran.victim]
        .factors
        .iter()
        .flat_map(|factor| &factor.offsets);
    (1..)
        .zip(offsets)
        .all(|(l, offset)| bit_at(sent, l * TERMS) ^ bit_at(sent, 0) == (offset & 1 == 1))
}

fn gets_another_key_share_accepted(flaw: Option<Flaw>) -> bool {
    let ran = another_key_share(Rig::new(0).with(flaw)).run();
    ran.abort().is_none() && ran.errors()[0].iter().all(|error| *error != Scalar::ZERO)
}

/// A challenger encrypts 0 or 1 under the victim's key. The cheater sends that as its puzzle, with the
/// hint for 1, and learns the bit from whether it gets an answer.
fn wins_the_chosen_plaintext_game(flaw: Option<Flaw>) -> bool {
    let g = G2Projective::generator();
    let first = Rig::new(0).with(flaw).run();
    let key = first.from_victim["checks/claim"].get("key", 0).unwrap();
    let hint = first.session().directed(HINT, first.cheater, first.victim);
    let hint = hint.with(&g).digest();

    let guesses_right = |bit: bool| {
        let plaintext = Scalar::from(u64::from(bit));
        let challenge = Proven::new(key, &plaintext, &[], Oracle::new("challenger"), &mut rng(0));
        let challenge = challenge.ciphertext.encoded().bytes;
        let rig = Rig::new(0).with(flaw).rush("checks/puzzle", move |own, _| {
            own.bytes[..challenge.len()].copy_from_slice(&challenge);
            own.edit("hint", 0, |_| hint).unwrap();
        });
        rig.run().from_victim.contains_key("checks/solution") == bit
    };
    guesses_right(false) && guesses_right(true)
}
