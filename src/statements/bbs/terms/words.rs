//! The settings of a run, and the names of its results.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
pub enum Layer {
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

impl Layer {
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
