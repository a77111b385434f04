//! Signatures from and for other implementations: bytes, both IETF suites, and `tbbs verify`.

mod common;

use common::Folder;
use serde_json::{Value, json};
use tbbs::{DecodeError, Scheme};

#[cfg(feature = "peers")]
mod zkryptium_and_we {
    use tbbs::{Attribute, Issuer, IssuerConfig, Preset, Scheme, VerifyError};
    use zkryptium::{
        bbsplus::{
            ciphersuites::{BbsCiphersuite, Bls12381Sha256, Bls12381Shake256},
            keys::BBSplusPublicKey,
        },
        keys::pair::KeyPair,
        schemes::{algorithms::BBSplus, generics::Signature},
    };

    const HEADER: &[u8] = &[0xff, 0, 0xfe];

    fn binary() -> Vec<Vec<u8>> {
        vec![vec![0xc3, 0x28, 0], Vec::new()]
    }

    /// Written out for each suite, since zkryptium's bounds name a crate that it does not export.
    macro_rules! interoperates {
        ($test:ident, $suite:ty, $scheme:expr) => {
            #[test]
            fn $test() {
                let pair =
                    KeyPair::<BBSplus<$suite>>::generate(&[7; <$suite>::IKM_LEN], None, None)
                        .unwrap();
                for messages in [binary(), Vec::new()] {
                    let attributes: Vec<_> = messages
                        .iter()
                        .map(|bytes| Attribute::from(&bytes[..]))
                        .collect();
                    let mut config = IssuerConfig::new(2, 2, messages.len());
                    (config.scheme, config.preset, config.slots) = ($scheme, Preset::Toy, 2);
                    let mut issuer = Issuer::generate(config).unwrap();
                    let ours = issuer
                        .issue(&[1, 2], &attributes, HEADER)
                        .unwrap()
                        .to_bytes();
                    let ours = Signature::<BBSplus<$suite>>::from_bytes(&ours.try_into().unwrap())
                        .unwrap();
                    let key = BBSplusPublicKey::from_bytes(&issuer.public_key()).unwrap();
                    assert!(ours.verify(&key, Some(&messages), Some(HEADER)).is_ok());
                    assert!(ours.verify(&key, Some(&messages), None).is_err());

                    let key = pair.public_key();
                    let theirs = Signature::<BBSplus<$suite>>::sign(
                        Some(&messages),
                        pair.private_key(),
                        key,
                        Some(HEADER),
                    )
                    .unwrap();
                    let verify = |header| {
                        tbbs::verify(
                            $scheme,
                            &key.to_bytes(),
                            &attributes,
                            header,
                            &theirs.to_bytes(),
                        )
                    };
                    assert_eq!(
                        (verify(HEADER), verify(&[])),
                        (Ok(()), Err(VerifyError::Mismatch))
                    );
                }
            }
        };
    }

    interoperates!(accept_each_other_with_sha_256, Bls12381Sha256, Scheme::Ietf);
    interoperates!(
        accept_each_other_with_shake_256,
        Bls12381Shake256,
        Scheme::IetfShake
    );
}

fn signed() -> Value {
    let result: Value = serde_json::from_str(
        &tbbs::Scenario::built_in("ietf-credential")
            .unwrap()
            .run()
            .unwrap()
            .to_json(),
    )
    .unwrap();
    json!({
        "scheme": "ietf", "header": "passport", "message": [{ "hex": "416461" }, "1815"], "note": "ignored",
        "public_key": result["real"]["public_key"],
        "signature": result["real"]["steps"][0]["outputs"]["1"]["signature"],
    })
}

#[test]
fn verify_tells_valid_from_invalid_from_a_bad_file() {
    let folder = Folder::new();
    let good = signed();
    let with = |key: &str, value: Value| {
        let mut file = good.clone();
        file[key] = value;
        folder
            .write("signed.json", file.to_string())
            .tbbs("verify signed.json")
    };
    let (a, e) = good["signature"].as_str().unwrap().split_at(96);
    let identity = |digits: usize| format!("c{}", "0".repeat(digits - 1));
    with("note", json!(1)).exits(0).prints("valid");
    with("header", json!("")).exits(1).prints("not this key's");
    with("signature", json!(format!("{a}{}", "0".repeat(64))))
        .exits(1)
        .prints("a scalar is zero");
    with("signature", json!(identity(96) + e))
        .exits(1)
        .prints("a point is the identity");
    with("signature", json!(a)).exits(1).prints("truncated");
    with("public_key", json!(identity(192)))
        .exits(1)
        .prints("the public key does not decode");
    with("public_key", json!("0x12"))
        .exits(2)
        .complains("public_key");
    with("message", json!([{ "hex": "abc" }]))
        .exits(2)
        .complains("Odd number of digits");
    with("message", json!([1815]))
        .exits(2)
        .complains("put the number in quotes");
    with("scheme", json!("ietf-shak"))
        .exits(2)
        .complains("did you mean `ietf-shake`");
}

#[test]
fn only_the_draft_refuses_a_zero_e() {
    let mut bytes = hex::decode(signed()["signature"].as_str().unwrap()).unwrap();
    bytes[48..].fill(0);
    assert_eq!(
        tbbs::Signature::from_bytes(Scheme::Ietf, &bytes),
        Err(DecodeError::Zero)
    );
    assert!(tbbs::Signature::from_bytes(Scheme::Bbs, &bytes).is_ok());
}
