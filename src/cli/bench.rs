//! `tbbs bench`.

use super::{
    lists::{self, Lists, bounded, each},
    status::{Status, Stop, usage},
    sweep::{Document, Outputs, Sweep},
    units::{self, Numbers, flat},
};
use crate::{
    bench::{
        expansion::Expansion,
        layout::Layout,
        layouts,
        moduli::{self, Work},
        online::Online,
        record::Record,
        silent,
    },
    crypto::{
        bbs::Suite,
        dpf::Kernel,
        pcg::{FieldKernel, Preset},
        silent::{Params, Security},
    },
    protocols::interfaces::Session,
    sim::terms::{Object, members},
    uc::{Estimate, Fault, Limits, Tape},
};
use itertools::iproduct;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Time one party's PCG expansion, beside raw AES, and check the result
    Expand {
        #[command(flatten)]
        flags: Flags,
        /// The AES kernel: vaes-512, vaes-256, aes-ni or portable [default: the fastest here]
        #[arg(long, value_delimiter = ',')]
        aes: Vec<String>,
        /// The field kernel; `ifma` falls back to `blst` where it cannot run
        #[arg(long, default_value = "ifma", value_delimiter = ',')]
        field: Vec<FieldKernel>,
    },
    /// Time adapt, sign, reconstruct and verify, beside a bare pairing check
    Online {
        #[command(flatten)]
        flags: Flags,
        /// What --svg draws
        #[arg(long, default_value = "phases", requires = "svg")]
        figure: layouts::Online,
    },
    /// Time both parties of silent OT, without the 128 base OTs, and check every OT
    SilentOt {
        /// How many random OTs, at most 2^24
        #[arg(long, default_value = "2^21", value_delimiter = ',', value_parser = units::numbers)]
        transfers: Vec<Numbers>,
        /// Whom the protocol is built against
        #[arg(long, default_value = "passive,malicious", value_delimiter = ',')]
        security: Vec<Security>,
        /// A program that takes turns with ours. It gets the security and the number, and prints its seconds
        #[arg(long, value_name = "PROGRAM")]
        peer: Option<PathBuf>,
        #[command(flatten)]
        outputs: Outputs,
    },
    /// Time the weak PRF, the PRG and the OPRFs of alternating moduli
    Moduli {
        /// What to time
        #[arg(
            long,
            default_value = "wprf,prg,shared-wprf,oprf1,oprf2",
            value_delimiter = ','
        )]
        work: Vec<Work>,
        /// Another OPRF, which takes turns with ours. It gets a number of queries, and prints their seconds
        #[arg(long, value_name = "PROGRAM")]
        peer: Option<PathBuf>,
        #[command(flatten)]
        outputs: Outputs,
    },
}

impl Command {
    pub fn times_one_party(&self) -> bool {
        !matches!(self, Self::SilentOt { .. })
    }
}

#[derive(clap::Args)]
#[command(
    after_help = lists::HELP
)]
pub struct Flags {
    /// N, such as 65536 or 2^16 [default: 2^14 for `expand`, 16 for `online`]
    #[arg(long, value_delimiter = ',', value_parser = units::numbers)]
    slots: Vec<Numbers>,
    /// k; expansion does not depend on it
    #[arg(long, default_value = "1", value_delimiter = ',', value_parser = units::numbers)]
    attributes: Vec<Numbers>,
    #[command(flatten)]
    lists: Lists,
    #[command(flatten)]
    outputs: Outputs,
}

fn record(
    Session {
        committee,
        suite,
        pcg,
        ..
    }: &Session,
    measurement: impl serde::Serialize,
) -> Record {
    let setting = json!({
        "version": 1,
        "parties": committee.size(),
        "threshold": committee.threshold(),
        "scheme": suite.scheme(),
        "attributes": suite.attributes(),
        "pcg_security": pcg.security(),
        "security_bits": pcg.security_bits(),
    });
    [members(setting), members(pcg), members(measurement)]
        .into_iter()
        .flatten()
        .collect()
}

impl Flags {
    /// Every point, checked before the first one runs.
    fn sessions(&self, preset: Preset, usual_slots: u64) -> Result<Vec<Session>, Stop> {
        let points = bounded(iproduct!(
            self.lists.pcgs()?,
            self.lists.committees()?,
            each(&flat(&self.slots)),
            flat(&self.attributes)
        ))?;
        let mut sessions = Vec::new();
        for (flags, committee, slots, attributes) in points {
            let suite = Suite::new(flags.scheme, attributes).map_err(usage)?;
            let pcg = flags.noise.params(preset, slots.unwrap_or(usual_slots))?;
            let session = Session::new([0; 32], committee, suite, pcg);
            estimate(&session)
                .within(Limits::MEASUREMENT)
                .map_err(usage)?;
            sessions.push(session);
        }
        Ok(sessions)
    }

    fn run<P: Sync>(
        &self,
        points: &[P],
        estimate: Estimate,
        measure: &(dyn Fn(&P) -> Result<Record, Stop> + Sync),
        layout: &dyn Layout,
        as_json: bool,
    ) -> Result<Status, Stop> {
        let document = if points.len() == 1 {
            Document::Single
        } else {
            Document::List(Object::new())
        };
        self.outputs.run(
            Sweep {
                points,
                estimate,
                measure,
                saved: (Vec::new(), &[]),
                layout,
                document,
            },
            as_json,
        )
    }
}

