//! The record of every frame that a router carried. No protocol, simulator or adversary can write it.

use super::frame::{Frame, Payload};
use std::{
    cell::RefCell,
    rc::{Rc, Weak},
    time::Duration,
};

#[derive(Clone)]
pub struct Entry<B: Payload> {
    /// On the router's own clock, from 1.
    pub round: u64,
    /// 0 in the world itself, 1 in a simulator's copy of a world, 2 in a simulator within that.
    pub depth: usize,
    pub frame: Frame<B>,
    /// What it weighs on the network.
    pub bytes: usize,
    /// How long its sender took. Of one turn's frames, the first gets the whole time.
    pub work: Duration,
    pub objection: Option<B::Objection>,
}

/// The reading end.
pub struct Log<B: Payload> {
    entries: Rc<RefCell<Vec<Entry<B>>>>,
    complete: bool,
}

impl<B: Payload> Default for Log<B> {
    fn default() -> Self {
        Self {
            entries: Rc::default(),
            complete: false,
        }
    }
}

impl<B: Payload> Log<B> {
    /// One that keeps every byte, for small runs.
    pub fn complete() -> Self {
        Self {
            complete: true,
            ..Self::default()
        }
    }

    pub fn pen(&self) -> Pen<B> {
        Pen {
            log: Rc::downgrade(&self.entries),
            depth: 0,
            complete: self.complete,
        }
    }

    /// The entries since the last call.
    pub fn drain(&self) -> Vec<Entry<B>> {
        self.entries.take()
    }
}

/// The writing end, which only a router or a witness can use. The default one belongs to no log.
#[derive(Clone)]
pub struct Pen<B: Payload> {
    log: Weak<RefCell<Vec<Entry<B>>>>,
    depth: usize,
    complete: bool,
}

impl<B: Payload> Default for Pen<B> {
    fn default() -> Self {
        Log::default().pen()
    }
}

impl<B: Payload> Pen<B> {
    /// For the router of a simulator that runs within this pen's world.
    pub fn within(&self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self.clone()
        }
    }

    /// The entry for a frame that is about to be delivered.
    pub(super) fn draft(&self, round: u64, frame: &Frame<B>, work: Duration) -> Entry<B> {
        let body = if self.complete {
            frame.body.clone()
        } else {
            frame.body.abridged()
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

    pub(super) fn write(&self, entry: Entry<B>) {
        if let Some(log) = self.log.upgrade() {
            log.borrow_mut().push(entry);
        }
    }
}
