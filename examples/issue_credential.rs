//! Two of three parties issue a credential. Its holder then shows one attribute and hides the rest,
//! using `zkryptium`, an independent implementation of the IETF draft.
//!
//! ```sh
//! cargo run --release --features peers --example issue_credential
//! ```

use tbbs::{Attribute, Issuer, IssuerConfig, Scheme};
use zkryptium::{
    bbsplus::keys::BBSplusPublicKey,
    schemes::{algorithms::BbsBls12381Sha256, generics::PoKSignature},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let claims = ["name: Ada Lovelace", "born: 1815", "member: yes"];
    let header = &b"library card"[..];

    // The committee generates its key and its seeds, with no dealer, and parties 1 and 3 sign.
    let mut config = IssuerConfig::new(2, 3, claims.len());
    config.scheme = Scheme::Ietf;
    let mut issuer = Issuer::generate(config)?;
    let signature = issuer
        .issue(&[1, 3], &claims.map(Attribute::from), header)?
        .to_bytes();
    println!("signature: {}", hex::encode(&signature));

    // The holder answers a verifier's nonce with a proof that discloses the last claim.
    let key = BBSplusPublicKey::from_bytes(&issuer.public_key())?;
    let nonce = Some(&b"fresh from the verifier"[..]);
    let messages = claims.map(Vec::from);
    let proof = PoKSignature::<BbsBls12381Sha256>::proof_gen(
        &key,
        &signature,
        Some(header),
        nonce,
        Some(&messages),
        Some(&[2]),
    )?;

    // The verifier has the public key, the proof and that claim.
    proof.proof_verify(&key, Some(&messages[2..]), Some(&[2]), Some(header), nonce)?;
    println!(
        "a proof of {} bytes shows \"{}\" and hides the other claims",
        proof.to_bytes().len(),
        claims[2]
    );
    Ok(())
}
