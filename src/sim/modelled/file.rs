//! A model's scenario file, as it is written. The comments on the keys go into the JSON Schema.

use crate::sim::scripted::StatementFile;
use crate::sim::{
    file::{ExpectSetupSchema, ScriptSchema, Worlds, object},
    tamper::TamperFile,
    terms::Check,
};
use serde_json::Value;
use std::collections::BTreeMap;

object! {
    ModelFile {
        /// What is claimed. `tbbs statements` lists the choices.
        #[schemars(with = "StatementFile")]
 statement: Value,
        /// The number of parties.
        parties: u64,
        ;
        /// Where an editor finds the schema.
        #[serde(rename = "$schema")]
        schema: Option<String>,
        /// The format's version, which is 1.
        version: Option<u64>,
        /// The default is the file's name.
        name: Option<String>,
        /// What the scenario shows.
        description: Option<String>,
        /// Only for a statement that has one. Fewer parties than this may be corrupt.
        threshold: Option<u64>,
        /// The numbers of the corrupt parties.
        corrupt: Vec<u64>,
        /// All randomness comes from this.
        seed: u64,
        /// How many independent runs of each world to compare.
        samples: Option<u64>,
        /// A flaw to plant. `tbbs flaws` lists the choices.
        flaw: Option<String>,
        /// The statement's parameters.
        parameters: BTreeMap<String, Value>,
        /// The parties' inputs, by their numbers. What is left out is random.
        inputs: BTreeMap<String, Value>,
        /// The statements whose protocols replace the hybrids that they realise.
        protocols: Vec<String>,
        /// What the corrupt parties do.
        setup: Vec<TamperFile>,
        /// Whether to ask if a difference in the view depends on an honest input. The default is true.
        secrecy: Option<bool>,
        /// Compare the worlds although a party cheats and the statement's claim is passive.
        beyond_claim: bool,
        /// An adversary in Rhai.
        #[schemars(with = "Option<ScriptSchema>")]
        script: Option<Value>,
        /// What must happen for the scenario to pass.
        expect: ModelExpect,
    }
}

object! {
    ModelExpect {
        ;
        /// `ok` by default.
        #[schemars(with = "Option<ExpectSetupSchema>")]
        setup: Option<Value>,
        /// Honest parties' outputs, by their numbers, written as `inputs` are.
        outputs: BTreeMap<String, Value>,
        worlds: Worlds,
        /// Exactly the checks that trip. By default none, or any if the worlds are to differ.
        violations: Option<Vec<Check>>,
    }
}
