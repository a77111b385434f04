//! The scenario format as it is written. The doc comments here are the JSON Schema's descriptions.

pub use super::{
    action_file::{ActionFile, ActionKind, HeaderField, Malformation},
    setup_file::{SetupActionFile, SetupKind},
};
use crate::{
    crypto::{
        bbs::{Attribute, Hex, Scheme},
        pcg::Preset,
    },
    protocols::{
        interfaces::Primitive,
        seedgen::{MpcProtocol, OtProtocol},
    },
    sim::file::{ExpectFile, ExpectSetupSchema, ScriptSchema, choice, object},
    statements::bbs::terms::{Engine, Flaw, Layer, Model, OutcomeKind},
};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// Tells `null` from an absent key.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<bool>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

object! {
    /// A corruption scenario for threshold BBS+, to be run in the real and the ideal world.
    #[schemars(title = "tbbs scenario")]
    ScenarioFile {
        /// n.
        #[schemars(range(min = 2, max = 32))]
        parties: u64,
        /// t, at most n.
        #[schemars(range(min = 1, max = 32))]
        threshold: u64,
        ;
        /// For editors; not read.
        #[serde(rename = "$schema")]
        schema: Option<String>,
        /// The version of the format.
        #[schemars(range(min = 1, max = 1))]
        version: Option<u64>,
        /// The file's stem by default.
        name: Option<String>,
        /// What the scenario shows.
        description: Option<String>,
        /// Fewer than t party numbers.
        corrupt: Vec<u64>,
        statement: Layer,
        model: Model,
        scheme: Scheme,
        engine: Engine,
        /// For the `mp-spdz` engine; `semi` by default.
        protocol: Option<MpcProtocol>,
        /// For the `native` engine; `softspoken` by default.
        ot: Option<OtProtocol>,
        /// For `composed` and `preprocessing` under the `ideal` engine.
        preprocessing: Primitive,
        pcg: PcgFile,
        /// k. By default that of the first `sign`, else 1.
        attributes: Option<u64>,
        /// For the `ietf` schemes: the header of steps that have none of their own.
        #[schemars(with = "Option<BytesSchema>")]
        header: Option<Value>,
        /// A flaw to plant in the real world.
        flaw: Option<Flaw>,
        /// Fixes all randomness.
        seed: u64,
        /// The adversary's actions in key generation and setup.
        setup: Vec<SetupActionFile>,
        /// Whether to run the `secrecy` check. By default it runs for `keygen` and `seedgen`, if a
        /// corrupt party takes no action.
        secrecy: Option<bool>,
        /// A Rhai script that acts for the adversary: one string, one for each line, or a file.
        #[schemars(with = "Option<ScriptSchema>")]
        script: Option<Value>,
        /// How many independent runs of each world to compare. By default a script gets as many as a
        /// verdict needs, and a list of actions none.
        #[schemars(range(min = 1, max = 100_000))]
        samples: Option<u64>,
        /// Further sessions among the same parties. Their setups run in order, after the first one's.
        sessions: Vec<SessionFile>,
        steps: Vec<StepFile>,
        expect: ExpectFile,
    }
}

object! {
    /// A session with its own sid, seeds and slots.
    SessionFile {
        /// Steps name it by this. The first session is `main`.
        name: String,
        ;
        /// The earlier session whose key it keeps; by default it makes its own.
        key: Option<String>,
        /// The adversary's actions in its setup.
        setup: Vec<SetupActionFile>,
        expect: SessionExpectFile,
    }
}

object! {
    SessionExpectFile {
        ;
        /// `ok` by default.
        #[schemars(with = "Option<ExpectSetupSchema>")]
        setup: Option<Value>,
    }
}

object! {
    /// The parameters of the pseudorandom correlation generator.
    PcgFile {
        ;
        preset: Preset,
        /// N, a power of two; 64 by default.
        slots: Option<u64>,
        /// Replaces the preset's c.
        c: Option<u64>,
        /// Replaces the preset's τ.
        tau: Option<u64>,
    }
}

/// One thing that the environment does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[expect(
    clippy::large_enum_variant,
    reason = "most steps are of the large kind"
)]
pub enum StepFile {
    Sign(SignFile),
    Tuple(TupleFile),
    Verify(VerifyFile),
    /// Advances the clock by this many rounds.
    Tick(u64),
    /// Restarts the honest party with this number.
    Restart(u64),
}

