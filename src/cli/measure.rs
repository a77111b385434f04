//! `tbbs measure`.

use super::{
    output::{print, print_json},
    progress::Progress,
    salvage::{Shelf, salvaging},
    status::{Status, Stop, good_if, usage},
    units,
};
use crate::{
    input::{is_rhai, suggestion::did_you_mean},
    report::text::{bytes, table},
    sim::{
        family::{Family, Measured},
        terms::Object,
    },
    statements::catalogue::Catalogue,
    uc::Estimate,
};
use itertools::Itertools;
use serde_json::{Value, json};

const MAX_RUNS: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// A name from `tbbs statements`, or a .rhai file
    statement: String,
    /// Set `parties`, `threshold` or a parameter. A list, as in parties=2,4,2^3, makes a sweep
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    set: Vec<Assignment>,
}

#[derive(Clone)]
struct Assignment {
    name: String,
    values: Vec<u64>,
}

fn assignment(text: &str) -> Result<Assignment, String> {
    let (name, values) = text
        .split_once('=')
        .ok_or("expected NAME=VALUES, such as parties=2,3")?;
    let values = values.split(',').map(|value| units::slots(value.trim()));
    Ok(Assignment {
        name: name.trim().into(),
        values: values.try_collect()?,
    })
}

/// The settings of each run.
fn sweep(family: &dyn Family, Args { statement, set }: &Args) -> Result<Vec<Object>, String> {
    let statements = family.statements();
    let parameters = statements
        .iter()
        .filter(|known| known.name == *statement || is_rhai(statement))
        .flat_map(|known| known.parameters.keys());
    let known: Vec<_> = ["parties", "threshold"]
        .into_iter()
        .chain(parameters.map(String::as_str))
        .collect();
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
        values
            .iter()
            .map(|&value| (name.clone(), Value::from(value)))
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

pub fn main(catalogue: &Catalogue, args: Args, as_json: bool) -> Result<Status, Stop> {
    let family = catalogue.family(Some(&args.statement)).map_err(usage)?;
    // Every point is checked before the first one runs.
    let points = sweep(&*family, &args).map_err(usage)?;
    let measurements = points
        .iter()
        .map(|settings| family.measurement(&args.statement, settings));
    let measurements: Vec<_> = measurements.try_collect().map_err(usage)?;

    let work = |shelf: &Shelf<Vec<Measured>>| {
        let progress = Progress::start(Some(points.len() as u64), Estimate::default());
        for measurement in measurements {
            let measured = measurement()?;
            shelf.change(|runs| runs.push(measured));
            progress.bar.inc(1);
        }
        Ok(())
    };
    salvaging(work, |runs, extent| {
        let printed = match as_json {
            true => print_json(
                &json!({ "version": 1, "complete": extent.is_complete(), "statement": args.statement, "runs": runs }),
            ),
            false => print(&text(&runs)),
        };
        printed.map_or_else(Stop::report, |()| {
            good_if(runs.iter().all(|run| run.checked))
        })
    })
}

fn text(runs: &[Measured]) -> String {
    let header = [
        "settings",
        "most sent by a party",
        "sent by all",
        "rounds",
        "seconds",
        "outputs",
    ];
    let row = |run: &Measured| {
        let sent = || run.bytes_sent.values().copied();
        vec![
            run.settings
                .iter()
                .map(|(name, value)| format!("{name}={value}"))
                .join(" "),
            bytes(sent().max().unwrap_or(0)),
            bytes(sent().sum()),
            run.rounds.to_string(),
            format!("{:.4}", run.seconds),
            if run.checked { "right" } else { "WRONG" }.into(),
        ]
    };
    let rows = [header.map(String::from).into()]
        .into_iter()
        .chain(runs.iter().map(row));
    table(&rows.collect::<Vec<_>>(), |_, _, cell| cell)
}
