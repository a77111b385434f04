//! One party's whole run for triples, from nothing, on the operating system's randomness.

pub mod files;

use super::tcp::Exposure;
use crate::{
    crypto::{
        fields::message,
        hash::{Digest, Oracle},
        pcg::{PcgParams, Preset},
    },
    protocols::{
        dkg::{self, Dealing},
        draws::Draws,
        interfaces::Session,
        seedgen::Generator,
        triples::{self, Batch, Extras, Native, Order, TripleRules},
    },
    uc::{Abort, Channel, Conduct, Desk, Packet, PartyId, Tag, Tape, Topic},
};
use itertools::izip;
use std::{
    cell::RefCell,
    io,
    pin::pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};
use zeroize::Zeroizing;

/// What to make. Both parties must ask for the same.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// A power of two, up to 2^23. A slot gives a triple, a bit or an inverse.
    pub slots: u64,
    /// The PCG's parameters.
    pub preset: Preset,
    /// How many masks each party owns. They take no slots, but there can be no more of them than of slots.
    pub masks: u64,
    /// How many slots become bits.
    pub bits: u64,
    /// How many slots become inverses.
    pub inverses: u64,
}

impl Config {
    /// Only triples, with [`Preset::Regular`].
    pub fn new(slots: u64) -> Self {
        Self {
            slots,
            preset: Preset::Regular,
            masks: 0,
            bits: 0,
            inverses: 0,
        }
    }
}

/// Why [`generate`] has made nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The configuration is not valid, or is not the peer's.
    #[error("{0}")]
    Refused(String),
    /// The peer has cheated, or has gone when it may have. Do not retry automatically: each attempt lets
    /// a cheater make one guess at the noise.
    #[error("{0}")]
    Aborted(String),
    /// The channel or the source of randomness has failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Runs party 1 or party 2, with a fresh MAC key.
///
/// In each round, `exchange` sends this party's message and returns the peer's. The channel must be
/// private and authenticated. Both parties send at once, and a message can have many megabytes, so
/// `exchange` must not wait for its message to be read before it reads the peer's.
pub fn generate(
    config: &Config,
    me: PartyId,
    mut exchange: impl FnMut(Vec<u8>) -> io::Result<Vec<u8>>,
) -> Result<Batch, Error> {
    let &Config {
        slots,
        preset,
        masks,
        bits,
        inverses,
    } = config;
    Order::check_slots(slots).map_err(Error::Refused)?;
    let pcg = PcgParams::new(preset, slots, None, None)
        .map_err(|error| Error::Refused(error.to_string()))?;
    let order = Order::new(
        pcg,
        Extras {
            masks,
            bits,
            inverses,
        },
    )
    .map_err(Error::Refused)?;
    run(&order, me, &mut |packet| exchange(packet.content.bytes))
}

pub type Exchange<'a> = dyn FnMut(Packet) -> io::Result<Vec<u8>> + 'a;

pub fn run(order: &Order, me: PartyId, exchange: &mut Exchange<'_>) -> Result<Batch, Error> {
    let session = Session::of_a_pair(Digest::default(), order.pcg);
    let all = session.committee.all();
    if !all.contains(me) {
        return Err(Error::Refused(format!(
            "triples are made by P1 and P2, and not by {me}"
        )));
    }
    let tape = Tape::from_os().map_err(io::Error::other)?;
    let (desk, exposure) = (Rc::<RefCell<Desk>>::default(), Exposure::default());
    let channel = || Channel::new(me, all, Conduct::strict(), Rc::clone(&desk));
    let aborted = |cause: &dyn ToString| {
        let lines = [cause.to_string()]
            .into_iter()
            .chain(exposure.warning().map(String::from));
        Error::Aborted(lines.collect::<Vec<_>>().join("\n"))
    };

    let mut running = pin!(async {
        let id = greet(&channel(), order, &tape).await?;
        let made = make(&channel, Session { id, ..session }, order, &tape).await;
        made.map_err(|abort| aborted(&abort))
    });
    loop {
        if let Poll::Ready(result) = running
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
        {
            return result;
        }
        for (peer, packet) in desk.take().outgoing {
            exposure.note(packet.tag);
            let answer = exchange(packet).map_err(|error| match exposure.warning() {
                Some(_) => aborted(&error),
                None => error.into(),
            })?;
            desk.borrow_mut().incoming.insert(peer, answer);
        }
    }
}

const HELLO: Tag = Topic {
    rank: 0,
    name: "session",
}
.tag("hello");

message! {
    struct Hello {
        sender: u8,
        settings: Vec<u128>,
        nonce: Digest,
    }
}

/// What both parties must have been started with.
pub fn settings(
    Order {
        pcg,
        masks,
        bits,
        inverses,
    }: &Order,
) -> [(&'static str, usize); 8] {
    [
        ("version of the protocol for triples", 1),
        ("number of slots", pcg.slots()),
        ("c", pcg.c()),
        ("tau", pcg.tau()),
        ("number of places for a noise term", pcg.block()),
        ("number of masks", *masks),
        ("number of bits", *bits),
        ("number of inverses", *inverses),
    ]
}

/// Returns a fresh session id.
async fn greet(channel: &Channel, order: &Order, tape: &Tape) -> Result<Digest, Error> {
    let (me, peer, settings) = (channel.me, channel.only_link().peer, settings(order));
    let ours = Hello {
        sender: me.number(),
        settings: settings.map(|(_, value)| value as u128).into(),
        nonce: tape.at("session nonce").bytes(),
    };
    let refuse = |cause| Err(Error::Refused(cause));
    let Ok(hellos) = channel.broadcast(HELLO, ours).await else {
        return refuse("the peer does not speak the protocol for triples".into());
    };
    if hellos[&peer].sender != peer.number() {
        return refuse(format!("the peer does not run as {peer}"));
    }
    match izip!(settings, &hellos[&peer].settings)
        .find(|((_, ours), theirs)| *ours as u128 != **theirs)
    {
        Some(((name, ours), theirs)) => {
            refuse(format!("{peer}'s {name} is {theirs}, and {me}'s is {ours}"))
        }
        None => Ok(hellos
            .values()
            .fold(Oracle::new("session id of triples"), |id, hello| {
                id.with(&hello.nonce)
            })
            .digest()),
    }
}

async fn make(
    channel: &impl Fn() -> Channel,
    session: Session,
    order: &Order,
    tape: &Tape,
) -> Result<Batch, Abort> {
    let (me, committee) = (channel().me, session.committee);
    let dealing = Dealing::new(
        &session,
        me,
        committee.threshold(),
        &Draws::fair(),
        &tape.at("dealing"),
    );
    let key = dkg::run(channel(), &session, &dealing).await?;

    // With their Lagrange weights, the shares add up to α.
    let weights = committee.all().lagrange();
    let native = Native {
        key_share: Zeroizing::new(key.secret * weights[me.index()]),
        public_shares: [0, 1].map(|index| key.public_shares[index] * weights[index]),
    };
    let party = Generator::honest(channel(), session, tape.at("seedgen"));
    triples::run(
        party.pair(),
        &native,
        &TripleRules::SAFE,
        order,
        &native.key_share,
    )
    .await
}
