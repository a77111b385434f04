//! What every step of seed generation has at hand.

use super::{
    probe::{Probed, Probes},
    rules::SeedRules,
};
use crate::{
    crypto::{
        dpf::Side,
        hash::Oracle,
        ot::punctured::{Seeds, Tree},
    },
    protocols::{
        draws::{Draw, Draws, Stream},
        interfaces::Session,
    },
    uc::{Abort, ByParty, Channel, Link, PartyId, Tape},
};

/// One party.
pub struct Generator {
    pub channel: Channel,
    pub session: Session,
    pub rules: SeedRules,
    pub draws: Draws,
    pub probes: Probes,
    pub tape: Tape,
}

impl Generator {
    /// One that follows the protocol.
    pub fn honest(channel: Channel, session: Session, tape: Tape) -> Self {
        Self {
            channel,
            session,
            rules: SeedRules::safe(),
            draws: Draws::fair(),
            probes: Probes::new(),
            tape,
        }
    }

    /// For a draw that holds toward all peers.
    pub fn rng(&self, draw: Draw) -> Stream {
        self.draws.stream(draw, self.tape.numbered(&draw.label()))
    }

    /// For a value that holds toward all peers.
    pub fn probe(&self, value: Probed<'_>) {
        self.probe_toward(self.channel.me, value);
    }

    fn probe_toward(&self, peer: PartyId, mut value: Probed<'_>) {
        for probe in &self.probes {
            probe.probe(peer, &mut value);
        }
    }

    /// For a protocol of two parties.
    pub fn pair(&self) -> Pair<'_> {
        Pair {
            party: self,
            link: self.channel.only_link(),
            part: None,
        }
    }

    /// Runs a two-party protocol with every peer side by side.
    pub async fn with_each<T>(
        &self,
        protocol: impl AsyncFn(Pair<'_>) -> Result<T, Abort>,
    ) -> Result<ByParty<T>, Abort> {
        let with_peer = async |link: Link<'_>| {
            protocol(Pair {
                party: self,
                link,
                part: None,
            })
            .await
        };
        self.channel.with_each(with_peer).await
    }
}

/// One party, toward one peer.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub party: &'a Generator,
    pub link: Link<'a>,
    part: Option<&'static str>,
}

impl Pair<'_> {
    pub fn peer(&self) -> PartyId {
        self.link.peer
    }

    pub fn side(&self) -> Side {
        self.link.me().side_toward(self.peer())
    }

    /// For steps that a protocol takes a second time. They get draws and oracles of their own.
    pub fn again_for(self, part: &'static str) -> Self {
        Self {
            part: Some(part),
            ..self
        }
    }

    pub fn rng(&self, draw: Draw) -> Stream {
        let tape = self.party.tape.numbered(&draw.label()).of(self.peer());
        let tape = self.part.into_iter().fold(tape, |tape, part| tape.at(part));
        self.party.draws.stream(draw, tape)
    }

    pub fn probe(&self, value: Probed<'_>) {
        self.party.probe_toward(self.peer(), value);
    }

    /// For the punctured trees that this party builds.
    pub fn probing_trees(&self) -> impl Fn(&Tree, &Seeds) {
        |tree, seeds| {
            self.probe(Probed::Prg(&tree.prg));
            self.probe(Probed::TreeSeeds(seeds));
        }
    }

    /// The oracle for something of which this party is the sender or the builder.
    pub fn ours(&self, purpose: &'static str) -> Oracle {
        self.directed(purpose, self.link.me(), self.peer())
    }

    /// The oracle for the same thing in the other direction.
    pub fn theirs(&self, purpose: &'static str) -> Oracle {
        self.directed(purpose, self.peer(), self.link.me())
    }

    fn directed(&self, purpose: &'static str, sender: PartyId, receiver: PartyId) -> Oracle {
        let oracle = self.party.session.directed(purpose, sender, receiver);
        self.part
            .into_iter()
            .map(str::as_bytes)
            .fold(oracle, Oracle::bytes)
    }

    /// The oracle for something that has no direction.
    pub fn shared(&self, purpose: &'static str) -> Oracle {
        if self.link.me() < self.peer() {
            self.ours(purpose)
        } else {
            self.theirs(purpose)
        }
    }
}
