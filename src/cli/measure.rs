//! `tbbs measure`.

use super::{
    status::{Status, Stop, usage},
    sweep::{Document, Outputs, Sweep},
    units::{self, flat},
};
use crate::{
    bench::layouts,
    input::{is_rhai, suggestion::did_you_mean},
    sim::{
        family::Family,
        terms::{Object, members},
    },
    statements::catalogue::Catalogue,
    uc::Estimate,
};
use itertools::Itertools;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const COMMITTEE: [&str; 2] = ["parties", "threshold"];
const MAX_RUNS: usize = 1000;
/// A shorter run is made again, since the first in a process builds tables that later ones use.
const WORTH_WARMING_UP: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// A name from `tbbs statements`, or a .rhai file
    statement: String,
    /// Set `parties`, `threshold` or a parameter. A list, as in parties=2,4..6 or slots=2^10..2^16, makes a sweep
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    set: Vec<Assignment>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(Clone)]
struct Assignment {
    name: String,
    values: Vec<Value>,
}

fn assignment(text: &str) -> Result<Assignment, String> {
    let (name, values) = text
        .split_once('=')
        .ok_or("expected NAME=VALUES, such as parties=2,3")?;
    let name = name.trim();
    let entry = |text: &str| -> Result<Vec<Value>, String> {
        let is_word = text.starts_with(char::is_alphabetic) && !COMMITTEE.contains(&name);
        Ok(match is_word {
            true => vec![text.into()],
            false => flat(&[units::numbers(text)?])
                .into_iter()
                .map(Value::from)
                .collect(),
        })
    };
    let values = values
        .split(',')
        .map(str::trim)
        .map(entry)
        .flatten_ok()
        .try_collect()?;
    Ok(Assignment {
        name: name.into(),
        values,
    })
}

/// The names that `--set` takes.
fn settings(family: &dyn Family, statement: &str) -> Vec<String> {
    let own = family
        .statements()
        .into_iter()
        .filter(|known| known.name == statement || is_rhai(statement));
    let parameters = own.flat_map(|known| known.parameters).map(|(name, _)| name);
    COMMITTEE
        .map(String::from)
        .into_iter()
        .chain(parameters)
        .collect()
}

/// The settings of each run.
fn points(settings: &[String], Args { statement, set, .. }: &Args) -> Result<Vec<Object>, String> {
    let known = settings.iter().map(String::as_str).collect_vec();
    let names = || set.iter().map(|assignment| assignment.name.as_str());
    if let Some(name) = names().find(|name| !known.contains(name)) {
        let hint = did_you_mean(name, known.clone());
        return Err(format!(
            "`{statement}` has no setting `{name}`, only {}{hint}",
            known.join(", ")
        ));
    } else if let Some(name) = names().duplicates().next() {
        return Err(format!(
            "`{name}` is set twice; write a list, such as {name}=2,3"
        ));
    }
    let axes = set.iter().map(|Assignment { name, values }| {
        values.iter().map(|value| (name.clone(), value.clone()))
    });
    let points: Vec<_> = axes
        .multi_cartesian_product()
        .take(MAX_RUNS + 1)
        .map(Object::from_iter)
        .collect();
    if points.len() > MAX_RUNS {
        return Err(format!("a sweep has at most {MAX_RUNS} runs"));
    }
    Ok(points)
}

pub fn main(catalogue: &Catalogue, mut args: Args, as_json: bool) -> Result<Status, Stop> {
    let family = catalogue.family(Some(&args.statement)).map_err(usage)?;
    if let Some(model) = family.model().filter(|_| args.set.is_empty()) {
        args.set = model
            .sweep
            .iter()
            .copied()
            .map(assignment)
            .try_collect()
            .map_err(usage)?;
    }
    let settings = settings(&*family, &args.statement);
    let points = points(&settings, &args).map_err(usage)?;
    let measurement = |point: &Object| family.measurement(&args.statement, point).map_err(usage);
    // Every point is checked before the first one runs.
    points
        .iter()
        .try_for_each(|point| measurement(point).map(drop))?;
    let measure = |point: &Object| {
        let start = Instant::now();
        let first = measurement(point)?()?;
        let is_short = start.elapsed() < WORTH_WARMING_UP;
        Ok(members(if is_short {
            measurement(point)?()?
        } else {
            first
        }))
    };
    let sweep = Sweep {
        points: &points,
        estimate: Estimate::default(),
        measure: &measure,
        saved: (Vec::new(), &[]),
        layout: &layouts::Statement {
            name: args.statement.clone(),
            settings,
        },
        document: Document::List(members(json!({ "statement": args.statement }))),
    };
    args.outputs.run(sweep, as_json)
}
