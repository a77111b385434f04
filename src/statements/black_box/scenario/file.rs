//! The format as it is written. The doc comments here are the JSON Schema's descriptions.

use crate::{
    crypto::bbs::{Attribute, Scheme},
    sim::{
        file::{ExpectFile, ScriptSchema, choice, object},
        tamper::Moment,
    },
    statements::bbs::scenario::{file::VerifyFile, message},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The `engine` that marks a file as a black box's.
pub const ENGINE: &str = "black-box";

object! {
    /// A corruption scenario for a program that `--black-box` names.
    BlackBoxFile {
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
        #[schemars(extend("enum" = ["composed", "signing", "keygen"]))]
        statement: Option<String>,
        /// Says that the file is a black box's, where its actions do not show that.
        #[schemars(extend("enum" = [ENGINE]))]
        engine: Option<String>,
        scheme: Scheme,
        /// k. By default that of the first `sign`, else 1.
        attributes: Option<u64>,
        #[schemars(skip)]
        header: Option<Value>,
        /// Fixes all randomness.
        seed: u64,
        /// The adversary's actions in key generation.
        setup: Vec<BlackBoxAction>,
        /// Whether the `secrecy` check also looks for relations that hold over several runs.
        secrecy: Option<bool>,
        /// A Rhai script that acts for the adversary: one string, one for each line, or a file.
        #[schemars(with = "Option<ScriptSchema>")]
        script: Option<Value>,
        steps: Vec<BlackBoxStep>,
        expect: ExpectFile,
        // These mean nothing for a black box, and are let through.
        #[schemars(skip)]
        model: Option<Value>,
        #[schemars(skip)]
        pcg: Option<Value>,
        #[schemars(skip)]
        preprocessing: Option<Value>,
        #[schemars(skip)]
        samples: Option<Value>,
    }
}

/// One thing that the environment does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum BlackBoxStep {
    Sign(BlackBoxRequest),
    /// Prepares for the `sign` with the same `ssid`. It has no `message`.
    Presign(BlackBoxRequest),
    /// Has all parties renew their shares. It has no `ssid`, `signers` or `message`.
    Refresh(BlackBoxRequest),
    Verify(VerifyFile),
    /// Advances the clock by this many rounds.
    Tick(u64),
    /// Kills the honest party with this number, and starts it again on its `state_dir`.
    Restart(u64),
}

object! {
    BlackBoxRequest {
        ;
        /// The number of the request.
        #[schemars(with = "Option<i64>")]
        ssid: Option<i128>,
        #[schemars(with = "Option<Vec<i64>>")]
        signers: Option<Vec<i128>>,
        /// A scheme that signs bytes gets the entries one after the other.
        #[schemars(with = "Option<Vec<Attribute>>")]
        message: Option<Vec<Value>>,
        /// A name by which later steps refer to this one.
        label: Option<String>,
        /// For the `ietf` schemes.
        header: Option<Value>,
        /// The honest parties that get the request; by default those in `signers`.
        to: Option<Vec<u64>>,
        /// `false` keeps the next step in the same round.
        wait: Option<bool>,
        adversary: Vec<BlackBoxAction>,
        /// "any", one outcome for all who get the request, or one for each party's number.
        expect: Option<Value>,
        #[schemars(skip)]
        crash: Option<Value>,
        #[schemars(skip)]
        client: Option<Value>,
    }
}

