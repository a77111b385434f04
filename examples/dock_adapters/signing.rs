//! `bbs_plus::threshold`, phase by phase. Each request has base OTs of its own, and each signer also
//! plays the client that aggregates.

use crate::{
    frost::Key,
    harness::{Abort, Harness, encode},
};
use ark_bls12_381::{Bls12_381, Fr, G1Affine};
use ark_ec::AffineRepr;
use ark_ff::{BigInteger, PrimeField};
use ark_serialize::CanonicalDeserialize;
use bbs_plus::{
    error::BBSPlusError,
    prelude::{PublicKeyG2, SignatureG1, SignatureParamsG1},
    threshold::{
        multiplication_phase::{Phase2, Phase2Output},
        randomness_generation_phase::Phase1,
        threshold_bbs_plus::{BBSPlusSignatureShare, Phase1Output},
    },
};
use oblivious_transfer_protocols::ot_based_multiplication::{
    base_ot_multi_party_pairwise::{BaseOTOutput, Participant},
    dkls18_mul_2p::MultiplicationOTEParams,
    dkls19_batch_mul_2p::GadgetVector,
};
use serde::Deserialize;
use serde_json::Value;
use sha3::{Sha3_512, Shake256};
use std::collections::BTreeSet;

// The parameters of the crate's own tests.
const OT: MultiplicationOTEParams<256, 80> = MultiplicationOTEParams {};
const KEY_BITS: u16 = 128;
const SALT_BYTES: usize = 256;

type Peers = BTreeSet<u16>;

#[derive(Deserialize)]
struct Request {
    ssid: u64,
    signers: Peers,
    message: Vec<String>,
}

/// Returns A‖e‖s.
pub fn sign(harness: &mut Harness, key: &Key, request: &Value) -> Result<Vec<u8>, Abort> {
    let Request {
        ssid,
        signers: mut peers,
        message,
    } = Request::deserialize(request)?;
    peers.remove(&harness.init.party);
    let scalar = |text: &String| Ok(Fr::from_be_bytes_mod_order(&hex::decode(text)?));
    let message: Vec<Fr> = message.iter().map(scalar).collect::<Result<_, Abort>>()?;
    let params = params(&harness.init.generators)?;

    let ots = base_ots(harness, &peers)?;
    let randomness = toss_coins(harness, &peers, ssid, key)?;
    let products = multiply(harness, &peers, ots, &randomness)?;
    let own = BBSPlusSignatureShare::new(&message, 0, &randomness, &products, &params)?;
    let signature = aggregate(harness, &peers, own)?;
    signature.verify(&message, PublicKeyG2(key.public), params)?;
    let [e, s] = [signature.e, signature.s].map(|scalar| scalar.into_bigint().to_bytes_be());
    Ok([encode(&signature.A), e, s].concat())
}

fn params(generators: &[String]) -> Result<SignatureParamsG1<Bls12_381>, Abort> {
    let point = |text: &String| Ok(G1Affine::deserialize_compressed(&hex::decode(text)?[..])?);
    let mut h = generators
        .iter()
        .map(point)
        .collect::<Result<Vec<_>, Abort>>()?;
    Ok(SignatureParamsG1 {
        g1: AffineRepr::generator(),
        g2: AffineRepr::generator(),
        h_0: h.remove(0),
        h,
    })
}

/// The lower and the higher peers. The two sides of a pair take turns, and the lower one starts.
fn sides(harness: &Harness, peers: &Peers) -> (Peers, Peers) {
    peers.iter().partition(|&&peer| peer < harness.init.party)
}

fn base_ots(harness: &mut Harness, peers: &Peers) -> Result<BaseOTOutput, Abort> {
    let (lower, higher) = sides(harness, peers);
    let base = G1Affine::generator();
    let (mut ot, keys) = Participant::init::<_, Sha3_512>(
        &mut harness.rng,
        harness.init.party,
        peers.clone(),
        OT.num_base_ot(),
        &base,
    )?;
    for (to, key) in keys {
        harness.send(to, "ot-sender-key", &key, &[]);
    }
    for (from, key) in harness.full_round(&lower)? {
        let keys = ot.receive_sender_pubkey::<_, Sha3_512, Shake256, KEY_BITS>(
            &mut harness.rng,
            from,
            key,
            &base,
        )?;
        harness.send(from, "ot-receiver-keys", &keys, &[]);
    }
    for (from, keys) in harness.full_round(&higher)? {
        let challenges = ot.receive_receiver_pubkey::<Sha3_512, Shake256, KEY_BITS>(from, keys)?;
        harness.send(from, "ot-challenges", &challenges, &[]);
    }
    for (from, challenges) in harness.full_round(&lower)? {
        let responses = ot.receive_challenges::<Sha3_512>(from, challenges)?;
        harness.send(from, "ot-responses", &responses, &[]);
    }
    for (from, responses) in harness.full_round(&higher)? {
        let hashes = ot.receive_responses(from, responses)?;
        harness.send(from, "ot-hashes", &hashes, &[]);
    }
    for (from, hashes) in harness.full_round(&lower)? {
        ot.receive_hashed_keys::<Sha3_512>(from, hashes)?;
    }
    Ok(ot.finish())
}

