//! The file of `--accept`: findings that the user knows of, each with the reason why it may stay.

use super::{
    Text, USUAL_MIB,
    problem::{At, Problem, ScenarioError},
};
use serde::{Deserialize, Serialize};
use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with the key `accepted`")]
pub struct Accepted {
    #[serde(rename = "version")]
    _version: Option<u64>,
    pub accepted: Vec<Known>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Known {
    pub check: String,
    /// As results and findings give it.
    pub code: Option<String>,
    /// A part of the sentence that tells of the violation.
    pub detail: Option<String>,
    pub reason: String,
    #[serde(skip_deserializing)]
    occurred: AtomicBool,
}

impl Accepted {
    /// `check` refuses a name that no check has.
    pub fn read(
        path: &Path,
        check: impl Fn(&At, &str) -> Result<(), Problem>,
    ) -> Result<Self, ScenarioError> {
        let text = Text::read(path, USUAL_MIB)?;
        let file: Self = text.parse()?;
        for (index, known) in file.accepted.iter().enumerate() {
            let at = At::root("accepted").then(index);
            let has_reason = || {
                at.then("reason").require(
                    !known.reason.trim().is_empty(),
                    "`reason` must say why the finding may stay",
                )
            };
            check(&at.then("check"), &known.check)
                .and_then(|()| has_reason())
                .map_err(|problem| text.locate(problem))?;
        }
        Ok(file)
    }

    /// Why a violation is accepted, if it is. Every entry that fits it has then occurred.
    pub fn reason_for(&self, check: &str, code: &str, detail: &str) -> Option<&str> {
        let fits = |known: &&Known| {
            known.check == check
                && known.code.as_ref().is_none_or(|own| own == code)
                && known
                    .detail
                    .as_ref()
                    .is_none_or(|part| detail.contains(part))
        };
        let fitting = self
            .accepted
            .iter()
            .filter(fits)
            .inspect(|known| known.occurred.store(true, Ordering::Relaxed));
        fitting.last().map(|known| &known.reason[..])
    }
}

impl Known {
    pub fn has_occurred(&self) -> bool {
        self.occurred.load(Ordering::Relaxed)
    }
}