/// The whole committee expands its keys, for the check.
fn estimate(session: &Session) -> Estimate {
    Estimate::expansion(session, session.committee.size())
}

fn kernels(names: &[String]) -> Result<Vec<Kernel>, Stop> {
    let available = Kernel::available();
    let find = |name: &String| {
        let names: Vec<_> = available.iter().map(Kernel::name).collect();
        let found = available.iter().find(|kernel| kernel.name() == name);
        found.copied().ok_or_else(|| {
            usage(format_args!(
                "--aes: this processor has {}",
                names.join(", ")
            ))
        })
    };
    if names.is_empty() {
        Ok(vec![Kernel::best()])
    } else {
        names.iter().map(find).collect()
    }
}

pub fn main(command: Command, as_json: bool) -> Result<Status, Stop> {
    let size = |session: &Session| {
        (
            session.committee.size() as u64,
            session.committee.threshold() as u64,
        )
    };
    match command {
        Command::SilentOt {
            transfers,
            security,
            peer,
            outputs,
        } => silent_ot(
            &flat(&transfers),
            &security,
            peer.as_deref(),
            &outputs,
            as_json,
        ),
        Command::Moduli {
            work,
            peer,
            outputs,
        } => moduli(&work, peer.as_deref(), &outputs, as_json),
        Command::Expand { flags, aes, field } => {
            let points = bounded(iproduct!(
                flags.sessions(Preset::Regular, 1 << 14)?,
                kernels(&aes)?,
                field
            ))?;
            let measure = |(session, kernel, field): &(Session, Kernel, FieldKernel)| {
                let (parties, threshold) = size(session);
                let expansion = Expansion::new(
                    parties,
                    threshold,
                    session.suite.scheme(),
                    session.pcg,
                    *kernel,
                );
                Ok(record(
                    session,
                    expansion.map_err(usage)?.preferring(*field).measure(),
                ))
            };
            let total = points.iter().map(|(session, ..)| estimate(session)).sum();
            flags.run(&points, total, &measure, &layouts::Expansion, as_json)
        }
        Command::Online { flags, figure } => {
            let measure = |session: &Session| {
                let ((parties, threshold), attributes) =
                    (size(session), session.suite.attributes() as u64);
                let online = Online::new(
                    parties,
                    threshold,
                    session.suite.scheme(),
                    attributes,
                    session.pcg,
                );
                Ok(record(session, online.map_err(usage)?.measure()))
            };
            let points = flags.sessions(Preset::Toy, 16)?;
            flags.run(
                &points,
                points.iter().map(estimate).sum(),
                &measure,
                &figure,
                as_json,
            )
        }
    }
}

fn silent_ot(
    transfers: &[u64],
    security: &[Security],
    peer: Option<&Path>,
    outputs: &Outputs,
    as_json: bool,
) -> Result<Status, Stop> {
    if let Some(count) = transfers
        .iter()
        .find(|count| !(1..=Params::MOST as u64).contains(count))
    {
        return Err(usage(format_args!(
            "--transfers must be from 1 to 2^24, not {count}"
        )));
    }
    let measure = |&(count, security): &(u64, Security)| {
        let seconds_peer = peer
            .map(|peer| seconds_of(peer, &[security.to_string(), count.to_string()]))
            .transpose()?;
        let mut record = members(silent::time(
            count as usize,
            security,
            seconds_peer,
            &Tape::from_os()?,
        ));
        silent::Timings.settle(&mut record);
        Ok(record)
    };
    let sweep = Sweep {
        points: &bounded(iproduct!(
            transfers.iter().copied(),
            security.iter().copied()
        ))?,
        estimate: Estimate::default(),
        measure: &measure,
        saved: (Vec::new(), &[]),
        layout: &silent::Timings,
        document: Document::List(Object::new()),
    };
    outputs.run(sweep, as_json)
}

fn moduli(
    points: &[Work],
    peer: Option<&Path>,
    outputs: &Outputs,
    as_json: bool,
) -> Result<Status, Stop> {
    let measure = |&work: &Work| {
        let peer = peer.filter(|_| matches!(work, Work::Oprf1 | Work::Oprf2));
        let seconds = peer
            .map(|peer| seconds_of(peer, &[moduli::RUNS.to_string()]))
            .transpose()?;
        let ns_peer = seconds.map(|seconds| 1e9 * seconds / moduli::RUNS as f64);
        let mut record = members(moduli::time(work, ns_peer, &Tape::from_os()?));
        moduli::Timings.settle(&mut record);
        Ok(record)
    };
    let sweep = Sweep {
        points,
        estimate: Estimate::default(),
        measure: &measure,
        saved: (Vec::new(), &[]),
        layout: &moduli::Timings,
        document: Document::List(Object::new()),
    };
    outputs.run(sweep, as_json)
}

fn seconds_of(peer: &Path, arguments: &[String]) -> Result<f64, Fault> {
    let failed = |cause: String| Fault(format!("the peer {} {cause}", peer.display()));
    let mut command = std::process::Command::new(peer);
    command
        .args(arguments)
        .stderr(std::process::Stdio::inherit());
    let output = command
        .output()
        .map_err(|error| failed(format!("cannot be started: {error}")))?;
    let seconds = String::from_utf8_lossy(&output.stdout).trim().parse().ok();
    seconds
        .filter(|_| output.status.success())
        .ok_or_else(|| failed(format!("has printed no seconds ({})", output.status)))
}
