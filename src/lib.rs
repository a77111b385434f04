//! The UC security model of non-interactive threshold BBS+ signatures (Faust, Hazay, Kretzler,
//! Rometsch and Schlosser), executable.
//!
//! A [`Scenario`] says who is corrupt, what the environment asks for, and what the adversary does.
//! Running it plays that in the real world, on BLS12-381 and a ring-LPN PCG, and in the ideal
//! world, with a running simulator. The [`Report`] says whether anything could tell them apart.
//!
//! ```
//! use tbbs::{Outcome, PartyId, Scenario};
//!
//! // P3 sends P2 a wrong δ. P2 aborts, and P1 still gets the signature.
//! let scenario = Scenario::from_json(r#"{
//!     "parties": 3, "threshold": 3, "corrupt": [3],
//!     "steps": [{ "sign": {
//!         "ssid": 0, "signers": [1, 2, 3], "message": ["Ada", 1815],
//!         "adversary": [{ "party": 3, "do": "shift", "field": "delta", "to": [2] }],
//!         "expect": { "1": "signature", "2": "abort" }
//!     } }]
//! }"#)?;
//! let report = scenario.run()?;
//! assert!(report.passed() && !report.worlds_differ());
//!
//! let p1 = PartyId::new(1).unwrap();
//! let Some(Outcome::Signature(signature)) = report.outcome(0, p1) else { panic!() };
//! assert_eq!(signature.to_bytes().len(), 112);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Implement [`Adversary`] for attacks that the scenario format cannot express. Use [`Issuer`] to
//! make credentials with the protocols alone.
//!
//! This is a research harness. It is unaudited, and its checks are tests, not proofs.

mod bench;
mod cli;
mod crypto;
mod functionalities;
mod input;
pub mod model;
mod protocols;
mod report;
mod runtime;
mod sim;
mod statements;
mod uc;

pub use blstrs::{G1Projective, G2Projective, Scalar};
pub use crypto::{
    bbs::{Attribute, Message, Scheme, Share, Signature, TupleValues, VerifyError, verify},
    codec::DecodeError,
    pcg::Preset,
};
pub use input::problem::ScenarioError;
pub use protocols::interfaces::{AbortReason, Refusal, ShareMessage, SlotRequest};
pub use runtime::{
    issuer::{Issuer, IssuerConfig, IssuerError},
    program::OutsideProgram,
};
pub use sim::{
    account::Report,
    scenario::{RunError, Scenario},
    terms::Check,
    view::{SetupMessage, SetupView},
};
pub use statements::{
    bbs::{
        adversary::{Adversary, Answer, Envelope, NoiseTerm, Received, SeenRequest, View},
        api::{KeyOutcome, Sent},
        trace::Outcome,
    },
    black_box::target::Target,
    catalogue::Catalogue,
};
pub use uc::{Address, PartyId, PartySet};

/// The small statements that `tbbs` has built in. A model can call their functionalities as hybrids.
pub mod primitives {
    pub use crate::statements::{
        coin_toss::{CoinToss, FairCoin, Toss},
        commitment::{CommitAndOpen, Commitment},
        ot::{OneOfTwo, Ot, Transfers},
    };
}

/// Authenticated multiplication triples over the scalar field of BLS12-381, for an online phase of your
/// own. Two parties make them with traffic that grows with the logarithm of their number.
///
/// ```
/// use std::{io, sync::mpsc::channel, thread};
/// use tbbs::{PartyId, Preset, triples::{Config, generate}};
///
/// let mut config = Config::new(16);
/// config.preset = Preset::Toy; // insecure, and quick
///
/// // Two threads stand in for two hosts.
/// let ((to_2, from_1), (to_1, from_2)) = (channel(), channel());
/// let [one, two] = [(1, to_2, from_2), (2, to_1, from_1)]
///     .map(|(me, outbox, inbox)| {
///         let config = config.clone();
///         thread::spawn(move || {
///             generate(&config, PartyId::new(me).unwrap(), |message| {
///                 outbox.send(message).map_err(io::Error::other)?;
///                 inbox.recv().map_err(io::Error::other)
///             })
///         })
///     })
///     .map(|party| party.join().unwrap().unwrap());
///
/// let [x, y, z] = [0, 1, 2].map(|i| one.triples()[0][i].value + two.triples()[0][i].value);
/// assert_eq!(x * y, z);
/// let key = one.key_share() + two.key_share();
/// assert_eq!(one.triples()[0][2].mac + two.triples()[0][2].mac, key * z);
/// ```
///
/// The protocol is built against an active peer, but there is no proof. docs/triples.md has its limits.
pub mod triples {
    pub use crate::{
        protocols::triples::{Batch, Share},
        runtime::triples::{Config, Error, generate},
    };
}

/// For this package's own macros, benchmarks and fuzz targets. It may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::{
        bench::{expansion, online, wire},
        crypto::{
            dpf::{DpfKey, Kernel, Point, Prg, sum as dpf_sum},
            fields::Writer,
            hash::Oracle,
            ntt::Ntt,
            pcg::PcgParams,
        },
        model::inner::Parts,
    };

    /// Loads a scenario from a file's raw bytes.
    pub fn load(bytes: &[u8]) -> Result<crate::Scenario, crate::ScenarioError> {
        let text = crate::input::Text::from_bytes("input", bytes, crate::input::USUAL_MIB)?;
        crate::Catalogue::built_in().read(&text)
    }
}
