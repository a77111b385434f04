//! The simulators of the two protocols that replace F_ROT, composed into that of seed generation.
//!
//! Toward a corrupt peer, a copy of an honest party runs the protocol on dummies, and extracts that
//! peer's OTs. Its own then come from F_ROT, to which the extracted ones are the peer's proposal.

use super::stage::Backstage;
use crate::{
    crypto::{
        ot::random::{Chosen, flipped, flips},
        silent::{Code, Params, Receiver, Spike},
    },
    functionalities::ot::FRandomOt,
    protocols::{
        interfaces::{End, RandomOts},
        seedgen::{
            OtProtocol, Pair,
            native::{RandomOt, silent, softspoken::Extension},
        },
    },
    statements::extraction::{self, base::Trapdoor, silent::Extractor},
    uc::{Abort, PartySet, Tape},
};
use std::{cell::RefCell, rc::Rc};

pub struct SimulatedOts {
    /// `None` if the parties call F_ROT itself.
    pub protocol: Option<OtProtocol>,
    pub corrupt: PartySet,
    /// Of this simulator and the boxes.
    pub tape: Tape,
    pub backstage: Rc<RefCell<Backstage>>,
}

impl RandomOt for SimulatedOts {
    async fn run(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort> {
        let peers = match self.protocol.filter(|_| self.corrupt.contains(pair.peer())) {
            None => return self.protocol.run(pair, count).await,
            Some(OtProtocol::SoftSpoken) => self.softspoken(pair, count).await?.0,
            Some(OtProtocol::Silent) => self.silent(pair, count).await?,
        };
        let own = FRandomOt::against(
            &peers,
            RandomOts::random(count, &mut self.tape(pair, "F_ROT").rng()),
        );
        let end = End {
            me: pair.link.me(),
            peer: pair.peer(),
        };
        self.backstage.borrow_mut().extracted.insert(end, peers);
        Ok(own)
    }
}

impl SimulatedOts {
    fn tape(&self, pair: Pair<'_>, purpose: &str) -> Tape {
        self.tape.at(purpose).of(pair.link.me()).of(pair.peer())
    }

    /// The peer's OTs, and the dummy's choices.
    async fn softspoken(
        &self,
        pair: Pair<'_>,
        count: usize,
    ) -> Result<(RandomOts, Vec<bool>), Abort> {
        let extension = Extension::new(pair, count);
        let Extension {
            sending, choosing, ..
        } = &extension;
        let trapdoor = Trapdoor::new(
            &sending.base,
            &extension.base_receiver,
            &mut self.tape(pair, "trapdoor").rng(),
        );
        let ran = extension.run().await?;

        let base = trapdoor.keys(&ran.base.offer);
        let u = extraction::softspoken::choices(
            &sending.batch,
            &base,
            &ran.columns,
            &ran.challenge,
            &ran.response,
        );
        let delta = extraction::base::choices(&choosing.base, ran.base.answers.as_chunks().0);
        let offered = extraction::softspoken::offered(&choosing.batch, &ran.chooser, &delta);
        let chosen = Chosen::of(ran.ots.offered.as_chunks().0, &u);
        Ok((
            RandomOts::new(&chosen, &offered, ran.ots.prf_key),
            ran.ots.choices.clone(),
        ))
    }

    /// The peer's OTs. It plays the inner F_ROT, for which the simulator above stands before the adversary.
    async fn silent(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort> {
        let params = Params::new(count);
        let (shape, code) = (params.shape(), Code::new(params));
        let (base, choices) = self.softspoken(pair, shape.transfers()).await?;
        // The peer's trees are hashed from the honest flips. With the dummy's choices, which are uniform
        // too, a coupled run has the real flips, and so a guess has one outcome in both worlds.
        let mut random =
            RandomOts::random(choices.len(), &mut self.tape(pair, "the inner F_ROT").rng());
        random.choices = choices;
        let own = FRandomOt::against(&base, random);
        let ran = silent::stretch(pair, params, &own).await?;

        let u = code.choices(&extraction::silent::positions(
            shape,
            &flips(&base.choices, &ran.choices.flips),
        ));
        let extractor = Extractor {
            receiver: &Receiver::of_two_messages(&ran.forest, &ran.reply),
            pads: &flipped(base.offered.as_chunks().0, &ran.own_choices.flips),
            spikes: &vec![Spike::at(0); shape.trees],
        };
        let delta = extractor.delta();
        let offered = ran.forest.offered(&code, delta, extractor.shares(delta));
        Ok(RandomOts::new(
            &Chosen::of(ran.ots.offered.as_chunks().0, &u),
            &offered,
            base.prf_key,
        ))
    }
}
