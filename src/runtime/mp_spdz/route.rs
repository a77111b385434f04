//! How the virtual machines of a pair reach each other.

use crate::{
    protocols::interfaces::End,
    runtime::{
        network::Network,
        relay::{Flip, Relay},
        relays::Relays,
    },
    uc::{Doing, Fault, PartySet},
};
use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, TcpListener},
};

/// How one end of a pair reaches the other.
pub struct Route {
    /// `host:port` of side 0 and of side 1.
    pub addresses: [String; 2],
    pub encryption: Option<Encryption>,
    /// Whether a scenario changes what passes. Then a machine that dies or hangs is no fault of the installation.
    pub is_tampered: bool,
}

/// PEM files for MP-SPDZ's own TLS, which knows the sides as P0 and P1.
pub struct Encryption {
    pub certificates: [String; 2],
    pub own_key: String,
}

/// A route for each end that runs on this host.
pub type Routes = BTreeMap<End, Route>;

/// For a committee that is all on this host.
pub fn on_loopback(all: PartySet) -> Result<Routes, Fault> {
    let ports = free_ports(2 * all.pairs().count())?;
    let mut routes = Routes::new();
    for ([me, peer], ports) in all.pairs().zip(ports.as_chunks::<2>().0) {
        let low = End { me, peer };
        for end in [low, low.opposite()] {
            let addresses = ports.map(|port| format!("{}:{port}", Ipv4Addr::LOCALHOST));
            routes.insert(
                end,
                Route {
                    addresses,
                    encryption: None,
                    is_tampered: false,
                },
            );
        }
    }
    Ok(routes)
}

/// Has each higher end that runs here dial its peer through a relay. `flips` names the sender's end.
pub fn relayed(
    routes: &mut Routes,
    network: Network,
    flips: &[(End, Flip)],
) -> Result<Relays, Fault> {
    let mut relays = Relays::default();
    for (&end, route) in routes {
        let of_this_pair = flips
            .iter()
            .filter(|(sender, _)| [end, end.opposite()].contains(sender));
        let flips: Vec<Flip> = of_this_pair.map(|(_, flip)| *flip).collect();
        route.is_tampered = !flips.is_empty();
        if end.peer < end.me {
            let relay = Relay::open(route.addresses[0].clone(), network, flips)?;
            route.addresses[0] = relay.address();
            relays.0.insert([end.peer, end.me], relay);
        }
    }
    Ok(relays)
}

/// Ports that are free now. All are held until the last is found, so they differ.
pub fn free_ports(count: usize) -> Result<Vec<u16>, Fault> {
    let listeners: Result<Vec<_>, _> = (0..count)
        .map(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))
        .collect();
    let port = |listener: &TcpListener| Ok(listener.local_addr()?.port());
    let ports = listeners.and_then(|listeners| listeners.iter().map(port).collect());
    ports.doing("cannot find a free port")
}
