//! The party that holds e, and rebuilds every tree but for the leaf at its position.

use super::{
    element::Element,
    forest::{Challenge, Forest, Masked},
    messages::Reply,
};
use crate::crypto::{Buffer, dpf::Block, ggm, hash::Digest};
use subtle::{Choice, ConstantTimeEq};

/// The nonzero entry of e that belongs to one tree.
#[derive(Clone, Copy, Default)]
pub struct Spike<E> {
    /// α.
    pub position: usize,
    /// y.
    pub height: E,
    /// With what the tree hides, this adds up to y·Δ and y·χ.
    pub share: Masked<E>,
}

impl<E: Element> Spike<E> {
    /// Of a vector of bits.
    pub fn at(position: usize) -> Self {
        Self {
            position,
            height: E::UNIT,
            share: Masked::default(),
        }
    }
}

/// What the receiver makes of one tree.
pub struct View<E: Element> {
    /// The sender's values, less y·Δ at α.
    pub values: Buffer<E>,
    /// By how much the sender's fold is too large.
    pub excess: E,
    pub passes: Choice,
}

pub struct Receiver<'a, E> {
    pub forest: &'a Forest,
    pub reply: &'a Reply<Vec<E>>,
    pub challenge: Challenge<E>,
}

impl<'a, E: Element> Receiver<'a, E> {
    pub fn new(forest: &'a Forest, reply: &'a Reply<Vec<E>>, seed: &Digest) -> Self {
        Self {
            forest,
            reply,
            challenge: forest.challenge(seed),
        }
    }

    pub fn of_two_messages(forest: &'a Forest, reply: &'a Reply<Vec<E>>) -> Self {
        Self::new(forest, reply, &forest.fiat_shamir(&reply.offer))
    }

    /// Its share of Δ·e, and whether every tree passes. Which check has failed must stay secret, or the
    /// sender would get more than one guess.
    pub fn shares(
        &self,
        spike: impl Fn(usize) -> Spike<E> + Sync,
        pads: &[Block],
    ) -> (Buffer<E>, bool) {
        let (shares, verdicts) = self.forest.gather(|index| {
            let view = self.view(
                index,
                &spike(index),
                &pads[index * self.forest.shape.depth()..],
            );
            (view.values, view.passes)
        });
        (
            shares,
            verdicts
                .into_iter()
                .fold(Choice::from(1), |all, one| all & one)
                .into(),
        )
    }

    /// `pads` start with this tree's. Nothing here branches or indexes on the position.
    pub fn view(
        &self,
        index: usize,
        &Spike {
            position,
            height,
            share,
        }: &Spike<E>,
        pads: &[Block],
    ) -> View<E> {
        let Reply { offer, response } = self.reply;
        let (tree, depth) = (self.forest.tree(index), self.forest.shape.depth());
        let levels = &offer.levels.as_chunks().0[index * depth..][..depth];
        let leaves = ggm::regrow(&tree.prg, position, levels, pads);
        // The junk at α becomes what makes the column add up to `target`.
        let mend = |(mut column, sum): (Buffer<E>, E), target: E| {
            E::add_at(&mut column, position, target.minus(sum));
            column
        };
        let values = mend(
            tree.values(&leaves),
            E::default().minus(offer.values[index]).minus(share.value),
        );
        if !self.forest.is_checked() {
            return View {
                values,
                excess: E::default(),
                passes: 1.into(),
            };
        }

        // Figure 13: the tags bind the sender to one set of leaves, whatever the position.
        let mut tags = tree.tags(&leaves);
        let sent: [Block; 2] = bytemuck::cast(offer.tag_sums[index]);
        for ((half, sum), sent) in tags.iter_mut().zip(sent) {
            ggm::add_at(half, position, *sum ^ sent);
        }
        let tags_fit = tree.hash_tags(&tags).ct_eq(&offer.tag_hashes[index]);

        // Figure 16: the two folds differ by τ_α·y·X. Adding y·X to the mask at α makes them equal.
        let lifted = height.times(response.masked_delta[0]);
        let masks = mend(
            tree.masks(&leaves),
            lifted.minus(offer.masks[index]).minus(share.mask),
        );
        let excess = response.folds[index].minus(self.challenge.fold(&masks, &values));
        let passes = (self.forest.rules.passes)(index, tags_fit, excess.ct_eq(&E::default()));
        View {
            values,
            excess,
            passes,
        }
    }
}
