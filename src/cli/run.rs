//! `tbbs run`.

use super::remarks;
use super::{
    options::{OutsideFlags, OverrideFlags},
    output::{all_written, print, print_json, write_file},
    progress::Progress,
    reports,
    salvage::{Shelf, salvaging},
    source::{self, Job, Source},
    status::{Status, Stop, good_if, usage},
};
use crate::uc::Fault;
use crate::{
    report::{Entry, EntryResult, html, json, junit, terminal, text::Palette},
    sim::{parallel::in_parallel, terms::Label},
    statements::catalogue::Catalogue,
};
use std::time::Duration;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files, folders of them, built-in names, or .rhai statements [default: the built-in corpus]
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
        EntryResult::Ran(report) => good_if(report.conclusion().label() < Some(gate)),
        EntryResult::Skipped(_) | EntryResult::Unfinished(_) => Status::Good,
        EntryResult::BadFile(error) => usage(error).report(),
        EntryResult::Fault(fault) if !told.insert(fault.to_string()) => Status::Outside,
        EntryResult::Fault(fault) => {
            Stop(Status::Outside, format!("{}: {fault}", entry.file)).report()
        }
    };
    entries.iter().map(status).max().unwrap_or(Status::Good)
}

pub fn main(catalogue: &Catalogue, args: Args, as_json: bool) -> Result<Status, Stop> {
    let job = Job::new(catalogue, &args.overrides, &args.outside)?;
    let check_reports =
        |files: &[&Path]| reports::check(args.junit.iter().chain(&args.html), files);
    check_reports(
        &args
            .outside
            .black_box_flags
            .accept
            .as_deref()
            .into_iter()
            .collect::<Vec<_>>(),
    )?;
    let mut sources = match source::gather(&args.paths, &job) {
        // A black box that cannot even show its messages still gets its reports.
        Err(Stop(Status::Outside, cause)) => {
            let result = EntryResult::Fault(Fault(cause));
            let entry = Entry {
                file: "suite".into(),
                name: "suite".into(),
                command: job.command(None),
                result,
                time: Duration::ZERO,
            };
            return Ok(report(&args, &job, &[entry], as_json));
        }
        sources => sources?,
    };
    check_reports(&sources.iter().filter_map(Source::path).collect::<Vec<_>>())?;

    let filter = args.filter.as_deref().unwrap_or("");
    let is_empty = sources.is_empty();
    sources.retain(|source| source.may_match(filter));

    // By the index of the source. The filter may leave one out.
    let work = |shelf: &Shelf<BTreeMap<usize, Option<Entry>>>| {
        let estimate = sources
            .iter()
            .filter_map(|source| source.estimate(&job, filter))
            .sum();
        let progress = Progress::start(Some(sources.len() as u64), estimate);
        in_parallel(
            &sources.iter().enumerate().collect::<Vec<_>>(),
            |&(index, source)| {
                let entry = source.run(&job, filter);
                shelf.change(|finished| drop(finished.insert(index, entry)));
                progress.bar.inc(1);
            },
        );
        Ok(())
    };
    salvaging(work, |finished, extent| {
        let unfinished = sources.len() - finished.len();
        let mut entries: Vec<Entry> = finished.into_values().flatten().collect();
        entries.extend((!extent.is_complete()).then(|| Entry::unfinished(unfinished)));
        let status = report(&args, &job, &entries, as_json);
        if entries
            .iter()
            .any(|entry| !matches!(entry.result, EntryResult::Skipped(_)))
        {
            return status;
        }
        let cause = if !entries.is_empty() {
            "all were skipped"
        } else if is_empty {
            "there is no .json file there"
        } else {
            "none matches the filter"
        };
        usage(format_args!("no scenario ran: {cause}")).report()
    })
}

/// The files come first, since standard output may block.
fn report(args: &Args, job: &Job<'_>, entries: &[Entry], as_json: bool) -> Status {
    let gate = args.outside.gate();
    let junit = args
        .junit
        .as_ref()
        .map(|path| write_file(path, &junit::document(entries, gate)));
    let page = args
        .html
        .as_ref()
        .map(|path| write_file(path, &html::page(entries)));
    let printed = if as_json {
        print_json(&remarks::added_to(json::document(entries), &job.outside))
    } else {
        print(
            &(terminal::results(entries, Palette::for_stdout())
                + remarks::text(&job.outside).as_str()),
        )
    };
    remarks::warn(&job.outside);
    status(entries, gate).max(all_written(junit.into_iter().chain(page).chain([printed])))
}
