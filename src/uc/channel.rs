//! The network as a protocol of many rounds sees it: private, authenticated and synchronous.
//!
//! Such a protocol is an `async fn` that reads like its description, and the compiler turns it into
//! the state machine. It waits only in an exchange, and whoever polls it carries the messages.

use super::{
    abort::{Abort, Grounds},
    packet::{Packet, Tag},
    party::{ByParty, PartyId, PartySet},
    port::Helper,
};
use crate::crypto::{
    codec::decode_with,
    fields::{Encoded, Fields, message},
    hash::Digest,
};
use itertools::Itertools;
use std::{cell::RefCell, rc::Rc, task::Poll};

/// Changes a part of the message with this tag, before its sender is bound to it.
pub type Lie = Rc<dyn Fn(Tag, &mut Encoded)>;

/// Whether a party goes on after a check, given the abort that is at stake and whether the check holds.
type Proceeds = Rc<dyn Fn(&Abort, bool) -> bool>;

/// How a party treats its checks and its own messages.
#[derive(Clone)]
pub struct Conduct {
    pub proceeds: Proceeds,
    pub lie: Option<Lie>,
}

impl Conduct {
    pub fn strict() -> Self {
        Self::overlooking(|_| false)
    }

    /// A corrupt party overlooks every failed check, or its attack would end at its own.
    pub fn overlooking(overlooks: impl Fn(&Abort) -> bool + 'static) -> Self {
        Self {
            proceeds: Rc::new(move |abort, holds| holds || overlooks(abort)),
            lie: None,
        }
    }
}

/// Where a waiting protocol leaves its messages, and finds its peers'.
#[derive(Default)]
pub struct Desk {
    pub outgoing: ByParty<Packet>,
    /// If the messages are calls, and not for the peers.
    pub callee: Option<Helper>,
    pub incoming: ByParty<Vec<u8>>,
}

message! {
    struct Echo {
        digest: Digest,
    }
}

/// One party's channels to all its peers.
pub struct Channel {
    pub me: PartyId,
    peers: PartySet,
    conduct: Conduct,
    desk: Rc<RefCell<Desk>>,
}

impl Channel {
    pub fn new(me: PartyId, all: PartySet, conduct: Conduct, desk: Rc<RefCell<Desk>>) -> Self {
        Self {
            me,
            peers: all.minus(me),
            conduct,
            desk,
        }
    }

    /// # Panics
    /// Unless there are two parties.
    pub fn only_link(&self) -> Link<'_> {
        let peer = self.peers.iter().exactly_one().ok();
        Link {
            channel: self,
            peer: peer.expect("there are two parties"),
        }
    }

    /// Runs a two-party protocol with every peer side by side, so that they share their rounds.
    pub async fn with_each<T>(
        &self,
        protocol: impl AsyncFn(Link<'_>) -> Result<T, Abort>,
    ) -> Result<ByParty<T>, Abort> {
        let start = |peer| {
            (
                peer,
                Box::pin(protocol(Link {
                    channel: self,
                    peer,
                })),
            )
        };
        let mut running: ByParty<_> = self.peers.iter().map(start).collect();
        let mut results = ByParty::new();
        std::future::poll_fn(|context| {
            let mut aborts = Vec::new();
            running.retain(|&peer, future| {
                match future.as_mut().poll(context) {
                    Poll::Pending => return true,
                    Poll::Ready(Ok(result)) => drop(results.insert(peer, result)),
                    Poll::Ready(Err(abort)) => aborts.push(abort),
                }
                false
            });
            match most_telling(&aborts) {
                Some(abort) => Poll::Ready(Err(abort)),
                None if running.is_empty() => Poll::Ready(Ok(())),
                None => Poll::Pending,
            }
        })
        .await?;
        Ok(results)
    }

    /// Sends `own` to every peer, and returns all parties' messages. Nothing forces a peer to send
    /// everyone the same; see [`Self::agree`].
    pub async fn broadcast<M: Fields + Clone>(
        &self,
        tag: Tag,
        own: M,
    ) -> Result<ByParty<M>, Abort> {
        let mut all = self
            .with_each(async |link| link.exchange(tag, &own).await)
            .await?;
        all.insert(self.me, own);
        Ok(all)
    }

    /// Aborts unless every peer holds the same digest. A peer with another one may be honest, and
    /// have been lied to, so nobody is blamed.
    pub async fn agree(&self, tag: Tag, digest: Digest) -> Result<(), Abort> {
        let echoes = self.broadcast(tag, Echo { digest }).await?;
        let agreed = echoes.values().all(|echo| echo.digest == digest);
        self.require(agreed, Abort::new(Grounds::DISAGREEMENT, tag))
    }

    pub fn require(&self, holds: bool, abort: Abort) -> Result<(), Abort> {
        if (self.conduct.proceeds)(&abort, holds) {
            Ok(())
        } else {
            Err(abort)
        }
    }

    /// Settles on a part of the message `tag`, which the party is about to commit to, hash or prove
    /// something of. An honest party gets it back as it is.
    pub fn settle<M: Fields>(&self, tag: Tag, part: M) -> M {
        let Some(lie) = &self.conduct.lie else {
            return part;
        };
        let mut encoded = part.encoded();
        lie(tag, &mut encoded);
        decode_with(&encoded.bytes, |reader| part.read_like(reader)).unwrap_or(part)
    }
}

