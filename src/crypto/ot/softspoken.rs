//! The two sides of SoftSpokenOT in one direction, and their three messages.
//!
//! The *chooser* of the extended OTs is the sender of the 128 base OTs and the builder of the trees. The
//! *sender* of the extended OTs holds Δ.

use super::{
    extension::{self, Coefficients, Column, Sums, TREES, WIDTH},
    punctured::{self, Openings, Seeds, Tree},
    random::{Chosen, Offered},
};
use crate::crypto::{
    dpf::Block,
    fields::message,
    hash::{Digest, Oracle},
};
use itertools::izip;
use rand_core::Rng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

message! {
    pub struct Columns {
        pub trees: Openings,
        /// For each tree in turn, u ⊕ ⨁ r_x.
        pub corrections: Vec<Block>,
    }
}

message! {
    #[derive(Default)]
    pub struct Challenge {
        pub seed: Digest,
    }
}

message! {
    #[derive(Default)]
    pub struct Response {
        /// h(u).
        pub choices: Block,
        /// A hash of every h(V_c).
        pub columns: Digest,
    }
}

/// What both sides know. The oracles must name the session and the direction.
pub struct Batch {
    pub count: usize,
    pub trees: Oracle,
    pub rows: Oracle,
    pub coefficients: Coefficients,
}

impl Batch {
    /// The blocks of a column, with the spare one.
    pub fn length(&self) -> usize {
        extension::blocks(self.count) + 1
    }

    pub fn blank_columns(&self) -> Columns {
        Columns {
            trees: Openings::blank(TREES),
            corrections: vec![0; TREES * self.length()],
        }
    }

    /// χ.
    pub fn weights(&self, Challenge { seed }: &Challenge) -> Vec<Block> {
        (self.coefficients)(
            &self.rows.clone().bytes(b"challenge").with(seed),
            self.length() - 1,
        )
    }

    /// The choice of each OT.
    pub fn bits(&self, u: &[Block]) -> Vec<bool> {
        (0..self.count)
            .map(|j| u[j / WIDTH] >> (j % WIDTH) & 1 == 1)
            .collect()
    }

    /// The pads of each row, and of that row plus Δ.
    pub fn pads(&self, columns: &[Column], delta: Block) -> Offered {
        let (pads, rows) = (
            extension::pads(&self.rows),
            extension::rows(columns, self.count),
        );
        let [zero, one] = [0, delta].map(|delta| pads(&rows, delta));
        izip!(&*zero, &*one)
            .map(|(&zero, &one)| [zero, one])
            .collect()
    }
}

pub struct Chooser {
    pub u: Column,
    pub v: Vec<Column>,
}

impl Chooser {
    /// Builds the trees, and corrects each one's sum to the same u.
    pub fn new(
        batch: &Batch,
        base: &[[Block; 2]],
        u: Column,
        roots: impl Rng,
        inspect: impl Fn(&Tree, &Seeds),
    ) -> (Self, Columns) {
        let expand = |tree: &Tree, seeds: &Seeds| Sums::expand(tree, seeds, batch.length());
        let (trees, sums) = punctured::build_all(&batch.trees, roots, base, expand, inspect);
        let corrections = sums.iter().flat_map(|sums| sums.correction(&u)).collect();
        let v = sums.into_iter().flat_map(|sums| sums.by_bit).collect();
        (Self { u, v }, Columns { trees, corrections })
    }

    pub fn respond(&self, batch: &Batch, challenge: &Challenge) -> Response {
        let chi = batch.weights(challenge);
        Response {
            choices: extension::fingerprint(&chi, &self.u),
            columns: extension::hash_fingerprints(
                &batch.rows,
                &extension::fingerprints(&chi, &self.v),
            ),
        }
    }

    pub fn ots(&self, batch: &Batch) -> Chosen {
        let rows = extension::rows(&self.v, batch.count);
        Chosen {
            choices: Zeroizing::new(batch.bits(&self.u))[..].into(),
            pads: extension::pads(&batch.rows)(&rows, 0)[..].into(),
        }
    }
}

/// The bytes of Δ.
pub type Digits = [u8; TREES];

/// The sender's choices in the base OTs.
pub fn base_choices(digits: &Digits) -> Vec<bool> {
    digits
        .iter()
        .copied()
        .flat_map(punctured::choices)
        .collect()
}

pub struct Sender {
    delta: Zeroizing<Block>,
    w: Vec<Column>,
}

impl Sender {
    /// Rebuilds the trees but for the leaves that Δ names, and says whether they are consistent.
    pub fn new(batch: &Batch, digits: &Digits, base: &[Block], columns: &Columns) -> (Self, bool) {
        let length = batch.length();
        let correct = |index: usize, tree: &Tree, seeds: &Seeds| {
            Sums::expand(tree, seeds, length)
                .corrected(digits[index], &columns.corrections[index * length..])
        };
        let (w, consistent) =
            punctured::rebuild_all(&batch.trees, &columns.trees, digits, base, correct);
        let delta = Zeroizing::new(Block::from_le_bytes(*digits));
        (
            Self {
                delta,
                w: w.into_flattened(),
            },
            consistent,
        )
    }

    /// Whether the chooser has used one u for all trees. With several, the pads would depend on single
    /// digits of Δ, which it could then read off the first message under those pads.
    pub fn accepts(&self, batch: &Batch, challenge: &Challenge, response: &Response) -> bool {
        let expected = extension::expected_fingerprints(
            &batch.weights(challenge),
            &self.w,
            *self.delta,
            response.choices,
        );
        extension::hash_fingerprints(&batch.rows, &expected)
            .ct_eq(&response.columns)
            .into()
    }

    pub fn ots(&self, batch: &Batch) -> Offered {
        batch.pads(&self.w, *self.delta)
    }
}
