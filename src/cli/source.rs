//! Where scenarios come from: files, folders, the corpus and a black box's suite.

use super::black_box::BlackBoxFlags;
use super::{
    options::{OutsideFlags, OverrideFlags, given, program},
    status::{Stop, usage},
};
use crate::{
    crypto::bbs::Scheme,
    input::{
        Text, USUAL_MIB, is_json, is_rhai, problem::ScenarioError, stem, suggestion::did_you_mean,
    },
    report::{Entry, EntryResult},
    runtime::program::Outside,
    sim::{family::Family, modelled::Modelled, scenario::Scenario, terms::Object},
    statements::{catalogue::Catalogue, corpus},
    uc::Estimate,
};
use serde_json::Value;
use std::time::Instant;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// What the flags say of every scenario of one command.
pub struct Job<'a> {
    catalogue: &'a Catalogue,
    settings: Object,
    /// The script that `--statement` names, and what is in it.
    statement: Option<(PathBuf, Modelled)>,
    pub outside: Outside,
    /// For a black box's suite.
    black_box: &'a BlackBoxFlags,
    scheme: Option<Scheme>,
    /// The flags as they would be typed.
    words: Vec<String>,
}

impl<'a> Job<'a> {
    pub fn new(
        catalogue: &'a Catalogue,
        overrides: &OverrideFlags,
        outside: &'a OutsideFlags,
    ) -> Result<Self, Stop> {
        outside.black_box_flags.committee()?;
        let mut settings = given(overrides);
        settings.remove("statement");
        let path = overrides.statement.as_ref().map(PathBuf::from);
        let statement =
            path.map(|path| catalogue.scripted(&path).map(|statement| (path, statement)));
        Ok(Self {
            catalogue,
            settings,
            statement: statement.transpose().map_err(usage)?,
            outside: outside.outside(overrides.scheme)?,
            black_box: &outside.black_box_flags,
            scheme: overrides.scheme,
            words: [overrides.words(), outside.words()].concat(),
        })
    }

    /// The command that runs one scenario, or with none the whole suite.
    pub fn command(&self, scenario: Option<&str>) -> String {
        shell_words::join(
            [program(), "run"]
                .into_iter()
                .chain(scenario)
                .chain(self.words.iter().map(String::as_str)),
        )
    }

    fn read(&self, text: &Text) -> Result<Scenario, ScenarioError> {
        match &self.statement {
            Some((_, statement)) => statement.read(text),
            None => self.catalogue.read_for(text, &self.outside),
        }
    }

    /// A flaw must be in the catalogue, or else in a script that one of the sources names.
    fn check_flaw(&self, sources: &[Source]) -> Result<(), Stop> {
        let Some(Err(unknown)) = self
            .settings
            .get("flaw")
            .and_then(Value::as_str)
            .map(|flaw| self.catalogue.flaw(flaw))
        else {
            return Ok(());
        };
        let scenarios = sources.iter().flat_map(|source| source.load(self));
        let mut scripted = scenarios.filter(|scenario| scenario.0.file()["statement"].is_object());
        scripted.next().map(drop).ok_or_else(|| usage(unknown))
    }

    /// The scenario as it runs under the flags, or why it cannot.
    pub fn fit(&self, scenario: &Scenario) -> Result<Scenario, String> {
        scenario
            .0
            .overridden(&self.settings)?
            .0
            .fitted_to(&self.outside)
    }
}

