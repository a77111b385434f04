//! `tbbs committee`.

use super::{
    output::{print, print_json},
    status::{Status, Stop, usage},
};
use crate::{
    report::text::plain,
    runtime::tcp::roster::{FILE_NAME, Roster, identity_file, split_address},
    uc::Committee,
};
use std::{
    net::{IpAddr, Ipv4Addr},
    path::PathBuf,
};

#[derive(clap::Args)]
pub struct Args {
    /// Each party's host:port, party 1 first
    #[arg(value_name = "HOST:PORT", required = true)]
    addresses: Vec<String>,
    /// t [default: n]
    #[arg(long)]
    threshold: Option<u64>,
    /// The folder to write to; no file there is overwritten
    #[arg(long, value_name = "DIR", default_value = "committee")]
    out: PathBuf,
}

pub fn main(args: Args, as_json: bool) -> Result<Status, Stop> {
    let parties = args.addresses.len() as u64;
    let committee = Committee::new(parties, args.threshold.unwrap_or(parties)).map_err(usage)?;
    Roster::create(&args.out, committee, &args.addresses).map_err(usage)?;
    let path = |name: &str| args.out.join(name).display().to_string();
    let identities: Vec<String> = committee
        .all()
        .iter()
        .map(|party| path(&identity_file(party)))
        .collect();
    if as_json {
        print_json(&serde_json::json!({
            "version": 1,
            "committee": path(FILE_NAME),
            "identities": identities,
        }))?;
    } else {
        let command = |(identity, address): (&String, &String)| {
            let committee = path(FILE_NAME);
            let mut words = vec![
                "tbbs",
                "party",
                "--committee",
                &committee,
                "--identity",
                identity,
            ];
            let listen = interface(address).map(|ip| ip.to_string());
            words.extend(listen.iter().flat_map(|ip| ["--listen", ip]));
            format!("  {}\n", plain(&shell_words::join(words)))
        };
        let commands: String = identities
            .iter()
            .zip(&args.addresses)
            .map(command)
            .collect();
        let alternative = if parties == 2 {
            "`tbbs triples` takes the same flags.\n"
        } else {
            ""
        };
        print(&format!(
            "Made a {committee} committee. Give each host the committee file and its own identity alone, and run:\n{commands}{alternative}"
        ))?;
    }
    Ok(Status::Good)
}

/// Where a party must listen to be reached at `address`, unless that is where it listens anyway. A
/// host's name may stand for any of its interfaces.
fn interface(address: &str) -> Option<IpAddr> {
    let (host, _) = split_address(address).ok()?;
    let ip: IpAddr = host.parse().unwrap_or(Ipv4Addr::UNSPECIFIED.into());
    (host != "localhost" && ip != Ipv4Addr::LOCALHOST).then_some(ip)
}