object! {
    /// What a corrupt party does.
    BlackBoxAction {
        party: u64,
        #[serde(rename = "do")]
        kind: Deed,
        ;
        /// The honest parties that this concerns. A broadcast changes for all.
        to: Option<Vec<u64>>,
        /// The round, from 1 at the start of the phase, or the tag of the messages.
        at: Option<Moment>,
        /// Only this one, from 1, of the round's messages to a recipient.
        nth: Option<u64>,
        how: Option<Trick>,
        /// By default the whole message. `tbbs messages` lists the fields.
        field: Option<String>,
        /// One entry of `field`, from 0.
        index: Option<u64>,
        /// For `flip`: which bit, from 0.
        bit: Option<u64>,
        /// For `add`, and for `repeat`: how many times.
        #[schemars(with = "Option<i64>")]
        by: Option<i128>,
        /// For `set`: any JSON value, or bytes as {"hex": "00ff"}.
        value: Option<Value>,
        /// For `replay`: an earlier round, the label of an earlier step, or `keygen`.
        from: Option<Moment>,
        /// For `relabel`: another party.
        #[serde(rename = "as")]
        posing_as: Option<u64>,
        /// The changed message goes out `before` or `after` the unchanged one, and not in its place.
        also: Option<Order>,
        /// The change is also made in each later round of the phase, where it fits.
        onward: Option<bool>,
        /// For `mishear`: the honest party whose messages are changed.
        sender: Option<u64>,
        /// For `misconfigure`.
        threshold: Option<u64>,
        /// For `misconfigure`.
        parties: Option<u64>,
        /// For `misconfigure`: 32 bytes in hex, or any other name.
        sid: Option<Value>,
    }
}

choice! {
    Deed {
        /// Changes what the party sends.
        #[default]
        Tamper,
        /// Changes what the party receives, so that it complains of an honest one.
        Mishear,
        /// Speaks through a copy that has another `threshold`, `parties` or `sid`.
        Misconfigure,
        /// Never takes part.
        Withhold,
    }
}

choice! { Order { #[default] Before, After, } }

choice! {
    Trick {
        /// Does not send the message.
        #[default]
        Drop,
        /// Sends neither it nor any later one.
        Silence,
        /// Sends it one round late.
        Delay,
        /// Sends it twice.
        Duplicate,
        /// Sends the recipient's own message or `field` back.
        Reflect,
        /// Sends the message or `field` of the party `as`.
        Relabel,
        /// Sends its earlier message or `field`.
        Replay,
        /// From this round on, sends the messages of a copy with another seed.
        Twin,
        /// Takes only this message or `field` from such a copy.
        Borrow,
        /// Picks the one of several such copies that gives the lowest key.
        Grind,
        /// From this round on, repeats every value that all honest parties send alike.
        Agree,
        /// Flips the bit `bit`.
        Flip,
        /// Sends zeros, or the identity.
        Zero,
        /// Sends random values that decode.
        Random,
        /// Adds `by`, or that multiple of the generator.
        Add,
        /// Sends the inverse of a scalar or a point.
        Negate,
        /// Makes `field` sum to zero with the other parties' values.
        Cancel,
        /// Sends a point outside the group, or a scalar that is not reduced.
        OffGroup,
        /// Sends `value`.
        Set,
        /// Leaves out all entries or bytes.
        Empty,
        /// Leaves out the last entry or byte.
        Truncate,
        /// Adds a copy of the last entry, or a zero byte.
        Extend,
        /// Sends the entries or bytes `by` times over.
        Repeat,
        /// Sends them in the opposite order.
        Reverse,
        /// Leaves `field` out.
        Remove,
    }
}

impl BlackBoxStep {
    pub fn request_mut(&mut self) -> Option<&mut BlackBoxRequest> {
        match self {
            Self::Sign(request) | Self::Presign(request) | Self::Refresh(request) => Some(request),
            Self::Verify(_) | Self::Tick(_) | Self::Restart(_) => None,
        }
    }
}

impl BlackBoxFile {
    pub fn statement(&self) -> &str {
        self.statement.as_deref().unwrap_or("composed")
    }

    pub fn spell_out_integers(&mut self) {
        for step in &mut self.steps {
            if let BlackBoxStep::Sign(BlackBoxRequest {
                message: Some(message),
                ..
            })
            | BlackBoxStep::Verify(VerifyFile { message, .. }) = step
            {
                message::spell_out_integers(message);
            }
        }
    }

    /// Those of key generation, and then those of each request.
    pub fn action_lists(&mut self) -> Vec<&mut Vec<BlackBoxAction>> {
        let requests = self.steps.iter_mut().filter_map(BlackBoxStep::request_mut);
        [&mut self.setup]
            .into_iter()
            .chain(requests.map(|request| &mut request.adversary))
            .collect()
    }
}
