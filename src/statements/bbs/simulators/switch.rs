//! The adversary's seat at a simulator of one of the two setup protocols.

use crate::{
    protocols::interfaces::{Body, Frame, Influence, Interface, Objection, Port, Router},
    uc::{Fault, Seat},
};

/// Frames of the protocol that realises `own` go to the simulator's copy, and all others pass.
pub struct Switch<'a, Look> {
    pub own: Interface,
    pub copy: &'a mut Router,
    pub outer: &'a mut dyn Seat<Body>,
    /// Sees each frame for the copy.
    pub look: Look,
}

impl<Look: FnMut(&Frame)> Seat<Body> for Switch<'_, Look> {
    fn send(&mut self, frame: Frame) -> Result<Option<Objection>, Fault> {
        if !matches!(frame.from, Port::Party(functionality, _) if functionality == self.own) {
            return self.outer.send(frame);
        }
        (self.look)(&frame);
        self.copy.send(frame)
    }
}

/// A simulator's word to its functionality.
pub fn tell(
    outer: &mut dyn Seat<Body>,
    functionality: Interface,
    influence: Influence,
) -> Result<(), Fault> {
    let frame = Frame::new(
        Port::Adversary,
        functionality.backdoor(),
        Body::Influence(influence),
    );
    outer.send(frame).map(drop)
}
