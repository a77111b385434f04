//! `tbbs search`.

use super::{
    findings::Saved,
    options::OutsideFlags,
    output::{all_written, print, print_json},
    progress::Progress,
    salvage::{Extent, Shelf, salvaging},
    status::{Status, Stop, good_if, usage},
    units::seconds,
};
use crate::uc::{Estimate, Primitive};
use crate::{
    crypto::bbs::Scheme,
    report::text::{plain, wrap},
    sim::{
        search::{Finding, Results, Search},
        terms::{Engine, Flaw, Model, Statement, name_of},
    },
};

use serde_json::json;
use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

const DEFAULT_RUNS: u64 = 10_000;

#[derive(clap::Args)]
pub struct Args {
    /// The model to attack
    #[arg(long, default_value = "repaired")]
    model: Model,
    /// Attack only this statement [default: all; with --flaw, the flaw's; with --signer, `signing`]
    #[arg(long)]
    statement: Option<Statement>,
    /// Attack only this scheme [default: all]
    #[arg(long)]
    scheme: Option<Scheme>,
    /// Attack only this engine [default: all but mp-spdz; with --flaw, the fastest that has the flaw]
    #[arg(long)]
    engine: Option<Engine>,
    /// Attack only this source of presignatures [default: both]
    #[arg(long)]
    preprocessing: Option<Primitive>,
    /// Plant a flaw from `tbbs flaws`; the search is not told
    #[arg(long, hide_possible_values = true)]
    flaw: Option<Flaw>,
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

pub fn main(args: Args, as_json: bool) -> Result<Status, Stop> {
    let outside = args.outside.outside(args.scheme)?;
    let committee = args.outside.committee()?;
    let only = args
        .statement
        .or(args.flaw.map(|flaw| flaw.statements()[0]))
        .or(outside.signer.as_ref().map(|_| Statement::Signing));
    let engine = engine(&args, only, outside.signer.is_some())?;
    if let Some(flaw) = args.flaw.filter(|flaw| {
        args.model != Model::Repaired || only.is_some_and(|only| !flaw.statements().contains(&only))
    }) {
        let statements: Vec<_> = flaw.statements().iter().map(name_of).collect();
        return Err(usage(format_args!(
            "the flaw `{}` needs the `repaired` model and the statement {}",
            name_of(&flaw),
            statements.join(" or ")
        )));
    }
    if outside.signer.is_some()
        && (args.flaw.is_some()
            || args.model != Model::Repaired
            || only.is_some_and(|only| !only.has_signers()))
    {
        return Err(usage(
            "--signer needs the `repaired` model, a statement with signers, and no --flaw",
        ));
    }
    let has_protocols = engine != Some(Engine::Ideal) && args.model == Model::Repaired;
    let is_pcf = args.preprocessing == Some(Primitive::Pcf);
    let has_pcf = |statement| matches!(statement, Statement::Composed | Statement::Preprocessing);
    if is_pcf
        && (engine != Some(Engine::Ideal)
            || args.model != Model::Repaired
            || only.is_some_and(|only| !has_pcf(only)))
    {
        return Err(usage(
            "the PCF needs the `ideal` engine, the `repaired` model, and the statement `composed` or `preprocessing`",
        ));
    }
    let fits = |statement: &Statement| match statement {
        _ if is_pcf => has_pcf(*statement),
        Statement::Signing => engine.is_none_or(|engine| engine == Engine::Ideal),
        Statement::Keygen | Statement::Seedgen => has_protocols,
        Statement::Composed | Statement::Preprocessing => true,
    };
    let all = [
        Statement::Signing,
        Statement::Preprocessing,
        Statement::Composed,
        Statement::Keygen,
        Statement::Seedgen,
    ];
    let statements = only.map_or_else(|| all.into_iter().filter(fits).collect(), |only| vec![only]);
    let limit = args.runs.or(args.seconds.is_none().then_some(DEFAULT_RUNS));
    let model = args.model;
    let flaw = args.flaw;
    let seed = args.seed;
    let time = args.seconds;
    let stop_at_first = args.first;
    let search = Search {
        model,
        statements,
        scheme: args.scheme,
        engine,
        preprocessing: args.preprocessing,
        flaw,
        committee,
        seed,
        runs: limit.unwrap_or(u64::MAX),
        time,
        stop_at_first,
        outside,
    };

    let start = Instant::now();
    let work = |shelf: &Shelf<(Option<Results>, Saved)>| {
        let progress = Progress::start(limit, Estimate::default());
        progress.bar.set_message("(in the first runs)");
        search.run(|results| {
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
            print_json(&document(&search, &results, &files, extent))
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
                    &args.outside.words(),
                    start.elapsed().as_secs_f64(),
                ) + ending),
            )
        };
        let is_clean = results
            .findings
            .iter()
            .all(|finding| finding.label < args.outside.gate());
        good_if(is_clean).max(all_written(saved.errors().chain([printed])))
    })
}

