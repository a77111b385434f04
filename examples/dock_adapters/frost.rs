//! `secret_sharing_and_dkg::frost_dkg`, in G2. The adapter checks only that a message names its sender.

use crate::wire::{Peers, full_round, round, send};
use ark_bls12_381::{Fr, G2Affine};
use ark_ec::AffineRepr;
use ark_std::rand::rngs::StdRng;
use secret_sharing_and_dkg::frost_dkg::{Round1Msg, Round1State};
use sha3::Sha3_512;
use tbbs_party::{Party, Result};

pub struct Key {
    pub share: Fr,
    pub public: G2Affine,
}

pub fn generate(party: &Party, rng: &mut StdRng) -> Result<Key> {
    let peers = Peers::from_iter(party.peers());
    let generator = G2Affine::generator();
    // The crate leaves it to its caller to bind a proof to the session and the prover.
    let context = |prover: u16| [&party.sid[..], &prover.to_be_bytes()].concat();

    let (mut state, own) = Round1State::start_with_random_secret::<_, Sha3_512>(
        rng,
        party.number,
        party.threshold,
        party.parties,
        &context(party.number),
        &generator,
    )?;
    for &peer in &peers {
        send(
            party,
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
    for (from, message) in round::<Round1Msg<G2Affine>>(party, &peers)? {
        if message.sender_id != from {
            return Err("a message names another sender".into());
        }
        state.add_received_message::<Sha3_512>(message, &context(from), &generator)?;
    }

    let (mut state, shares) = state.finish()?;
    for share in shares.0.iter().filter(|share| share.id != party.number) {
        send(
            party,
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
    for (from, share) in round(party, &peers)? {
        state.add_received_share(from, share, &generator)?;
    }
    let (share, _, public) = state.finish(&generator)?;
    Ok(Key {
        share: share.share,
        public,
    })
}

/// The adapter's own round, in place of the broadcast channel that FROST assumes.
pub fn confirm(party: &Party, key: &Key) -> Result<()> {
    let peers = Peers::from_iter(party.peers());
    for &peer in &peers {
        send(party, peer, "confirmation", &key.public, &[]);
    }
    let theirs = full_round::<G2Affine>(party, &peers)?;
    if theirs.values().any(|public| *public != key.public) {
        return Err("the public keys differ".into());
    }
    Ok(())
}
