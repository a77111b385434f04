//! Two crates of docknetwork/crypto as black boxes; docs/black-boxes.md says what the search finds.
//!
//! ```sh
//! cargo build --release --features peers --example dock_adapters
//! tbbs search --black-box 'target/release/examples/dock_adapters frost-dkg' --seconds 60
//! tbbs search --black-box 'target/release/examples/dock_adapters bbs-plus' --seconds 60
//! ```

mod frost;
mod signing;
mod wire;

use ark_std::rand::{SeedableRng, rngs::StdRng};
use tbbs_party::{Party, Ready, Request, Result, Share};

struct Signer {
    key: frost::Key,
    rng: StdRng,
}

impl Share for Signer {
    fn public_key(&self) -> Vec<u8> {
        wire::encode(&self.key.public)
    }

    fn sign(&mut self, party: &Party, request: &Request) -> Result<Vec<u8>> {
        signing::sign(party, &mut self.rng, &self.key, request)
    }
}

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
    let ready = Ready {
        signs,
        ..Ready::default()
    };
    Party::start(ready).serve(|party| {
        let mut rng = StdRng::from_seed(party.seed);
        let key = frost::generate(party, &mut rng)?;
        if confirms {
            frost::confirm(party, &key)?;
        }
        Ok(Signer { key, rng })
    })
}
