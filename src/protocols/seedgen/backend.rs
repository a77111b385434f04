//! The choice of who does seed generation's secure computation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Who does the secure computation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Native(OtProtocol),
    /// The native protocol, over F_ROT and F_zero.
    Hybrid,
    /// The native protocol, over F_zero alone.
    OverZeroTest(OtProtocol),
    MpSpdz(MpcProtocol),
}

impl Backend {
    pub const NATIVE: Self = Self::Native(OtProtocol::SoftSpoken);

    /// What stands in the place of F_ROT.
    pub fn ot(self) -> Option<OtProtocol> {
        match self {
            Self::Native(ot) | Self::OverZeroTest(ot) => Some(ot),
            Self::Hybrid | Self::MpSpdz(_) => None,
        }
    }

    pub fn calls_f_zero(self) -> bool {
        matches!(self, Self::Hybrid | Self::OverZeroTest(_))
    }

    /// What corrupt parties run in the ideal world. It has boxes for all that has no simulator.
    pub fn simulated(self) -> Self {
        self.ot().map_or(Self::Hybrid, Self::OverZeroTest)
    }
}

/// Where the native engine gets its oblivious transfers.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lower")]
pub enum OtProtocol {
    /// Roy's OT extension.
    #[default]
    SoftSpoken,
    /// That, stretched by silent OT.
    Silent,
}

/// One of MP-SPDZ's protocols.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum MpcProtocol {
    /// Passively secure.
    #[default]
    Semi,
    /// Actively secure.
    Mascot,
}
