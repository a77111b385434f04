//! `tbbs party`.

use super::{
    measured_run::{DEFAULT_ATTRIBUTE, measure},
    options::{self, PcgFlags, ProgramFlags},
    output::{print, print_json},
    progress::Progress,
    status::{Status, Stop, good_if, tell, usage},
    units,
};
use crate::{
    bench::seedgen::{Document, Run},
    crypto::{
        bbs::{Attribute, Message, Suite},
        codec::in_hex,
        pcg::Preset,
    },
    protocols::{
        interfaces::{Session, Tables},
        seedgen::{self, Backend, MpcProtocol, OtProtocol},
    },
    runtime::{
        ceremony::Ceremony,
        mp_spdz::{self, Machinery, Programs},
        network::Network,
        signals,
        tcp::{Exposure, Tcp, roster::Roster},
    },
    statements::bbs::terms::Engine,
    uc::{Estimate, Limits, Tape},
};
use serde_json::{Map, Value, json};
use std::{net::IpAddr, path::PathBuf, time::Duration};

#[derive(clap::Args)]
pub struct Args {
    /// The committee file from `tbbs committee`
    #[arg(long, value_name = "FILE")]
    committee: PathBuf,
    /// This party's identity from `tbbs committee`
    #[arg(long, value_name = "FILE")]
    identity: PathBuf,
    /// The address to listen on; the port is the committee file's
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    listen: IpAddr,
    /// Who does the secure computation: native or mp-spdz
    #[arg(long, default_value = "native", hide_possible_values = true)]
    engine: Engine,
    /// MP-SPDZ's protocol [default: semi]
    #[arg(long)]
    protocol: Option<MpcProtocol>,
    /// The native engine's OT [default: softspoken]
    #[arg(long)]
    ot: Option<OtProtocol>,
    /// N, such as 65536 or 2^16
    #[arg(long, default_value = "2^16", value_parser = units::slots)]
    slots: u64,
    #[command(flatten)]
    pcg: PcgFlags,
    /// An attribute for the first t parties to sign; repeat it for more
    #[arg(long, value_name = "TEXT", default_value = DEFAULT_ATTRIBUTE)]
    attribute: Vec<String>,
    /// Stop once the keys are checked, without expanding or signing
    #[arg(long)]
    no_expand: bool,
    /// The first of the n − 1 ports that MP-SPDZ is to listen on [default: any free ones]
    #[arg(long, value_name = "PORT", value_parser = clap::value_parser!(u16).range(1..))]
    mp_spdz_port: Option<u16>,
    /// For `seedgen`: put relays before MP-SPDZ's machines, and model this network
    #[arg(long, hide = true)]
    relay: bool,
    #[arg(long, hide = true, value_parser = units::latency)]
    latency: Option<Duration>,
    #[arg(long, hide = true, value_parser = units::bandwidth)]
    bandwidth: Option<f64>,
    #[command(flatten)]
    programs: ProgramFlags,
}

