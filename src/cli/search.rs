//! `tbbs search`.

use super::remarks;
use super::{
    findings::Saved,
    options::{OutsideFlags, given, program},
    output::{all_written, print, print_json},
    progress::Progress,
    salvage::{Extent, Shelf, salvaging},
    status::{Status, Stop, good_if, usage},
    units::seconds,
};
use crate::{
    crypto::bbs::Scheme,
    input::is_rhai,
    protocols::interfaces::Primitive,
    protocols::seedgen::OtProtocol,
    report::text::{plain, wrap},
    sim::{
        search::{Brief, Budget, Finding, Results, Search},
        terms::{members, name_of},
    },
    statements::{
        bbs::terms::{Engine, Model},
        black_box::search::Campaign,
        catalogue::{Catalogue, is_about_signing},
    },
    uc::Estimate,
};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use std::fmt::Display;
use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

const DEFAULT_RUNS: u64 = 10_000;
/// Of one list in the text. The JSON result has all.
const MOST_LISTED: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// The same seed and --runs give the same findings
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after this many runs [default: 10000, or no limit with --seconds]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop after about this long
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
    /// Stop at the first finding
    #[arg(long)]
    first: bool,
    /// Where to write the findings; no file there is overwritten
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    outside: OutsideFlags,
}

#[derive(clap::Args, Serialize)]
struct Subject {
    /// The model to attack
    #[arg(long, default_value = "repaired", conflicts_with = "black_box")]
    model: Model,
    /// Attack only this statement, by its name or its .rhai file [default: those of threshold BBS+, or the last model that this program adds; with --flaw, the flaw's; with --signer, `signing`]
    #[arg(long)]
    statement: Option<String>,
    /// Attack only this scheme [default: all]
    #[arg(long)]
    scheme: Option<Scheme>,
    /// Attack only this engine [default: all but mp-spdz; with --flaw, the fastest that has the flaw]
    #[arg(long, conflicts_with = "black_box")]
    engine: Option<Engine>,
    /// The OT of the native engine [default: softspoken]
    #[arg(long, conflicts_with = "black_box")]
    ot: Option<OtProtocol>,
    /// Attack only this source of presignatures [default: both]
    #[arg(long)]
    preprocessing: Option<Primitive>,
    /// Plant a flaw from `tbbs flaws`; the search is not told
    #[arg(long, conflicts_with = "black_box")]
    flaw: Option<String>,
}

pub fn main(catalogue: &Catalogue, args: Args, as_json: bool) -> Result<Status, Stop> {
    let Subject {
        statement,
        flaw,
        scheme,
        ..
    } = &args.subject;
    let settings = given(&args.subject);
    // A script has flaws of its own.
    let listed_flaw = flaw
        .as_deref()
        .filter(|_| !statement.as_ref().is_some_and(is_rhai));
    let listed_flaw = listed_flaw
        .map(|name| catalogue.flaw(name))
        .transpose()
        .map_err(usage)?;
    let of_the_flaw = listed_flaw.map(|flaw| flaw.statement);
    let family = catalogue.family(
        statement
            .as_deref()
            .or(of_the_flaw.as_deref())
            .or(catalogue.latest),
    );
    let (outside, seed) = (args.outside.outside(*scheme)?, args.seed);
    let search = match (
        args.outside.black_box_flags.committee()?,
        family.map_err(usage)?,
    ) {
        (Some(committee), _) if statement.as_deref().is_none_or(is_about_signing) => {
            Box::new(Campaign {
                outside: outside.clone(),
                committee,
                scheme: *scheme,
                seed,
            })
        }
        (Some(_), _) => {
            return Err(usage(
                "a black box has its own protocol, so --statement cannot name a model",
            ));
        }
        (None, family) => family
            .search(Brief {
                settings,
                seed,
                outside: outside.clone(),
            })
            .map_err(usage)?,
    };
    let limit = args.runs.or(args.seconds.is_none().then_some(DEFAULT_RUNS));
    let budget = Budget {
        runs: limit.unwrap_or(u64::MAX),
        time: args.seconds,
        stop_at_first: args.first,
    };

    let start = Instant::now();
    let work = |shelf: &Shelf<(Option<Results>, Saved)>| {
        let progress = Progress::start(limit, Estimate::default());
        progress.bar.set_message("(in the first runs)");
        search.run(budget, &|results| {
            shelf.change(|(latest, saved)| {
                saved.update(&args.out, &results.findings);
                *latest = Some(results.clone());
            });
            progress.bar.set_position(results.runs);
            progress.bar.set_message(format!(
                "({} findings in {} runs)",
                results.findings.len(),
                results.runs
            ));
        })?;
        Ok(())
    };
    salvaging(work, |(results, saved), extent| {
        let Some(results) =
            results.or_else(|| (extent != Extent::Failed).then(|| search.before_any_run()))
        else {
            return Status::Good;
        };
        // If a file cannot be written, its finding is still printed.
        let files = saved.files();
        let printed = if as_json {
            print_json(&remarks::added_to(
                document(&*search, seed, &results, &files, extent),
                &outside,
            ))
        } else {
            let ending = if extent.is_complete() {
                ""
            } else {
                "The search is incomplete.\n"
            };
            print(
                &(text(
                    &results,
                    &files,
                    search.caveat(),
                    &args.outside.words(),
                    start.elapsed().as_secs_f64(),
                ) + remarks::text(&outside).as_str()
                    + ending),
            )
        };
        remarks::warn(&outside);
        let is_clean = results
            .findings
            .iter()
            .all(|finding| finding.label < args.outside.gate());
        good_if(is_clean).max(all_written(saved.errors().chain([printed])))
    })
}

