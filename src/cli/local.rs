//! `tbbs seedgen --transport tcp`: a committee of processes on this host, with a relay for each pair.

use super::{options::ProgramFlags, output::words, status::Stop};
use crate::{
    bench::seedgen::{Document, Run},
    runtime::{
        mp_spdz::free_ports,
        network::Network,
        process::{Program, Scratch, outputs},
        relay::Relay,
        relays::Relays,
        tcp::roster::{Roster, identity_file},
    },
    sim::terms::name_of,
    uc::{Committee, Doing, Fault, PartyId},
};

/// Starts one `tbbs party` for each member, with `run`'s parameters, and merges their reports into it.
pub fn run_over_tcp(
    mut run: Run,
    committee: Committee,
    network: Network,
    programs: &ProgramFlags,
    no_expand: bool,
) -> Result<Run, Stop> {
    let scratch = Scratch::new()?;
    let all = committee.all();
    let addresses: Vec<String> = free_ports(committee.size())?
        .iter()
        .map(|port| format!("127.0.0.1:{port}"))
        .collect();
    Roster::create(scratch.path(), committee, &addresses).map_err(Fault)?;
    let mut relays = Relays::default();
    for pair @ [low, _] in all.pairs() {
        relays.0.insert(
            pair,
            Relay::open(addresses[low.index()].clone(), network, Vec::new())?,
        );
    }

    let flags = flags(&run, network);
    let start = |me: PartyId| {
        // Its own committee file has a relay's address for each party that it dials.
        let address = |peer: PartyId| {
            relays
                .0
                .get(&[peer, me])
                .map_or_else(|| addresses[peer.index()].clone(), Relay::address)
        };
        let file = scratch
            .path()
            .join(format!("committee-{}.json", me.number()));
        Roster::readdress(scratch.path(), all.iter().map(address).collect(), &file)
            .doing("cannot write a committee file")?;

        let mut command = tokio::process::Command::new(
            std::env::current_exe().doing("cannot find this program")?,
        );
        command
            .args(["party", "--json", "--relay"])
            .args(&flags)
            .args(programs.words())
            .args(no_expand.then_some("--no-expand"));
        command
            .arg("--committee")
            .arg(file)
            .arg("--identity")
            .arg(scratch.path().join(identity_file(me)));
        Program::start(format!("the process of {me}"), &mut command)
    };
    for output in outputs(all.iter().map(start).collect::<Result<_, _>>()?)? {
        let Document { runs, .. } =
            serde_json::from_str(&output).doing("a party printed no report")?;
        runs.into_iter().for_each(|own| run.merge(own));
    }
    run.add_relays(&relays);
    Ok(run)
}

fn flags(run: &Run, network: Network) -> Vec<String> {
    words([
        ("--engine", Some(name_of(&run.engine))),
        ("--protocol", run.protocol.as_ref().map(name_of)),
        ("--ot", run.ot.as_ref().map(name_of)),
        ("--scheme", Some(name_of(&run.scheme))),
        ("--preset", Some(name_of(&run.preset))),
        ("--slots", Some(run.slots.to_string())),
        ("--c", Some(run.c.to_string())),
        ("--tau", Some(run.tau.to_string())),
        ("--threads", Some(rayon::current_num_threads().to_string())),
        (
            "--latency",
            network
                .latency
                .map(|latency| format!("{}s", latency.as_secs_f64())),
        ),
        (
            "--bandwidth",
            network.bits_per_second.map(|rate| format!("{rate}bit")),
        ),
    ])
}
