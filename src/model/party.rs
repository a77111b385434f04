//! What a protocol's code can do.

use super::{
    coins::Coins,
    data::{Data, decode, encode},
    handles::{Abort, Party, Phase},
    hash::Hash,
    network::{Deadline, Deed, Posted},
    session::Session,
};
use crate::{
    crypto::fields::Encoded,
    uc::{self, ByParty, Grounds, Packet, PartyId, PartySet, Place, Tag, Topic},
};
use std::{future::poll_fn, rc::Rc, task::Poll};

impl Party {
    /// Who this party is.
    pub fn me(&self) -> PartyId {
        self.actor.me
    }

    /// All other parties.
    pub fn peers(&self) -> PartySet {
        self.session().parties().minus(self.me())
    }

    /// The parties and the parameters.
    pub fn session(&self) -> &Session {
        &self.scope.session
    }

    /// Fresh coins, which nobody else sees.
    pub fn coins(&self) -> Coins {
        Coins::new(&self.actor.fresh_tape())
    }

    /// Starts a question to the random oracle. Each purpose, in each call of a protocol, has an oracle
    /// of its own.
    pub fn hash(&self, purpose: &str) -> Hash {
        let mut hash = Hash::new(&self.network, purpose, &self.scope.path);
        hash.witness = self.is_corrupt().then(|| Rc::clone(&self.actor));
        hash
    }

    /// Sends a message, which arrives in the next round. Its tag is the statement's name, a slash, and
    /// `name`.
    ///
    /// # Panics
    /// If `to` is not one of [`Self::peers`].
    pub fn send(&self, to: PartyId, name: &'static str, message: &impl Data) {
        self.post(to, name, encode(message));
    }

    /// Waits for a message. The error is for one that does not come or does not decode.
    pub async fn receive<M: Data>(&self, from: PartyId, name: &'static str) -> Result<M, Abort> {
        self.collect(from, name, decode).await
    }

    /// Sends `own` to every peer, and returns the messages of all parties, this one's too. A corrupt
    /// party need not send everyone the same; see [`Self::agree`].
    pub async fn exchange<M: Data>(&self, name: &'static str, own: M) -> Result<ByParty<M>, Abort> {
        self.peers()
            .iter()
            .for_each(|peer| self.send(peer, name, &own));
        let mut all = ByParty::from([(self.me(), own)]);
        for peer in self.peers().iter() {
            all.insert(peer, self.receive(peer, name).await?);
        }
        Ok(all)
    }

    /// Aborts unless every peer says that it holds the same value. After this, what a party has sent to
    /// all is as good as a broadcast. Two parties have nobody else to compare with, and send nothing.
    pub async fn agree(&self, name: &'static str, value: &impl Data) -> Result<(), Abort> {
        if self.peers().len() == 1 {
            return Ok(());
        }
        let own = self.hash("agreement").with(value).digest();
        let echoes = self.exchange(name, own).await?;
        self.require(
            echoes.values().all(|echo| *echo == own),
            Grounds::DISAGREEMENT,
            None,
        )
    }

    /// Aborts unless the check `holds`. `reason` is a short name for what is then wrong, such as
    /// `bad-opening`. `culprit` is the party that has then certainly cheated, or `None`.
    /// A corrupt party goes on either way.
    pub fn check(
        &self,
        holds: bool,
        reason: &'static str,
        culprit: impl Into<Option<PartyId>>,
    ) -> Result<(), Abort> {
        let culprit = culprit.into();
        let words = culprit.map_or("a check failed", |_| "failed a check");
        self.require(
            holds,
            Grounds {
                code: reason,
                words,
            },
            culprit,
        )
    }