/// A scenario that is yet to be read.
pub enum Source {
    File(PathBuf),
    BuiltIn(&'static corpus::Entry),
    OfTheSuite(Scenario),
    Unreadable(PathBuf, String),
}

impl Source {
    /// A path that exists wins over a built-in name.
    pub fn named(path: &Path) -> Self {
        let name = path.to_string_lossy();
        match corpus::find(&name) {
            _ if path.symlink_metadata().is_ok() => Self::File(path.into()),
            Some(entry) => Self::BuiltIn(entry),
            None => {
                let hint = did_you_mean(&name, corpus::ENTRIES.iter().map(corpus::Entry::name));
                Self::Unreadable(
                    path.into(),
                    format!("there is no such file, folder or built-in scenario{hint}"),
                )
            }
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self {
            Some(path)
        } else {
            None
        }
    }

    pub fn file(&self) -> String {
        match self {
            Self::File(path) | Self::Unreadable(path, _) => path.display().to_string(),
            Self::BuiltIn(entry) => entry.path.into(),
            Self::OfTheSuite(scenario) => scenario.name().into(),
        }
    }

    pub fn load(&self, job: &Job<'_>) -> Result<Scenario, ScenarioError> {
        match self {
            Self::File(path) if is_rhai(path) => {
                let first = job.catalogue.scripted(path)?.first_scenario();
                first.map_err(|cause| ScenarioError::whole(&self.file(), cause))
            }
            Self::File(path) => job.read(&Text::read(path, USUAL_MIB)?),
            Self::BuiltIn(entry) => job.read(&entry.text()?),
            Self::OfTheSuite(scenario) => Ok(scenario.clone()),
            Self::Unreadable(_, cause) => Err(ScenarioError::whole(&self.file(), cause.clone())),
        }
    }

    /// Only a file has a name that is not yet known.
    pub fn may_match(&self, filter: &str) -> bool {
        matches!(self, Self::File(_) | Self::Unreadable(..)) || self.file().contains(filter)
    }

    fn is_wanted(&self, scenario: &Scenario, filter: &str) -> bool {
        scenario.name().contains(filter) || self.file().contains(filter)
    }

    /// `None` if it will not run.
    pub fn estimate(&self, job: &Job<'_>, filter: &str) -> Option<Estimate> {
        let scenario = self
            .load(job)
            .ok()
            .filter(|scenario| self.is_wanted(scenario, filter))?;
        Some(scenario.0.overridden(&job.settings).ok()?.0.estimate())
    }

    /// `None` if the filter leaves it out. A bad file is never left out.
    pub fn run(&self, job: &Job<'_>, filter: &str) -> Option<Entry> {
        let (file, start) = (self.file(), Instant::now());
        let argument = match self {
            Self::BuiltIn(entry) => entry.name(),
            _ => &file,
        };
        let command = job.command(Some(argument));
        let scenario = match self.load(job) {
            Ok(scenario) => scenario,
            Err(error) => {
                return Some(Entry {
                    name: stem(&file).into(),
                    command,
                    result: EntryResult::BadFile(error),
                    time: start.elapsed(),
                    file,
                });
            }
        };
        if !self.is_wanted(&scenario, filter) {
            return None;
        }
        let result = match job
            .fit(&scenario)
            .map(|scenario| scenario.run_among_others(&job.outside))
        {
            Err(reason) => EntryResult::Skipped(reason),
            // A run that says nothing about the program under test must not count as a pass.
            Ok(Ok(report)) => match report.0.idleness() {
                Some(reason) => EntryResult::Skipped(reason.into()),
                None => EntryResult::Ran(report),
            },
            Ok(Err(fault)) => EntryResult::Fault(fault),
        };
        Some(Entry {
            file,
            name: scenario.name().into(),
            command,
            result,
            time: start.elapsed(),
        })
    }
}

/// The JSON files below `folder`, but not hidden ones, and each linked folder only once.
fn walk(folder: &Path, visited: &mut BTreeSet<PathBuf>, sources: &mut Vec<Source>) {
    if !visited.insert(folder.canonicalize().unwrap_or_else(|_| folder.into())) {
        return;
    }
    let paths = std::fs::read_dir(folder).and_then(|entries| {
        entries
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<BTreeSet<_>, _>>()
    });
    let paths = paths.map_err(|error| {
        sources.push(Source::Unreadable(
            folder.into(),
            format!("cannot be read: {error}"),
        ))
    });
    for path in paths.into_iter().flatten().filter(|path| {
        !path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    }) {
        if path.is_dir() {
            walk(&path, visited, sources);
        } else if is_json(&path) && !is_schema(&path) {
            sources.push(Source::File(path));
        }
    }
}

/// The output of `tbbs schema`, which users keep beside their scenarios for their editor.
fn is_schema(path: &Path) -> bool {
    let json = || Text::read(path, USUAL_MIB)?.parse::<Value>();
    stem(&path.to_string_lossy()).ends_with("schema")
        && json().is_ok_and(|json| json["$defs"].is_object())
}

/// What `paths` name, sorted. With no path, the script of `--statement`, a black box's suite or the corpus.
pub fn gather(paths: &[PathBuf], job: &Job<'_>) -> Result<Vec<Source>, Stop> {
    let paths = match (paths, &job.statement) {
        ([], Some((script, _))) => std::slice::from_ref(script),
        _ => paths,
    };
    let mut sources = Vec::new();
    let mut visited = BTreeSet::new();
    for path in paths {
        if path.is_dir() {
            walk(path, &mut visited, &mut sources)
        } else {
            sources.push(Source::named(path))
        }
    }
    let is_unknown = |source: &Source| matches!(source, Source::Unreadable(..));
    let needs_the_suite = paths.is_empty() || sources.iter().any(is_unknown);
    let suite = needs_the_suite.then(|| job.black_box.suite(&job.outside, job.scheme));
    match suite.transpose()?.flatten() {
        Some(suite) => {
            for scenario in suite {
                let named = sources
                    .iter()
                    .position(|source| is_unknown(source) && source.file() == scenario.name());
                if named.map(|place| sources.remove(place)).is_some() || paths.is_empty() {
                    sources.push(Source::OfTheSuite(scenario));
                }
            }
        }
        None if paths.is_empty() => sources.extend(corpus::ENTRIES.iter().map(Source::BuiltIn)),
        None => {}
    }
    sources.sort_by_cached_key(Source::file);
    sources.dedup_by_key(|source| source.file());
    job.check_flaw(&sources).map(|()| sources)
}
