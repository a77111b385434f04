//! The settings of a run, and the names of its results.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The name that a unit enum has in scenario files and reports.
pub fn name_of(value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    value.as_str().unwrap_or_default().into()
}

/// Which real world is compared with which ideal one.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Statement {
    /// π_TBBS+ over π_Prep over F_KG and F_Setup, against F_tsig.
    #[default]
    Composed,
    /// Theorem 1: π_TBBS+ over F_Prep, against F_tsig.
    Signing,
    /// Theorem 2: π_Prep over F_KG and F_Setup, against F_Prep.
    Preprocessing,
    /// The DKG, against the relaxed F_KG.
    Keygen,
    /// Seed generation, against F_Setup with leakage.
    Seedgen,
}

impl Statement {
    /// Whether it ends with setup, and so has no steps.
    pub fn is_setup_only(self) -> bool {
        matches!(self, Self::Keygen | Self::Seedgen)
    }

    pub fn has_signers(self) -> bool {
        matches!(self, Self::Composed | Self::Signing)
    }
}

/// Which version of the paper's boxes runs.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Model {
    /// With deadlines, the admission rule and tuples bound to their signer set.
    #[default]
    Repaired,
    /// The paper's text, taken literally.
    Printed,
}

/// Who generates keys and seeds in the real world.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// The functionalities F_KG and F_Setup.
    #[default]
    Ideal,
    /// The parties, with the embedded protocols.
    Native,
    /// The parties, with the embedded protocols over ideal OT and an ideal zero test.
    Hybrid,
    /// The parties, with MP-SPDZ.
    MpSpdz,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum OutcomeKind {
    #[default]
    Signature,
    Abort,
    Ignored,
    Pending,
    Tuple,
    Share,
}

/// A property that a run must have.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Check {
    /// Signers who all agree, and get correct shares in time, get their result.
    Completeness,
    /// Every signature that is output verifies on the message that was asked for.
    Validity,
    /// The simulator never fails, and nothing verifies that a signer set did not ask for.
    Unforgeability,
    /// No honest party releases two values for one slot.
    SingleUse,
    /// Both worlds give the same outputs in the same rounds.
    SameOutcomes,
    /// The environment's views are equal byte for byte.
    SameTranscript,
    /// The public key shares have degree t − 1, and Tuple is what the corrupt keys expand to.
    SameSetup,
    /// The honest tuples satisfy the same relations in both worlds.
    SameRelations,
    /// Honest parties that get a key get the same one, with shares of it.
    KeyAgreement,
    /// No honest party is named as a culprit.
    Blame,
    /// After a success, the honest parties' expansions are a true correlation.
    Correlation,
    /// No honest party ignores a change to a message of setup.
    TamperEvidence,
    /// No generic distinguisher finds an honest secret in a passive adversary's view.
    Secrecy,
    /// Each commitment, challenge and echo is hashed from all that it should be.
    Binding,
    /// In setup, the adversary gets messages of the same tags and lengths in both worlds.
    SameMessages,
    /// No honest program crashes or hangs over what its peers do.
    NoCrash,
    /// No session repeats another's seeds or presignatures, and no black box its key or an e.
    Freshness,
    /// A script's `distinguish` is true as often in one world as in the other.
    Advantage,
}

/// How much a failure matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Label {
    /// The run is not as the model or the scenario has it, but no property is broken.
    Policy,
    Security,
}

impl Check {
    pub(crate) fn compares_worlds(self) -> bool {
        matches!(
            self,
            Self::SameOutcomes
                | Self::SameTranscript
                | Self::SameSetup
                | Self::SameRelations
                | Self::SameMessages
                | Self::Advantage
        )
    }
}