object! {
    /// Asks for a signature.
    SignFile {
        /// The slot.
        #[schemars(with = "i64")]
        ssid: i128,
        /// T, in any order.
        #[schemars(with = "Vec<i64>")]
        signers: Vec<i128>,
        #[schemars(with = "Vec<Attribute>")]
        message: Vec<Value>,
        ;
        /// A name by which later steps refer to this one.
        label: Option<String>,
        /// For the `ietf` schemes.
        #[schemars(with = "Option<BytesSchema>")]
        header: Option<Value>,
        /// The honest parties that get the request; by default those in `signers`.
        to: Option<Vec<u64>>,
        /// `false` keeps the next step in the same round.
        wait: Option<bool>,
        /// The honest parties that crash as their share leaves, and restart.
        crash: Vec<u64>,
        /// `true`: the signers answer only a client, who combines. "corrupt": that client is the adversary.
        #[schemars(with = "Option<ClientSchema>")]
        client: Option<Value>,
        /// The session, if not the first.
        session: Option<String>,
        blind: Option<BlindFile>,
        adversary: Vec<ActionFile>,
        #[schemars(with = "Option<ExpectSchema>")]
        expect: Option<Value>,
    }
}

object! {
    /// Asks for a tuple; `preprocessing` only.
    TupleFile {
        /// The slot.
        #[schemars(with = "i64")]
        ssid: i128,
        /// T, in any order.
        #[schemars(with = "Vec<i64>")]
        signers: Vec<i128>,
        ;
        /// The honest parties that get the request; by default those in `signers`.
        to: Option<Vec<u64>>,
        #[schemars(with = "Option<ExpectSchema>")]
        expect: Option<Value>,
    }
}

object! {
    /// Has a signature verified.
    VerifyFile {
        #[schemars(with = "Vec<Attribute>")]
        message: Vec<Value>,
        ;
        /// The label of an earlier `sign`.
        signature: Option<String>,
        /// The session whose key is to verify it; by default the signature's own.
        session: Option<String>,
        /// Instead of `signature`: a name to pass to the adversary's `forge`.
        forgery: Option<String>,
        /// For the `ietf` schemes.
        #[schemars(with = "Option<BytesSchema>")]
        header: Option<Value>,
        /// The verdict, or null if there is to be nothing to verify.
        #[serde(deserialize_with = "present")]
        expect: Option<Option<bool>>,
    }
}

object! {
    /// Makes the request partially blind, and a client the only one to get the shares.
    BlindFile {
        /// The attributes, from 1, that the signers do not see.
        hidden: Vec<u64>,
        ;
        client: Option<ClientFile>,
    }
}

object! {
    /// How the client cheats.
    ClientFile {
        #[serde(rename = "do")]
        kind: ClientKind,
        ;
        /// For `fold`: a public attribute, from 1.
        attribute: Option<u64>,
        /// For `fold`: the value that the client wants there instead.
        #[schemars(with = "Option<Attribute>")]
        into: Option<Value>,
        /// For `replay-proof`: the label of an earlier blind `sign`.
        from: Option<String>,
        /// For `split`: the signers that get another commitment.
        to: Option<Vec<u64>>,
    }
}

choice! {
    ClientKind {
        /// Hides a change of a public attribute in the commitment.
        #[default]
        Fold,
        /// Sends an earlier request's commitment and proof.
        ReplayProof,
        /// Sends some signers another commitment, with a valid proof.
        Split,
    }
}

object! {
    OutcomeFile {
        outcome: OutcomeKind,
        ;
        /// The code of an abort's or a refusal's reason.
        reason: Option<String>,
        /// The label of an earlier signature that this one equals.
        same_as: Option<String>,
    }
}

// These keys take several shapes. They are read by hand, for errors that say which was meant.

/// "any", one outcome for all who get the request, or one for each party number and `client`.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum ExpectSchema {
    Any(#[schemars(extend("const" = "any"))] String),
    All(OutcomeSchema),
    Each(BTreeMap<String, OutcomeSchema>),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum OutcomeSchema {
    Name(OutcomeKind),
    Object(OutcomeFile),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum BytesSchema {
    Text(String),
    Bytes(Hex),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum ClientSchema {
    Honest(bool),
    Corrupt(#[schemars(extend("const" = "corrupt"))] String),
}
