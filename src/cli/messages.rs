//! `tbbs messages`.

use super::{
    options::{OutsideFlags, OverrideFlags},
    output::{print, print_json},
    source::{self, Job, Source},
    status::{Status, Stop, tell, usage},
};
use crate::{report::messages, sim::scenario::Sendings, statements::catalogue::Catalogue};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, a built-in name, a .rhai statement, or a name from a black box's suite [default with --black-box: an honest run]
    #[arg(required_unless_present_any = ["black_box", "statement"])]
    path: Option<PathBuf>,
    #[command(flatten)]
    overrides: OverrideFlags,
    #[command(flatten)]
    outside: OutsideFlags,
}

pub fn main(catalogue: &Catalogue, args: Args, as_json: bool) -> Result<Status, Stop> {
    let job = Job::new(catalogue, &args.overrides, &args.outside)?;
    let paths = Vec::from_iter(args.path);
    if let Some(folder) = paths.iter().find(|path| path.is_dir()) {
        return Err(usage(format_args!(
            "{} is a folder, and `messages` takes one scenario",
            folder.display()
        )));
    }
    let sources = source::gather(&paths, &job)?;
    // The suite has an honest run for each party that it corrupts.
    let is_meant = |source: &&Source| {
        job.outside.black_box.is_none()
            || !paths.is_empty()
            || source.file().starts_with("honest-with")
    };
    let mut sent = Vec::new();
    for source in sources.iter().filter(is_meant) {
        let scenario = job.fit(&source.load(&job).map_err(usage)?);
        let scenario = scenario.map_err(|reason| {
            usage(format_args!(
                "the flags cannot apply to this scenario: {reason}"
            ))
        })?;
        let Sendings { list, note } = scenario.0.messages(&job.outside)?;
        note.iter().for_each(|note| tell(&format!("note: {note}")));
        sent.extend(list);
    }
    if as_json {
        let (calls, messages): (Vec<_>, Vec<_>) = sent.iter().partition(|listed| listed.is_call);
        print_json(&json!({ "version": 1, "messages": messages, "calls": calls }))?;
    } else if !sent.is_empty() {
        print(&messages::text(&sent))?;
    }
    Ok(Status::Good)
}