fn toss_coins(
    harness: &mut Harness,
    peers: &Peers,
    ssid: u64,
    key: &Key,
) -> Result<Phase1Output<Fr>, Abort> {
    let label = [&harness.init.sid[..], &ssid.to_be_bytes()].concat();
    let (mut phase, commitment, of_zero) =
        Phase1::<Fr, SALT_BYTES>::init_for_bbs_plus::<_, Sha3_512>(
            &mut harness.rng,
            1,
            harness.init.party,
            peers.clone(),
            label,
        )?;
    for (to, of_zero) in of_zero {
        harness.send(to, "coin-commitments", &(commitment.clone(), of_zero), &[]);
    }
    for (from, (commitment, of_zero)) in harness.full_round(peers)? {
        phase.receive_commitment(from, commitment, of_zero)?;
    }
    for to in peers {
        let of_zero = phase.get_comm_shares_and_salts_for_zero_sharing_protocol_with_other(to);
        harness.send(
            *to,
            "coin-openings",
            &(phase.get_comm_shares_and_salts(), of_zero),
            &[],
        );
    }
    for (from, (shares, of_zero)) in harness.full_round(peers)? {
        phase.receive_shares::<Sha3_512>(from, shares, of_zero)?;
    }
    Ok(phase.finish_for_bbs_plus::<Sha3_512>(&key.share)?)
}

fn multiply(
    harness: &mut Harness,
    peers: &Peers,
    ots: BaseOTOutput,
    randomness: &Phase1Output<Fr>,
) -> Result<Phase2Output<Fr>, Abort> {
    let (lower, higher) = sides(harness, peers);
    let gadget = GadgetVector::new::<Sha3_512>(OT, b"gadget");
    let (mut phase, messages) = Phase2::init::<_, Shake256>(
        &mut harness.rng,
        harness.init.party,
        randomness.masked_signing_key_shares.clone(),
        randomness.masked_rs.clone(),
        ots,
        peers.clone(),
        OT,
        &gadget,
    )?;
    for (to, message) in messages {
        harness.send(to, "multiplication-1", &message, &[]);
    }
    for (from, message) in harness.full_round(&lower)? {
        let answer = phase.receive_message1::<Sha3_512, Shake256>(from, message, &gadget)?;
        harness.send(from, "multiplication-2", &answer, &[]);
    }
    for (from, message) in harness.full_round(&higher)? {
        phase.receive_message2::<Sha3_512>(from, message, &gadget)?;
    }
    Ok(phase.finish())
}

fn aggregate(
    harness: &Harness,
    peers: &Peers,
    own: BBSPlusSignatureShare<Bls12_381>,
) -> Result<SignatureG1<Bls12_381>, Abort> {
    let layout = [
        ("id", 2, "u16-le"),
        ("e", 32, "scalar-le"),
        ("s", 32, "scalar-le"),
        ("u", 32, "scalar-le"),
        ("R", 48, "g1"),
    ];
    for &to in peers {
        harness.send(to, "signature-share", &own, &layout);
    }
    let mut shares = harness.full_round::<BBSPlusSignatureShare<_>>(peers)?;
    if shares.iter().any(|(from, share)| share.id != *from) {
        return Err("a share names another sender".into());
    }
    // By number, as a client would have them: it has no share of its own to put first.
    shares.insert(own.id, own);
    BBSPlusSignatureShare::aggregate(shares.into_values().collect()).map_err(|error| {
        let mut abort = Abort::from(&error);
        if let BBSPlusError::IncorrectEByParticipant(id)
        | BBSPlusError::IncorrectSByParticipant(id) = error
        {
            abort.culprit = Some(id);
        }
        abort
    })
}
