//! `tbbs list`, `show`, `schema`, `flaws` and `statements`: what there is to run.

use super::{black_box::BlackBoxFlags, units::seconds};
use super::{
    output::{print, print_json},
    status::{Status, Stop, usage},
};
use crate::{crypto::bbs::Scheme, sim::scenario::Scenario};
use crate::{
    input::{is_rhai, suggestion::did_you_mean},
    report::text::table,
    sim::{
        family::Family,
        terms::{members, name_of},
    },
    statements::{catalogue::Catalogue, corpus},
};
use serde::Serialize;
use serde_json::{Value, json};
use std::time::Duration;

/// `{"version": 1, key: items}`, or a table of the items' `columns`.
pub fn listing(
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
                    .map(|column| match &json!(item)[column] {
                        Value::Number(number) => number.to_string(),
                        text => name_of(text),
                    })
                    .collect()
            })
            .collect();
        print(&table(&rows, |_, _, cell| cell))?;
    }
    Ok(Status::Good)
}

/// Which scenarios are meant: the built-in ones, or a black box's suite.
#[derive(clap::Args)]
pub struct Choice {
    #[command(flatten)]
    black_box_flags: BlackBoxFlags,
    /// The kind of BBS signature that the black box makes
    #[arg(long, requires = "black_box")]
    scheme: Option<Scheme>,
    /// Seconds to wait for each of its answers [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "black_box")]
    timeout: Option<Duration>,
}

impl Choice {
    fn suite(&self) -> Result<Option<Vec<Scenario>>, Stop> {
        self.black_box_flags
            .suite(&self.black_box_flags.outside(self.timeout)?, self.scheme)
    }
}

fn listed(name: &str, file: &str, scenario: &Scenario) -> Value {
    members(json!({ "name": name, "file": file }))
        .into_iter()
        .chain(scenario.0.listing())
        .collect()
}

pub fn list(catalogue: &Catalogue, choice: &Choice, as_json: bool) -> Result<Status, Stop> {
    if let Some(suite) = choice.suite()? {
        let items = suite
            .iter()
            .map(|scenario| listed(scenario.name(), scenario.name(), scenario));
        return listing(
            as_json,
            "scenarios",
            items.collect(),
            &["name", "description"],
        );
    }
    let item = |entry: &corpus::Entry| {
        let scenario = entry
            .text()
            .and_then(|text| catalogue.read(&text))
            .map_err(usage)?;
        Ok(listed(entry.name(), entry.path, &scenario))
    };
    let items: Result<Vec<Value>, Stop> = corpus::ENTRIES.iter().map(item).collect();
    listing(
        as_json,
        "scenarios",
        items?,
        &["name", "statement", "description"],
    )
}

pub fn show(name: &str, choice: &Choice) -> Result<Status, Stop> {
    let suite = choice.suite()?.unwrap_or_default();
    let of_the_suite = suite
        .iter()
        .find(|scenario| scenario.name() == name)
        .map(Scenario::to_json);
    let text = of_the_suite
        .or(corpus::find(name).map(|entry| entry.text.into()))
        .ok_or_else(|| {
            let names = suite
                .iter()
                .map(Scenario::name)
                .chain(corpus::ENTRIES.iter().map(|entry| entry.name()));
            usage(format_args!(
                "`tbbs list` has no scenario `{name}`{}",
                did_you_mean(name, names)
            ))
        })?;
    print(&text).map(|()| Status::Good)
}

pub fn schema(catalogue: &Catalogue) -> Result<Status, Stop> {
    print_json(&catalogue.schema()).map(|()| Status::Good)
}

#[derive(clap::Args)]
pub struct Only {
    /// Only for this statement, by its name or its .rhai file
    #[arg(long)]
    statement: Option<String>,
}

impl Only {
    /// `names` says which statements an item is about.
    fn pick<T>(
        &self,
        catalogue: &Catalogue,
        items: impl Fn(&dyn Family) -> Vec<T>,
        names: fn(&T) -> &[String],
    ) -> Result<Vec<T>, Stop> {
        let Some(name) = &self.statement else {
            return Ok(catalogue.families().flat_map(items).collect());
        };
        let mut items = items(&*catalogue.family(Some(name)).map_err(usage)?);
        items.retain(|item| is_rhai(name) || names(item).contains(name));
        Ok(items)
    }
}

pub fn flaws(catalogue: &Catalogue, only: &Only, as_json: bool) -> Result<Status, Stop> {
    listing(
        as_json,
        "flaws",
        only.pick(catalogue, |family| family.flaws(), |flaw| &flaw.statements)?,
        &["name", "statement", "description"],
    )
}

pub fn statements(catalogue: &Catalogue, only: &Only, as_json: bool) -> Result<Status, Stop> {
    listing(
        as_json,
        "statements",
        only.pick(
            catalogue,
            |family| family.statements(),
            |own| std::slice::from_ref(&own.name),
        )?,
        &["name", "functionality", "claim", "description"],
    )
}
