//! Steps 10 to 17, read backwards: what the honest party's trees would be for a given offset.

use super::{
    link::{Dummy, Encounter},
    payloads,
};
use crate::{
    crypto::{
        dpf::{Block, Point, Prg, Side},
        hash::{Indexed, Oracle},
    },
    protocols::seedgen::{
        CORRECTION_WORDS, DPF_PRG, LAST_CORRECTIONS, Meeting, PairInput, SeedRules,
        native::{
            SUMMANDS, adder, outer,
            retrace::{self, Both, Lane, Ot, Retraced},
            tree,
        },
    },
};
use blstrs::Scalar;

use std::sync::Arc;

/// The messages of steps 13 and 14 for one level, by tree.
struct Level {
    selections: Both<Vec<Block>>,
    left: Both<Vec<Block>>,
    right_control: Both<Vec<bool>>,
}

/// One term of each party's, as indices among the terms of a and then the factors.
pub type Terms = Both<usize>;

pub struct Trees {
    /// The copy's input. Only its shape is the honest party's.
    pub layout: PairInput,
    /// The corrupt party's payloads: those of a, and then of its factors.
    pub payloads: Vec<Scalar>,
    /// Its share of each tree's payload.
    payload_shares: Vec<Scalar>,
    prgs: Vec<Arc<Prg>>,
    rules: SeedRules,
    adder_pads: Both<Indexed>,
    summands: Both<Indexed>,
    offset_ots: Vec<Ot>,
    position_ots: Vec<Ot>,
    sign_ots: Vec<Ot>,
    carries: Vec<Both<Vec<bool>>>,
    levels: Vec<Level>,
    signed_shares: Both<Vec<Scalar>>,
    last_shares: Both<Vec<Scalar>>,
}

impl Trees {
    /// `None` if the corrupt party's input to the outer product cannot be extracted.
    pub fn read(link: &Encounter, dummy: &Dummy) -> Option<Self> {
        let layout = dummy.input.clone()?;
        let digit_ots = link.spent(outer::CHOICES, 0)?;
        let payloads = [
            payloads::of_a(link, &digit_ots)?,
            payloads::of_factors(link, &digit_ots, dummy)?,
        ];
        let mut trees =
            Self::from_step_10(link, layout, digit_ots.len(), payloads.concat(), Vec::new())?;
        // The corrupt party's share is the same whatever it is multiplied with, dummies included.
        let share = |(tree, point): (usize, Point)| {
            point.payload * trees.payloads[trees.terms(tree).corrupt] - dummy.payload_shares[tree]
        };
        trees.payload_shares = trees
            .layout
            .points()
            .into_iter()
            .enumerate()
            .map(share)
            .collect();
        Some(trees)
    }

    /// Given what the corrupt party has fed the outer product and got from it, and the OTs spent there.
    pub fn from_step_10(
        link: &Encounter,
        layout: PairInput,
        mut spent: usize,
        payloads: Vec<Scalar>,
        payload_shares: Vec<Scalar>,
    ) -> Option<Self> {
        let depth = link.session.pcg.depth();
        let mut spend = |tag| link.spent(tag, spent).inspect(|ots| spent += ots.len());
        let level = |level| {
            let words = CORRECTION_WORDS.nth(level);
            Some(Level {
                selections: link.values(tree::SELECTIONS.nth(level), "values")?,
                left: link.values(words, "left")?,
                right_control: link.bits(words, "right_control")?,
            })
        };
        let indexed = |purpose| link.oracles(purpose).map(Oracle::indexed);
        let lower_first = match (layout.side, link.oracles(DPF_PRG)) {
            (Side::Zero, oracles) => oracles.honest,
            (Side::One, oracles) => oracles.corrupt,
        };

        Some(Self {
            payloads,
            payload_shares,
            prgs: lower_first.prgs().take(layout.trees()).collect(),
            rules: SeedRules::safe(),
            adder_pads: indexed(adder::PADS),
            summands: indexed(SUMMANDS),
            offset_ots: spend(adder::CHOICES)?,
            position_ots: spend(tree::POSITION_CHOICES)?,
            sign_ots: spend(tree::SIGN_CHOICES)?,
            carries: (0..depth - 1)
                .map(|bit| link.bits(adder::CARRIES.nth(bit), "corrections"))
                .collect::<Option<_>>()?,
            levels: (0..depth).map(level).collect::<Option<_>>()?,
            signed_shares: link.values(tree::SIGNED_SHARES, "values")?,
            last_shares: link.values(LAST_CORRECTIONS, "shares")?,
            layout,
        })
    }

