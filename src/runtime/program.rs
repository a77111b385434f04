//! The outside programs that a run may use, and how to start one.

use super::process::Program;
use crate::{input::accepted::Accepted, uc::Fault};
use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Duration,
};
use tokio::process::Command;

/// A program to test, as a signer or as a black box. It is started once for each party, without a shell.
#[derive(Clone, Debug)]
pub struct OutsideProgram {
    program: OsString,
    arguments: Vec<OsString>,
    pub(crate) timeout: Duration,
    /// What came of the first start. Copies share it.
    first_start: Arc<OnceLock<Result<(), Fault>>>,
    /// Which features it has turned out to have.
    features: Arc<Mutex<BTreeMap<Feature, bool>>>,
    /// Whether a run with the same seeds has come out the same.
    is_repeatable: Arc<OnceLock<Option<bool>>>,
}

/// What a signer must declare in `ready`, because the first ones were written without it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    IetfShake,
    NoAttributes,
    Client,
    #[serde(other)]
    Unknown,
}

impl OutsideProgram {
    /// The program with its arguments.
    pub fn new(
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self {
            program: program.into(),
            arguments: arguments.into_iter().map(Into::into).collect(),
            timeout: Duration::from_secs(10),
            first_start: Arc::default(),
            features: Arc::default(),
            is_repeatable: Arc::default(),
        }
    }

    /// How long it may take over one answer: 10 seconds unless changed.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// As it would be typed.
    pub(crate) fn command(&self) -> String {
        let words = [&self.program].into_iter().chain(&self.arguments);
        shell_words::join(words.map(|word| word.to_string_lossy()))
    }

    /// `find_out` is called only the first time.
    pub(crate) fn has(&self, feature: Feature, find_out: impl FnOnce() -> bool) -> bool {
        let mut features = self.features.lock().unwrap_or_else(PoisonError::into_inner);
        *features.entry(feature).or_insert_with(find_out)
    }

    /// `repeats` is called only the first time.
    pub(crate) fn test_its_seed(&self, repeats: impl FnOnce() -> Option<bool>) {
        self.is_repeatable.get_or_init(repeats);
    }

    pub(crate) fn ignores_its_seed(&self) -> bool {
        self.is_repeatable.get() == Some(&Some(false))
    }

    /// Runs `start`, unless the very first one has failed: a corpus would wait for it hundreds of times.
    pub(crate) fn unless_broken<T>(
        &self,
        start: impl Fn() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut started = None;
        self.first_start
            .get_or_init(|| start().map(|first| started = Some(first)))
            .clone()?;
        started.map_or_else(start, Ok)
    }

    pub(crate) fn launch(&self, name: String) -> Result<Program, Fault> {
        let path = Path::new(&self.program);
        Program::start(name, Command::new(path).args(&self.arguments)).map_err(|fault| {
            // A bare name is looked up on PATH, and not in the current folder.
            let is_here = path.components().count() == 1 && path.is_file();
            if is_here {
                Fault(format!("{fault}; write ./{}", path.display()))
            } else {
                fault
            }
        })
    }
}

/// The outside programs that a run may use.
#[derive(Clone, Debug, Default)]
pub struct Outside {
    pub signer: Option<OutsideProgram>,
    pub black_box: Option<OutsideProgram>,
    /// What a black box's corrupt parties run, if not the same.
    pub corrupt_with: Option<OutsideProgram>,
    /// The black box's known findings.
    pub accepted: Arc<Accepted>,
    pub mp_spdz: Installation,
}

/// The user's copy of MP-SPDZ.
#[derive(Clone, Debug)]
pub struct Installation {
    pub home: Option<PathBuf>,
    /// For compiling, and for each answer of a virtual machine.
    pub timeout: Duration,
    /// For the virtual machines.
    pub options: Vec<String>,
}

impl Default for Installation {
    fn default() -> Self {
        Self {
            home: std::env::var_os("MP_SPDZ_HOME").map(PathBuf::from),
            timeout: Duration::from_secs(600),
            options: Vec::new(),
        }
    }
}