/// One abort for several links. A peer may be silent only because it saw a fault first, so a fault
/// that this party saw itself comes before any silence.
fn most_telling(aborts: &[Abort]) -> Option<Abort> {
    let firsthand = aborts.iter().find(|abort| !abort.is_secondhand());
    let missing: PartySet = aborts
        .iter()
        .flat_map(|abort| abort.missing.iter())
        .collect();
    firsthand
        .copied()
        .or_else(|| Some(Abort::silence(missing, aborts.first()?.at)))
}

/// The channel to one peer.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    channel: &'a Channel,
    pub peer: PartyId,
}

impl Link<'_> {
    pub fn me(&self) -> PartyId {
        self.channel.me
    }

    /// Sends `own`, and strictly decodes the peer's message of the same round and shape.
    pub async fn exchange<M: Fields + Clone>(&self, tag: Tag, own: &M) -> Result<M, Abort> {
        self.trade_like(tag, own, own).await
    }

    /// Calls a hybrid about this pair, and decodes a reply of the same shape as `shape`.
    pub async fn consult<R: Fields + Clone>(
        &self,
        hybrid: Helper,
        tag: Tag,
        input: &impl Fields,
        shape: &R,
    ) -> Result<R, Abort> {
        self.channel.desk.borrow_mut().callee = Some(hybrid);
        self.trade_like(tag, input, shape).await
    }

    /// Feeds the program that this party runs with the peer, and returns what the program printed.
    pub async fn call(
        &self,
        program: Helper,
        tag: Tag,
        content: Encoded,
    ) -> Result<Vec<u8>, Abort> {
        self.channel.desk.borrow_mut().callee = Some(program);
        self.trade(Packet { tag, content }).await
    }

    /// Blames the peer for its message `at`, unless the check `holds`.
    pub fn require(&self, holds: bool, cause: impl Into<Grounds>, at: Tag) -> Result<(), Abort> {
        self.channel.require(holds, self.blame(cause, at))
    }

    pub fn blame(&self, cause: impl Into<Grounds>, at: Tag) -> Abort {
        Abort::caught(self.peer, cause, at)
    }

    /// A party that overlooks a missing or malformed answer makes do with `shape` itself.
    async fn trade_like<R: Fields + Clone>(
        &self,
        tag: Tag,
        sent: &impl Fields,
        shape: &R,
    ) -> Result<R, Abort> {
        let content = sent.encoded();
        let answer = self.trade(Packet { tag, content }).await.and_then(|bytes| {
            decode_with(&bytes, |reader| shape.read_like(reader))
                .map_err(|_| self.blame(Grounds::MALFORMED, tag))
        });
        answer.or_else(|abort| self.channel.require(false, abort).map(|()| shape.clone()))
    }

    async fn trade(&self, packet: Packet) -> Result<Vec<u8>, Abort> {
        let desk = &self.channel.desk;
        let silence = Abort::silence(self.peer, packet.tag);
        desk.borrow_mut().outgoing.insert(self.peer, packet);
        next_poll().await;
        desk.borrow_mut().incoming.remove(&self.peer).ok_or(silence)
    }
}

async fn next_poll() {
    let mut waited = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut waited, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    })
    .await;
}
