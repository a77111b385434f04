//! `tbbs explain`.

use super::remarks;
use super::{
    options::{OutsideFlags, OverrideFlags},
    output::{print, print_json},
    run::status,
    source::{self, Job},
    status::{Status, Stop, usage},
};
use crate::{
    report::{EntryResult, explain, json, mermaid, text::Palette},
    statements::catalogue::Catalogue,
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, a built-in name, or a name from a black box's suite
    path: PathBuf,
    /// Print a Mermaid sequence diagram instead
    #[arg(long, conflicts_with = "json")]
    mermaid: bool,
    #[command(flatten)]
    overrides: OverrideFlags,
    #[command(flatten)]
    outside: OutsideFlags,
}

pub fn main(catalogue: &Catalogue, args: Args, as_json: bool) -> Result<Status, Stop> {
    let job = Job::new(catalogue, &args.overrides, &args.outside)?;
    if args.path.is_dir() {
        return Err(usage(format_args!(
            "{} is a folder, and `explain` tells one scenario",
            args.path.display()
        )));
    }
    let sources = source::gather(&[args.path], &job)?;
    let entries: Vec<_> = sources
        .iter()
        .filter_map(|source| source.run(&job, ""))
        .collect();
    for entry in &entries {
        match &entry.result {
            EntryResult::Skipped(reason) => {
                return Err(usage(format_args!(
                    "the flags cannot apply to this scenario: {reason}"
                )));
            }
            _ if as_json => print_json(&json::document(&entries))?,
            EntryResult::Ran(report) if args.mermaid => print(&mermaid::diagram(report))?,
            EntryResult::Ran(report) => print(&explain::story(report, Palette::for_stdout()))?,
            EntryResult::BadFile(_) | EntryResult::Fault(_) | EntryResult::Unfinished(_) => {}
        }
    }
    remarks::warn(&job.outside);
    Ok(status(&entries, args.outside.gate()))
}
