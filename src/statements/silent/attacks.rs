//! Lies that several fields must agree on. A `tamper` covers the others.

use crate::{
    crypto::{
        dpf::Block,
        silent::{Element, Forest, Masked, Offer, Receiver, Reply, Spike},
    },
    model::Digest,
    statements::extraction::silent::Extractor,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Attack {
    GuessByValue,
    GuessByMask,
    ShiftAlongChallenge,
    JoinTwoTrees,
    ZeroDelta,
    AskTwice,
    UnusedLeaf,
    ProbeWithReplies,
    /// Spoils the left sum of the level with this index.
    Spoil(usize),
}

impl Attack {
    pub fn party(self) -> u8 {
        if matches!(self, Self::AskTwice | Self::UnusedLeaf) {
            2
        } else {
            1
        }
    }
}

pub type Listed = (Attack, &'static str, &'static str);

/// Those that every statement has.
pub const COMMON: [Listed; 7] = [
    (
        Attack::Spoil(0),
        "spoil-a-level",
        "The sender spoils the first left sum, before it hashes its challenge.",
    ),
    (
        Attack::GuessByValue,
        "guess-a-position",
        "The sender shifts the last tree's c, and fits its fold to position 0.",
    ),
    (
        Attack::GuessByMask,
        "guess-by-the-mask",
        "The sender does the same with c′.",
    ),
    (
        Attack::ShiftAlongChallenge,
        "shift-along-the-challenge",
        "The sender hashes its challenge, and then shifts c by 1 and c′ by −τ.",
    ),
    (Attack::ZeroDelta, "zero-delta", "The sender takes Δ = 0."),
    (
        Attack::AskTwice,
        "ask-twice",
        "The receiver sends a second challenge.",
    ),
    (
        Attack::UnusedLeaf,
        "puncture-the-last-leaf",
        "The receiver punctures each tree's last leaf, which may be an unused one.",
    ),
];

pub const JOIN_TWO_TREES: Listed = (
    Attack::JoinTwoTrees,
    "join-two-trees",
    "The sender spoils the first tree's right half, fits X to positions 0 and 1 there, and guesses 0 in every other tree.",
);
pub const PROBE_WITH_REPLIES: Listed = (
    Attack::ProbeWithReplies,
    "probe-with-replies",
    "The sender spoils one level in each of many replies, and watches which pass. It outputs what it takes for the receiver's input.",
);

/// A corrupt sender. It knows both pads of each OT, so it can run the receiver at any position.
pub struct Cheater<'a, E> {
    pub attack: Attack,
    pub forest: &'a Forest,
    pub pads: &'a [[Block; 2]],
    pub spikes: Vec<Spike<E>>,
}

impl<'a, E: Element> Cheater<'a, E> {
    pub fn new(
        attack: Attack,
        forest: &'a Forest,
        pads: &'a [[Block; 2]],
        secret: Masked<E>,
        hidden: &[Masked<E>],
    ) -> Self {
        // While X is right, the height of a spike changes no check. So it takes each for 1.
        let spike = |hidden: &Masked<E>| Spike {
            share: Masked {
                value: secret.value.minus(hidden.value),
                mask: secret.mask.minus(hidden.mask),
            },
            ..Spike::at(0)
        };
        Self {
            attack,
            forest,
            pads,
            spikes: hidden.iter().map(spike).collect(),
        }
    }

    pub fn change(&self, offer: &mut Offer<Vec<E>>) {
        let shift = |column: &mut [E], by: E| {
            column
                .last_mut()
                .into_iter()
                .for_each(|last| *last = last.plus(by))
        };
        match self.attack {
            Attack::GuessByValue => shift(&mut offer.values, E::UNIT),
            Attack::GuessByMask => shift(&mut offer.masks, E::UNIT),
            Attack::ShiftAlongChallenge => {
                let tau: E = self.forest.challenge(&self.forest.fiat_shamir(offer)).tau;
                shift(&mut offer.values, E::UNIT);
                shift(&mut offer.masks, E::default().minus(tau));
            }
            // The lowest bit of a node is not part of its seed.
            Attack::JoinTwoTrees => offer.levels[0] ^= 2,
            Attack::Spoil(level) => offer.levels[2 * level] ^= 2,
            _ => {}
        }
    }

    /// Makes the response pass where it guesses.
    pub fn fit(&self, reply: &mut Reply<Vec<E>>, seed: &Digest) {
        let excess = |reply: &Reply<Vec<E>>, tree, position| {
            self.extracting(reply, seed, |extractor| {
                extractor.view(tree, position).excess
            })
        };
        let guessed = match self.attack {
            _ if !self.forest.is_checked() => return,
            Attack::GuessByValue | Attack::GuessByMask => self.spikes.len() - 1..self.spikes.len(),
            Attack::JoinTwoTrees => {
                // Adding δ to X takes τ_α·δ from the excess at α.
                let weights = self.forest.challenge::<E>(seed).weights;
                let gap = excess(reply, 0, 0).minus(excess(reply, 0, 1));
                let delta = gap.times(weights[0].minus(weights[1]).inverse());
                reply.response.masked_delta[0] = reply.response.masked_delta[0].plus(delta);
                0..self.spikes.len()
            }
            _ => return,
        };
        for tree in guessed {
            reply.response.folds[tree] = reply.response.folds[tree].minus(excess(reply, tree, 0));
        }
    }

    pub fn extracting<T>(
        &self,
        reply: &Reply<Vec<E>>,
        seed: &Digest,
        read: impl FnOnce(&Extractor<'_, E>) -> T,
    ) -> T {
        let receiver = &Receiver::new(self.forest, reply, seed);
        read(&Extractor {
            receiver,
            pads: self.pads,
            spikes: &self.spikes,
        })
    }
}
