//! `tbbs triples`.

use super::{
    options::{NoiseFlags, provenance},
    output::{print, print_json},
    progress::Progress,
    status::{Status, Stop, tell, usage},
    units,
};
use crate::{
    bench::triples::{Measurement, Run},
    crypto::pcg::Preset,
    protocols::{
        seedgen::checks::CONFIRM,
        triples::{Batch, Extras, Order},
    },
    runtime::{
        network::Network,
        process::peak_memory,
        tcp::{
            Tcp,
            roster::{Identity, Roster},
        },
        triples::{
            self, Error, Exchange,
            files::{Destination, Format},
        },
    },
    sim::terms::name_of,
    statements::bbs::terms::Engine,
    uc::{Limits, PartyId, Tape},
};
use itertools::{Itertools, chain};
use serde_json::json;
use std::{
    io,
    net::IpAddr,
    path::{Path, PathBuf},
    sync::mpsc,
    time::{Duration, Instant},
};

#[derive(clap::Args)]
pub struct Args {
    /// N, such as 65536 or 2^16. A slot gives a triple, a bit or an inverse
    #[arg(long, default_value = "2^16", value_parser = units::slots)]
    slots: u64,
    /// Where to make the folder of secret files; nothing is overwritten
    #[arg(long, value_name = "DIR", required_unless_present = "estimate_only")]
    out: Option<PathBuf>,
    /// Masks for each party's inputs [with no COUNT: N/16]
    #[arg(long, value_name = "COUNT", value_parser = units::slots)]
    masks: Option<Option<u64>>,
    /// Random bits, for comparisons and fixed-point numbers [with no COUNT: N/16]
    #[arg(long, value_name = "COUNT", value_parser = units::slots)]
    bits: Option<Option<u64>>,
    /// Random values with their inverses [with no COUNT: N/16]
    #[arg(long, value_name = "COUNT", value_parser = units::slots)]
    inverses: Option<Option<u64>>,
    /// Whose files to write
    #[arg(long, default_value = "mp-spdz")]
    format: Format,
    #[command(flatten)]
    noise: NoiseFlags,
    /// Only 2 is possible
    #[arg(long, default_value_t = 2)]
    parties: u64,
    /// Only native is possible
    #[arg(long, default_value = "native", hide_possible_values = true)]
    engine: Engine,
    /// Be one party, over TCP, with this file from `tbbs committee` [default: both parties, in this process]
    #[arg(long, value_name = "FILE", requires = "identity")]
    committee: Option<PathBuf>,
    /// This party's identity from `tbbs committee`
    #[arg(long, value_name = "FILE", requires = "committee")]
    identity: Option<PathBuf>,
    /// The address to listen on; the port is the committee file's
    #[arg(
        long,
        value_name = "IP",
        default_value = "127.0.0.1",
        requires = "committee"
    )]
    listen: IpAddr,
    /// Seconds to wait for each answer [default: 60, plus the estimated time]
    #[arg(long, value_name = "SECONDS", value_parser = units::seconds, requires = "committee")]
    timeout: Option<Duration>,
    /// Run nothing, and give the bytes, the rounds, the time and the memory
    #[arg(long)]
    estimate_only: bool,
    /// Also predict the wait on a link with this delay one way, such as 50ms
    #[arg(long, value_parser = units::latency)]
    latency: Option<Duration>,
    /// Likewise for this rate in each direction, such as 100Mbit
    #[arg(long, value_parser = units::bandwidth)]
    bandwidth: Option<f64>,
}

impl Args {
    /// Each flag with its count.
    fn extras(&self) -> [(&'static str, u64); 3] {
        [
            ("--masks", self.masks),
            ("--bits", self.bits),
            ("--inverses", self.inverses),
        ]
        .map(|(name, flag)| {
            (
                name,
                flag.map_or(0, |count| count.unwrap_or(self.slots.div_ceil(16))),
            )
        })
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Refused(_) => Status::Usage,
            Error::Aborted(_) => Status::Failed,
            Error::Io(_) => Status::Outside,
        };
        Self(status, error.to_string())
    }
}

pub fn main(args: Args, as_json: bool) -> Result<Status, Stop> {
    let order = order(&args)?;
    let member = args.committee.as_deref().zip(args.identity.as_deref());
    let (transport, hosted) = if member.is_some() {
        ("tcp", 1)
    } else {
        ("simulation", 2)
    };
    let estimate = order.estimate(hosted);
    let network = Network {
        latency: args.latency,
        bits_per_second: args.bandwidth,
    };
    let mut run = Run::estimated(&order, args.format, transport, network, provenance());

    if let Some(out) = args.out.as_deref().filter(|_| !args.estimate_only) {
        estimate.within(Limits::MEASUREMENT).map_err(usage)?;
        let member = member.map(read_member).transpose()?;
        let destination = Destination::claim(out, args.format).map_err(usage)?;
        let made = match member {
            Some(member) => vec![over_tcp(
                &args,
                &order,
                member,
                run.predicted_bytes as usize,
            )?],
            None => in_this_process(&order)?,
        };
        run = run.measured(save(&destination, made)?);
    } else {
        tell(&format!("estimate: {estimate}"));
    }
    match as_json {
        true => print_json(&json!({ "version": 1, "runs": [run] }))?,
        false => print(&run.text())?,
    }
    Ok(Status::Good)
}

fn require_two(parties: u64) -> Result<(), Stop> {
    (parties == 2).then_some(()).ok_or_else(|| {
        usage(format_args!(
            "triples need exactly two parties, not {parties}: with more, the MAC of a product has three owners, and a DPF serves only two"
        ))
    })
}

