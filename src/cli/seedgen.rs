//! `tbbs seedgen`.

use super::{
    lists::{self, Lists, bounded, each},
    local::run_over_tcp,
    measured_run::{DEFAULT_ATTRIBUTE, measure},
    options::{self, ProgramFlags},
    status::{Status, Stop, tell, usage},
    sweep::{self, Outputs, Sweep},
    units::{self, Numbers, flat},
};
use crate::{
    bench::{
        record::Record,
        seedgen::{Document, Figure, Interactive, Run, Setting},
    },
    crypto::{
        bbs::Suite,
        pcg::{PcgParams, Preset},
    },
    input::Text,
    protocols::{
        interfaces::{Session, Tables},
        seedgen::{Backend, MpcProtocol, OtProtocol},
    },
    report::text::bytes,
    runtime::{
        ceremony::{Ceremony, Nobody},
        mp_spdz::{self, Machinery, Programs},
        network::Network,
    },
    sim::terms::{Object, members, name_of},
    statements::bbs::terms::Engine,
    uc::{Estimate, Limits, Tape},
};
use itertools::iproduct;
use std::{path::PathBuf, time::Duration};

const MAX_RESULT_MIB: usize = 256;
const MAX_ESTIMATED_SLOTS: u64 = 1 << 40;

#[derive(Clone, Copy, PartialEq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Transport {
    /// Every party in this process
    Simulation,
    /// One `tbbs party` process each, over TLS and through relays on loopback
    Tcp,
}

#[derive(clap::Args)]
#[command(
    after_help = lists::HELP
)]
pub struct Args {
    /// Who does the secure computation: native or mp-spdz
    #[arg(
        long,
        default_value = "native",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    engine: Vec<Engine>,
    /// MP-SPDZ's protocol [default: semi]
    #[arg(long, value_delimiter = ',')]
    protocol: Vec<MpcProtocol>,
    /// The native engine's OT [default: softspoken]
    #[arg(long, value_delimiter = ',')]
    ot: Vec<OtProtocol>,
    /// N, such as 65536 or 2^16; a power of two, except with --estimate-only
    #[arg(long, default_value = "2^16", value_delimiter = ',', value_parser = units::numbers)]
    slots: Vec<Numbers>,
    #[command(flatten)]
    lists: Lists,
    /// How the parties reach each other
    #[arg(long, default_value = "simulation", value_delimiter = ',')]
    transport: Vec<Transport>,
    /// Each link's delay one way, such as 50ms
    #[arg(long, value_delimiter = ',', value_parser = units::latency)]
    latency: Vec<Duration>,
    /// Each link's rate in each direction, such as 100Mbit
    #[arg(long, value_delimiter = ',', value_parser = units::bandwidth)]
    bandwidth: Vec<f64>,
    /// What a signer sends for one interactive signature, such as 53kB [default: that of bbs_plus::threshold]
    #[arg(long, value_name = "SIZE", value_delimiter = ',', value_parser = units::bytes)]
    interactive_bytes: Vec<u64>,
    /// Stop once the keys are checked, without expanding or signing
    #[arg(long)]
    no_expand: bool,
    /// Run nothing, and give the formulas, the sizes and what `native` would send
    #[arg(long)]
    estimate_only: bool,
    /// Run nothing, and report the runs in these earlier --json results together, on any --latency and --bandwidth
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["engine", "protocol", "ot", "slots", "Lists", "transport",  "no_expand", "estimate_only"])]
    from: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// What --svg draws
    #[arg(long, default_value = "traffic", requires = "svg")]
    figure: Figure,
    #[command(flatten)]
    programs: ProgramFlags,
}

/// One run of a sweep.
struct Point {
    setting: Setting,
    backend: Backend,
    transport: Transport,
    network: Network,
}

pub fn main(args: Args, as_json: bool) -> Result<Status, Stop> {
    if args.outputs.repeat.is_some() && (args.estimate_only || !args.from.is_empty()) {
        return Err(usage(
            "--repeat needs runs, and --estimate-only and --from make none",
        ));
    }
    let has_network = networks(&args)?[0].is_described();
    if args.estimate_only && matches!(args.figure, Figure::Time) && !has_network {
        return Err(usage(
            "an estimate has a time only with --latency or --bandwidth, so --figure time would be empty",
        ));
    }
    let points = if args.from.is_empty() {
        points(&args)?
    } else {
        Vec::new()
    };
    let estimates = points.iter().map(|point| estimate(&args, &point.setting));
    let measure = |point: &Point| {
        let mut run = run_point(&args, point)?;
        run.compare_with(vec![Interactive::bbs_plus(point.setting.committee)]);
        Ok(record(&args, run))
    };
    let sweep = Sweep {
        points: &points,
        estimate: estimates.sum::<Result<_, _>>()?,
        measure: &measure,
        saved: (
            saved(&args)?
                .into_iter()
                .map(|run| record(&args, run))
                .collect(),
            &args.from,
        ),
        layout: &args.figure,
        document: sweep::Document::List(Object::new()),
    };
    args.outputs.run(sweep, as_json)
}

fn record(args: &Args, mut run: Run) -> Record {
    let rival = |&size: &u64| Interactive {
        name: format!("signing with {}", bytes(size)),
        setup_bytes: 0,
        bytes_per_signature: size,
    };
    if !args.interactive_bytes.is_empty() {
        run.compare_with(args.interactive_bytes.iter().map(rival).collect());
    }
    members(run)
}

