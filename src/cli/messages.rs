//! `tbbs messages`.

use super::{
    options::{OverrideFlags, ProgramFlags, settings},
    output::{print, print_json},
    source::Source,
    status::{Status, Stop, tell, usage},
};
use crate::{
    report::messages, runtime::program::Outside, sim::scenario::Sendings,
    statements::catalogue::Catalogue,
};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file or a built-in name
    path: PathBuf,
    #[command(flatten)]
    overrides: OverrideFlags,
    #[command(flatten)]
    programs: ProgramFlags,
}

pub fn main(catalogue: &Catalogue, args: Args, as_json: bool) -> Result<Status, Stop> {
    let scenario = Source::named(&args.path).load(catalogue).map_err(usage)?;
    let scenario = (scenario
        .0
        .overridden(&settings(catalogue, &args.overrides)?))
    .map_err(|reason| {
        usage(format_args!(
            "the flags cannot apply to this scenario: {reason}"
        ))
    })?;

    let outside = Outside {
        mp_spdz: args.programs.installation(),
        ..Outside::default()
    };
    let Sendings { list: sent, note } = scenario.0.messages(&outside)?.map_err(usage)?;
    if let Some(note) = note {
        tell(&format!("note: {note}"));
    }
    if as_json {
        let (calls, messages): (Vec<_>, Vec<_>) = sent.iter().partition(|listed| listed.is_call);
        print_json(&json!({ "version": 1, "messages": messages, "calls": calls }))?;
    } else if !sent.is_empty() {
        print(&messages::text(&sent))?;
    }
    Ok(Status::Good)
}
