//! The files of a search, kept in step with its findings while it runs.

use super::{
    output::{pretty, write_file},
    status::Stop,
};
use crate::sim::search::Finding;
use serde_json::Value;
use std::path::{Path, PathBuf};

struct File {
    scenario: Value,
    path: Result<PathBuf, Stop>,
    /// Only a file that this search has made is ever removed.
    is_new: bool,
}

/// One file for each finding, in their order.
#[derive(Default)]
pub struct Saved(Vec<File>);

impl Saved {
    /// A finding that has shrunk, or that another now explains, gives up its file.
    pub fn update(&mut self, folder: &Path, findings: &[Finding]) {
        let is_outdated = |file: &mut File| {
            findings
                .iter()
                .all(|finding| finding.scenario != file.scenario)
        };
        for file in self
            .0
            .extract_if(.., is_outdated)
            .filter(|file| file.is_new)
        {
            let _ = file.path.map(std::fs::remove_file);
        }
        let mut kept = std::mem::take(&mut self.0);
        for Finding { scenario, .. } in findings {
            let known = kept.iter().position(|file| file.scenario == *scenario);
            self.0
                .push(known.map_or_else(|| save(folder, scenario), |place| kept.remove(place)));
        }
    }

    pub fn files(&self) -> Vec<Option<String>> {
        self.0
            .iter()
            .map(|file| {
                file.path
                    .as_ref()
                    .ok()
                    .map(|path| path.display().to_string())
            })
            .collect()
    }

    pub fn errors(self) -> impl Iterator<Item = Result<(), Stop>> {
        self.0.into_iter().map(|file| file.path.map(drop))
    }
}

/// Under the finding's name, or a numbered one if another file has that.
fn save(folder: &Path, scenario: &Value) -> File {
    let name = scenario["name"].as_str().unwrap_or("finding");
    let mut is_new = false;
    let path = pretty(&seen_from(folder, scenario)).and_then(|content| {
        let is_free = |path: &PathBuf| {
            !path.exists()
                || std::fs::read_to_string(path).is_ok_and(|existing| existing == content)
        };
        let numbered = (2..).map(|copy| format!("{name}-{copy}.json"));
        let mut paths = std::iter::once(format!("{name}.json"))
            .chain(numbered)
            .map(|name| folder.join(name));
        let path = paths.find(is_free).expect("the names never end");
        is_new = !path.exists();
        write_file(&path, &content).map(|()| path)
    });
    File {
        scenario: scenario.clone(),
        path,
        is_new,
    }
}

/// With the path of a statement's script from `folder`, so that the two can move together.
fn seen_from(folder: &Path, scenario: &Value) -> Value {
    let mut scenario = scenario.clone();
    // A `..` leaves the folder that a link leads to, so both paths are resolved.
    let relative = |script: &Value| {
        std::fs::create_dir_all(folder).ok()?;
        let [script, folder] = [Path::new(script.as_str()?), folder].map(Path::canonicalize);
        pathdiff::diff_paths(script.ok()?, folder.ok()?)
    };
    if let Some(path) = relative(&scenario["statement"]["file"]) {
        scenario["statement"]["file"] = path.display().to_string().into();
    }
    scenario
}
