//! The messages that grow the trees. A simulator runs these steps too, on dummies, and learns from the
//! box of the base OTs what it needs to extract.

use super::{
    attacks::{Attack, Cheater},
    flaws::Flaw,
    setting::{self, BASE},
};
use crate::{
    crypto::{
        Buffer,
        dpf::Block,
        ot::random::{Offered, flipped, flips},
        silent::{Element, Forest, Masked, Receiver, Reply, Rules, Sender, Shape, Spike},
    },
    model::{Abort, Digest, Functionality, Party, Simulation},
    statements::{
        extraction::silent::{self, Extractor},
        transfers::{FPads, FRot, Ots, roles},
    },
    uc::PartyId,
};

/// One party in one batch.
#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub party: &'a Party,
    pub shape: Shape,
    pub flaw: Option<Flaw>,
    pub attack: Option<Attack>,
}

/// The sender, after message 1.
pub struct Asked {
    pub forest: Forest,
    pub label: Digest,
    pads: Offered,
    /// The corrupt receiver's choices in the OTs. Only a simulator has them.
    choices: Option<Vec<bool>>,
}

impl Asked {
    /// The corrupt receiver's, for a simulator.
    pub fn positions(&self) -> Vec<usize> {
        silent::positions(self.forest.shape, self.choices.as_ref().expect(SIMULATED))
    }
}

/// The receiver, after message 1.
pub struct Request {
    pub forest: Forest,
    pub label: Digest,
    pads: Vec<Block>,
    /// The corrupt sender's pads. Only a simulator has them.
    both_pads: Option<Offered>,
}

pub const SIMULATED: &str = "a simulator plays the hybrids";

pub struct Heard<E> {
    reply: Reply<Vec<E>>,
    seed: Digest,
}