pub fn main(args: Args, as_json: bool) -> Result<Status, Stop> {
    let roster = Roster::read(&args.committee)
        .map_err(|error| usage(format_args!("not a committee file: {error}")))?;
    let identity = roster.identity(&args.identity).map_err(usage)?;
    let me = identity.me;
    let backend = options::backend(args.engine, args.protocol, args.ot)?;

    let suite = Suite::new(args.pcg.scheme, args.attribute.len() as u64).map_err(usage)?;
    let attributes: Vec<_> = args
        .attribute
        .iter()
        .cloned()
        .map(Attribute::Text)
        .collect();
    let message = suite.message(&attributes, &[]).map_err(usage)?;
    let message = (!args.no_expand).then_some(message);
    let mut session = Session::new(
        [0; 32],
        roster.committee,
        suite,
        args.pcg.noise.params(Preset::Regular, args.slots)?,
    );
    let estimate = Estimate::generation(&session, 1)
        + Estimate::expansion(&session, usize::from(!args.no_expand));
    estimate.within(Limits::MEASUREMENT).map_err(usage)?;

    let installation = args.programs.installation();
    let compiled = match backend {
        Backend::MpSpdz(protocol) => Some(installation.compile(&session, protocol)?),
        _ => None,
    };
    let limit = match backend {
        Backend::MpSpdz(_) => installation.timeout,
        _ => args.programs.timeout.unwrap_or(Duration::from_secs(60)),
    };
    let network = Network {
        latency: args.latency,
        bits_per_second: args.bandwidth,
    };
    let run = Run::estimated(&(&session).into(), backend, "tcp", network);
    let parameters = parameters(&run, &session, message.as_ref());

    let notify = |news: String| tell(&format!("{me}: {news}"));
    let mut tcp = Tcp::connect(roster, &identity, args.listen, limit, &notify)?;
    notify("connected to every peer".into());
    let exposure = Exposure::default();
    let at_a_signal = exposure.clone();
    signals::defer_to(move |interrupt| {
        at_a_signal.warning().into_iter().for_each(tell);
        interrupt.exit()
    });
    let take_part = || {
        let _progress = Progress::start(None, estimate);
        session.id = tcp.agree(parameters, &Tape::from_os()?)?;
        let mut programs = None;
        let mut machinery = None;
        if let Some(compiled) = compiled {
            let mut routes = tcp.arrange(args.mp_spdz_port)?;
            let relays = args
                .relay
                .then(|| mp_spdz::relayed(&mut routes, network, &[]))
                .transpose()?;
            machinery = Some(Machinery {
                build: compiled.build.clone(),
                relays: relays.unwrap_or_default(),
            });
            programs = Some(Programs::served(|| Ok((compiled, routes))));
        }
        let peers = tcp.peers(seedgen::largest_message(&session), &exposure);
        let ceremony = Ceremony::new(&Tables::new(&session), me.into(), backend, programs, peers)?;
        measure(run, ceremony, &session, message, network, machinery)
    };
    let result = take_part();

    // Later lines quote MP-SPDZ's standard error, which may quote its secret input.
    let notice = result
        .as_ref()
        .err()
        .and_then(|Stop(_, cause)| cause.lines().next());
    tcp.close(notice);
    match (result, exposure.warning()) {
        // Exit status 3 would invite a retry.
        (Err(Stop(_, cause)), Some(warning)) => {
            Err(Stop(Status::Failed, format!("{cause}\n{warning}")))
        }
        (result, _) => report(result?, as_json),
    }
}

/// What every party must have been started with.
fn parameters(run: &Run, session: &Session, message: Option<&Message>) -> Map<String, Value> {
    let digest = |message: &Message| {
        let oracle =
            (message.scalars.iter()).fold(session.oracle("message"), |oracle, m| oracle.with(m));
        in_hex(&oracle.digest())
    };
    let parameters = [
        ("protocol version", json!(3)),
        ("engine", json!(run.backend_name())),
        ("threshold", json!(run.threshold)),
        ("scheme", json!(run.scheme)),
        ("preset", json!(run.preset)),
        ("number of slots", json!(run.slots)),
        ("c", json!(run.c)),
        ("tau", json!(run.tau)),
        ("--no-expand", json!(message.is_none())),
        ("digest of --attribute", json!(message.map(digest))),
    ];
    parameters
        .into_iter()
        .map(|(name, value)| (name.into(), value))
        .collect()
}

fn report(mut run: Run, as_json: bool) -> Result<Status, Stop> {
    run.provenance = Some(options::provenance());
    let status = good_if(run.signature_valid != Some(false));
    if as_json {
        print_json(&Document {
            version: 1,
            runs: vec![run],
        })?;
        return Ok(status);
    }
    print(&run.text())?;
    if let Some(signed) = &run.signed {
        print(&format!(
            "public key: {}\nsignature: {}\n",
            signed.public_key, signed.signature
        ))?;
    }
    Ok(status)
}
