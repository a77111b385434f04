//! Over TCP a share has the two rounds that it has in the model.

use super::{
    Tcp,
    roster::{FILE_NAME, Roster, identity_file},
};
use crate::{
    protocols::interfaces::{Body, Dropped, Frame, Interface::Tsig, Objection},
    runtime::{mp_spdz::free_ports, reactor::reactor},
    uc::{Committee, Fault, Opponent, PartyId, PartySet, Payload, Seat},
};
use std::{net::Ipv4Addr, time::Duration};

const USABLE: &[u8] = b"a share";

fn party(number: u8) -> PartyId {
    PartyId::new(number).unwrap()
}

fn connect() -> [Tcp; 2] {
    let folder = tempfile::tempdir().unwrap();
    let ports = free_ports(2).unwrap();
    let addresses: Vec<_> = ports
        .iter()
        .map(|port| format!("127.0.0.1:{port}"))
        .collect();
    Roster::create(folder.path(), Committee::new(2, 2).unwrap(), &addresses).unwrap();
    let join = |number| {
        let roster = Roster::read(&folder.path().join(FILE_NAME)).unwrap();
        let identity = roster
            .identity(&folder.path().join(identity_file(party(number))))
            .unwrap();
        Tcp::connect(
            roster,
            &identity,
            Ipv4Addr::LOCALHOST.into(),
            Duration::from_secs(2),
            &drop,
        )
        .unwrap()
    };
    std::thread::scope(|scope| {
        [1, 2]
            .map(|number| scope.spawn(move || join(number)))
            .map(|thread| thread.join().unwrap())
    })
}

/// Counts the shares that reach P1.
#[derive(Default)]
struct Signer {
    usable: usize,
}

impl Seat<Body> for Signer {
    fn send(&mut self, frame: Frame) -> Result<Option<Objection>, Fault> {
        if frame.body.on_the_wire() != Some(USABLE) {
            return Ok(Some(Dropped::OtherSession.into()));
        }
        self.usable += 1;
        Ok(None)
    }
}

/// P1 sends its share, and P2 sends this in each of two rounds. Returns P1's usable shares.
fn usable_shares(rounds: [Option<&[u8]>; 2]) -> Result<usize, Fault> {
    let [mut first, mut second] = connect();
    let mut signer = Signer::default();
    let mut peers = first.peers(1024, &Default::default());
    let share = Frame::new(
        Tsig.of(party(1)),
        Tsig.of(party(2)),
        Body::Share(USABLE.into()),
    );
    peers.receive(share, &mut signer)?;
    for bytes in rounds {
        let outgoing = bytes
            .map(|bytes| (party(1), bytes.to_vec()))
            .into_iter()
            .collect();
        reactor().block_on(second.connections.round(outgoing, PartySet::default(), 0));
        peers.last_move(&mut signer)?;
    }
    Ok(signer.usable)
}

#[test]
fn a_share_may_come_in_the_second_round_and_no_later() {
    assert_eq!(usable_shares([None, Some(USABLE)]), Ok(1));
    assert_eq!(usable_shares([Some(b"garbage"), Some(USABLE)]), Ok(1));
    // The signer then aborts by itself: this is the peer's fault, and not the network's.
    assert_eq!(usable_shares([Some(b"garbage"), None]), Ok(0));
    let stalled = Fault("P2 stalled for 2 s (shares)".into());
    assert_eq!(usable_shares([None, None]), Err(stalled));
}
