//! Silent VOLE, for a simulator that knows the corrupt party's end of the base OTs.

use crate::crypto::{
    Buffer,
    dpf::Block,
    ggm,
    ot::random::Chosen,
    silent::{Element, Receiver, Shape, Spike, View},
};

/// A corrupt receiver's positions, from its choices. They may be unused leaves.
pub fn positions(shape: Shape, choices: &[bool]) -> Vec<usize> {
    let position = |choices: &[bool]| {
        choices.iter().rfold(0, |position, &avoided| {
            position << 1 | usize::from(!avoided)
        })
    };
    choices.chunks(shape.depth()).map(position).collect()
}

/// Runs the receiver's checks at any position. This replaces the cases of appendix C.3, which overlook a
/// wrong c′ and a wrong fold.
pub struct Extractor<'a, E> {
    pub receiver: &'a Receiver<'a, E>,
    /// Both pads of each OT.
    pub pads: &'a [[Block; 2]],
    /// Their positions do not matter.
    pub spikes: &'a [Spike<E>],
}

impl<E: Element> Extractor<'_, E> {
    pub fn view(&self, tree: usize, position: usize) -> View<E> {
        let depth = self.receiver.forest.shape.depth();
        let choices: Vec<bool> = ggm::choices(position, depth).collect();
        let pads = Chosen::of(&self.pads[tree * depth..], &choices).pads;
        self.receiver.view(
            tree,
            &Spike {
                position,
                ..self.spikes[tree]
            },
            &pads,
        )
    }

    /// The set I_j that the sender guesses, with the receiver's values at each of its positions.
    pub fn passing(&self, tree: usize) -> impl Iterator<Item = (usize, Buffer<E>)> {
        (0..1 << self.receiver.forest.shape.depth()).filter_map(move |position| {
            let view = self.view(tree, position);
            bool::from(view.passes).then_some((position, view.values))
        })
    }

    /// The sender's share of Δ·e. Every passing position gives the same.
    pub fn shares(&self, delta: E) -> Buffer<E> {
        let unpunctured = |tree: usize| {
            // If no position passes, the receiver aborts and any values will do.
            let (position, mut values) = self
                .passing(tree)
                .next()
                .unwrap_or_else(|| (0, self.view(tree, 0).values));
            E::add_at(&mut values, position, self.spikes[tree].height.times(delta));
            (values, ())
        };
        self.receiver.forest.gather(unpunctured).0
    }
}

impl Extractor<'_, Block> {
    /// Two views of one tree differ by Δ at the position of either. If no tree has two, the sender has
    /// guessed all of e, and any Δ will do.
    pub fn delta(&self) -> Block {
        let difference = |tree| {
            let mut passing = self.passing(tree);
            let ((position, first), (_, second)) = (passing.next()?, passing.next()?);
            Some(first.get(position)? ^ second[position])
        };
        (0..self.spikes.len()).find_map(difference).unwrap_or(0)
    }
}