fn document(
    search: &dyn Search,
    seed: u64,
    results: &Results,
    files: &[Option<String>],
    extent: Extent,
) -> serde_json::Value {
    let finding = |(finding, file): (&Finding, _)| {
        json!({
        "file": file,
        "run": finding.run,
        "label": finding.label,
        "summary": finding.summary,
        "code": finding.code,
        "violations": finding.violations,
        "scenario": finding.scenario,
        "advantage": finding.advantage,
        })
    };
    let head = json!({ "version": 1, "complete": extent.is_complete() });
    let tail = json!({
        "seed": seed,
        "runs": results.runs,
        "findings": results.findings.iter().zip(files).map(finding).collect::<Vec<_>>(),
        "coverage": results.coverage,
        "unreached": results.coverage.unreached(),
    });
    [members(head), search.subject(), members(tail)]
        .into_iter()
        .flatten()
        .collect()
}

fn text(
    results: &Results,
    files: &[Option<String>],
    caveat: Option<&str>,
    flags: &[String],
    seconds: f64,
) -> String {
    let mut out = Vec::new();
    for (number, (finding, file)) in results.findings.iter().zip(files).enumerate() {
        let checks: Vec<_> = finding.violations.iter().map(name_of).collect();
        out.push(format!(
            "Finding {}, in run {}: {} [{}]",
            number + 1,
            finding.run,
            checks.join(", "),
            name_of(&finding.label)
        ));
        out.extend(
            wrap(&finding.summary, 98, 0)
                .iter()
                .map(|line| format!("  {line}")),
        );
        out.push(match file {
            Some(file) => format!(
                "  {}\n",
                plain(&shell_words::join(
                    [program(), "run", file]
                        .into_iter()
                        .chain(flags.iter().map(String::as_str))
                ))
            ),
            None => format!("  {}\n", json!(finding.scenario)),
        });
    }
    let coverage = &results.coverage;
    for (title, counts) in [
        ("Reached", &coverage.outcomes),
        ("Reasons", &coverage.reasons),
        ("Features", &coverage.features),
        ("Actions", &coverage.actions),
        ("Setup actions", &coverage.setup_actions),
        ("Changed messages", &coverage.tags),
        ("Causes of abort", &coverage.causes),
        ("Changes that nobody noticed", &coverage.unnoticed),
    ]
    .into_iter()
    .filter(|(_, counts)| !counts.is_empty())
    {
        let counts: Vec<_> = counts
            .iter()
            .map(|(name, count)| format!("{name}={count}"))
            .collect();
        out.extend(wrap(&format!("{title}: {}", abridged(&counts)), 100, 2));
    }
    let unreached = coverage.unreached();
    for (title, names) in [
        ("Messages that no run changed", unreached.tags),
        ("Causes of abort that no run reached", unreached.causes),
    ] {
        if !names.is_empty() {
            out.extend(wrap(&format!("{title}: {}", abridged(&names)), 100, 2));
        }
    }
    let runs = results.runs;
    let findings = results.findings.len();
    let untried = coverage.untried.filter(|&count| count > 0);
    out.extend(untried.map(|count| {
        format!("Single attacks that are still untried: {count}. A longer search gets to them.")
    }));
    out.extend(caveat.map(String::from));
    out.push(format!(
        "{findings} finding{} in {runs} run{} ({seconds:.1} s, {:.1} runs a second).\n",
        if findings == 1 { "" } else { "s" },
        if runs == 1 { "" } else { "s" },
        runs as f64 / seconds
    ));
    out.join("\n")
}

fn abridged(names: &[impl Display]) -> String {
    let listed = names.iter().take(MOST_LISTED).join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
