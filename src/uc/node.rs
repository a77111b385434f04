//! The two kinds of thing around a router: the nodes on it, and the opponent outside it.

use super::{
    fault::Fault,
    frame::{Body, Frame, Objection},
    port::Port,
};

/// Whatever follows its rules: a party's protocol, a functionality, a client, an outside program.
pub trait Node {
    /// The ports whose frames it gets.
    fn ports(&self) -> Vec<Port>;

    /// A frame that means nothing to the node has no effect.
    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault>;

    /// Everything of this round has arrived.
    fn end_round(&mut self, _out: &mut Outbox) -> Result<(), Fault> {
        Ok(())
    }
}

/// What a node does in one turn.
#[derive(Default)]
pub struct Outbox {
    pub(super) frames: Vec<Frame>,
    pub(super) objection: Option<Objection>,
}

impl Outbox {
    pub fn send(&mut self, from: Port, to: Port, body: Body) {
        self.post(Frame::new(from, to, body));
    }

    pub fn output(&mut self, from: Port, body: Body) {
        self.send(from, Port::Environment, body);
    }

    pub fn post(&mut self, frame: Frame) {
        self.frames.push(frame);
    }

    /// For a node around a node.
    pub fn frames_mut(&mut self) -> &mut [Frame] {
        &mut self.frames
    }

    pub fn into_frames(self) -> Vec<Frame> {
        self.frames
    }

    #[cfg(test)]
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Records why the frame just received had no effect, if it had none.
    pub fn object(&mut self, verdict: Result<(), impl Into<Objection>>) {
        self.objection = verdict.err().map(Into::into);
    }
}

/// Whoever is behind the ports that no node hosts: an adversary, a simulator around one, or the
/// other hosts of a network.
pub trait Opponent {
    fn receive(&mut self, frame: Frame, seat: &mut dyn Seat) -> Result<(), Fault>;

    /// Every honest message of the round has been sent. This is what makes an adversary rushing.
    fn last_move(&mut self, seat: &mut dyn Seat) -> Result<(), Fault>;
}

impl<O: Opponent + ?Sized> Opponent for Box<O> {
    fn receive(&mut self, frame: Frame, seat: &mut dyn Seat) -> Result<(), Fault> {
        (**self).receive(frame, seat)
    }

    fn last_move(&mut self, seat: &mut dyn Seat) -> Result<(), Fault> {
        (**self).last_move(seat)
    }
}

/// All that an opponent can do to a world.
pub trait Seat {
    /// Delivers the frame at once, and says if its recipient objects.
    fn send(&mut self, frame: Frame) -> Result<Option<Objection>, Fault>;
}
