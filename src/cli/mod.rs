//! The `tbbs` command, one file to a subcommand.

mod bench;
mod black_box;
mod committee;
mod corpus;
mod exercise;
mod explain;
mod findings;
mod lists;
mod local;
mod measure;
mod measured_run;
mod messages;
mod new;
mod nisc;
mod options;
mod output;
mod owf;
mod party;
mod progress;
mod remarks;
mod reports;
mod run;
mod salvage;
mod search;
mod seedgen;
mod source;
mod status;
mod sweep;
mod triples;
mod units;
mod verify;

use crate::{
    crypto::memo, report::text::plain, runtime::signals, statements::catalogue::Catalogue,
};
use clap::{Parser, Subcommand};
use status::{Status, Stop, usage};
use std::process::ExitCode;

/// Runs threshold BBS+, and other protocols, in the real and the ideal world of the UC model.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 all good; 1 a scenario failed or an attack was found; 2 bad usage or a bad file, \
or no scenario ran; 3 an outside program or a peer is missing, crashed or timed out."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Worker threads [default: all cores; 1 for `bench`, except `bench silent-ot`]
    #[arg(long, global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Run scenarios in both worlds
    Run(run::Args),
    /// List the built-in scenarios, or a black box's suite
    List(corpus::Choice),
    /// Print a built-in scenario, to edit
    Show {
        /// A name from `tbbs list`
        name: String,
        #[command(flatten)]
        choice: corpus::Choice,
    },
    /// Tell one run round by round, both worlds side by side
    Explain(explain::Args),
    /// List what a scenario's corrupt parties send if they behave
    Messages(messages::Args),
    /// Print the scenario format's JSON Schema
    Schema,
    /// Look for attacks with random scenarios
    Search(search::Args),
    /// List the flaws that can be planted
    Flaws(corpus::Only),
    /// List the statements that scenarios can name
    Statements(corpus::Only),
    /// Write a folder with a scripted statement and its scenarios, to change into your own
    New(new::Args),
    /// List the exercises, start one, or mark answers
    Exercise(exercise::Args),
    /// Report the bytes, rounds and time of an honest run of a statement
    Measure(measure::Args),
    /// Verify one signature
    Verify(verify::Args),
    /// Generate keys and seeds with no trusted party, sign, and report the traffic
    Seedgen(seedgen::Args),
    /// Make a committee file and the identities for `party` or `triples`
    Committee(committee::Args),
    /// Be one party of a `seedgen` run, on this host
    Party(party::Args),
    /// Make authenticated triples for two parties of MP-SPDZ
    Triples(triples::Args),
    /// Learn which of your serial numbers are on a private revocation list
    #[command(subcommand)]
    Nisc(nisc::Command),
    /// Make keys, sign and verify with the one-way function of alternating moduli, for study
    #[command(subcommand)]
    Owf(owf::Command),
    /// Measure this machine
    #[command(subcommand)]
    Bench(bench::Command),
}

/// clap quotes a value that it refuses, so its error is made from arguments that are spelt out.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let arguments = std::env::args_os().map(|argument| plain(&argument.to_string_lossy()));
        Cli::try_parse_from(arguments).err().unwrap_or(error).exit()
    })
}

impl Catalogue {
    /// Runs the `tbbs` command line on the process's arguments, with these statements.
    pub fn main(&self) -> ExitCode {
        main(self)
    }
}

fn main(catalogue: &Catalogue) -> ExitCode {
    let Cli {
        command,
        json,
        threads,
    } = parse();
    signals::listen();
    if matches!(
        command,
        Command::Run(_) | Command::Explain(_) | Command::Search(_) | Command::Exercise(_)
    ) {
        memo::turn_on();
    }
    let threads = threads
        .or(matches!(&command, Command::Bench(bench) if bench.times_one_party()).then_some(1));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0).into())
        .build_global()
        .map_err(usage);
    let status = pool.and_then(|()| match command {
        Command::Run(args) => run::main(catalogue, args, json),
        Command::List(choice) => corpus::list(catalogue, &choice, json),
        Command::Show { name, choice } => corpus::show(&name, &choice),
        Command::Explain(args) => explain::main(catalogue, args, json),
        Command::Messages(args) => messages::main(catalogue, args, json),
        Command::Schema => corpus::schema(catalogue),
        Command::Search(args) => search::main(catalogue, args, json),
        Command::Flaws(only) => corpus::flaws(catalogue, &only, json),
        Command::Statements(only) => corpus::statements(catalogue, &only, json),
        Command::New(args) => new::main(args, json),
        Command::Exercise(args) => exercise::main(catalogue, args, json),
        Command::Measure(args) => measure::main(catalogue, args, json),
        Command::Verify(args) => verify::main(args, json),
        Command::Seedgen(args) => seedgen::main(args, json),
        Command::Committee(args) => committee::main(args, json),
        Command::Party(args) => party::main(args, json),
        Command::Triples(args) => triples::main(args, json),
        Command::Nisc(command) => nisc::main(command, json),
        Command::Owf(command) => owf::main(command, json),
        Command::Bench(command) => bench::main(command, json),
    });
    ExitCode::from(match status.unwrap_or_else(Stop::report) {
        Status::Good => 0,
        Status::Failed => 1,
        Status::Usage => 2,
        Status::Outside => 3,
    })
}
