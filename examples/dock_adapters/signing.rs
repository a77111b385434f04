//! `bbs_plus::threshold`, phase by phase. Each request has base OTs of its own, and each signer also
//! plays the client that aggregates.

use crate::{
    frost::Key,
    wire::{Peers, encode, full_round, send},
};
use ark_bls12_381::{Bls12_381, Fr, G1Affine};
use ark_ec::AffineRepr;
use ark_ff::{BigInteger, PrimeField};
use ark_serialize::CanonicalDeserialize;
use ark_std::rand::rngs::StdRng;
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
use sha3::{Sha3_512, Shake256};
use tbbs_party::{Abort, Party, Request, Result};

// The parameters of the crate's own tests.
const OT: MultiplicationOTEParams<256, 80> = MultiplicationOTEParams {};
const KEY_BITS: u16 = 128;
const SALT_BYTES: usize = 256;

/// Returns A‖e‖s.
pub fn sign(party: &Party, rng: &mut StdRng, key: &Key, request: &Request) -> Result<Vec<u8>> {
    let peers = Peers::from_iter(party.cosigners(request));
    let scalar = |bytes: &Vec<u8>| Fr::from_be_bytes_mod_order(bytes);
    let message: Vec<Fr> = request.scalars.iter().map(scalar).collect();
    let params = params(&party.generators)?;

    let ots = base_ots(party, rng, &peers)?;
    let randomness = toss_coins(party, rng, &peers, request.ssid, key)?;
    let products = multiply(party, rng, &peers, ots, &randomness)?;
    let own = BBSPlusSignatureShare::new(&message, 0, &randomness, &products, &params)?;
    let signature = aggregate(party, &peers, own)?;
    signature.verify(&message, PublicKeyG2(key.public), params)?;
    let [e, s] = [signature.e, signature.s].map(|scalar| scalar.into_bigint().to_bytes_be());
    Ok([encode(&signature.A), e, s].concat())
}

fn params(generators: &[Vec<u8>]) -> Result<SignatureParamsG1<Bls12_381>> {
    let point = |bytes: &Vec<u8>| Ok(G1Affine::deserialize_compressed(&bytes[..])?);
    let mut h = generators.iter().map(point).collect::<Result<Vec<_>>>()?;
    Ok(SignatureParamsG1 {
        g1: AffineRepr::generator(),
        g2: AffineRepr::generator(),
        h_0: h.remove(0),
        h,
    })
}

/// The lower and the higher peers. The two sides of a pair take turns, and the lower one starts.
fn sides(party: &Party, peers: &Peers) -> (Peers, Peers) {
    peers.iter().partition(|&&peer| peer < party.number)
}

fn base_ots(party: &Party, rng: &mut StdRng, peers: &Peers) -> Result<BaseOTOutput> {
    let (lower, higher) = sides(party, peers);
    let base = G1Affine::generator();
    let (mut ot, keys) = Participant::init::<_, Sha3_512>(
        rng,
        party.number,
        peers.clone(),
        OT.num_base_ot(),
        &base,
    )?;
    for (to, key) in keys {
        send(party, to, "ot-sender-key", &key, &[]);
    }
    for (from, key) in full_round(party, &lower)? {
        let keys =
            ot.receive_sender_pubkey::<_, Sha3_512, Shake256, KEY_BITS>(rng, from, key, &base)?;
        send(party, from, "ot-receiver-keys", &keys, &[]);
    }
    for (from, keys) in full_round(party, &higher)? {
        let challenges = ot.receive_receiver_pubkey::<Sha3_512, Shake256, KEY_BITS>(from, keys)?;
        send(party, from, "ot-challenges", &challenges, &[]);
    }
    for (from, challenges) in full_round(party, &lower)? {
        let responses = ot.receive_challenges::<Sha3_512>(from, challenges)?;
        send(party, from, "ot-responses", &responses, &[]);
    }
    for (from, responses) in full_round(party, &higher)? {
        let hashes = ot.receive_responses(from, responses)?;
        send(party, from, "ot-hashes", &hashes, &[]);
    }
    for (from, hashes) in full_round(party, &lower)? {
        ot.receive_hashed_keys::<Sha3_512>(from, hashes)?;
    }
    Ok(ot.finish())
}

