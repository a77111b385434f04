//! The other hosts, as the opponent of the one party on this host's router.
//!
//! A round ends when every peer's message has come, or at the timeout. In setup, a peer that misses
//! a round ends the run. In signing it has a second round, as it has in the model.

use super::frames::{Connections, Incoming};
use crate::{
    protocols::{
        interfaces::{Body, Frame, Port},
        seedgen::checks::encrypted::PUZZLE,
    },
    runtime::reactor::reactor,
    uc::{ByParty, Fault, Opponent, Packet, PartyId, PartySet, Seat, Tag},
};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// Whether this party has sent its puzzle. A rushing cheater learns from that whether its guess at the
/// noise is right, and if it is not, it can hang up and pass for a peer that has crashed.
#[derive(Clone, Default)]
pub struct Exposure(Arc<AtomicBool>);

impl Exposure {
    /// Of each message that the party sends.
    pub fn note(&self, sent: Tag) {
        self.0.fetch_or(sent == PUZZLE, Ordering::SeqCst);
    }

    /// What any stop must add to its cause.
    pub fn warning(&self) -> Option<&'static str> {
        self.0.load(Ordering::SeqCst).then_some(
            "the key checks had begun, so noise positions may have leaked: do not retry automatically, \
             and keep nothing of this run",
        )
    }
}

/// How many rounds a signer waits for a share, its request's own included.
const SHARE_ROUNDS: u32 = 2;

/// The protocols are symmetric: a party waits for a message from each peer that it sends one.
struct Awaited {
    /// What the peer's bytes will be, apart from the bytes.
    frame: Frame,
    rounds_left: u32,
    /// The peer has sent a share that does not count, so what follows is no fault of the network.
    has_spoken: bool,
}

pub struct Peers<'a> {
    connections: &'a mut Connections,
    /// The largest frame that the protocol can need.
    largest: usize,
    outgoing: ByParty<Vec<u8>>,
    awaited: ByParty<Awaited>,
    /// The round's name, for errors.
    what: String,
    exposure: Exposure,
}

impl<'a> Peers<'a> {
    pub(super) fn new(
        connections: &'a mut Connections,
        largest: usize,
        exposure: Exposure,
    ) -> Self {
        Self {
            connections,
            largest,
            outgoing: ByParty::new(),
            awaited: ByParty::new(),
            what: String::new(),
            exposure,
        }
    }

    /// Delivers what came from `peer`. If that is nothing and the wait is over, says why.
    fn conclude(
        &mut self,
        peer: PartyId,
        incoming: Incoming,
        seat: &mut dyn Seat<Body>,
    ) -> Result<Option<String>, Fault> {
        let Some(mut awaited) = self.awaited.remove(&peer) else {
            return Ok(None);
        };
        awaited.rounds_left -= 1;
        match incoming {
            Incoming::Data(bytes) => {
                let mut frame = awaited.frame.clone();
                frame.body = match frame.body {
                    Body::Packet(own) => Body::Packet(Packet::opaque(own.tag, bytes)),
                    _ => Body::Share(bytes),
                };
                if seat.send(frame)?.is_none() {
                    return Ok(None);
                }
                awaited.has_spoken = true;
            }
            Incoming::Late if awaited.rounds_left > 0 => {}
            _ if awaited.has_spoken => return Ok(None),
            trouble => return Ok(self.connections.describe(peer, &trouble, &self.what)),
        }
        if awaited.rounds_left > 0 {
            self.awaited.insert(peer, awaited);
        }
        Ok(None)
    }
}

impl Opponent<Body> for Peers<'_> {
    fn receive(
        &mut self,
        Frame { from, to, body, .. }: Frame,
        _: &mut dyn Seat<Body>,
    ) -> Result<(), Fault> {
        let Port::Party(_, peer) = to else {
            return Ok(());
        };
        let (bytes, empty, rounds_left) = match body {
            Body::Packet(Packet { tag, content }) => {
                self.what = tag.to_string();
                self.exposure.note(tag);
                (
                    content.bytes,
                    Body::Packet(Packet::opaque(tag, Vec::new())),
                    1,
                )
            }
            Body::Share(bytes) => {
                self.what = "shares".into();
                (bytes, Body::Share(Vec::new()), SHARE_ROUNDS)
            }
            _ => return Ok(()),
        };
        let awaited = Awaited {
            frame: Frame::new(to, from, empty),
            rounds_left,
            has_spoken: false,
        };
        self.outgoing.insert(peer, bytes);
        self.awaited.insert(peer, awaited);
        Ok(())
    }

    fn last_move(&mut self, seat: &mut dyn Seat<Body>) -> Result<(), Fault> {
        let outgoing = std::mem::take(&mut self.outgoing);
        let awaited: PartySet = self.awaited.keys().copied().collect();
        let round = self.connections.round(outgoing, awaited, self.largest);

        let mut troubles = Vec::new();
        for (peer, incoming) in reactor().block_on(round) {
            troubles.extend(self.conclude(peer, incoming, seat)?);
        }
        if troubles.is_empty() {
            Ok(())
        } else {
            Err(Fault(troubles.join("; ")))
        }
    }
}
