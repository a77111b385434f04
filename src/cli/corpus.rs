//! `tbbs list`, `show`, `schema`, `flaws` and `statements`: what the binary knows without running anything.

use super::{
    output::{print, print_json},
    status::{Status, Stop, usage},
};
use crate::{
    input::suggestion::did_you_mean,
    report::text::table,
    sim::terms::{members, name_of},
    statements::{catalogue::Catalogue, corpus},
};
use serde::Serialize;
use serde_json::{Value, json};

/// `{"version": 1, key: items}`, or a table of the items' `columns`.
fn listing(
    as_json: bool,
    key: &str,
    items: Vec<impl Serialize>,
    columns: &[&str],
) -> Result<Status, Stop> {
    if as_json {
        print_json(&json!({ "version": 1, key: items }))?;
    } else {
        let rows: Vec<_> = items
            .iter()
            .map(|item| {
                columns
                    .iter()
                    .map(|column| name_of(&json!(item)[column]))
                    .collect()
            })
            .collect();
        print(&table(&rows, |_, _, cell| cell))?;
    }
    Ok(Status::Good)
}

pub fn list(catalogue: &Catalogue, as_json: bool) -> Result<Status, Stop> {
    let item = |entry: &corpus::Entry| {
        let scenario = entry
            .text()
            .and_then(|text| catalogue.read(&text))
            .map_err(usage)?;
        let place = members(json!({ "name": entry.name(), "file": entry.path }));
        Ok(place.into_iter().chain(scenario.0.listing()).collect())
    };
    let items: Result<Vec<Value>, Stop> = corpus::ENTRIES.iter().map(item).collect();
    listing(
        as_json,
        "scenarios",
        items?,
        &["name", "statement", "description"],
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

pub fn schema(catalogue: &Catalogue) -> Result<Status, Stop> {
    print_json(&catalogue.schema()).map(|()| Status::Good)
}

pub fn flaws(catalogue: &Catalogue, as_json: bool) -> Result<Status, Stop> {
    listing(
        as_json,
        "flaws",
        catalogue.flaws(),
        &["name", "statement", "description"],
    )
}

pub fn statements(catalogue: &Catalogue, as_json: bool) -> Result<Status, Stop> {
    listing(
        as_json,
        "statements",
        catalogue.statements(),
        &["name", "functionality", "claim", "description"],
    )
}
