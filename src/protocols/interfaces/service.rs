//! What a protocol calls in the middle of a run, once for each of its peers: MP-SPDZ, or one of the
//! two hybrids of seed generation.

use super::{
    body::{Body, Frame, Outbox},
    places::{Interface::Setup, Port},
};
use crate::uc::{ByParty, Fault, Helper, Node, PartyId, Tag};
use std::collections::BTreeMap;

/// One party's end of a pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct End {
    pub me: PartyId,
    pub peer: PartyId,
}

impl End {
    pub fn opposite(self) -> Self {
        Self {
            me: self.peer,
            peer: self.me,
        }
    }
}

/// Bytes for each of some ends.
pub type ByEnd = BTreeMap<End, Vec<u8>>;

pub trait Service {
    const HELPER: Helper;

    /// The replies to one round's calls. An end that gets none takes its peer for silent.
    fn answer(&mut self, calls: ByEnd, out: &mut Outbox) -> Result<ByEnd, Fault>;
}

/// The node that collects a round's calls for a service, and hands out its replies.
pub struct Served<S> {
    service: S,
    calls: ByEnd,
    callers: ByParty<Tag>,
}

impl<S> Served<S> {
    pub fn new(service: S) -> Self {
        Self {
            service,
            calls: ByEnd::new(),
            callers: ByParty::new(),
        }
    }
}

impl<S: Service> Node<Body> for Served<S> {
    fn ports(&self) -> Vec<Port> {
        vec![Port::Helper(S::HELPER)]
    }

    fn receive(&mut self, frame: Frame, _: &mut Outbox) -> Result<(), Fault> {
        if let (Port::Party(_, me), Body::Call { peer, input }) = (frame.from, frame.body) {
            self.callers.insert(me, input.tag);
            self.calls.insert(End { me, peer }, input.content.bytes);
        }
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        if self.callers.is_empty() {
            return Ok(());
        }
        // The replies go first, so that the log has the time that they took on them.
        let mut later = Outbox::default();
        let mut replies = self
            .service
            .answer(std::mem::take(&mut self.calls), &mut later)?;
        for (me, tag) in std::mem::take(&mut self.callers) {
            let own = replies.extract_if(.., |end, _| end.me == me);
            let by_peer = own.map(|(end, reply)| (end.peer, reply)).collect();
            out.send(
                Port::Helper(S::HELPER),
                Setup.of(me),
                Body::Replies { tag, by_peer },
            );
        }
        later
            .into_frames()
            .into_iter()
            .for_each(|frame| out.post(frame));
        Ok(())
    }
}
