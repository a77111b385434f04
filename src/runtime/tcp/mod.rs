//! The network: one party in this process, and its peers over TCP and TLS.

mod connect;
mod frames;
mod peers;
pub mod roster;

use super::{
    mp_spdz::{Encryption, Route, Routes, free_ports},
    reactor::reactor,
};
use crate::{
    crypto::hash::{Digest, Oracle},
    protocols::interfaces::End,
    uc::{ByParty, Doing, Fault, Packet, PartyId, Tape},
};
use frames::Connections;
pub use peers::Exposure;
use peers::Peers;
use roster::{Identity, Roster};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use std::{net::IpAddr, sync::Arc, time::Duration};

/// The largest frame before the parties have agreed on their parameters.
const GREETING_LIMIT: usize = 1 << 14;

#[derive(Serialize, Deserialize)]
struct Hello {
    parameters: Map<String, Value>,
    #[serde(with = "hex")]
    nonce: Digest,
}

/// Where and as whom a party's virtual machine will listen.
#[derive(Serialize, Deserialize)]
struct Invitation {
    port: u16,
    certificate: String,
}

pub struct Tcp {
    me: PartyId,
    roster: Arc<Roster>,
    connections: Connections,
}

impl Tcp {
    /// Connects to every peer. `limit` bounds this and each later round.
    pub fn connect(
        roster: Roster,
        identity: &Identity,
        listen: IpAddr,
        limit: Duration,

        notify: &dyn Fn(String),
    ) -> Result<Self, Fault> {
        let roster = Arc::new(roster);
        let (streams, fault) =
            reactor().block_on(connect::mesh(&roster, identity, listen, limit, notify))?;
        let connections = Connections::new(streams, limit);
        let mut tcp = Self {
            me: identity.me,
            roster,
            connections,
        };
        match fault {
            None => Ok(tcp),
            Some(fault) => {
                tcp.close(Some(&fault.0));
                Err(fault)
            }
        }
    }

    /// Checks that every peer runs the same `parameters`, and returns a fresh session id.
    pub fn agree(
        &mut self,
        mut parameters: Map<String, Value>,
        tape: &Tape,
    ) -> Result<Digest, Fault> {
        let members = self
            .roster
            .members
            .values()
            .fold(Oracle::new("committee"), |oracle, member| {
                oracle.bytes(&member.certificate)
            });
        parameters.insert("committee".into(), hex::encode(members.digest()).into());
        let ours = Hello {
            parameters,
            nonce: tape.at("session nonce").bytes(),
        };
        let hellos: ByParty<Hello> = self.greet("parameters", |_| &ours)?;
        for (peer, theirs) in &hellos {
            let mut keys = ours.parameters.keys().chain(theirs.parameters.keys());
            if let Some(key) =
                keys.find(|&key| ours.parameters.get(key) != theirs.parameters.get(key))
            {
                let [theirs, ours] =
                    [theirs, &ours].map(|hello| hello.parameters.get(key).unwrap_or(&Value::Null));
                return Err(Fault(format!(
                    "{peer} runs other parameters: its {key} is {theirs}, and {}'s is {ours}",
                    self.me
                )));
            }
        }
        // A peer that gives out different nonces is caught by key generation, which binds the id.
        let nonces = self
            .roster
            .members
            .keys()
            .map(|party| hellos.get(party).unwrap_or(&ours).nonce);
        let start = Oracle::new("session id")
            .bytes(Value::from(ours.parameters.clone()).to_string().as_bytes());
        Ok(nonces
            .fold(start, |oracle, nonce| oracle.with(&nonce))
            .digest())
    }

    /// Arranges MP-SPDZ's connections: a port and a one-time certificate for each end of each pair.
    pub fn arrange(&mut self, first_port: Option<u16>) -> Result<Routes, Fault> {
        let me = self.me;
        let peers = self.roster.committee.all().minus(self.me);
        let ports = match first_port {
            Some(first) => (first..=u16::MAX).take(peers.len()).collect(),
            None => free_ports(peers.len())?,
        };
        if ports.len() < peers.len() {
            return Err(Fault(
                "--mp-spdz-port leaves too few ports for the peers".into(),
            ));
        }
        let mut invitations = ByParty::new();
        let mut keys = ByParty::new();
        for (peer, port) in peers.iter().zip(ports) {
            let (certificate, key) =
                roster::self_signed(&format!("P{}", me.side_toward(peer) as usize))
                    .doing("cannot make a certificate")?;
            invitations.insert(peer, Invitation { port, certificate });
            keys.insert(peer, key);
        }
        let received: ByParty<Invitation> =
            self.greet("MP-SPDZ's ports", |peer| &invitations[&peer])?;
        let mut routes = Routes::new();
        for (peer, own_key) in keys {
            let mut ends = [(me, &invitations[&peer]), (peer, &received[&peer])];
            ends.sort_by_key(|(party, _)| *party);
            let addresses = ends.map(|(party, invitation)| {
                format!("{}:{}", self.roster.members[&party].host, invitation.port)
            });
            let certificates = ends.map(|(_, invitation)| invitation.certificate.clone());
            routes.insert(
                End { me, peer },
                Route {
                    is_tampered: false,
                    addresses,
                    encryption: Some(Encryption {
                        certificates,
                        own_key,
                    }),
                },
            );
        }
        Ok(routes)
    }

    /// One round of JSON, which is not payload and is not counted.
    fn greet<'a, T: Serialize + DeserializeOwned + 'a>(
        &mut self,
        what: &str,
        ours: impl Fn(PartyId) -> &'a T,
    ) -> Result<ByParty<T>, Fault> {
        let encode = |peer| {
            Ok((
                peer,
                serde_json::to_vec(ours(peer)).doing("cannot encode a greeting")?,
            ))
        };
        let outgoing = self
            .roster
            .committee
            .all()
            .minus(self.me)
            .iter()
            .map(encode)
            .collect::<Result<_, Fault>>()?;
        let incoming =
            reactor().block_on(self.connections.exchange(outgoing, GREETING_LIMIT, what))?;
        let decode = |(peer, bytes): (PartyId, Vec<u8>)| {
            Ok((
                peer,
                serde_json::from_slice(&bytes)
                    .doing(format_args!("{peer} sent garbage ({what})"))?,
            ))
        };
        incoming.into_iter().map(decode).collect()
    }

    /// One round of a protocol of two parties. The peer's message may have up to `largest` bytes.
    pub fn exchange(
        &mut self,
        Packet { tag, content }: Packet,
        largest: usize,
    ) -> Result<Vec<u8>, Fault> {
        let peers = self.roster.committee.all().minus(self.me);
        let outgoing = peers.iter().zip([content.bytes]).collect();
        let incoming = reactor().block_on(self.connections.exchange(
            outgoing,
            largest,
            &tag.to_string(),
        ))?;
        Ok(incoming.into_values().next().unwrap_or_default())
    }

    /// Ends the connections, with the reason if the run failed.
    pub fn close(&mut self, notice: Option<&str>) {
        reactor().block_on(self.connections.close(notice));
    }

    /// The other parties, for this host's router. No frame of theirs may be over `largest` bytes.
    pub fn peers(&mut self, largest: usize, exposure: &Exposure) -> Peers<'_> {
        Peers::new(&mut self.connections, largest, exposure.clone())
    }
}

#[cfg(test)]
mod tests;
