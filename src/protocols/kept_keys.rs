//! In place of key generation, for a session that keeps an earlier one's key.

use crate::uc::{
    Abort, Body, ByParty, Cause, Fault, Frame, Functionality::KeyGen, KeyShare, Node, Outbox,
    PartySet, Port,
};

/// Each of `parties` gets back its own share, or aborts if it has none.
pub struct KeptKeys {
    pub parties: PartySet,
    pub shares: ByParty<KeyShare>,
}

impl Node for KeptKeys {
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
