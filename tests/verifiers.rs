//! Two independent implementations accept the signatures, and prove knowledge of them.

use ark_bls12_381::{Bls12_381, Fr, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::PrimeField;
use ark_serialize::CanonicalDeserialize;
use ark_std::rand::{SeedableRng, rngs::StdRng};
use bbs_plus::prelude::{PoKOfSignatureG1Protocol, PublicKeyG2, SignatureG1, SignatureParamsG1};
use dock_crypto_utils::signature::MessageOrBlinding;
use serde_json::Value;
use std::collections::BTreeMap;
use tbbs::{Attribute, Issuer, IssuerConfig, Preset, Scenario, Scheme};
use zkryptium::{
    bbsplus::keys::BBSplusPublicKey,
    schemes::{
        algorithms::BbsBls12381Sha256,
        generics::{PoKSignature, Signature},
    },
};

fn result(name: &str) -> Value {
    serde_json::from_str(&Scenario::built_in(name).unwrap().run().unwrap().to_json()).unwrap()
}

fn bytes(text: &Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

fn point<P: CanonicalDeserialize>(bytes: &[u8]) -> P {
    P::deserialize_compressed(bytes).unwrap()
}

/// What `bbs_plus` needs, read from a scenario's JSON result.
struct Credential {
    params: SignatureParamsG1<Bls12_381>,
    key: PublicKeyG2<Bls12_381>,
    message: Vec<Fr>,
    signature: SignatureG1<Bls12_381>,
}

impl Credential {
    /// `place` points at the signature, within the real world's `step`.
    fn read(name: &str, step: usize, place: &str) -> Self {
        let result = result(name);
        let step = &result["real"]["steps"][step];
        let list = |list: &Value| {
            list.as_array()
                .unwrap()
                .iter()
                .map(bytes)
                .collect::<Vec<_>>()
        };
        let signature = bytes(step.pointer(place).unwrap());
        let mut h = list(&result["generators"]).into_iter().map(|h| point(&h));
        let scalar = Fr::from_be_bytes_mod_order;
        Self {
            params: SignatureParamsG1 {
                g1: AffineRepr::generator(),
                g2: G2Affine::generator(),
                h_0: h.next().unwrap(),
                h: h.collect(),
            },
            key: PublicKeyG2(point(&bytes(&result["real"]["public_key"]))),
            message: list(&step["message"])
                .iter()
                .map(|attribute| scalar(attribute))
                .collect(),
            signature: SignatureG1 {
                A: point(&signature[..48]),
                e: scalar(&signature[48..80]),
                s: scalar(&signature[80..]),
            },
        }
    }

    #[track_caller]
    fn assert_valid_on_its_message_alone(mut self) {
        let verifies = |this: &Self| {
            this.signature
                .verify(&this.message, this.key.clone(), this.params.clone())
                .is_ok()
        };
        assert!(verifies(&self));
        self.message[0] += Fr::from(1);
        assert!(!verifies(&self));
    }
}

#[test]
fn bbs_plus_accepts_signatures_made_from_pcg_output() {
    for name in [
        "two-of-two",
        "paper-preset",
        "regular-preset",
        "no-trusted-party",
    ] {
        Credential::read(name, 0, "/outputs/1/signature").assert_valid_on_its_message_alone();
    }
    Credential::read("honest-client", 0, "/outputs/client/signature")
        .assert_valid_on_its_message_alone();
}

#[test]
fn bbs_plus_accepts_the_forgeries_against_the_printed_model() {
    for (name, step) in [
        ("gap-01-slot-reuse", 2),
        ("gap-02-key-recovery", 2),
        ("gap-03-too-few-signers", 1),
    ] {
        Credential::read(name, step, "/signature").assert_valid_on_its_message_alone();
    }
}

#[test]
fn bbs_plus_discloses_one_attribute_and_hides_the_other() {
    let Credential {
        params,
        key,
        message,
        signature,
    } = Credential::read("two-of-two", 0, "/outputs/1/signature");
    let shown = [
        MessageOrBlinding::BlindMessageRandomly(&message[0]),
        MessageOrBlinding::RevealMessage(&message[1]),
    ];
    let protocol =
        PoKOfSignatureG1Protocol::init(&mut StdRng::seed_from_u64(0), &signature, &params, shown)
            .unwrap();
    let challenge = Fr::from(0x5eed_c4a1_1e49_e000_u64);
    let proof = protocol.gen_proof(&challenge).unwrap();
    let accepts = |year: u64| {
        proof
            .verify(
                &BTreeMap::from([(1, year.into())]),
                &challenge,
                key.clone(),
                params.clone(),
            )
            .is_ok()
    };
    assert!(accepts(1815) && !accepts(1816));
}

#[test]
fn zkryptium_verifies_an_ietf_signature_and_a_proof_from_it() {
    let result = result("ietf-credential");
    let key = BBSplusPublicKey::from_bytes(&bytes(&result["real"]["public_key"])).unwrap();
    let signature: [u8; 80] = bytes(&result["real"]["steps"][0]["outputs"]["1"]["signature"])
        .try_into()
        .unwrap();
    let messages = [b"Ada".to_vec(), b"1815".to_vec()];
    let header = Some(&b"passport"[..]);
    let decoded = Signature::<BbsBls12381Sha256>::from_bytes(&signature).unwrap();
    assert!(decoded.verify(&key, Some(&messages), header).is_ok());
    assert!(decoded.verify(&key, Some(&messages), None).is_err());

    let nonce = Some(&b"nonce"[..]);
    let proof = PoKSignature::<BbsBls12381Sha256>::proof_gen(
        &key,
        &signature,
        header,
        nonce,
        Some(&messages),
        Some(&[1]),
    )
    .unwrap();
    let accepts = |year: &[u8]| {
        proof
            .proof_verify(&key, Some(&[year.to_vec()]), Some(&[1]), header, nonce)
            .is_ok()
    };
    assert!(accepts(b"1815") && !accepts(b"1816"));
}

#[test]
fn an_issuer_spends_a_slot_on_each_credential_and_none_on_a_bad_request() {
    let mut config = IssuerConfig::new(2, 3, 2);
    (config.scheme, config.preset, config.slots) = (Scheme::Ietf, Preset::Toy, 2);
    let mut issuer = Issuer::generate(config).unwrap();
    let attributes = ["Zoë", ""].map(Attribute::from);
    for (signers, attributes) in [
        (&[1][..], &attributes[..]),
        (&[1, 1], &attributes),
        (&[0, 1], &attributes),
        (&[1, 2], &attributes[1..]),
    ] {
        assert!(issuer.issue(signers, attributes, b"").is_err());
    }
    let key = BBSplusPublicKey::from_bytes(&issuer.public_key()).unwrap();
    for signers in [[1, 2], [3, 1]] {
        let signature = issuer.issue(&signers, &attributes, b"").unwrap();
        assert!(
            issuer.verify(&attributes, b"", &signature)
                && !issuer.verify(&attributes, b"other", &signature)
        );
        let theirs =
            Signature::<BbsBls12381Sha256>::from_bytes(&signature.to_bytes().try_into().unwrap())
                .unwrap();
        assert!(
            theirs
                .verify(&key, Some(&["Zoë".into(), Vec::new()]), None)
                .is_ok()
        );
    }
    assert_eq!(
        issuer
            .issue(&[2, 3], &attributes, b"")
            .unwrap_err()
            .to_string(),
        "all 2 slots are used"
    );
}

#[test]
fn bbs_plus_accepts_signatures_from_a_pcf_for_a_client_and_around_a_refill() {
    Credential::read("pcf-on-demand", 0, "/outputs/1/signature")
        .assert_valid_on_its_message_alone();
    Credential::read("plain-client", 0, "/outputs/client/signature")
        .assert_valid_on_its_message_alone();
    // Both are read with the first session's public key.
    let [before, after] =
        [0, 2].map(|step| Credential::read("refill", step, "/outputs/1/signature"));
    assert_ne!(before.signature.e, after.signature.e);
    before.assert_valid_on_its_message_alone();
    after.assert_valid_on_its_message_alone();
}
