//! The party that holds Δ and grows the trees.

use super::{
    element::Element,
    forest::{Challenge, Forest, Masked},
    messages::{Offer, Reply, Response},
};
use crate::crypto::{
    Buffer,
    dpf::{Block, random_block},
    ggm,
};
use itertools::izip;
use rand_core::Rng;
use rayon::prelude::*;

pub struct Sender<'a, E: Element> {
    forest: &'a Forest,
    roots: Buffer<Block>,
    /// Its share of Δ·e.
    pub shares: Buffer<E>,
}

impl<'a, E: Element> Sender<'a, E> {
    /// Each tree hides one of `hidden`. Where e has bits, all of those are Δ and χ themselves.
    pub fn new(
        forest: &'a Forest,
        hidden: &[Masked<E>],
        pads: &[[Block; 2]],
        rng: &mut impl Rng,
    ) -> (Self, Offer<Vec<E>>) {
        let roots: Buffer<Block> = hidden.iter().map(|_| random_block(rng)).collect();
        let (shares, parts) = forest.gather(|index| {
            let (tree, depth) = (forest.tree(index), forest.shape.depth());
            let (leaves, sums) = ggm::grow(&tree.prg, roots[index], depth);
            let (values, sum) = tree.values(&leaves);
            let levels = izip!(sums.as_flattened(), pads[index * depth..].as_flattened());
            let mut part = Offer {
                levels: levels.map(|(sum, pad)| sum ^ pad).collect(),
                values: vec![hidden[index].value.minus(sum)],
                ..Offer::default()
            };
            if forest.is_checked() {
                let tags = tree.tags(&leaves);
                part.masks
                    .push(hidden[index].mask.minus(tree.masks(&leaves).1));
                part.tag_sums.push(bytemuck::cast([tags[0].1, tags[1].1]));
                part.tag_hashes.push(tree.hash_tags(&tags));
            }
            (values, part)
        });
        let mut offer = Offer::<Vec<E>>::default();
        for part in parts {
            offer.levels.extend(part.levels);
            offer.values.extend(part.values);
            offer.masks.extend(part.masks);
            offer.tag_sums.extend(part.tag_sums);
            offer.tag_hashes.extend(part.tag_hashes);
        }
        (
            Self {
                forest,
                roots,
                shares,
            },
            offer,
        )
    }

    /// Two responses under one χ give Δ away. It grows the trees again, which is cheaper than to keep
    /// their masks.
    pub fn respond(&self, secret: &Masked<E>, challenge: &Challenge<E>) -> Response<Vec<E>> {
        if !self.forest.is_checked() {
            return Response::default();
        }
        let fold = |(index, &root): (usize, &Block)| {
            let tree = self.forest.tree(index);
            let (leaves, _) = ggm::grow(&tree.prg, root, self.forest.shape.depth());
            challenge.fold(&tree.masks(&leaves).0, &tree.values(&leaves).0)
        };
        Response {
            masked_delta: vec![secret.mask.plus(challenge.tau.times(secret.value))],
            folds: self
                .roots
                .par_iter()
                .with_min_len(8)
                .enumerate()
                .map(fold)
                .collect(),
        }
    }
}

impl Sender<'_, Block> {
    /// All that it does in the form with two messages: it returns its reply, Δ and its shares.
    pub fn reply(
        forest: &Forest,
        pads: &[[Block; 2]],
        rng: &mut impl Rng,
    ) -> (Reply<Vec<Block>>, Block, Buffer<Block>) {
        let secret = Masked::draw(rng);
        let hidden: Buffer<_> = std::iter::repeat_n(secret, forest.shape.trees).collect();
        let (sender, offer) = Sender::new(forest, &hidden, pads, rng);
        let response = sender.respond(&secret, &forest.challenge(&forest.fiat_shamir(&offer)));
        (Reply { offer, response }, secret.value, sender.shares)
    }
}
