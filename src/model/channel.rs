//! Runs a protocol that is written over a [`Channel`], and so can also run on a network, as a model's.

use super::{
    handles::{Abort, Party},
    network::Numbering,
};
use crate::crypto::{codec::decode_with, fields::Fields};
use crate::uc::{self, Channel, Conduct, Desk, Packet, PartyId, Tag, Tape};
use std::{cell::RefCell, future::poll_fn, pin::pin, rc::Rc, task::Poll};

impl Party {
    /// `protocol` may also call hybrids, and send and receive through this party. `edit` gets each
    /// message of the channel before it leaves.
    pub(crate) async fn over_a_channel<T>(
        &self,
        mut edit: impl FnMut(&mut Packet),
        protocol: impl AsyncFnOnce(Channel) -> Result<T, uc::Abort>,
    ) -> Result<T, Abort> {
        let (desk, party) = (Rc::<RefCell<Desk>>::default(), self.clone());
        let conduct = Conduct {
            proceeds: Rc::new(move |abort, holds| party.proceeds(holds, abort.cause)),
            lie: None,
        };
        let channel = Channel::new(
            self.me(),
            self.session().parties(),
            conduct,
            Rc::clone(&desk),
        );
        let mut running = pin!(protocol(channel));
        loop {
            let result = poll_fn(|context| match running.as_mut().poll(context) {
                Poll::Pending if !desk.borrow().outgoing.is_empty() => Poll::Ready(None),
                other => other.map(Some),
            });
            if let Some(result) = result.await {
                return result.map_err(Abort);
            }
            let mut awaited = Vec::new();
            for (peer, mut packet) in desk.take().outgoing {
                edit(&mut packet);
                awaited.push((peer, numbered(&self.actor.awaited, peer, packet.tag)));
                packet.tag = numbered(&self.actor.sent, peer, packet.tag);
                self.post_packet(peer, packet);
            }
            for (peer, tag) in awaited {
                let content = self.arrival(peer, tag).await;
                desk.borrow_mut()
                    .incoming
                    .extend(content.map(|content| (peer, content.bytes)));
            }
        }
    }

    /// For a message that a protocol outside the models has too.
    pub(crate) fn send_fields(&self, to: PartyId, name: &'static str, message: &impl Fields) {
        self.post(to, name, message.encoded());
    }

    /// Likewise. Its lists must be as long as those of `shape`.
    pub(crate) async fn receive_like<M: Fields>(
        &self,
        from: PartyId,
        name: &'static str,
        shape: &M,
    ) -> Result<M, Abort> {
        self.collect(from, name, |sent| {
            decode_with(&sent.bytes, |reader| shape.read_like(reader)).ok()
        })
        .await
    }

    /// Fresh coins, for a protocol that addresses its draws by label.
    pub(crate) fn tape(&self) -> Tape {
        self.actor.fresh_tape()
    }
}

/// A tag that is used again goes on counting where its family has stopped.
fn numbered(numbering: &Numbering, peer: PartyId, tag: Tag) -> Tag {
    let next = numbering.next(peer, tag.family());
    if next == tag.family() { tag } else { next }
}
