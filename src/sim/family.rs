//! The one door into the engine.

use super::{
    scenario::Scenario,
    search::{Brief, Search},
    terms::{Claim, Object},
};
use crate::model::inner::Statement;
use crate::{
    input::{Text, problem::ScenarioError},
    uc::{ByParty, Fault},
};
use schemars::{Schema, SchemaGenerator};
use serde::Serialize;

/// One or more statements "π realises F" that share a format for their scenarios.
pub trait Family: Send + Sync {
    fn statements(&self) -> Vec<Summary>;

    fn flaws(&self) -> Vec<FlawSummary>;

    /// Its one statement, if a script can call that as a hybrid.
    fn model(&self) -> Option<&Statement> {
        None
    }

    /// Of a scenario file, as an object with `properties` and `required`.
    fn schema(&self, generator: &mut SchemaGenerator) -> Schema;

    fn read(&self, text: &Text) -> Result<Scenario, ScenarioError>;

    /// An error says why the brief does not fit.
    fn search(&self, brief: Brief) -> Result<Box<dyn Search>, String>;

    /// An honest run at real size, yet to be made. `settings` may have `parties`, `threshold` and the
    /// statement's parameters.
    fn measurement(&self, statement: &str, settings: &Object) -> Result<Measurement, String>;
}

/// An entry of `tbbs statements`.
#[derive(Serialize)]
pub struct Summary {
    pub name: String,
    pub description: &'static str,
    pub functionality: &'static str,
    /// The functionalities that the protocol calls.
    pub hybrids: Vec<&'static str>,
    pub claim: Claim,
    /// The statements that a scenario's `protocols` can name.
    pub protocols: Vec<&'static str>,
    /// With their defaults.
    pub parameters: Object,
}

/// An entry of `tbbs flaws`.
#[derive(Serialize)]
pub struct FlawSummary {
    pub name: String,
    /// The one that shows it best.
    pub statement: String,
    pub statements: Vec<String>,
    /// The fastest that has the flawed part.
    pub engine: String,
    pub description: String,
}

pub type Measurement = Box<dyn FnOnce() -> Result<Measured, Fault> + Send>;

/// What an honest run has cost.
#[derive(Serialize)]
pub struct Measured {
    /// All of them, with the defaults filled in.
    pub settings: Object,
    pub bytes_sent: ByParty<u64>,
    pub rounds: u64,
    /// For all parties together, in one process.
    pub seconds: f64,
    /// Whether the outputs are right.
    pub checked: bool,
    /// Of the parameters, if the statement says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub security: Option<&'static str>,
    /// Only for a statement that has figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own: Option<OwnTraffic>,
    /// The statement's further numbers, by their titles.
    #[serde(skip_serializing_if = "Object::is_empty")]
    pub figures: Object,
}

/// What all parties send in a protocol itself, without the protocols of its hybrids. Bits are counted
/// before a field is padded to whole bytes, as papers count them.
#[derive(Serialize)]
pub struct OwnTraffic {
    pub bits: usize,
    pub messages: usize,
    pub rounds: usize,
    pub bits_by_round: Vec<usize>,
}
