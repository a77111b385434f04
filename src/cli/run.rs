//! `tbbs run`.

use super::{
    options::{OutsideFlags, OverrideFlags},
    output::{print, print_json, progress, write_file},
    reports,
    source::{self, Source},
    status::{Status, Stop, good_if, tell, usage},
};
use crate::{
    report::{Entry, EntryResult, html, json, junit, terminal, text::Palette},
    sim::{run::in_parallel, terms::Label},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files, folders of them, or built-in names [default: the built-in corpus]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only scenarios whose name or path contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a page that draws and explains each run
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    overrides: OverrideFlags,
    #[command(flatten)]
    outside: OutsideFlags,
}

/// The exit status that the entries call for. Errors go to standard error on the way, and a fault
/// that hit many scenarios goes there once.
pub fn status(entries: &[Entry], gate: Label) -> Status {
    let mut told = BTreeSet::new();
    let status = |entry: &Entry| match &entry.result {
        EntryResult::Ran(report) => good_if(report.label() < Some(gate)),
        EntryResult::Skipped(_) => Status::Good,
        EntryResult::BadFile(error) => {
            usage(crate::report::text::plain(&error.to_string())).report()
        }
        EntryResult::Fault(fault) if !told.insert(fault.to_string()) => Status::Outside,
        EntryResult::Fault(fault) => {
            Stop(Status::Outside, format!("{}: {fault}", entry.file)).report()
        }
    };
    entries.iter().map(status).max().unwrap_or(Status::Good)
}

pub fn main(args: Args, as_json: bool) -> Result<Status, Stop> {
    let outside = args.outside.outside(args.overrides.overrides().scheme)?;
    let gate = args.outside.gate();
    let sources = source::gather(
        &args.paths,
        &args.outside,
        &outside,
        args.overrides.overrides(),
    )?;
    let files: Vec<&Path> = sources.iter().filter_map(Source::path).collect();
    reports::check(args.junit.iter().chain(&args.html), &files)?;

    let bar = progress(Some(sources.len() as u64));
    let flags = [args.overrides.words(), args.outside.words()].concat();
    let run = |source: &Source| {
        let entry = source.run(
            args.overrides.overrides(),
            &outside,
            args.filter.as_deref().unwrap_or(""),
            &flags,
        );
        bar.inc(1);
        entry
    };
    let entries: Vec<Entry> = in_parallel(&sources, run).into_iter().flatten().collect();
    drop(bar);

    if as_json {
        print_json(&json::document(&entries))?
    } else {
        print(&terminal::results(&entries, Palette::for_stdout()))?
    }
    let mut worst = status(&entries, gate);
    let written = [
        args.junit
            .as_ref()
            .map(|path| write_file(path, &junit::document(&entries, gate))),
        args.html
            .as_ref()
            .map(|path| write_file(path, &html::page(&entries))),
    ];
    for stop in written.into_iter().flatten().filter_map(Result::err) {
        worst = worst.max(stop.report());
    }
    if entries
        .iter()
        .all(|entry| matches!(entry.result, EntryResult::Skipped(_)))
    {
        let cause = if !entries.is_empty() {
            "all were skipped"
        } else if sources.is_empty() {
            "there is no .json file there"
        } else {
            "none matches the filter"
        };
        tell(&format!("error: no scenario ran: {cause}"));
        worst = Status::Usage;
    }
    Ok(worst)
}
