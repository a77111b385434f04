//! An adversary that is shown only those messages of setup that both worlds have.
//!
//! Where the real world runs the encrypted key checks or MP-SPDZ, which have no simulator, the ideal one
//! calls a box. An adversary that saw those messages, or counted their rounds,
//! would tell the worlds apart although nothing had leaked.

use super::{
    ending::Ending,
    strategy::{Adversary, Envelope, NoiseTerm},
    view::View,
};
use crate::{
    crypto::bbs::{Message, Signature},
    sim::view::{SetupMessage, SetupView},
    uc::{PartyId, Tag},
};

pub struct InHybridModel<A> {
    pub inner: A,
    shown: Vec<Tag>,
    /// Only rounds with a message to show are counted.
    round: u64,
    received: usize,
}

impl<A> InHybridModel<A> {
    pub fn new(inner: A, shown: Vec<Tag>) -> Self {
        Self {
            inner,
            shown,
            round: 0,
            received: 0,
        }
    }

    pub fn restrict<'a>(&self, ending: Ending<'a>) -> Ending<'a> {
        Ending {
            setup: self.restricted(&ending.setup),
            ..ending
        }
    }

    fn shows(&self, message: &SetupMessage) -> bool {
        self.shown.contains(&message.packet.tag)
    }

    fn restricted(&self, view: &SetupView) -> SetupView {
        let mut view = view.clone();
        view.received.retain(|message| self.shows(message));
        view.round = self.round;
        view
    }
}

impl<A: Adversary> Adversary for InHybridModel<A> {
    fn setup_round(
        &mut self,
        view: &SetupView,
        outbox: &mut Vec<SetupMessage>,
    ) -> Result<(), String> {
        let mut view = self.restricted(view);
        let mut shown: Vec<_> = outbox.extract_if(.., |own| self.shows(own)).collect();
        if shown.is_empty() && view.received.len() == self.received {
            return Ok(());
        }
        self.received = view.received.len();
        self.round += 1;
        view.round = self.round;
        let result = self.inner.setup_round(&view, &mut shown);
        outbox.append(&mut shown);
        result
    }

    fn round(&mut self, view: &View, outbox: &mut Vec<Envelope>) -> Result<(), String> {
        self.inner.round(view, outbox)
    }

    fn choose_noise(
        &mut self,
        party: PartyId,
        vectors: &mut [&mut [NoiseTerm]],
    ) -> Result<(), String> {
        self.inner.choose_noise(party, vectors)
    }

    fn notes(&mut self) -> Vec<String> {
        self.inner.notes()
    }

    fn forge(
        &mut self,
        view: &View,
        name: &str,
        message: &Message,
    ) -> Result<Option<Signature>, String> {
        self.inner.forge(view, name, message)
    }
}
