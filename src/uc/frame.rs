//! The only thing that moves: a frame, from one port to another.

use super::port::Port;
use std::fmt::Debug;

/// What the frames of one family of protocols carry.
pub trait Payload: Clone + 'static {
    /// Names its functionalities, and the protocols in their place.
    type Interface: Copy + Ord + Debug;
    /// Why a frame had no effect on its recipient.
    type Objection: Copy;

    /// The bytes, if this is a message on the network.
    fn on_the_wire(&self) -> Option<&[u8]>;

    /// Whether this is a simulator's `fail`, the one thing that it may tell the environment.
    fn is_failure(&self) -> bool {
        false
    }

    /// What a log keeps of it.
    fn abridged(&self) -> Self;
}

#[derive(Clone)]
pub struct Frame<B: Payload> {
    pub from: Port<B::Interface>,
    pub to: Port<B::Interface>,
    pub body: B,
    /// The scenario step that caused it. What a node sends in answer inherits this.
    pub step: Option<usize>,
    /// How the adversary says that it tampered. Only the log gets these.
    pub notes: Vec<String>,
}

impl<B: Payload> Frame<B> {
    pub fn new(from: Port<B::Interface>, to: Port<B::Interface>, body: B) -> Self {
        Self {
            from,
            to,
            body,
            step: None,
            notes: Vec::new(),
        }
    }

    /// An input from whoever runs the router.
    pub fn input(to: Port<B::Interface>, body: B) -> Self {
        Self::new(Port::Environment, to, body)
    }

    pub fn in_step(self, step: impl Into<Option<usize>>) -> Self {
        let step = step.into();
        Self { step, ..self }
    }

    pub fn noted(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }
}