    /// The number of terms of a.
    pub fn length_of_a(&self) -> usize {
        self.layout.vector.offsets.len()
    }

    pub fn terms(&self, tree: usize) -> Terms {
        match self.layout.meeting(tree) {
            Meeting { own_a: true, k, l } => Terms {
                honest: k,
                corrupt: self.length_of_a() + l,
            },
            Meeting { own_a: false, k, l } => Terms {
                honest: self.length_of_a() + l,
                corrupt: k,
            },
        }
    }

    /// Steps 10 and 11: the honest party's shares of the position's bits, from the top.
    fn position_shares(&self, tree: usize, offset: usize) -> Vec<bool> {
        let terms = self.terms(tree);
        let factors = self.layout.factors.offsets.len();
        // A term's trees are numbered by the other party's term.
        let place = |other: usize| other.checked_sub(self.length_of_a()).unwrap_or(other);
        let stretch = |hash, ot: &Ot, pad, other| {
            (self.rules.stretch)(hash, ot.index, pad, factors)[place(other)]
        };

        let mut shares = Vec::new();
        let mut carry = false;
        for (bit, (ots, sent)) in self
            .offset_ots
            .chunks(self.payloads.len())
            .zip(&self.carries)
            .enumerate()
        {
            let b = offset >> bit & 1 == 1;
            shares.push(b ^ carry);
            let own = &ots[terms.honest];
            let chosen = stretch(
                &self.adder_pads.corrupt,
                own,
                own.offered[usize::from(b)],
                terms.corrupt,
            );
            // The honest message is pad_0 ⊕ pad_1 ⊕ its value, so either pad gives the other.
            let theirs = &ots[terms.corrupt];
            let value = carry ^ (b & (self.layout.side == Side::One));
            let pad_0 = stretch(&self.adder_pads.honest, theirs, theirs.chosen, terms.honest)
                ^ (theirs.choice & (sent.honest[tree] ^ value));
            carry = (b & (carry ^ sent.corrupt[tree])) ^ chosen ^ pad_0;
        }
        shares.push(carry);
        shares.reverse();
        shares
    }

    fn position_ot(&self, tree: usize, level: usize) -> &Ot {
        &self.position_ots[level * self.prgs.len() + tree]
    }

    /// The leaf at the end of the path.
    pub fn position(&self, tree: usize, offset: usize) -> usize {
        let shares = self.position_shares(tree, offset).into_iter().enumerate();
        shares.fold(0, |position, (level, h)| {
            2 * position + usize::from(h ^ self.position_ot(tree, level).choice)
        })
    }

    /// Steps 12 to 17: the share of the tree that the corrupt party must hold, leaf by leaf.
    pub fn share(&self, tree: usize, offset: usize) -> Vec<Scalar> {
        let level = |(level, (share, sent)): (usize, (bool, &Level))| retrace::Level {
            share,
            is_public: false,
            ot: *self.position_ot(tree, level),
            selection: sent.selections.at(tree),
            left: sent.left.at(tree),
            right_control: sent.right_control.at(tree),
        };
        let levels = self
            .position_shares(tree, offset)
            .into_iter()
            .zip(&self.levels);
        let (prg, ot) = (&self.prgs[tree], self.sign_ots[tree]);
        let lane = Lane {
            prg,
            ot,
            summands: (&self.summands, ot.index),
            signed: self.signed_shares.at(tree),
            last: self.last_shares.at(tree),
        };
        Retraced::new(self.layout.side, prg, levels.enumerate().map(level))
            .corrupt_share(&lane, self.payload_shares[tree])
    }
}
