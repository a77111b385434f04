//! The zero test under ElGamal, in place of F_zero.
//!
//! Under the peer's key, each side computes how far the equation is off, multiplies that by a random
//! blind and adds a random mask. The peer can name the mask only if the error is zero.
//!
//! This gives a corrupt party more than F_zero does. The proof does not fix a puzzle's weights, so
//! it may ask whether any one affine function of the solver's plaintexts is zero. A wrong
//! guess aborts, and the solver's hidden payloads leave it none to win but one at positions.

use super::{
    claims::{self, Claims},
    fold::Folded,
    zero_test::ZeroTest,
};
use crate::{
    crypto::{
        elgamal::{Ciphertext, Proven},
        fields::message,
        fixed_base::G2,
        hash::{Digest, Oracle},
    },
    protocols::{
        draws::Draw,
        interfaces::{Cause, Challenges, SetupInput, Stage},
        seedgen::generator::{Generator, Pair},
    },
    uc::{Abort, Grounds, Tag},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use zeroize::{Zeroize, Zeroizing};

pub const FOLDED_KEYS: Tag = Stage::Checks.tag("folded-keys");
pub const PUZZLE: Tag = Stage::Checks.tag("puzzle");
pub const SOLUTION: Tag = Stage::Checks.tag("solution");

/// The purpose of a hint's oracle. The asker is the sender.
pub const HINT: &str = "key check hint";

message! {
    struct FoldedKeys {
        z: Proven,
    }
}

message! {
    struct Puzzle {
        /// An encryption of mask + blind·error, with a proof that it is made of the solver's own
        /// ciphertexts and of values that the asker knows.
        blinded: Proven,
        /// A hash of g2^mask.
        hint: Digest,
    }
}

message! {
    /// The part of a puzzle that its proof is bound to.
    struct Hint {
        hint: Digest,
    }
}

message! {
    struct Solution {
        point: G2Projective,
    }
}

/// One party of BBS+, once all are bound.
pub struct Encrypted {
    own: Folded,
    input: SetupInput,
    /// Of A and B.
    claims: Claims<2>,
    challenges: Challenges,
}

impl ZeroTest for Encrypted {
    async fn bind(
        party: &Generator,
        coin: &Oracle,
        own: Folded,
        input: &SetupInput,
    ) -> Result<Self, Abort> {
        let claims = claims::publish(party, coin, [("a", &own.a), ("b", &own.b)]).await?;
        let challenges = challenges((party.rules.challenge_source)(coin, &claims.transcript));
        Ok(Self {
            own,
            input: input.clone(),
            claims,
            challenges,
        })
    }

    fn challenges(&self) -> Challenges {
        self.challenges
    }

    async fn require_equation(&self, pair: Pair<'_>, z: &Scalar) -> Result<(), Abort> {
        let Self {
            own,
            input,
            claims,
            challenges,
        } = self;
        let (i, j) = (pair.link.me(), pair.peer());

        // A party's public key share stands in for an encryption of its sk.
        let [ours, theirs] = [i, j].map(|party| {
            let [a, b] = claims.by_party[&party].values;
            let mu_sk = Ciphertext::of_point(input.public_shares[party.index()] * challenges.mu);
            vec![a, b + mu_sk]
        });
        let weights = Zeroizing::new([
            challenges.weight(j, i) * (own.b + challenges.mu * input.key_share),
            challenges.weight(i, j) * own.a,
        ]);
        let equation = Equation {
            ours,
            theirs,
            weights: &*weights,
            z,
            cause: Cause::KeyCheck.into(),
        };
        claims.require(pair, &claims.transcript, equation).await
    }
}

pub fn challenges(source: &Oracle) -> Challenges {
    let [mu, lambda] = ["mu", "lambda"].map(|name| source.clone().bytes(name.as_bytes()).scalar());
    Challenges { mu, lambda }
}

/// Z_i + Z_j = Σ weight·plaintext, as party i has it. Its peer has the same sum the other way round.
pub struct Equation<'a> {
    /// The plaintexts that the peer weighs, under this party's key.
    pub ours: Vec<Ciphertext>,
    /// Those that this party weighs, under the peer's key.
    pub theirs: Vec<Ciphertext>,
    pub weights: &'a [Scalar],
    pub z: &'a Scalar,
    /// What it means if the equation fails.
    pub cause: Grounds,
}

impl<const N: usize> Claims<N> {
    /// Both puzzles must work out. Only its own binds the peer, and to tolerate a failure of the
    /// peer's would give the peer a guess for free. Every proof is bound to `transcript`.
    pub async fn require(
        &self,
        pair: Pair<'_>,
        transcript: &Oracle,
        Equation {
            mut ours,
            mut theirs,
            weights,
            z,
            cause,
        }: Equation<'_>,
    ) -> Result<(), Abort> {
        let (i, j) = (pair.link.me(), pair.peer());
        let [our_key, their_key] = [i, j].map(|party| self.by_party[&party].key);
        let [to_peer, from_peer] = [(i, j), (j, i)].map(|(sender, recipient)| {
            transcript
                .clone()
                .with(&(sender.label(), recipient.label()))
        });

        let coins = &mut pair.rng(Draw::KeySumCoins);
        let sent = FoldedKeys {
            z: Proven::new(our_key, z, &[], to_peer.clone(), coins),
        };
        let received = pair.link.exchange(FOLDED_KEYS, &sent).await?;
        let holds = received.z.holds(their_key, &[], from_peer.clone());
        pair.link.require(holds, Cause::BadProof, FOLDED_KEYS)?;
        ours.push(sent.z.ciphertext);
        theirs.push(received.z.ciphertext);

        // The error is the right side of the equation less the left.
        let [mask, blind] = [Draw::PuzzleMask, Draw::PuzzleBlind]
            .map(|draw| Zeroizing::new(Scalar::random(&mut pair.rng(draw))));
        let weights = weights
            .iter()
            .map(|weight| *blind * weight)
            .chain([-*blind]);
        let mut terms: Vec<_> = theirs.into_iter().zip(weights).collect();
        let known = Zeroizing::new(*mask - *blind * z);
        let point = G2.times_secret(&mask);
        let hint = pair.ours(HINT).with(&point).digest();
        let Hint { hint } = pair.party.channel.settle(PUZZLE, Hint { hint });
        let coins = &mut pair.rng(Draw::PuzzleCoins);
        let blinded = Proven::new(their_key, &known, &terms, to_peer.with(&hint), coins);
        terms.iter_mut().for_each(|(_, weight)| weight.zeroize());
        let asked = pair
            .link
            .exchange(PUZZLE, &Puzzle { blinded, hint })
            .await?;

        // Without the proof, the answer would test a ciphertext of unknown origin, and ElGamal hides
        // nothing from an attacker who may do that. Without the hint, it would be the plaintext.
        let holds = asked
            .blinded
            .holds(our_key, &ours, from_peer.with(&asked.hint));
        pair.link.require(holds, Cause::BadProof, PUZZLE)?;
        let solved = asked.blinded.ciphertext.decrypt(&self.secret_key);
        let fits = pair.theirs(HINT).with(&solved).digest() == asked.hint;
        pair.link.require(fits, cause, PUZZLE)?;

        let answer = pair
            .link
            .exchange(SOLUTION, &Solution { point: solved })
            .await?;
        pair.link.require(answer.point == point, cause, SOLUTION)
    }
}
