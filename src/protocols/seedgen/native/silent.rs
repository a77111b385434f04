//! In place of F_ROT: a few thousand OTs of another kind, stretched by silent OT in two more rounds.
//! Each party is the sender in one direction and the receiver in the other.

use super::{random_ot::RandomOt, transfers::Choices};
use crate::{
    crypto::{
        dpf::Block,
        fields::Fields,
        hash::Oracle,
        ot::random::{flipped, flips},
        silent::{Code, Forest, Params, Receiver, Reply, Security, Sender, Spike},
    },
    protocols::{
        draws::Draw,
        interfaces::{Cause, RandomOts, Stage},
        seedgen::generator::Pair,
    },
    uc::{Abort, Tag},
};

pub const CHOICES: Tag = Stage::Pairing.tag("silent-choices");
pub const REPLY: Tag = Stage::Pairing.tag("silent-reply");

const SILENT_OTS: &str = "silent OTs";

pub struct Silent<Base>(pub Base);

impl<Base: RandomOt> RandomOt for Silent<Base> {
    async fn run(&self, pair: Pair<'_>, count: usize) -> Result<RandomOts, Abort> {
        let params = Params::new(count);
        let base = self.0.run(pair, params.shape().transfers()).await?;
        Ok(stretch(pair, params, &base).await?.ots)
    }
}

/// A party's output, and all that a simulator extracts from.
pub struct Stretched {
    pub ots: RandomOts,
    pub own_choices: Choices,
    /// The peer's trees, and its messages.
    pub forest: Forest,
    pub choices: Choices,
    pub reply: Reply<Vec<Block>>,
}

pub async fn stretch(pair: Pair<'_>, params: Params, base: &RandomOts) -> Result<Stretched, Abort> {
    let (pair, shape, code) = (
        pair.again_for(SILENT_OTS),
        params.shape(),
        Code::new(params),
    );
    let positions = shape.random_positions(&mut pair.rng(Draw::OtDigits));
    let own_choices = Choices {
        flips: flips(&base.choices, &shape.choices(&positions)),
    };
    let choices = pair.link.exchange(CHOICES, &own_choices).await?;

    let forest = |oracle: Oracle, choices: &Choices| {
        Forest::new(
            shape,
            Security::Malicious,
            &oracle.with(&base.prf_key).bytes(&choices.encoded().bytes),
        )
    };
    let (ours, theirs) = (
        forest(pair.ours(SILENT_OTS), &choices),
        forest(pair.theirs(SILENT_OTS), &own_choices),
    );
    let pads = flipped(base.offered.as_chunks().0, &choices.flips);
    let (sent, delta, w) = Sender::reply(&ours, &pads, &mut pair.rng(Draw::OtRoots));
    let reply = pair.link.exchange(REPLY, &sent).await?;

    let (v, passes) = Receiver::of_two_messages(&theirs, &reply)
        .shares(|tree| Spike::at(positions[tree]), &base.chosen);
    pair.link.require(passes, Cause::BadTree, REPLY)?;
    let chosen = theirs.chosen(&code, code.choices(&positions), v);
    let ots = RandomOts::new(&chosen, &ours.offered(&code, delta, w), base.prf_key);
    Ok(Stretched {
        ots,
        own_choices,
        forest: theirs,
        choices,
        reply,
    })
}
