//! In place of key generation, for a session that keeps an earlier one's key.

use super::interfaces::{Body, Cause, Frame, Interface::KeyGen, KeyShare, Outbox, Port};
use crate::uc::{Abort, ByParty, Fault, Node, PartySet};

/// Each of `parties` gets back its own share, or aborts if it has none.
pub struct KeptKeys {
    pub parties: PartySet,
    pub shares: ByParty<KeyShare>,
}

impl Node<Body> for KeptKeys {
    fn ports(&self) -> Vec<Port> {
        self.parties.iter().map(|party| KeyGen.of(party)).collect()
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        if let (Body::Init, Some(party)) = (frame.body, frame.to.party()) {
            let none = Body::Abort(Abort::new(Cause::NoKey, KeyGen));
            out.send(
                frame.to,
                frame.from,
                self.shares
                    .remove(&party)
                    .map_or(none, |key| Body::Key(key.into())),
            );
        }
        Ok(())
    }
}
