//! An exercise's files.

use crate::{
    input::{
        Text, USUAL_MIB, is_json, is_rhai,
        json::parse_value,
        problem::{At, Problem},
        suggestion::did_you_mean,
    },
    sim::{
        scripted::Part,
        terms::{Check, Object},
    },
    statements::corpus::{EXERCISES, Entry},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::{
    fs, io,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

pub const TASK: &str = "README.md";
pub const RULES: &str = "exercise.json";
/// The scenario that a script is for.
pub const SCENARIO: &str = "scenario.json";
const USUAL_SEARCH_RUNS: u64 = 32;
const MAX_SEARCH_RUNS: u64 = 10_000;

/// exercise.json, as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct RulesFile {
    #[serde(rename = "version")]
    _version: Option<u64>,
    description: String,
    write: Vec<String>,
    search: Option<u64>,
    trips: Option<Check>,
    control: Option<Object>,
}

/// What an answer is, and what it must do.
pub enum Goal {
    /// Parts of a statement, with which every scenario passes and a search of this many runs finds nothing.
    Realise { parts: Vec<Part>, search: u64 },
    /// An environment that trips a check.
    Attack {
        answer: Attack,
        trips: Check,
        /// Keys with which the same attack must trip nothing.
        control: Option<Object>,
    },
}

pub enum Attack {
    Script,
    /// These keys of a scenario.
    Keys(Vec<String>),
}

pub struct Exercise {
    pub name: String,
    pub folder: PathBuf,
    /// What is read from an answer.
    pub write: Vec<String>,
    pub goal: Goal,
    /// A built-in exercise is unpacked, so that it is read as a teacher's is.
    unpacked: Option<TempDir>,
}

/// An entry of `tbbs exercise`.
#[derive(Serialize)]
pub struct Listed {
    pub number: usize,
    pub name: &'static str,
    pub write: String,
    pub description: String,
    #[serde(skip)]
    folder: &'static str,
}

/// Their folders are named `01-name`, in the order of the course.
pub fn built_in() -> Vec<Listed> {
    let listed = |entry: &Entry| {
        let folder = entry.path.strip_suffix(RULES)?;
        let (number, name) = Path::new(folder).file_name()?.to_str()?.split_once('-')?;
        let RulesFile {
            description, write, ..
        } = entry.text().ok()?.parse().ok()?;
        Some(Listed {
            number: number.parse().ok()?,
            name,
            write: write.join(", "),
            description,
            folder,
        })
    };
    EXERCISES.iter().filter_map(listed).collect()
}

fn unpack(folder: &str) -> io::Result<TempDir> {
    let unpacked = tempfile::tempdir()?;
    let mut own = EXERCISES
        .iter()
        .filter(|entry| entry.path.starts_with(folder));
    own.try_for_each(|entry| fs::write(unpacked.path().join(entry.file_name()), entry.text))?;
    Ok(unpacked)
}

impl Exercise {
    /// `name` is a built-in exercise's name or number, or else a folder. A student's own folder has the
    /// exercise's name, and must not count.
    pub fn find(name: &str) -> Result<Self, String> {
        let all = built_in();
        let bare = name.trim_end_matches('/');
        match all
            .iter()
            .find(|each| each.name == bare || bare.parse() == Ok(each.number))
        {
            Some(listed) => {
                let unpacked = unpack(listed.folder)
                    .map_err(|error| format!("cannot unpack the exercise: {error}"))?;
                Self::read(listed.name, unpacked.path().into(), Some(unpacked))
            }
            None if Path::new(name).is_dir() => {
                let folder = Path::new(name)
                    .canonicalize()
                    .map_err(|error| format!("{name}: {error}"))?;
                Self::read(
                    &folder.file_name().unwrap_or_default().to_string_lossy(),
                    name.into(),
                    None,
                )
            }
            None => Err(format!(
                "`{name}` is neither a folder nor an exercise of `tbbs exercise`{}",
                did_you_mean(name, all.iter().map(|each| each.name))
            )),
        }
    }

    fn read(name: &str, folder: PathBuf, unpacked: Option<TempDir>) -> Result<Self, String> {
        let rules = Text::read(&folder.join(RULES), USUAL_MIB).and_then(|text| {
            let file: RulesFile = text.parse()?;
            Ok((
                file.write.clone(),
                goal(file).map_err(|problem| text.locate(problem))?,
            ))
        });
        let (write, goal) = rules.map_err(|error| error.to_string())?;
        Ok(Self {
            name: name.into(),
            folder,
            write,
            goal,
            unpacked,
        })
    }

    pub fn is_built_in(&self) -> bool {
        self.unpacked.is_some()
    }

    /// The name of the starting point, which a student changes into an answer.
    pub fn answer_file(&self) -> &'static str {
        match self.goal {
            Goal::Attack {
                answer: Attack::Keys(_),
                ..
            } => "answer.json",
            _ => "answer.rhai",
        }
    }

    /// The names of the files that a student gets. Folders, such as that of the solutions, are left out.
    pub fn handout(&self) -> Result<Vec<String>, String> {
        let entries = fs::read_dir(&self.folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.map_err(|error| format!("{}: {error}", self.folder.display()))?;
        let files = entries.iter().filter(|entry| entry.path().is_file());
        let names = files.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let is_for_students = |name: &String| {
            name == TASK || name != RULES && (is_json(name.as_ref()) || is_rhai(name))
        };
        Ok(names.filter(is_for_students).sorted().collect())
    }

    pub fn text(&self, file: &str) -> Result<Text, String> {
        Text::read(&self.folder.join(file), USUAL_MIB).map_err(|error| error.to_string())
    }
}

fn goal(
    RulesFile {
        write,
        search,
        trips,
        control,
        ..
    }: RulesFile,
) -> Result<Goal, Problem> {
    let at = At::root("write");
    at.require(!write.is_empty(), "`write` must name what a student writes")?;
    let parts: Vec<Part> = write
        .iter()
        .flat_map(|name| parse_value(&at, &name[..].into()))
        .collect();
    if parts.len() == write.len() {
        let given = [("trips", trips.is_some()), ("control", control.is_some())];
        At::default().only(&write.join(", "), &[], &given)?;
        let search = search.unwrap_or(USUAL_SEARCH_RUNS);
        At::root("search").require(
            search <= MAX_SEARCH_RUNS,
            format_args!("`search` must be at most {MAX_SEARCH_RUNS}"),
        )?;
        return Ok(Goal::Realise { parts, search });
    }
    at.require(
        parts.is_empty(),
        "`write` has either parts of a statement or keys of a scenario",
    )?;
    at.require(
        !write.iter().any(|key| key == "expect"),
        "the exercise fixes the goal, so an answer has no `expect`",
    )?;
    let hint = did_you_mean(&write[0], ["functionality", "protocol", "simulator"]);
    let trips = trips.ok_or_else(|| {
        at.problem(format_args!(
            "`{}` is no part of a statement, so the exercise needs `trips`{hint}",
            write[0]
        ))
    })?;
    At::default().only("trips", &[], &[("search", search.is_some())])?;
    Ok(Goal::Attack {
        answer: if write == ["script"] {
            Attack::Script
        } else {
            Attack::Keys(write)
        },
        trips,
        control,
    })
}