fn toss_coins(
    party: &Party,
    rng: &mut StdRng,
    peers: &Peers,
    ssid: u64,
    key: &Key,
) -> Result<Phase1Output<Fr>> {
    let label = [&party.sid[..], &ssid.to_be_bytes()].concat();
    let (mut phase, commitment, of_zero) = Phase1::<Fr, SALT_BYTES>::init_for_bbs_plus::<
        _,
        Sha3_512,
    >(rng, 1, party.number, peers.clone(), label)?;
    for (to, of_zero) in of_zero {
        send(
            party,
            to,
            "coin-commitments",
            &(commitment.clone(), of_zero),
            &[],
        );
    }
    for (from, (commitment, of_zero)) in full_round(party, peers)? {
        phase.receive_commitment(from, commitment, of_zero)?;
    }
    for to in peers {
        let of_zero = phase.get_comm_shares_and_salts_for_zero_sharing_protocol_with_other(to);
        send(
            party,
            *to,
            "coin-openings",
            &(phase.get_comm_shares_and_salts(), of_zero),
            &[],
        );
    }
    for (from, (shares, of_zero)) in full_round(party, peers)? {
        phase.receive_shares::<Sha3_512>(from, shares, of_zero)?;
    }
    Ok(phase.finish_for_bbs_plus::<Sha3_512>(&key.share)?)
}

fn multiply(
    party: &Party,
    rng: &mut StdRng,
    peers: &Peers,
    ots: BaseOTOutput,
    randomness: &Phase1Output<Fr>,
) -> Result<Phase2Output<Fr>> {
    let (lower, higher) = sides(party, peers);
    let gadget = GadgetVector::new::<Sha3_512>(OT, b"gadget");
    let (mut phase, messages) = Phase2::init::<_, Shake256>(
        rng,
        party.number,
        randomness.masked_signing_key_shares.clone(),
        randomness.masked_rs.clone(),
        ots,
        peers.clone(),
        OT,
        &gadget,
    )?;
    for (to, message) in messages {
        send(party, to, "multiplication-1", &message, &[]);
    }
    for (from, message) in full_round(party, &lower)? {
        let answer = phase.receive_message1::<Sha3_512, Shake256>(from, message, &gadget)?;
        send(party, from, "multiplication-2", &answer, &[]);
    }
    for (from, message) in full_round(party, &higher)? {
        phase.receive_message2::<Sha3_512>(from, message, &gadget)?;
    }
    Ok(phase.finish())
}

fn aggregate(
    party: &Party,
    peers: &Peers,
    own: BBSPlusSignatureShare<Bls12_381>,
) -> Result<SignatureG1<Bls12_381>> {
    let layout = [
        ("id", 2, "u16-le"),
        ("e", 32, "scalar-le"),
        ("s", 32, "scalar-le"),
        ("u", 32, "scalar-le"),
        ("R", 48, "g1"),
    ];
    for &to in peers {
        send(party, to, "signature-share", &own, &layout);
    }
    let mut shares = full_round::<BBSPlusSignatureShare<_>>(party, peers)?;
    if shares.iter().any(|(from, share)| share.id != *from) {
        return Err("a share names another sender".into());
    }
    // By number, as a client would have them: it has no share of its own to put first.
    shares.insert(own.id, own);
    BBSPlusSignatureShare::aggregate(shares.into_values().collect()).map_err(|error| {
        let culprit = match error {
            BBSPlusError::IncorrectEByParticipant(id)
            | BBSPlusError::IncorrectSByParticipant(id) => Some(id),
            _ => None,
        };
        Abort::from(error).blaming(culprit)
    })
}
