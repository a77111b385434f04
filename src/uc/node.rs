//! The two kinds of thing around a router: the nodes on it, and the opponent outside it.

use super::{
    fault::Fault,
    frame::{Frame, Payload},
    port::Port,
};

/// Whatever follows its rules: a party's protocol, a functionality, a client, an outside program.
pub trait Node<B: Payload> {
    /// The ports whose frames it gets.
    fn ports(&self) -> Vec<Port<B::Interface>>;

    /// A frame that means nothing to the node has no effect.
    fn receive(&mut self, frame: Frame<B>, out: &mut Outbox<B>) -> Result<(), Fault>;

    /// Everything of this round has arrived.
    fn end_round(&mut self, _out: &mut Outbox<B>) -> Result<(), Fault> {
        Ok(())
    }
}

/// What a node does in one turn.
pub struct Outbox<B: Payload> {
    pub(super) frames: Vec<Frame<B>>,
    pub(super) objection: Option<B::Objection>,
}

impl<B: Payload> Default for Outbox<B> {
    fn default() -> Self {
        Self {
            frames: Vec::new(),
            objection: None,
        }
    }
}

impl<B: Payload> Outbox<B> {
    pub fn send(&mut self, from: Port<B::Interface>, to: Port<B::Interface>, body: B) {
        self.post(Frame::new(from, to, body));
    }

    pub fn output(&mut self, from: Port<B::Interface>, body: B) {
        self.send(from, Port::Environment, body);
    }

    pub fn post(&mut self, frame: Frame<B>) {
        self.frames.push(frame);
    }

    /// For a node around a node.
    pub fn frames_mut(&mut self) -> &mut [Frame<B>] {
        &mut self.frames
    }

    pub fn into_frames(self) -> Vec<Frame<B>> {
        self.frames
    }

    #[cfg(test)]
    pub fn frames(&self) -> &[Frame<B>] {
        &self.frames
    }

    /// Records why the frame just received had no effect, if it had none.
    pub fn object(&mut self, verdict: Result<(), impl Into<B::Objection>>) {
        self.objection = verdict.err().map(Into::into);
    }
}

/// Whoever is behind the ports that no node hosts: an adversary, a simulator around one, or the
/// other hosts of a network.
pub trait Opponent<B: Payload> {
    fn receive(&mut self, frame: Frame<B>, seat: &mut dyn Seat<B>) -> Result<(), Fault>;

    /// Every honest message of the round has been sent. This is what makes an adversary rushing.
    fn last_move(&mut self, seat: &mut dyn Seat<B>) -> Result<(), Fault>;
}

impl<B: Payload, O: Opponent<B> + ?Sized> Opponent<B> for Box<O> {
    fn receive(&mut self, frame: Frame<B>, seat: &mut dyn Seat<B>) -> Result<(), Fault> {
        (**self).receive(frame, seat)
    }

    fn last_move(&mut self, seat: &mut dyn Seat<B>) -> Result<(), Fault> {
        (**self).last_move(seat)
    }
}

/// All that an opponent can do to a world.
pub trait Seat<B: Payload> {
    /// Delivers the frame at once, and says if its recipient objects.
    fn send(&mut self, frame: Frame<B>) -> Result<Option<B::Objection>, Fault>;
}
