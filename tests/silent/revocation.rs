//! `tbbs nisc`.

use crate::common::{Folder, Ran, in_checkout};
use serde_json::json;
use std::fs;

const REQUEST: &str = "nisc request --serials mine.txt --universe 1000";
const FINISH: &str = "nisc finish reply --state state";

/// A holder of 7, 12 and 999, and the reply of an issuer that has revoked 12, 13 and 999.
fn replied() -> Folder {
    let folder = Folder::new();
    folder
        .write(
            "mine.txt",
            "\u{feff}# passports\r\n007\r\n 12 # lost\r\n\r\n999",
        )
        .write("revoked.txt", "13\n12\n999\n12\n1000\n");
    folder
        .tbbs(&format!("{REQUEST} --state state --out request"))
        .exits(0);
    folder
        .tbbs("nisc reply request --revoked revoked.txt --out reply")
        .exits(0)
        .complains("cannot ask about 1 of");
    folder
}

/// With a new checksum, as a cheater would.
fn flip(folder: &Folder, name: &str, place: usize) {
    let mut bytes = fs::read(folder.path(name)).unwrap();
    bytes.truncate(bytes.len() - 32);
    bytes[place] ^= 1;
    bytes.extend(blake3::hash(&bytes).as_bytes());
    folder.write(name, bytes);
}

#[test]
fn the_holder_learns_its_revoked_numbers_once_even_if_runs_race() {
    let folder = replied();
    let secret = fs::read(folder.path("state")).unwrap()[26..58].to_vec();
    fs::hard_link(folder.path("state"), folder.path("link")).unwrap();
    let racing = [(); 2].map(|()| folder.command(&format!("{FINISH} --json")).spawn().unwrap());
    let mut ran = racing.map(|child| Ran::from(child.wait_with_output().unwrap()));
    ran.sort_by_key(|ran| ran.status);
    let [first, second] = ran;
    assert_eq!(
        first.exits(0).json(),
        json!({ "version": 1, "held": 3, "revoked": [12, 999] })
    );
    second.exits(2).complains("a request serves one reply");
    assert!(
        !fs::read(folder.path("link"))
            .unwrap()
            .windows(32)
            .any(|bytes| bytes == secret)
    );
}

#[test]
fn a_reply_that_fails_its_checks_spends_the_request() {
    let folder = replied();
    fs::copy(folder.path("reply"), folder.path("honest")).unwrap();
    flip(&folder, "reply", 200);
    assert_eq!(
        folder.tbbs(FINISH).exits(1).complains("has cheated").stdout,
        ""
    );
    folder
        .tbbs("nisc finish honest --state state")
        .exits(2)
        .complains("is spent");
}

/// Here the command fails after its checks, when it writes the result.
#[cfg(target_os = "linux")]
#[test]
fn the_state_is_gone_before_any_result_appears() {
    let folder = replied();
    let ran = folder
        .command(FINISH)
        .stdout(fs::File::create("/dev/full").unwrap())
        .output()
        .unwrap();
    Ran::from(ran).exits(2).complains("cannot write the result");
    folder.tbbs(FINISH).exits(2).complains("is spent");
}

#[test]
fn a_mistake_costs_no_request() {
    let folder = replied();
    let reply = fs::read(folder.path("reply")).unwrap();
    folder
        .write("short", &reply[..reply.len() - 1])
        .write("text", "12\n");
    // The issuer answers a request that someone has changed on the way.
    let last_bits = fs::read(folder.path("request")).unwrap().len() - 33;
    flip(&folder, "request", last_bits);
    folder
        .tbbs("nisc reply request --revoked revoked.txt --out other")
        .exits(0);
    let mistakes = [
        ("nisc finish short --state state", "damaged or cut short"),
        ("nisc finish text --state state", "is not a reply"),
        ("nisc finish request --state state", "is a request file"),
        ("nisc finish other --state state", "answers another request"),
        ("nisc finish reply --state reply", "is a reply file"),
        ("nisc finish reply --state tmp", "not a plain file"),
        (
            "nisc reply request --revoked revoked.txt --out state",
            "never overwritten",
        ),
        (
            &format!("{REQUEST} --state state --out new"),
            "never overwritten",
        ),
        (
            &format!("{REQUEST} --state new --out no/folder"),
            "cannot write no/folder",
        ),
        (
            "nisc request --serials revoked.txt --universe 1000 --state new --out r",
            "line 5 is not below 1000",
        ),
        (
            "nisc request --serials request --state new --out r",
            "is not UTF-8",
        ),
        (
            "nisc request --serials mine.txt --universe 2^25 --state new --out r",
            "from 1 to 2^24",
        ),
    ];
    for (line, cause) in mistakes {
        folder.tbbs(line).exits(2).complains(cause);
    }
    assert!(!folder.path("new").exists());
    folder
        .tbbs(FINISH)
        .exits(0)
        .prints("# revoked: 2 of 3\n12\n999\n");
}

#[test]
fn saved_files_still_open() {
    let folder = Folder::new();
    let saved = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded");
    folder.write("state", fs::read(saved.join("nisc.state")).unwrap());
    folder
        .tbbs(&format!(
            "nisc finish {} --state state",
            in_checkout("tests/recorded/nisc.reply")
        ))
        .exits(0)
        .prints("\n12\n999\n");
}