    /// Ends the first phase of a functionality that [`PAUSES`](super::Functionality::PAUSES), and waits
    /// until the caller asks for the second. A simulator must by now have given every corrupt input.
    pub async fn pause(&self) -> Result<(), Abort> {
        if let Some(ideal) = &self.scope.ideal {
            let lacking = || ideal.lacks();
            self.network
                .wait(Deadline::Last, || lacking().is_empty().then_some(()))
                .await;
            let honest = lacking().and(self.network.setup.honest());
            if !honest.is_empty() {
                return Err(Abort(uc::Abort::silence(
                    honest,
                    Place::Functionality(ideal.functionality.name),
                )));
            }
            // The simulator that was to extract may have aborted first. Any input will then do for the others.
            for corrupt in lacking().iter().filter(|_| ideal.has_an_abort.get()) {
                ideal.give(corrupt, ideal.functionality.sample(self.session(), corrupt));
            }
            assert!(
                lacking().is_empty(),
                "the simulator has given {} no input for the corrupt parties {}, as it must unless the claim is `PASSIVE`",
                ideal.functionality.name,
                lacking()
            );
        }
        let phase = &self.scope.phase;
        if phase.get() == Phase::First {
            phase.set(Phase::Paused);
        }
        poll_fn(|_| {
            if phase.get() == Phase::Second {
                Poll::Ready(Ok(()))
            } else {
                Poll::Pending
            }
        })
        .await
    }

    /// Adds a line to `tbbs explain`.
    pub fn note(&self, text: impl Into<String>) {
        self.record(Deed::Note(text.into()));
    }

    pub(super) fn record(&self, deed: Deed) {
        self.network.record(self.me(), deed);
    }

    /// The names of the flaw and of the attack that this party runs.
    pub(crate) fn variants(&self) -> [Option<&'static str>; 2] {
        [self.network.setup.flaw, self.actor.attack]
    }

    pub(super) fn is_corrupt(&self) -> bool {
        self.network.setup.corrupt.contains(self.me())
    }

    pub(super) fn post(&self, to: PartyId, name: &'static str, content: Encoded) {
        assert!(
            self.peers().contains(to),
            "{} sends `{name}` to {to}, which is not a peer",
            self.me()
        );
        let tag = self.actor.sent.next(to, self.tag(name));
        self.post_packet(to, Packet { tag, content });
    }

    pub(super) fn post_packet(&self, to: PartyId, packet: Packet) {
        let helper = self.scope.helper;
        self.actor
            .outbox
            .borrow_mut()
            .push(Posted { to, packet, helper });
    }

    pub(crate) async fn collect<M>(
        &self,
        from: PartyId,
        name: &'static str,
        decode: impl FnOnce(&Encoded) -> Option<M>,
    ) -> Result<M, Abort> {
        assert!(
            self.peers().contains(from),
            "{} awaits `{name}` from {from}, which is not a peer",
            self.me()
        );
        let tag = self.actor.awaited.next(from, self.tag(name));
        let content = self.arrival(from, tag).await;
        let content = content.ok_or(Abort(uc::Abort::silence(from, tag)))?;
        decode(&content).ok_or(Abort(uc::Abort::caught(from, Grounds::MALFORMED, tag)))
    }

    /// `None` if the message has not come by its deadline.
    pub(super) async fn arrival(&self, from: PartyId, tag: Tag) -> Option<Encoded> {
        let deadline = match self.network.setup.corrupt.contains(from) && !self.is_corrupt() {
            true => Deadline::ForACorruptParty,
            false => Deadline::Last,
        };
        let arrived = || self.actor.inbox.borrow_mut().remove(&(from, tag));
        let content = self.network.wait(deadline, arrived).await;
        self.actor.latest.set(Some(tag));
        content
    }

    /// Records a check, and says whether the party goes on after it.
    pub(super) fn proceeds(&self, holds: bool, grounds: Grounds) -> bool {
        if holds {
            self.network.passed.borrow_mut().insert(grounds.code);
        } else if self.is_corrupt() {
            self.actor.overlooked.borrow_mut().push(grounds.code);
        }
        holds || self.is_corrupt()
    }

    /// Whether the scenario's `protocols` has this name.
    pub(crate) fn has_protocol(&self, name: &str) -> bool {
        self.network.setup.protocols.contains(&name)
    }

    pub(crate) fn require(
        &self,
        holds: bool,
        grounds: Grounds,
        culprit: Option<PartyId>,
    ) -> Result<(), Abort> {
        if self.proceeds(holds, grounds) {
            Ok(())
        } else {
            let at = self.actor.latest.get().unwrap_or(self.tag("start"));
            Err(Abort(uc::Abort {
                culprit,
                ..uc::Abort::new(grounds, at)
            }))
        }
    }

    fn tag(&self, name: &'static str) -> Tag {
        Topic {
            rank: 0,
            name: self.scope.topic,
        }
        .tag(name)
    }
}
