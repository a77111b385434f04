//! The zero test under ElGamal, in place of F_zero.
//!
//! Under the peer's key, each side computes how far the equation is off, multiplies that by a random
//! blind and adds a random mask. The peer can name the mask only if the error is zero.
//!
//! This gives a corrupt party more than F_zero does. The proof does not fix a puzzle's weights, so
//! it may ask whether any one affine function of the solver's A, B + μ·sk and Z is zero. A wrong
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
    uc::{Abort, PartyId, Tag},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use zeroize::Zeroizing;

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

/// One party, once all are bound.
pub struct Encrypted {
    own: Folded,
    input: SetupInput,
    claims: Claims,
    challenges: Challenges,
}

/// One party's A, B + μ·sk and Z, under its own key.
type Encryptions = [Ciphertext; 3];

impl ZeroTest for Encrypted {
    async fn bind(
        party: &Generator,
        coin: &Oracle,
        own: Folded,
        input: &SetupInput,
    ) -> Result<Self, Abort> {
        let claims = claims::publish(party, coin, &own).await?;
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

    /// Both puzzles must work out. Only its own binds the peer, and to tolerate a failure of the
    /// peer's would give the peer a guess for free.
    async fn require_equation(&self, pair: Pair<'_>, z: &Scalar) -> Result<(), Abort> {
        let [ours, theirs] = self.exchange_z(pair, z).await?;

        let mask = Zeroizing::new(Scalar::random(&mut pair.rng(Draw::PuzzleMask)));
        let puzzle = self.puzzle(pair, &theirs, z, &mask);
        let asked = pair.link.exchange(PUZZLE, &puzzle).await?;

        let point = self.solve(pair, &ours, &asked)?;
        let answer = pair.link.exchange(SOLUTION, &Solution { point }).await?;
        pair.link.require(
            answer.point == G2.times_secret(&mask),
            Cause::KeyCheck,
            SOLUTION,
        )
    }
}

pub fn challenges(source: &Oracle) -> Challenges {
    let [mu, lambda] = ["mu", "lambda"].map(|name| source.clone().bytes(name.as_bytes()).scalar());
    Challenges { mu, lambda }
}

impl Encrypted {
    /// What a proof from `sender` to `recipient` is bound to.
    fn context(&self, sender: PartyId, recipient: PartyId) -> Oracle {
        self.claims
            .transcript
            .clone()
            .with(&(sender.label(), recipient.label()))
    }

    /// This party's encryptions, and the peer's.
    async fn exchange_z(&self, pair: Pair<'_>, z: &Scalar) -> Result<[Encryptions; 2], Abort> {
        let i = pair.link.me();
        let j = pair.peer();
        let claimed = &self.claims.by_party;
        let sent = FoldedKeys {
            z: Proven::new(
                claimed[&i].key,
                z,
                &[],
                self.context(i, j),
                &mut pair.rng(Draw::KeySumCoins),
            ),
        };
        let received = pair.link.exchange(FOLDED_KEYS, &sent).await?;
        let holds = received.z.holds(claimed[&j].key, &[], self.context(j, i));
        pair.link.require(holds, Cause::BadProof, FOLDED_KEYS)?;

        // A party's public key share stands in for an encryption of its sk.
        let encryptions = |party: PartyId, z: &Proven| {
            let mu_sk =
                Ciphertext::of_point(self.input.public_shares[party.index()] * self.challenges.mu);
            [claimed[&party].a, claimed[&party].b + mu_sk, z.ciphertext]
        };
        Ok([encryptions(i, &sent.z), encryptions(j, &received.z)])
    }

    /// The error is the right side of the equation less the left.
    fn puzzle(
        &self,
        pair: Pair<'_>,
        [a_j, factor_j, z_j]: &Encryptions,
        z_i: &Scalar,
        mask: &Scalar,
    ) -> Puzzle {
        let i = pair.link.me();
        let j = pair.peer();
        let Self {
            own, challenges, ..
        } = self;
        let blind = Zeroizing::new(Scalar::random(&mut pair.rng(Draw::PuzzleBlind)));
        let factor_i = Zeroizing::new(own.b + challenges.mu * self.input.key_share);
        let terms = [
            (*a_j, *blind * challenges.weight(j, i) * *factor_i),
            (*factor_j, *blind * challenges.weight(i, j) * own.a),
            (*z_j, -*blind),
        ];
        let known = Zeroizing::new(mask - *blind * z_i);

        let hint = pair.ours(HINT).with(&G2.times_secret(mask)).digest();
        let Hint { hint } = pair.party.channel.settle(PUZZLE, Hint { hint });
        let context = self.context(i, j).with(&hint);
        let blinded = Proven::new(
            self.claims.by_party[&j].key,
            &known,
            &terms,
            context,
            &mut pair.rng(Draw::PuzzleCoins),
        );
        Puzzle { blinded, hint }
    }

    /// Without the proof, the answer would test a ciphertext of unknown origin, and ElGamal hides
    /// nothing from an attacker who may do that. Without the hint, it would be the plaintext.
    fn solve(
        &self,
        pair: Pair<'_>,
        ours: &Encryptions,
        Puzzle { blinded, hint }: &Puzzle,
    ) -> Result<G2Projective, Abort> {
        let i = pair.link.me();
        let context = self.context(pair.peer(), i).with(hint);
        let holds = blinded.holds(self.claims.by_party[&i].key, ours, context);
        pair.link.require(holds, Cause::BadProof, PUZZLE)?;

        let point = blinded.ciphertext.decrypt(&self.claims.secret_key);
        pair.link.require(
            pair.theirs(HINT).with(&point).digest() == *hint,
            Cause::KeyCheck,
            PUZZLE,
        )?;
        Ok(point)
    }
}
