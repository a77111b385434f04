//! `tbbs messages`.

use super::{
    options::{OverrideFlags, ProgramFlags},
    output::{print, print_json},
    source::Source,
    status::{Status, Stop, tell, usage},
};
use crate::{
    report::messages,
    sim::{run::Outside, terms::Engine},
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

pub fn main(args: Args, as_json: bool) -> Result<Status, Stop> {
    let scenario = Source::named(&args.path).load().map_err(usage)?;
    let scenario = (scenario.with(args.overrides.overrides())).map_err(|reason| {
        usage(format_args!(
            "the flags cannot apply to this scenario: {reason}"
        ))
    })?;
    if scenario.plan.black_box {
        return Err(usage(
            "this scenario is a black box's; `tbbs explain --black-box` shows its messages",
        ));
    }
    let outside = Outside {
        mp_spdz: args.programs.installation(),
        ..Outside::default()
    };
    let plan = &scenario.plan;
    let sent = messages::sent_by(plan.corrupt, &scenario.honest_setup(&outside)?);

    if plan.engine == Engine::Ideal {
        tell(
            "note: under the `ideal` engine, parties send each other nothing in setup; try \
             --engine native",
        );
    } else if plan.corrupt.is_empty() {
        tell("note: this scenario has no corrupt party");
    }
    if as_json {
        let (calls, messages): (Vec<_>, Vec<_>) = sent.iter().partition(|listed| listed.is_call);
        print_json(&json!({ "version": 1, "messages": messages, "calls": calls }))?;
    } else if !sent.is_empty() {
        print(&messages::text(&sent))?;
    }
    Ok(Status::Good)
}
