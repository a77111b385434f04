//! Flaws that change no outcome of an honest run, and yet give a secret away or take a defence out.

use super::draws::replace;
use crate::{
    crypto::{
        binary,
        dpf::{Block, random_bytes},
        hash::{Digest, Oracle},
        replay::repeating,
    },
    protocols::{
        draws::Draw,
        party::Generation,
        seedgen::{Probe, Probed},
    },
    statements::bbs::{terms::Flaw, wiring::Wiring},
    uc::PartyId,
};
use blstrs::{G1Projective, Scalar};
use ff::Field;
use group::Group;

use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
};

pub fn plant(flaw: Flaw, wiring: &mut Wiring) {
    let rules = &mut wiring.parties.seedgen;
    match flaw {
        Flaw::PointWithKnownLog => {
            rules.to_point = |input| G1Projective::generator() * input.scalar()
        }
        Flaw::PoweredChallenge => rules.ot_coefficients = powers,
        Flaw::OneAdderPad => rules.stretch = |_, _, pad, count| vec![pad & 1 == 1; count],
        Flaw::EarlyMu => rules.challenge_source = |coin, _| coin,
        Flaw::EqualCoefficients => wiring.amend = Rc::new(equal_coefficients),
        Flaw::SecretAsNonce => wiring.amend = Rc::new(secret_as_nonce),
        Flaw::KeyShareInTheClear => wiring.amend = Rc::new(key_share_as_challenge),
        Flaw::SignInTheClear => wiring.amend = Rc::new(sign_in_the_coin),
        Flaw::RootsFromPrfKey => wiring.amend = Rc::new(roots_from_prf_key),
        Flaw::SameRowsForAllPeers => wiring.amend = Rc::new(same_rows),
        _ => {}
    }
}

/// 1, χ, χ², … in POLYVAL's field.
fn powers(seed: &Oracle, count: usize) -> Vec<Block> {
    let chi = seed.block();
    std::iter::successors(Some(binary::ONE), |&power| Some(binary::times(power, chi)))
        .take(count)
        .collect()
}

fn equal_coefficients(party: &mut Generation) {
    replace(&mut party.draws, Draw::Polynomial, |tape| {
        Box::new(repeating(
            Scalar::random(&mut tape.rng()).to_bytes_le().into(),
        ))
    });
}

/// Has every draw among `draws` come from the tape of the first.
fn share_one_tape(party: &mut Generation, draws: &'static [Draw]) {
    let pick = party.draws.pick.clone();
    let first = OnceCell::new();
    party.draws.pick = Rc::new(move |draw, tape| match draws.contains(&draw) {
        true => first.get_or_init(|| pick(draw, tape)).clone(),
        false => pick(draw, tape),
    });
}

fn secret_as_nonce(party: &mut Generation) {
    share_one_tape(party, &[Draw::Polynomial, Draw::KeyProofNonce]);
}

fn same_rows(party: &mut Generation) {
    share_one_tape(party, &[Draw::Rows]);
}

/// The latest of a party's secrets.
struct Spy {
    me: PartyId,
    key_share: Cell<Scalar>,
    prf_key: Cell<Digest>,
    sign: Cell<bool>,
}

impl Spy {
    fn on(party: &mut Generation) -> Rc<Self> {
        let spy = Rc::new(Self {
            me: party.me,
            key_share: Cell::default(),
            prf_key: Cell::default(),
            sign: Cell::default(),
        });
        party.probes.push(spy.clone());
        spy
    }
}

impl Probe for Spy {
    fn probe(&self, peer: PartyId, value: &mut Probed<'_>) {
        match value {
            Probed::Input(input) => {
                self.key_share.set(input.factors.payloads[0]);
            }
            Probed::RandomOts(ots) => {
                self.prf_key.set(ots.prf_key);
            }
            Probed::LeafSums(sums) => {
                self.sign
                    .set(sums[sums.len() - 1].sign_is_negative(self.me.side_toward(peer)));
            }
            _ => {}
        }
    }
}

fn key_share_as_challenge(party: &mut Generation) {
    let spy = Spy::on(party);
    replace(&mut party.draws, Draw::DigitChallenge, move |_| {
        Box::new(repeating(spy.key_share.get().to_bytes_be().into()))
    });
}

fn sign_in_the_coin(party: &mut Generation) {
    let spy = Spy::on(party);
    replace(&mut party.draws, Draw::Coin, move |tape| {
        let mut coin: Digest = random_bytes(&mut tape.rng());
        coin[7] = coin[7] & !1 | u8::from(spy.sign.get());
        Box::new(repeating(coin.into()))
    });
}

fn roots_from_prf_key(party: &mut Generation) {
    let spy = Spy::on(party);
    let oracle = party.session.oracle("roots").with(&party.me.label());
    replace(&mut party.draws, Draw::Roots, move |_| {
        Box::new(oracle.clone().with(&spy.prf_key.get()).rng())
    });
}