impl Exchange<'_> {
    pub fn peer(&self) -> PartyId {
        let [sender, receiver] = roles(self.party.session());
        if self.party.me() == sender {
            receiver
        } else {
            sender
        }
    }

    /// Every receiver and every simulator draws these first. So in the runs that a report shows, which share
    /// their coins, a guess has one outcome.
    pub fn positions(&self) -> Buffer<usize> {
        self.chosen_positions(self.shape.random_positions(&mut self.party.coins().0))
    }

    pub fn chosen_positions(&self, mut positions: Buffer<usize>) -> Buffer<usize> {
        if self.attack == Some(Attack::UnusedLeaf) {
            positions.fill((1 << self.shape.depth()) - 1);
        }
        positions
    }

    /// Δ and χ.
    pub fn secret<E: Element>(&self, delta: Option<E>) -> Masked<E> {
        let Masked { value, mask } = Masked::draw(&mut self.party.coins().0);
        let is_zero = self.attack == Some(Attack::ZeroDelta);
        Masked {
            value: if is_zero {
                E::default()
            } else {
                delta.unwrap_or(value)
            },
            mask,
        }
    }

    /// Bits that the peer has sent under this name.
    pub async fn bits(&self, name: &'static str, count: usize) -> Result<Vec<bool>, Abort> {
        self.party
            .receive_like(self.peer(), name, &vec![false; count])
            .await
    }

    fn forest(&self, label: &Digest, flips: &[bool], masked: &[bool]) -> Forest {
        let context = self
            .party
            .hash("trees")
            .with(label)
            .with(&flips.to_vec())
            .with(&masked.to_vec());
        let mut forest = Forest::new(
            self.shape,
            setting::security(self.party.session()),
            &context.oracle,
        );
        forest.rules = self.flaw.map_or(Rules::SAFE, Flaw::rules);
        forest
    }

    /// Message 1. `masked` is what else the receiver has sent in it.
    pub async fn request(&self, positions: &[usize], masked: &[bool]) -> Result<Request, Abort> {
        let (party, wanted) = (self.party, self.shape.choices(positions));
        let request = |own: Ots, flips: &[bool], both_pads| Request {
            forest: self.forest(&own.label, flips, masked),
            label: own.label,
            pads: own.chosen,
            both_pads,
        };
        if party.session().has(BASE, "direct") {
            let (own, played) = party.call_playing::<FPads>(&wanted).await?;
            return Ok(request(
                own,
                &[],
                played.map(|played| played.outputs()[&self.peer()].offered()),
            ));
        }
        let (own, played) = party.call_playing::<FRot>(&()).await?;
        let sent = flips(&own.choices, &wanted);
        party.send(self.peer(), "flips", &sent);
        Ok(request(
            own,
            &sent,
            played.map(|played| flipped(&played.outputs()[&self.peer()].offered(), &sent)),
        ))
    }

    /// The other end of that.
    pub async fn asked(&self, masked: &[bool]) -> Result<Asked, Abort> {
        let party = self.party;
        let asked = |label, flips: &[bool], pads, choices| Asked {
            forest: self.forest(&label, flips, masked),
            label,
            pads,
            choices,
        };
        if party.session().has(BASE, "direct") {
            let (own, played) = party.call_playing::<FPads>(&Vec::new()).await?;
            return Ok(asked(
                own.label,
                &[],
                own.offered(),
                played.map(|played| played.inputs()[&self.peer()].clone()),
            ));
        }
        let (own, played) = party.call_playing::<FRot>(&()).await?;
        let heard = self.bits("flips", self.shape.transfers()).await?;
        let choices = played.map(|played| flips(&played.outputs()[&self.peer()].choices, &heard));
        Ok(asked(
            own.label,
            &heard,
            flipped(&own.offered(), &heard),
            choices,
        ))
    }

    /// Messages 2 to 4. It returns the sender's share of Δ·e.
    pub async fn answer<E: Element>(
        &self,
        Asked { forest, pads, .. }: &Asked,
        secret: Masked<E>,
        hidden: &[Masked<E>],
    ) -> Result<Buffer<E>, Abort> {
        let (party, receiver) = (self.party, self.peer());
        let cheater = self
            .attack
            .map(|attack| Cheater::new(attack, forest, pads, secret, hidden));
        let (sender, mut offer) = Sender::new(forest, hidden, pads, &mut party.coins().0);
        cheater
            .iter()
            .for_each(|cheater| cheater.change(&mut offer));
        party.send_fields(receiver, "offer", &offer);

        let seed = match setting::is_interactive(party.session()) {
            true => party.receive(receiver, "challenge").await?,
            false => forest.fiat_shamir(&offer),
        };
        let mut reply = Reply {
            offer,
            response: sender.respond(&secret, &forest.challenge(&seed)),
        };
        cheater
            .iter()
            .for_each(|cheater| cheater.fit(&mut reply, &seed));
        if forest.is_checked() {
            party.send_fields(receiver, "response", &reply.response);
        }
        if self.flaw == Some(Flaw::MaskUsedTwice)
            && let Ok(again) = party.receive(receiver, "challenge").await
        {
            party.send_fields(
                receiver,
                "response",
                &sender.respond(&secret, &forest.challenge(&again)),
            );
        }
        // A lie changes which share fits the receiver's.
        Ok(cheater.map_or(sender.shares, |cheater| {
            cheater.extracting(&reply, &seed, |extractor| extractor.shares(secret.value))
        }))
    }

    /// For a vector of bits. It returns Δ too.
    pub async fn answer_with(
        &self,
        asked: &Asked,
        delta: Option<Block>,
    ) -> Result<(Block, Buffer<Block>), Abort> {
        let secret = self.secret(delta);
        Ok((
            secret.value,
            self.answer(asked, secret, &vec![secret; self.shape.trees])
                .await?,
        ))
    }

    /// The receiver's end of messages 2 to 4. It checks nothing yet, so that it has one abort for all.
    pub async fn hear<E: Element>(
        &self,
        Request { forest, .. }: &Request,
    ) -> Result<Heard<E>, Abort> {
        let (party, sender, mut reply) = (self.party, self.peer(), forest.blank());
        reply.offer = party.receive_like(sender, "offer", &reply.offer).await?;
        let mut seed = forest.fiat_shamir(&reply.offer);
        if setting::is_interactive(party.session()) {
            seed = party.coins().digest();
            party.send(sender, "challenge", &seed);
        }
        if self.attack == Some(Attack::AskTwice) {
            party.send(sender, "challenge", &party.coins().digest());
        }
        if forest.is_checked() {
            reply.response = party
                .receive_like(sender, "response", &reply.response)
                .await?;
        }
        Ok(Heard { reply, seed })
    }

    /// The only reply, unless a flaw lets the sender try again.
    async fn hear_last(
        &self,
        request: &Request,
        spikes: &[Spike<Block>],
    ) -> Result<Heard<Block>, Abort> {
        loop {
            let heard = self.hear(request).await?;
            if self.flaw != Some(Flaw::RequestServesAgain) {
                return Ok(heard);
            }
            self.party
                .send(self.peer(), "verdict", &request.open(&heard, spikes).1);
            if self
                .party
                .receive::<()>(self.peer(), "again")
                .await
                .is_err()
            {
                return Ok(heard);
            }
        }
    }

    /// A simulator's word to a box that takes no input: the corrupt party's output.
    pub fn choose<F: Functionality<Input = ()>>(
        &self,
        simulation: &Simulation<F>,
        output: &F::Output,
    ) {
        simulation.input(self.peer(), &());
        simulation.choose(self.peer(), output);
    }

    pub fn require(&self, passes: bool) -> Result<(), Abort> {
        self.party.check(passes, "bad-tree", self.peer())
    }

    /// The receiver's share of Δ·e, unless it aborts.
    pub fn shares<E: Element>(
        &self,
        request: &Request,
        heard: &Heard<E>,
        spikes: &[Spike<E>],
    ) -> Result<Buffer<E>, Abort> {
        let (shares, passes) = request.open(heard, spikes);
        self.require(passes).map(|()| shares)
    }

    /// All of a simulator's steps against a corrupt sender, where the box has no guess. It aborts if
    /// positions of its own would. Otherwise it returns the sender's trees, Δ and share.
    pub async fn extract(
        &self,
        positions: &[usize],
        masked: &[bool],
    ) -> Result<(Request, Block, Buffer<Block>), Abort> {
        let (request, spikes) = (self.request(positions, masked).await?, spikes(positions));
        let heard = self.hear_last(&request, &spikes).await?;
        self.shares(&request, &heard, &spikes)?;
        let (delta, shares) = request.extracting(&heard, &spikes, |extractor| {
            let delta = extractor.delta();
            (delta, extractor.shares(delta))
        });
        Ok((request, delta, shares))
    }

    /// All of the receiver's steps, for a vector of bits.
    pub async fn receive(
        &self,
        positions: &[usize],
        masked: &[bool],
    ) -> Result<(Request, Buffer<Block>), Abort> {
        let (request, spikes) = (self.request(positions, masked).await?, spikes(positions));
        let shares = self.shares(&request, &self.hear_last(&request, &spikes).await?, &spikes)?;
        Ok((request, shares))
    }
}

pub fn spikes(positions: &[usize]) -> Vec<Spike<Block>> {
    positions.iter().copied().map(Spike::at).collect()
}

impl Request {
    pub fn open<E: Element>(
        &self,
        Heard { reply, seed }: &Heard<E>,
        spikes: &[Spike<E>],
    ) -> (Buffer<E>, bool) {
        Receiver::new(&self.forest, reply, seed).shares(|tree| spikes[tree], &self.pads)
    }

    /// For a simulator.
    pub fn extracting<E: Element, T>(
        &self,
        Heard { reply, seed }: &Heard<E>,
        spikes: &[Spike<E>],
        read: impl FnOnce(&Extractor<'_, E>) -> T,
    ) -> T {
        let receiver = &Receiver::new(&self.forest, reply, seed);
        read(&Extractor {
            receiver,
            pads: self.both_pads.as_ref().expect(SIMULATED),
            spikes,
        })
    }
}
