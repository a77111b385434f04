//! `tbbs explain`.

use super::remarks;
use super::{
    options::{OutsideFlags, OverrideFlags},
    output::{print, print_json, write_file},
    reports,
    run::status,
    source::{self, Job},
    status::{Status, Stop, usage},
};
use crate::{
    report::{
        EntryResult, explain,
        figure::{self, Figure},
        json, mermaid,
        text::Palette,
    },
    sim::{account::Report, terms::World},
    statements::catalogue::Catalogue,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, a built-in name, a .rhai statement, or a name from a black box's suite
    path: PathBuf,
    /// Print a Mermaid sequence diagram instead
    #[arg(long, conflicts_with = "json")]
    mermaid: bool,
    /// First print what each of the run's boxes does
    #[arg(long, conflicts_with_all = ["json", "mermaid"])]
    boxes: bool,
    /// Also draw the run as an SVG image
    #[arg(long, value_name = "FILE", value_parser = reports::svg_file)]
    svg: Option<PathBuf>,
    /// Also draw the run as a TikZ picture, for LaTeX's \input
    #[arg(long, value_name = "FILE")]
    tikz: Option<PathBuf>,
    /// Draw only this world in those two
    #[arg(long, value_parser = PossibleValuesParser::new(["real", "ideal"]).map(|name| if name == "real" { World::Real } else { World::Ideal }))]
    world: Option<World>,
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
    let sources = source::gather(std::slice::from_ref(&args.path), &job)?;
    reports::check(args.svg.iter().chain(&args.tikz), &[&args.path])?;
    if args.world.is_some() && args.svg.is_none() && args.tikz.is_none() {
        return Err(usage("--world needs --svg or --tikz"));
    }
    let entries: Vec<_> = sources
        .iter()
        .filter_map(|source| source.run(&job, ""))
        .collect();
    for entry in &entries {
        if let Some(report) = entry.report() {
            draw(&args, report)?;
        }
        match &entry.result {
            EntryResult::Skipped(reason) => {
                return Err(usage(format_args!(
                    "the flags cannot apply to this scenario: {reason}"
                )));
            }
            _ if as_json => print_json(&json::document(&entries))?,
            EntryResult::Ran(report) if args.mermaid => print(&mermaid::diagram(report))?,
            EntryResult::Ran(report) => {
                if args.boxes {
                    print(&explain::boxes(report, Palette::for_stdout()))?;
                }
                print(&explain::story(report, Palette::for_stdout()))?;
            }
            EntryResult::BadFile(_) | EntryResult::Fault(_) | EntryResult::Unfinished(_) => {}
        }
    }
    remarks::warn(&job.outside);
    Ok(status(&entries, args.outside.gate()))
}

fn draw(args: &Args, report: &Report) -> Result<(), Stop> {
    let formats = [
        (&args.svg, figure::svg as fn(&Figure) -> String),
        (&args.tikz, figure::tikz),
    ];
    formats.iter().try_for_each(|(path, format)| {
        let Some(path) = path else { return Ok(()) };
        let figure = Figure::of(report, args.world)
            .ok_or_else(|| usage("this run has no ideal world to draw"))?;
        write_file(path, &format(&figure))
    })
}
