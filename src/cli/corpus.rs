//! `tbbs list`, `show`, `schema` and `flaws`: what the binary knows without running anything.

use super::{
    output::{print, print_json},
    status::{Status, Stop, usage},
};
use crate::input::suggestion::did_you_mean;
use crate::{
    report::text::table,
    sim::{
        scenario::{corpus, file::ScenarioFile},
        terms::{Engine, Flaw, name_of},
    },
};
use serde_json::{Value, json};

/// `{"version": 1, key: items}`, or a table of the items' `columns`.
fn listing(
    as_json: bool,
    key: &str,
    items: Vec<Value>,
    columns: [&str; 3],
) -> Result<Status, Stop> {
    if as_json {
        print_json(&json!({ "version": 1, key: items }))?;
    } else {
        let rows: Vec<_> = items
            .iter()
            .map(|item| {
                columns
                    .iter()
                    .map(|column| name_of(&item[column]))
                    .collect()
            })
            .collect();
        print(&table(&rows, |_, _, cell| cell))?;
    }
    Ok(Status::Good)
}

pub fn list(as_json: bool) -> Result<Status, Stop> {
    let item = |entry: &corpus::Entry| {
        let file = entry.load().map_err(usage)?.file;
        let statement = file.statement;
        let model = file.model;
        let scheme = file.scheme;
        let engine = file.engine;
        Ok(json!({
            "name": entry.name(), "file": entry.path, "description": file.description,
            "statement": statement, "model": model, "scheme": scheme, "engine": engine,
        }))
    };
    listing(
        as_json,
        "scenarios",
        corpus::ENTRIES
            .iter()
            .map(item)
            .collect::<Result<_, Stop>>()?,
        ["name", "statement", "description"],
    )
}

pub fn show(name: &str) -> Result<Status, Stop> {
    let hint = || did_you_mean(name, corpus::ENTRIES.iter().map(corpus::Entry::name));
    let entry = corpus::find(name).ok_or_else(|| {
        usage(format_args!(
            "`tbbs list` has no scenario `{name}`{}",
            hint()
        ))
    })?;
    print(entry.text).map(|()| Status::Good)
}

pub fn schema() -> Result<Status, Stop> {
    let mut schema = schemars::schema_for!(ScenarioFile);
    // For Visual Studio Code.
    for leniency in ["allowComments", "allowTrailingCommas"] {
        schema.insert(leniency.into(), true.into());
    }
    print_json(&schema).map(|()| Status::Good)
}

pub fn flaws(as_json: bool) -> Result<Status, Stop> {
    let item = |flaw: &Flaw| {
        json!({
            "name": flaw,
            "statement": flaw.statements()[0],
            "statements": flaw.statements(),
            "engine": flaw.part().engines().map_or(Engine::Ideal, |engines| engines[0]),
            "description": flaw.description(),
        })
    };
    listing(
        as_json,
        "flaws",
        Flaw::all().iter().map(item).collect(),
        ["name", "statement", "description"],
    )
}
