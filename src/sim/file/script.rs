//! A scenario's `script`, in the file or beside it.

use super::macros::object;
use crate::{
    input::{
        Text, USUAL_MIB,
        problem::{At, Problem, ScenarioError},
    },
    sim::script::Dialect,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::path::Path;

object! {
    /// A script in a file of its own.
    ScriptFile {
        /// Its path, from the scenario's folder.
        file: String,
        ;
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub enum ScriptSchema {
    Text(String),
    Lines(Vec<String>),
    File(ScriptFile),
}

/// Has `check` read the scenario with a script's own file pasted in, so that it can be saved anywhere.
pub fn with_script<T>(
    text: &Text,
    script: Option<Value>,
    check: impl FnOnce(Option<Value>) -> Result<T, Problem>,
) -> Result<T, ScenarioError> {
    let own = own_file(script.as_ref(), Path::new(&text.origin));
    let own = own.map_err(|cause| text.locate(At::root("script").problem(cause)))?;
    let lines = own.as_ref().map(|own| own.content.lines().collect());
    check(lines.or(script)).map_err(|mut problem| {
        if let Some(own) = own.filter(|_| problem.at.0.first().is_some_and(|key| key == "script")) {
            problem.cause = format!("{}: {}", own.origin, problem.cause);
        }
        text.locate(problem)
    })
}

/// The script's text, if the scenario at `scenario` names a file for it.
fn own_file(script: Option<&Value>, scenario: &Path) -> Result<Option<Text>, String> {
    let Some(reference) = script.filter(|script| script.is_object()) else {
        return Ok(None);
    };
    let ScriptFile { file } =
        ScriptFile::deserialize(reference).map_err(|error| error.to_string())?;
    let text = Text::read(&scenario.with_file_name(file), USUAL_MIB);
    text.map(Some).map_err(|error| error.to_string())
}

/// The text of a script that can run.
pub fn script_source(script: &Value, dialect: &Dialect) -> Result<String, Problem> {
    let at = At::root("script");
    let lines = script
        .as_array()
        .map_or(std::slice::from_ref(script), Vec::as_slice);
    let lines: Option<Vec<&str>> = lines.iter().map(Value::as_str).collect();
    let shapes = r#"a script is a string, a list of strings, or {"file": PATH}"#;
    let source = lines.ok_or_else(|| at.problem(shapes))?.join("\n");
    let checked = dialect.check(&source);
    checked.map_err(|(line, cause)| at.then(line.saturating_sub(1)).problem(cause))?;
    Ok(source)
}
