//! `tbbs bench`.

use super::{
    progress::Progress,
    salvage::{Shelf, salvaging},
    status::{Status, Stop, good_if, usage},
    sweep::{Lists, Outputs, Results, bounded, each},
    units,
};
use crate::{
    bench::{expansion::Expansion, online::Online, tables, tables::Record},
    crypto::{
        bbs::Suite,
        dpf::Kernel,
        pcg::{FieldKernel, Preset},
    },
    protocols::interfaces::Session,
    sim::terms::name_of,
    uc::{Estimate, Limits},
};
use itertools::iproduct;
use serde_json::json;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Time one party's PCG expansion, beside raw AES, and check the result
    Expand {
        #[command(flatten)]
        sweep: Sweep,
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
        sweep: Sweep,
    },
}

#[derive(clap::Args)]
#[command(
    after_help = "Each parameter takes a comma-separated list, and every combination is run."
)]
pub struct Sweep {
    /// N, such as 65536 or 2^16 [default: 2^14 for `expand`, 16 for `online`]
    #[arg(long, value_delimiter = ',', value_parser = units::slots)]
    slots: Vec<u64>,
    /// k; expansion does not depend on it
    #[arg(long, default_value = "1", value_delimiter = ',')]
    attributes: Vec<u64>,
    #[command(flatten)]
    lists: Lists,
    #[command(flatten)]
    outputs: Outputs,
}

/// One point's result.
struct Measured {
    record: Record,
    text: String,
}

impl Measured {
    fn new(session: &Session, measurement: impl serde::Serialize, text: String) -> Self {
        let Session {
            committee,
            suite,
            pcg,
            ..
        } = session;
        let setting = json!({
            "version": 1,
            "parties": committee.size(),
            "threshold": committee.threshold(),
            "scheme": suite.scheme(),
            "attributes": suite.attributes(),
            "pcg_security": pcg.security(),
            "security_bits": pcg.security_bits(),
        });
        let parts = [setting, json!(pcg), json!(measurement)];
        Self {
            record: parts
                .iter()
                .filter_map(|part| part.as_object().cloned())
                .flatten()
                .collect(),
            text: format!("{committee}, {}, {pcg}\n{text}", name_of(&suite.scheme())),
        }
    }
}

impl Sweep {
    /// Every point, checked before the first one runs.
    fn sessions(&self, preset: Preset, usual_slots: u64) -> Result<Vec<Session>, Stop> {
        let points = bounded(iproduct!(
            self.lists.pcgs()?,
            self.lists.committees()?,
            each(&self.slots),
            &self.attributes
        ))?;
        let mut sessions = Vec::new();
        for (flags, committee, slots, &attributes) in points {
            let suite = Suite::new(flags.scheme, attributes).map_err(usage)?;
            let pcg = flags.params(preset, slots.unwrap_or(usual_slots))?;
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
        as_json: bool,
        points: &[P],
        estimate: Estimate,
        measure: impl Fn(&P) -> Result<Measured, String> + Sync,
        svg: fn(&[Record]) -> String,
    ) -> Result<Status, Stop> {
        self.outputs.check(as_json, &[])?;
        let work = |shelf: &Shelf<Vec<Measured>>| {
            let progress = Progress::start(Some(points.len() as u64), estimate);
            for point in points {
                let measured = measure(point).map_err(usage)?;
                shelf.change(|finished| finished.push(measured));
                progress.bar.inc(1);
            }
            Ok(())
        };
        salvaging(work, |finished, extent| {
            if finished.is_empty() {
                return self.outputs.write_nothing(as_json, extent);
            }
            let (records, texts) = finished
                .into_iter()
                .map(|measured| (measured.record, measured.text))
                .unzip();
            let table = Table {
                records,
                texts,
                is_single: points.len() == 1,
                svg,
            };
            let checked = table.records.iter().all(|record| record["checked"] == true);
            self.outputs
                .write(as_json, &table, extent)
                .max(good_if(checked))
        })
    }
}

/// The whole committee expands its keys, for the check.
fn estimate(session: &Session) -> Estimate {
    Estimate::expansion(session, session.committee.size())
}

struct Table {
    records: Vec<Record>,
    texts: Vec<String>,
    is_single: bool,
    svg: fn(&[Record]) -> String,
}

impl Results for Table {
    fn text(&self) -> String {
        self.texts.join("\n")
    }

    fn json(&self) -> serde_json::Value {
        if self.is_single {
            json!(self.records[0])
        } else {
            json!({ "version": 1, "runs": self.records })
        }
    }

    fn csv(&self) -> String {
        tables::to_csv(&self.records)
    }

    fn svg(&self) -> String {
        (self.svg)(&self.records)
    }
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
        Command::Expand { sweep, aes, field } => {
            let points = bounded(iproduct!(
                sweep.sessions(Preset::Regular, 1 << 14)?,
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
                )?;
                let measurement = expansion.preferring(*field).measure();
                Ok(Measured::new(
                    session,
                    &measurement,
                    tables::expansion_text(&measurement),
                ))
            };
            let total = points.iter().map(|(session, ..)| estimate(session)).sum();
            sweep.run(as_json, &points, total, measure, tables::expansion_svg)
        }
        Command::Online { sweep } => {
            let measure = |session: &Session| {
                let (parties, threshold) = size(session);
                let attributes = session.suite.attributes() as u64;
                let measurement = Online::new(
                    parties,
                    threshold,
                    session.suite.scheme(),
                    attributes,
                    session.pcg,
                )?
                .measure();
                Ok(Measured::new(
                    session,
                    &measurement,
                    tables::online_text(&measurement, attributes),
                ))
            };
            let points = sweep.sessions(Preset::Toy, 16)?;
            sweep.run(
                as_json,
                &points,
                points.iter().map(estimate).sum(),
                measure,
                tables::online_svg,
            )
        }
    }
}
