//! The record of every frame that a router carried. No protocol, simulator or adversary can write it.

use super::{
    frame::{Body, Frame, Objection},
    packet::Packet,
    party::ByParty,
};
use crate::crypto::fields::Encoded;
use std::{
    cell::RefCell,
    rc::{Rc, Weak},
    time::Duration,
};

/// Of a longer packet, the log keeps the tag, the fields and the length.
const LONGEST_KEPT: usize = 4096;

#[derive(Clone)]
pub struct Entry {
    /// On the router's own clock, from 1.
    pub round: u64,
    /// 0 in the world itself, 1 in a simulator's copy of a world, 2 in a simulator within that.
    pub depth: usize,
    pub frame: Frame,
    /// What it weighs on the network.
    pub bytes: usize,
    /// How long its sender took. Of one turn's frames, the first gets the whole time.
    pub work: Duration,
    pub objection: Option<Objection>,
}

/// The reading end.
#[derive(Default)]
pub struct Log {
    entries: Rc<RefCell<Vec<Entry>>>,
    complete: bool,
}

impl Log {
    /// One that keeps every byte, for small runs.
    pub fn complete() -> Self {
        Self {
            complete: true,
            ..Self::default()
        }
    }

    pub fn pen(&self) -> Pen {
        Pen {
            log: Rc::downgrade(&self.entries),
            depth: 0,
            complete: self.complete,
        }
    }

    /// The entries since the last call.
    pub fn drain(&self) -> Vec<Entry> {
        self.entries.take()
    }
}

/// The writing end, which only a router or a witness can use. The default one belongs to no log.
#[derive(Clone, Default)]
pub struct Pen {
    log: Weak<RefCell<Vec<Entry>>>,
    depth: usize,
    complete: bool,
}

impl Pen {
    /// For the router of a simulator that runs within this pen's world.
    pub fn within(&self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self.clone()
        }
    }

    /// The entry for a frame that is about to be delivered.
    pub(super) fn draft(&self, round: u64, frame: &Frame, work: Duration) -> Entry {
        let body = if self.complete {
            frame.body.clone()
        } else {
            abridged(&frame.body)
        };
        let copy = Frame::new(frame.from, frame.to, body);
        Entry {
            round,
            depth: self.depth,
            frame: copy.in_step(frame.step).noted(frame.notes.clone()),
            bytes: frame.body.on_the_wire().map_or(0, <[u8]>::len),
            work,
            objection: None,
        }
    }

    pub(super) fn write(&self, entry: Entry) {
        if let Some(log) = self.log.upgrade() {
            log.borrow_mut().push(entry);
        }
    }
}

/// Seed generation can send gigabytes, and a call is a party's secret input.
fn abridged(body: &Body) -> Body {
    let outline = |Packet { tag, content }: &Packet| Packet {
        tag: *tag,
        content: Encoded {
            bytes: Vec::new(),
            fields: content.fields.clone(),
        },
    };
    match body {
        Body::Packet(packet) if packet.content.bytes.len() > LONGEST_KEPT => {
            Body::Packet(outline(packet))
        }
        Body::Call { peer, input } => Body::Call {
            peer: *peer,
            input: outline(input),
        },
        Body::Replies { tag, .. } => Body::Replies {
            tag: *tag,
            by_peer: ByParty::new(),
        },
        other => other.clone(),
    }
}
