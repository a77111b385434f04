//! `tbbs owf`.

use crate::common::{Folder, in_checkout};
use std::fs;

const VERIFY: &str = "owf verify note.txt --public public.json --signature note.sig";

fn signed() -> Folder {
    let folder = Folder::new();
    folder.write("note.txt", "Pay Ada 5.\n");
    folder
        .tbbs("owf keygen --secret secret.json --public public.json")
        .exits(0)
        .prints("not for deployment");
    folder
        .tbbs("owf sign note.txt --secret secret.json --out note.sig")
        .exits(0);
    folder
}

#[test]
fn a_signature_fits_only_its_message_and_its_key() {
    let folder = signed();
    assert_eq!(
        folder.tbbs(&format!("{VERIFY} --json")).exits(0).json()["valid"],
        true
    );
    folder
        .tbbs("owf keygen --secret other-secret.json --public other.json")
        .exits(0);
    folder
        .tbbs(&VERIFY.replace("public.json", "other.json"))
        .exits(1)
        .prints("invalid");
    folder
        .tbbs(&VERIFY.replace("note.sig", "note.txt"))
        .exits(1)
        .prints("does not have the form");
    folder
        .write("note.txt", "Pay Ada 5.\r\n")
        .tbbs(VERIFY)
        .exits(1)
        .prints("not this key's signature");
}

#[test]
fn recorded_files_still_verify_and_sign() {
    let (folder, recorded) = (Folder::new(), |name: &str| {
        in_checkout(&format!("tests/recorded/owf{name}"))
    });
    let verify = |signature: &str| {
        format!(
            "owf verify empty --public {} --signature {signature}",
            recorded("-public.json")
        )
    };
    folder
        .write("empty", "")
        .tbbs(&verify(&recorded(".sig")))
        .exits(0);
    folder
        .tbbs(&format!(
            "owf sign empty --secret {} --out new.sig",
            recorded("-secret.json")
        ))
        .exits(0);
    folder.tbbs(&verify("new.sig")).exits(0);
}

#[test]
fn no_file_is_replaced_and_no_half_of_a_pair_is_left() {
    let folder = signed();
    let before = folder.read("secret.json");
    folder
        .tbbs("owf keygen --secret secret.json --public new.json")
        .exits(2)
        .complains("never overwritten");
    folder
        .tbbs("owf sign note.txt --secret secret.json --out secret.json")
        .exits(2);
    folder
        .tbbs("owf keygen --secret new.json --public new.json")
        .exits(2);
    assert!(folder.read("secret.json") == before && !folder.path("new.json").exists());
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(folder.path("secret.json")).unwrap())
            & 0o077,
        0
    );
}

#[test]
fn a_bad_key_is_refused_with_its_cause() {
    let folder = signed();
    folder
        .tbbs(&VERIFY.replace("public.json", "secret.json"))
        .exits(2)
        .complains("no `public_key`");
    let secret = fs::read_to_string(in_checkout("tests/recorded/owf-secret.json"))
        .unwrap()
        .replace("71d7", "71d6");
    folder
        .write("typo.json", secret)
        .tbbs("owf sign note.txt --secret typo.json --out new.sig")
        .exits(2)
        .complains("is damaged");
    let good = folder.read("public.json");
    for (from, to, cause) in [
        ("n16-m250", "toy", "must be one of"),
        (
            "key\": \"",
            "key\": \"0000000000000000000000000000000000000000000000000000000000000000000000",
            "too long",
        ),
        ("key\": \"", "key\": \"0x", "not in hex"),
        (": 1,", ": 2,", "version 2"),
    ] {
        folder
            .write("public.json", good.replace(from, to))
            .tbbs(VERIFY)
            .exits(2)
            .complains(cause);
    }
}
