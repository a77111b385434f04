//! The parts of the scenario format that all statements share.

mod expect;
mod macros;
pub(super) mod parties;
mod script;

pub use expect::{
    Expect, ExpectFile, ExpectSetupSchema, ExpectedSetup, OverallSetup, PartySetup, SetupOutcome,
    Worlds, drop_details, read_setup,
};
pub use macros::is_default;
pub(crate) use macros::{choice, object};
pub use parties::Parties;
pub use script::{ScriptSchema, script_source, with_script};

/// Of one list.
pub const MAX_ACTIONS: usize = 256;
pub const MAX_SAMPLES: usize = 100_000;
