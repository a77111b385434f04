//! `secret_sharing_and_dkg::frost_dkg`, in G2. The adapter checks only that a message names its sender.

use crate::harness::{Abort, Harness, Init};
use ark_bls12_381::{Fr, G2Affine};
use ark_ec::AffineRepr;
use secret_sharing_and_dkg::frost_dkg::{Round1Msg, Round1State};
use sha3::Sha3_512;
use std::collections::BTreeSet;

pub struct Key {
    pub share: Fr,
    pub public: G2Affine,
}

fn peers(init: &Init) -> BTreeSet<u16> {
    (1..=init.parties)
        .filter(|&other| other != init.party)
        .collect()
}

pub fn generate(harness: &mut Harness) -> Result<Key, Abort> {
    let Init {
        party,
        parties,
        threshold,
        ..
    } = harness.init;
    let peers = peers(&harness.init);
    let generator = G2Affine::generator();
    // The crate leaves it to its caller to bind a proof to the session and the prover.
    let sid = harness.init.sid.clone();
    let context = |prover: u16| [&sid[..], &prover.to_be_bytes()].concat();

    let (mut state, own) = Round1State::start_with_random_secret::<_, Sha3_512>(
        &mut harness.rng,
        party,
        threshold,
        parties,
        &context(party),
        &generator,
    )?;
    for &peer in &peers {
        harness.send(
            peer,
            "commitments",
            &own,
            &[
                ("sender", 2, "u16-le"),
                ("count", 8, "u64-le"),
                ("constant", 96, "g2"),
            ],
        );
    }
    for (from, message) in harness.round::<Round1Msg<G2Affine>>(&peers)? {
        if message.sender_id != from {
            return Err("a message names another sender".into());
        }
        state.add_received_message::<Sha3_512>(message, &context(from), &generator)?;
    }

    let (mut state, shares) = state.finish()?;
    for share in shares.0.iter().filter(|share| share.id != party) {
        harness.send(
            share.id,
            "share",
            share,
            &[
                ("id", 2, "u16-le"),
                ("threshold", 2, "u16-le"),
                ("share", 32, "scalar-le"),
            ],
        );
    }
    for (from, share) in harness.round(&peers)? {
        state.add_received_share(from, share, &generator)?;
    }
    let (share, _, public) = state.finish(&generator)?;
    Ok(Key {
        share: share.share,
        public,
    })
}

/// The adapter's own round, in place of the broadcast channel that FROST assumes.
pub fn confirm(harness: &mut Harness, key: Key) -> Result<Key, Abort> {
    let peers = peers(&harness.init);
    for &peer in &peers {
        harness.send(peer, "confirmation", &key.public, &[]);
    }
    let theirs = harness.full_round::<G2Affine>(&peers)?;
    if theirs.values().any(|public| *public != key.public) {
        return Err("the public keys differ".into());
    }
    Ok(key)
}
