//! The words that scenarios, runs and reports share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The name that a unit enum has in scenario files and reports.
pub fn name_of(value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    value.as_str().unwrap_or_default().into()
}

/// A property that a run must have.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::EnumMessage,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Check {
    /// Parties who all agree, and get correct messages in time, get their result.
    Completeness,
    /// Every output is a correct one, such as a signature on the message that was asked for.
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
    /// No session repeats another's random values, and no black box those of another run.
    Freshness,
    /// A script's `distinguish` is true as often in one world as in the other.
    Advantage,
    /// After an attack on a black box's key generation, any t honest parties that have the key can sign.
    KeyUsable,
    /// No two signatures of a black box share a nonce, and no signer answers twice under one.
    NonceReuse,
    /// A corrupt party cannot pick a black box's key among several.
    Bias,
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

/// One of the two executions that the environment must not tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum World {
    Real,
    Ideal,
}

/// The adversaries against which a protocol is said to be secure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    /// Corrupt parties may send anything.
    Active,
    /// Corrupt parties follow the protocol, and try to learn from what they see.
    Passive,
}

/// The members of a JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// Empty unless `value` is written as an object.
pub fn members(value: impl Serialize) -> Object {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::Object(members)) => members,
        _ => Object::new(),
    }
}
