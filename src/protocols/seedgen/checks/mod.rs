//! Step 18: the checks on finished keys, the same for every engine. docs/seed-generation.md gives
//! the reasoning and lists what is opened. There is no proof.
//!
//! The parties toss a point and weights, which fold each party's a into one scalar A, its e and s
//! into one scalar B, and a pair's DPF shares into Z_i and Z_j. For i < j, correct keys satisfy
//!
//! Z_i + Z_j = A_i·(B_j + μ·sk_j) + λ·A_j·(B_i + μ·sk_i).
//!
//! A zero test tells each pair whether that holds, and nothing else.

pub mod claims;
pub mod coin;
pub mod encrypted;
mod fold;
pub mod zero_test;

use super::generator::{Generator, Pair};
use crate::{
    crypto::pcg::RingCoin,
    protocols::{
        interfaces::{PairKeys, PartyNoise, SetupInput, Stage},
        seedgen::probe::Probed,
    },
    uc::{Abort, ByParty, Tag},
};
pub use coin::CONFIRM;
pub use encrypted::Encrypted;
pub use fold::Fold;
pub use zero_test::IdealZeroTest;
use zero_test::ZeroTest;
use zeroize::Zeroizing;

pub const PUBLIC_SHARES: Tag = Stage::Checks.tag("public-shares");

/// Returns the coin for the ring, which nobody knows before the tests are over.
pub(super) async fn run<Test: ZeroTest>(
    party: &Generator,
    input: &SetupInput,
    noise: &PartyNoise,
    keys: &ByParty<PairKeys>,
) -> Result<RingCoin, Abort> {
    // Toss the point and the weights, only now that every correction word is fixed.
    let (coin, ring) = coin::toss(party).await?;
    let fold = Fold::new(&party.session, &coin);
    party.probe(Probed::Weights(
        "the fold's point and weights",
        &fold.randomness(),
    ));

    // Bind each party to one A and one B, toward all its peers. μ and λ come after that.
    let mut folded = fold.noise(noise);
    let (a, b) = (&mut folded.a, &mut folded.b);
    party.probe(Probed::FoldedNoise { coin: &coin, a, b });
    let test = Test::bind(party, &coin, folded, input).await?;
    let challenges = test.challenges();
    party.probe(Probed::Weights(
        "μ and λ",
        &[challenges.mu, challenges.lambda],
    ));

    let with_peer = async |pair: Pair<'_>| {
        let i = pair.link.me();
        let j = pair.peer();
        let ours = challenges.weight(i, j) * fold.keys(&keys[&j].ours, challenges.mu);
        let theirs = challenges.weight(j, i) * fold.keys(&keys[&j].theirs, challenges.mu);
        let mut z = Zeroizing::new(ours + theirs);
        pair.probe(Probed::FoldedKeys(&mut z));
        test.require_equation(pair, &z).await
    };
    party.with_each(with_peer).await?;

    // A party whose test failed stays silent here, which stops the others.
    ring.open(party, coin.with(&challenges.mu).digest()).await
}