fn document(
    search: &Search,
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
            "violations": finding.violations,
            "scenario": finding.scenario,
        })
    };
    json!({
        "version": 1,
        "complete": extent.is_complete(),
        "model": search.model,
        "statements": search.statements,
        "scheme": search.scheme,
        "engine": search.engine,
        "flaw": search.flaw,
        "seed": search.seed,
        "runs": results.runs,
        "findings": results.findings.iter().zip(files).map(finding).collect::<Vec<_>>(),
        "coverage": results.coverage,
        "unreached": results.coverage.unreached(),
    })
}

/// The one engine to attack, if there is to be only one.
fn engine(args: &Args, only: Option<Statement>, has_signer: bool) -> Result<Option<Engine>, Stop> {
    if only == Some(Statement::Signing) && args.engine.is_some_and(|engine| engine != Engine::Ideal)
    {
        return Err(usage(
            "the `signing` statement runs over F_Prep, so it has no engine",
        ));
    }
    match (
        args.flaw.and_then(|flaw| flaw.part().engines()),
        args.engine,
    ) {
        (Some(engines), Some(engine)) if !engines.contains(&engine) => {
            let names: Vec<_> = engines.iter().map(name_of).collect();
            Err(usage(format_args!(
                "this flaw needs the engine {}",
                names.join(" or ")
            )))
        }
        (Some(engines), None) => Ok(Some(engines[0])),
        (None, None)
            if has_signer || args.flaw.is_some() || args.preprocessing == Some(Primitive::Pcf) =>
        {
            Ok(Some(Engine::Ideal))
        }
        (_, engine) => Ok(engine),
    }
}

fn text(results: &Results, files: &[Option<String>], flags: &[String], seconds: f64) -> String {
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
                    ["tbbs", "run", file]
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
        ("Aborts in setup", &coverage.causes),
    ]
    .into_iter()
    .filter(|(_, counts)| !counts.is_empty())
    {
        let counts: Vec<_> = counts
            .iter()
            .map(|(name, count)| format!("{name}={count}"))
            .collect();
        out.extend(wrap(&format!("{title}: {}", counts.join(" ")), 100, 2));
    }
    let unreached = coverage.unreached();
    for (title, names) in [
        ("Messages that no run changed", unreached.tags),
        ("Causes of abort that no run reached", unreached.causes),
    ] {
        if !names.is_empty() {
            out.extend(wrap(&format!("{title}: {}", names.join(" ")), 100, 2));
        }
    }
    let runs = results.runs;
    let findings = results.findings.len();
    if !flags.iter().any(|flag| flag == "--black-box") {
        out.push("Search uses insecure toy PCG parameters.".into());
    }
    out.push(format!(
        "{findings} finding{} in {runs} runs ({seconds:.1} s, {:.1} runs a second).\n",
        if findings == 1 { "" } else { "s" },
        runs as f64 / seconds
    ));
    out.join("\n")
}
