//! Two crates of docknetwork/crypto as black boxes; docs/black-boxes.md says what the search finds.
//!
//! ```sh
//! cargo build --release --features peers --example dock_adapters
//! tbbs search --black-box 'target/release/examples/dock_adapters frost-dkg' --seconds 60
//! tbbs search --black-box 'target/release/examples/dock_adapters bbs-plus' --seconds 60
//! ```

mod frost;
mod harness;
mod signing;

use harness::Harness;
use serde_json::json;

fn main() {
    let (signs, confirms) = match std::env::args().nth(1).as_deref() {
        Some("frost-dkg") => (false, false),
        Some("frost-dkg-confirmed") => (false, true),
        Some("bbs-plus") => (true, true),
        _ => {
            eprintln!("usage: dock_adapters frost-dkg|frost-dkg-confirmed|bbs-plus");
            std::process::exit(2);
        }
    };
    let mut harness = Harness::start(signs);
    harness.wait_for("keygen");
    let key = frost::generate(&mut harness).and_then(|key| match confirms {
        true => frost::confirm(&mut harness, key),
        false => Ok(key),
    });
    harness.say(match &key {
        Ok(key) => {
            json!({ "type": "key", "public_key": hex::encode(harness::encode(&key.public)) })
        }
        Err(abort) => abort.line(None),
    });
    loop {
        let request = harness.wait_for("sign");
        let Ok(key) = &key else { continue };
        let ssid = request["ssid"].as_u64();
        let line = match signing::sign(&mut harness, key, &request) {
            Ok(signature) => {
                json!({ "type": "signature", "ssid": ssid, "signature": hex::encode(signature) })
            }
            Err(abort) => abort.line(ssid),
        };
        harness.say(line);
    }
}