fn order(args: &Args) -> Result<Order, Stop> {
    require_two(args.parties)?;
    if args.engine != Engine::Native {
        return Err(usage(format_args!(
            "the `{}` engine makes no triples; use `native`",
            name_of(&args.engine)
        )));
    }
    Order::check_slots(args.slots).map_err(usage)?;
    let pcg = args.noise.params(Preset::Regular, args.slots)?;
    let [masks, bits, inverses] = args.extras().map(|(_, count)| count);
    Order::new(
        pcg,
        Extras {
            masks,
            bits,
            inverses,
        },
    )
    .map_err(usage)?;

    let spare = args.format.spare_records();
    let [masks, bits, inverses] =
        [masks, bits, inverses].map(|count| count + spare * u64::from(count > 0));
    Order::new(pcg, Extras { masks, bits, inverses }).map_err(|cause| {
        usage(format_args!("with the {spare} spare records that MP-SPDZ needs of each kind, {cause}; use more slots"))
    })
}

/// One party's batch, and what it has cost.
struct Made {
    me: PartyId,
    batch: Batch,
    bytes: u64,
    rounds: u64,
    generation: Duration,
    expansion: Duration,
}

fn take_part(
    order: &Order,
    me: PartyId,
    progress: &Progress,
    exchange: &mut Exchange<'_>,
) -> Result<Made, Error> {
    let start = Instant::now();
    let (mut bytes, mut rounds, mut generation) = (0, 0, Duration::ZERO);
    let batch = triples::run(order, me, &mut |packet| {
        let tag = packet.tag;
        bytes += packet.content.bytes.len() as u64;
        rounds += 1;
        let answer = exchange(packet);
        if tag == CONFIRM {
            generation = start.elapsed();
            progress.bar.set_message("(expanding the seeds)");
        } else {
            progress.bar.set_message(format!("(after {tag})"));
        }
        answer
    })?;
    Ok(Made {
        me,
        batch,
        bytes,
        rounds,
        generation,
        expansion: start.elapsed() - generation,
    })
}

fn in_this_process(order: &Order) -> Result<Vec<Made>, Error> {
    let progress = &Progress::start(None, order.estimate(2));
    let ((to_2, from_1), (to_1, from_2)) = (mpsc::channel(), mpsc::channel());
    std::thread::scope(|scope| {
        let parties = (1..)
            .filter_map(PartyId::new)
            .zip([(to_2, from_2), (to_1, from_1)]);
        let running = parties.map(|(me, (outbox, inbox))| {
            scope.spawn(move || {
                take_part(order, me, progress, &mut |packet| {
                    outbox
                        .send(packet.content.bytes)
                        .map_err(io::Error::other)?;
                    inbox.recv().map_err(io::Error::other)
                })
            })
        });
        let join =
            |party: std::thread::ScopedJoinHandle<'_, _>| party.join().expect("no party panics");
        running.collect_vec().into_iter().map(join).collect()
    })
}

fn read_member((committee, identity): (&Path, &Path)) -> Result<(Roster, Identity), Stop> {
    let roster = Roster::read(committee)
        .map_err(|error| usage(format_args!("not a committee file: {error}")))?;
    require_two(roster.committee.size() as u64)?;
    let identity = roster.identity(identity).map_err(usage)?;
    Ok((roster, identity))
}

fn over_tcp(
    args: &Args,
    order: &Order,
    (roster, identity): (Roster, Identity),
    largest: usize,
) -> Result<Made, Stop> {
    let (me, estimate) = (identity.me, order.estimate(1));
    let limit = args
        .timeout
        .unwrap_or(Duration::from_secs(60 + estimate.duration().as_secs()));
    let notify = |news: String| tell(&format!("{me}: {news}"));
    notify(format!(
        "waiting up to {} s for its peer",
        limit.as_secs_f64()
    ));
    let mut tcp = Tcp::connect(roster, &identity, args.listen, limit, &notify)?;
    notify("connected to its peer".into());

    // The flags come first, so that a difference is named as the user has typed it.
    let flags = [
        ("protocol version", json!("triples")),
        ("--format", json!(args.format)),
    ];
    let extras = args.extras().map(|(flag, count)| (flag, json!(count)));
    let settings = triples::settings(order).map(|(name, value)| (name, json!(value)));
    let parameters = chain!(flags, extras, settings).map(|(name, value)| (name.into(), value));
    let run = || {
        tcp.agree(parameters.collect(), &Tape::from_os()?)?;
        let exchange = &mut |packet| tcp.exchange(packet, largest).map_err(io::Error::other);
        Ok(take_part(
            order,
            me,
            &Progress::start(None, estimate),
            exchange,
        )?)
    };
    let result: Result<Made, Stop> = run();
    tcp.close(
        result
            .as_ref()
            .err()
            .and_then(|Stop(_, cause)| cause.lines().next()),
    );
    result
}

fn save(destination: &Destination, parties: Vec<Made>) -> Result<Measurement, Stop> {
    let longest = |time: fn(&Made) -> Duration| {
        parties
            .iter()
            .map(time)
            .max()
            .unwrap_or_default()
            .as_secs_f64()
    };
    let folder = destination.folder.display().to_string();
    let start = Instant::now();
    let written = destination.write(parties.iter().map(|made| &made.batch));
    written.map_err(|error| usage(format_args!("cannot write {folder}: {error}")))?;
    Ok(Measurement {
        folder,
        bytes_sent: parties
            .iter()
            .map(|made| (made.me.number(), made.bytes))
            .collect(),
        rounds: parties[0].rounds,
        seconds_generation: longest(|made| made.generation),
        seconds_expansion: longest(|made| made.expansion),
        seconds_writing: start.elapsed().as_secs_f64(),
        peak_memory_bytes: peak_memory().map(|peak| [peak.own, peak.child]),
    })
}
