//! `tbbs nisc`.

use super::{
    output::{print, print_json},
    status::{Status, Stop, tell, usage},
    units,
};
use crate::{
    crypto::silent::Params,
    input::Text,
    report::text::{bytes, plain},
    runtime::revocation::{self, Finished},
    uc::Tape,
};
use itertools::Itertools;
use serde_json::json;
use std::path::{Path, PathBuf};
use zeroize::Zeroizing;

/// Enough for every serial number of the largest universe.
const MAX_LIST_MIB: usize = 256;

#[derive(clap::Subcommand)]
pub enum Command {
    /// As the holder, ask which of your serial numbers are revoked
    Request {
        /// Your serial numbers, one to a line
        #[arg(long, value_name = "FILE")]
        serials: PathBuf,
        /// Serial numbers go from 0 to below this, which is at most 2^24
        #[arg(long, default_value = "2^20", value_parser = universe)]
        universe: usize,
        /// Where to keep your secrets until the reply comes
        #[arg(long, value_name = "FILE")]
        state: PathBuf,
        /// The request, for the issuer
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// As the issuer, answer a request. The holder may have asked about every serial number
    Reply {
        /// The holder's request
        request: PathBuf,
        /// The revoked serial numbers, one to a line
        #[arg(long, value_name = "FILE")]
        revoked: PathBuf,
        /// The reply, for the holder
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// As the holder, read the reply. This destroys the state
    Finish {
        /// The issuer's reply
        reply: PathBuf,
        /// The state from `request`
        #[arg(long, value_name = "FILE")]
        state: PathBuf,
    },
}

fn universe(text: &str) -> Result<usize, String> {
    let count = usize::try_from(units::slots(text)?).ok();
    count
        .filter(|count| (1..=Params::MOST).contains(count))
        .ok_or("it must be from 1 to 2^24".into())
}

/// A list of serial numbers.
struct Listed {
    /// For each number of the universe.
    bits: Zeroizing<Vec<bool>>,
    /// The lines whose numbers are beyond it.
    beyond: Vec<usize>,
}

impl Listed {
    fn read(path: &Path, universe: usize) -> Result<Self, Stop> {
        let Text { origin, content } = Text::read(path, MAX_LIST_MIB)
            .map_err(|error| usage(format_args!("not a list of serial numbers: {error}")))?;
        let mut listed = Self {
            bits: Zeroizing::new(vec![false; universe]),
            beyond: Vec::new(),
        };
        for (line, text) in (1..).zip(content.lines()) {
            let entry = text.split('#').next().unwrap_or_default().trim();
            if !entry.chars().all(|digit| digit.is_ascii_digit()) {
                return Err(usage(format_args!(
                    "{origin}: line {line} must have one serial number in decimal digits, not `{:.40}`",
                    entry.escape_default().to_string()
                )));
            }
            match entry
                .parse()
                .ok()
                .and_then(|serial: usize| listed.bits.get_mut(serial))
            {
                Some(bit) => *bit = true,
                None => listed.beyond.extend((!entry.is_empty()).then_some(line)),
            }
        }
        Ok(listed)
    }
}

fn serials(bits: &[bool]) -> Vec<usize> {
    bits.iter().positions(|&bit| bit).collect()
}

pub fn main(command: Command, as_json: bool) -> Result<Status, Stop> {
    let written = |path: &Path, size: u64, bits: &[bool], next: &str| {
        let (name, listed, universe) =
            (path.display().to_string(), serials(bits).len(), bits.len());
        let text = format!(
            "Wrote {} ({}), from a list that has {listed} of the {universe} serial numbers.\n{next}\n",
            plain(&name),
            bytes(size)
        );
        (
            json!({ "version": 1, "file": name, "bytes": size, "universe": universe, "listed": listed }),
            text,
        )
    };
    let spends = matches!(command, Command::Finish { .. });
    let (json, text) = match command {
        Command::Request {
            serials,
            universe,
            state,
            out,
        } => {
            let held = Listed::read(&serials, universe)?;
            if let Some(line) = held.beyond.first() {
                return Err(usage(format_args!(
                    "{}: the serial number in line {line} is not below {universe}; --universe goes up to 2^24",
                    serials.display()
                )));
            }
            let size = revocation::request(
                &held.bits,
                &Zeroizing::new(Tape::from_os()?.bytes()),
                &state,
                &out,
            )
            .map_err(usage)?;
            written(
                &out,
                size,
                &held.bits,
                "Send it to the issuer. Keep the state secret, and make no copy of it.",
            )
        }
        Command::Reply {
            request,
            revoked,
            out,
        } => {
            let request = revocation::read_request(&request).map_err(usage)?;
            let Listed { bits, beyond } = Listed::read(&revoked, request.length())?;
            let size =
                revocation::reply(&request, &bits, &Tape::from_os()?, &out).map_err(usage)?;
            if !beyond.is_empty() {
                tell(&format!(
                    "note: the request cannot ask about {} of the revoked numbers, which are not below {}",
                    beyond.len(),
                    bits.len()
                ));
            }
            written(&out, size, &bits, "Send it to the holder.")
        }
        Command::Finish { reply, state } => {
            let Finished { held, revoked } = revocation::finish(&reply, &state).map_err(usage)?;
            let cheated =
                "the reply fails its checks, so its sender has cheated; the request is spent";
            let revoked = serials(&revoked.ok_or(Stop(Status::Failed, cheated.into()))?);
            let (held, lines) = (
                serials(&held).len(),
                revoked.iter().map(|serial| format!("{serial}\n")).join(""),
            );
            let text = format!("# revoked: {} of {held}\n{lines}", revoked.len());
            (
                json!({ "version": 1, "held": held, "revoked": revoked }),
                text,
            )
        }
    };
    match if as_json {
        print_json(&json)
    } else {
        print(&text)
    } {
        Err(Stop(_, cause)) if spends => Err(usage(format_args!("{cause}; the request is spent"))),
        printed => printed.map(|()| Status::Good),
    }
}
