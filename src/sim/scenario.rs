//! A scenario of any statement.

use super::{
    account::Report,
    terms::{Object, name_of},
};
use crate::{
    crypto::fields::Field,
    runtime::program::Outside,
    uc::{Estimate, Fault, PartyId},
};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::{
    any::Any,
    panic::RefUnwindSafe,
    sync::{Arc, Mutex, PoisonError},
};

/// A run that needs more memory than this has the process to itself.
const LARGE_RUN: u64 = 128 << 20;

/// What the engine needs of a scenario that has been read and checked.
pub trait Experiment: Any + Send + Sync + RefUnwindSafe {
    fn name(&self) -> &str;

    /// As it would be saved.
    fn file(&self) -> Value;

    /// Its entry of `tbbs list`, from `description` on.
    fn listing(&self) -> Object;

    /// The scenario with these keys in place of its own, or why they cannot apply to it.
    fn overridden(&self, settings: &Object) -> Result<Scenario, String>;

    /// The scenario as it runs with these programs, or why it cannot.
    fn fitted_to(&self, outside: &Outside) -> Result<Scenario, String>;

    fn estimate(&self) -> Estimate;

    /// Plays both worlds against the adversary that the file describes.
    fn play(&self, outside: &Outside) -> Result<Report, Fault>;

    /// What its corrupt parties send if they behave.
    fn messages(&self, outside: &Outside) -> Result<Sendings, Fault>;
}

pub struct Sendings {
    pub list: Vec<Sending>,
    /// Why the list is empty, if that needs saying.
    pub note: Option<&'static str>,
}

impl Sendings {
    pub const NOBODY_CORRUPT: &str = "this scenario has no corrupt party";
}

/// An entry of `tbbs messages`.
#[derive(Serialize)]
pub struct Sending {
    /// Of a black box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<&'static str>,
    pub tag: String,
    /// From 1.
    pub round: u64,
    pub from: PartyId,
    /// `None` for a broadcast.
    #[serde(serialize_with = "party_or_all")]
    pub to: Option<PartyId>,
    pub bytes: usize,
    pub fields: Vec<ListedField>,
    /// To a hybrid or a program, about the peer `to`.
    #[serde(skip)]
    pub is_call: bool,
}

fn party_or_all<S: Serializer>(to: &Option<PartyId>, serializer: S) -> Result<S::Ok, S::Error> {
    to.map_or(json!("all"), |party| json!(party))
        .serialize(serializer)
}

#[derive(Serialize)]
pub struct ListedField {
    pub name: String,
    pub kind: String,
    pub count: usize,
}

impl From<Field> for ListedField {
    fn from(
        Field {
            name, kind, count, ..
        }: Field,
    ) -> Self {
        Self {
            name,
            kind: name_of(&kind),
            count,
        }
    }
}

/// A scenario that has been read and checked.
#[derive(Clone)]
pub struct Scenario(pub(crate) Arc<dyn Experiment>);

// A scenario never changes, so a panic cannot leave one half changed.
impl std::panic::UnwindSafe for Scenario {}
impl std::panic::RefUnwindSafe for Scenario {}

/// An outside program that the run needed was missing, crashed or timed out, or the scenario cannot
/// be run in this way.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RunError(pub(crate) Fault);

impl Scenario {
    pub(crate) fn new(experiment: impl Experiment) -> Self {
        Self(Arc::new(experiment))
    }

    /// The name in the file, or else the file's stem.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The file's text, to save.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.0.file())
    }

    /// Runs both worlds against the adversary that the scenario describes. The `mp-spdz` engine
    /// finds its installation through `MP_SPDZ_HOME`.
    pub fn run(&self) -> Result<Report, RunError> {
        self.run_fitted(&Outside::default())
    }

    pub(crate) fn run_fitted(&self, outside: &Outside) -> Result<Report, RunError> {
        let fitted = self.0.fitted_to(outside).map_err(Fault);
        fitted
            .and_then(|scenario| scenario.0.play(outside))
            .map_err(RunError)
    }

    /// Runs as one of several at once, within one limit on memory.
    pub(crate) fn run_among_others(&self, outside: &Outside) -> Result<Report, Fault> {
        static LARGE: Mutex<()> = Mutex::new(());
        let _alone = (self.0.estimate().memory > LARGE_RUN)
            .then(|| LARGE.lock().unwrap_or_else(PoisonError::into_inner));
        self.0.play(outside)
    }
}