fn networks(args: &Args) -> Result<Vec<Network>, Stop> {
    let all = iproduct!(each(&args.latency), each(&args.bandwidth));
    bounded(all.map(|(latency, bits_per_second)| Network {
        latency,
        bits_per_second,
    }))
}

/// The runs of `--from`, on each network that the flags describe.
fn saved(args: &Args) -> Result<Vec<Run>, Stop> {
    let (networks, mut runs) = (networks(args)?, Vec::new());
    for path in &args.from {
        let document = Text::read(path, MAX_RESULT_MIB).and_then(|text| text.parse::<Document>());
        let document = document.map_err(|error| {
            usage(format_args!(
                "not a result of `tbbs seedgen --json`: {error}"
            ))
        })?;
        for run in document.runs {
            let remodelled: Option<Vec<Run>> = networks
                .iter()
                .map(|&network| run.remodelled(network))
                .collect();
            match (networks[0].is_described(), remodelled) {
                (true, Some(remodelled)) => runs.extend(remodelled),
                (true, None) => {
                    tell(&format!(
                        "note: a run in {} stays as it is; only a simulation of `native` that has its `rounds` can be moved to another network",
                        path.display()
                    ));
                    runs.push(run);
                }
                (false, _) => runs.push(run),
            }
        }
    }
    bounded(runs.into_iter())
}

/// Or the limit that the point would pass.
fn estimate(args: &Args, setting: &Setting) -> Result<Estimate, Stop> {
    if args.estimate_only {
        return Ok(Estimate::default());
    }
    let session = session(setting)?;
    let signers = if args.no_expand {
        0
    } else {
        setting.committee.threshold()
    };
    (Estimate::generation(&session, setting.committee.size())
        + Estimate::expansion(&session, signers))
    .within(Limits::MEASUREMENT)
    .map_err(usage)
}

/// A list of protocols belongs to `mp-spdz` alone, and one of OTs to `native`, if that is among the engines.
fn backends(args: &Args) -> Result<Vec<Backend>, Stop> {
    let mut backends = Vec::new();
    for &engine in &args.engine {
        let is_apart = |owner| engine != owner && args.engine.contains(&owner);
        let protocols = each(if is_apart(Engine::MpSpdz) {
            &[]
        } else {
            &args.protocol
        });
        for (protocol, ot) in iproduct!(
            protocols,
            each(if is_apart(Engine::Native) {
                &[]
            } else {
                &args.ot
            })
        ) {
            backends.push(options::backend(engine, protocol, ot)?);
        }
    }
    Ok(backends)
}

/// Every point of the sweep, checked before the first one runs.
fn points(args: &Args) -> Result<Vec<Point>, Stop> {
    let mut settings = Vec::new();
    for (flags, committee, slots) in bounded(iproduct!(
        args.lists.pcgs()?,
        args.lists.committees()?,
        flat(&args.slots)
    ))? {
        let nearest = match slots {
            1..=MAX_ESTIMATED_SLOTS if args.estimate_only => {
                slots.next_power_of_two().min(PcgParams::MAX_SLOTS)
            }
            _ if args.estimate_only => {
                return Err(usage(format_args!(
                    "an estimate takes from 1 to 2^40 slots, not {slots}"
                )));
            }
            _ => slots,
        };
        let setting = Setting {
            committee,
            scheme: flags.scheme,
            slots,
            pcg: flags.noise.params(Preset::Regular, nearest)?,
        };
        estimate(args, &setting)?;
        settings.push(setting);
    }
    let all = iproduct!(backends(args)?, settings, &args.transport, networks(args)?);
    bounded(all.map(|(backend, setting, &transport, network)| Point {
        setting,
        backend,
        transport,
        network,
    }))
}

fn session(setting: &Setting) -> Result<Session, Stop> {
    Ok(Session::new(
        Tape::from_os()?.bytes(),
        setting.committee,
        Suite::new(setting.scheme, 1).map_err(usage)?,
        setting.pcg,
    ))
}

fn run_point(args: &Args, point: &Point) -> Result<Run, Stop> {
    let &Point {
        setting,
        backend,
        transport,
        network,
    } = point;
    let run = Run::estimated(&setting, backend, &name_of(&transport), network);
    if args.estimate_only {
        return Ok(run);
    }
    if transport == Transport::Tcp {
        return run_over_tcp(
            run,
            setting.committee,
            network,
            &args.programs,
            args.no_expand,
        );
    }
    let session = session(&setting)?;
    let all = session.committee.all();
    let mut programs = None;
    let mut machinery = None;
    if let Backend::MpSpdz(protocol) = backend {
        let compiled = args.programs.installation().compile(&session, protocol)?;
        let mut routes = mp_spdz::on_loopback(all)?;
        machinery = Some(Machinery {
            build: compiled.build.clone(),
            relays: mp_spdz::relayed(&mut routes, network, &[])?,
        });
        programs = Some(Programs::served(|| Ok((compiled, routes))));
    }
    let message = (!args.no_expand)
        .then(|| session.suite.message(&[DEFAULT_ATTRIBUTE.into()], &[]))
        .transpose()
        .map_err(usage)?;
    let ceremony = Ceremony::new(&Tables::new(&session), all, backend, programs, Nobody)?;
    measure(run, ceremony, &session, message, network, machinery)
}
