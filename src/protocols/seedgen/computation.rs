//! What seed generation needs of a pair's secure computation.

use super::batch::PairInput;
use crate::{
    crypto::dpf::{Block, LeafSums, Side},
    protocols::interfaces::Stage,
    uc::{Abort, Tag},
};
use blstrs::Scalar;
use zeroize::Zeroize;

/// Every engine has these two steps, whatever else it sends.
pub const CORRECTION_WORDS: Tag = Stage::Tree.tag("correction-words");
pub const LAST_CORRECTIONS: Tag = Stage::Payloads.tag("last-corrections");

/// One party's XOR shares for one tree and level. With α the position's bit at that level, the
/// left correction is `base ⊕ α·difference` and the right control bit is `right ⊕ α`.
#[derive(Clone, Copy, Zeroize)]
pub struct LevelShare {
    pub base: Block,
    pub difference: Block,
    pub right: bool,
}

impl LevelShare {
    /// The seed comes from the child that the path avoids. The lowest bit carries the left control
    /// bit instead of that child's, which together with the other two would reveal α.
    pub fn new(side: Side, [left, right]: [Block; 2]) -> Self {
        const CONTROL: Block = 1;
        // Only one side adds the constant, so that the shares sum to it.
        let one = Block::from(side == Side::Zero);
        Self {
            base: (right & !CONTROL) | ((left ^ one) & CONTROL),
            difference: ((left ^ right) & !CONTROL) | one,
            right: right & CONTROL == 1,
        }
    }
}

/// What both parties add to one level of one tree.
#[derive(Clone, Copy)]
pub struct CorrectionWord {
    /// The seed correction, with the left control bit in its lowest place.
    pub left: Block,
    pub right_control: bool,
}

/// The secure computation of one pair. Each method handles every tree of the batch.
pub trait PairComputation {
    /// A key that only this pair knows.
    async fn prf_key(&mut self) -> Result<[u8; 32], Abort>;

    /// Shares the bits of each position. Opens nothing.
    async fn add_positions(&mut self, input: &PairInput) -> Result<(), Abort>;

    /// Opens a level's correction words.
    async fn correct_level(
        &mut self,
        level: usize,
        shares: &[LevelShare],
    ) -> Result<Vec<CorrectionWord>, Abort>;

    /// Opens the last correction, σ·(β − S0 + S1). Never opens σ.
    async fn correct_leaves(
        &mut self,
        input: &PairInput,
        sums: &[LeafSums],
    ) -> Result<Vec<Scalar>, Abort>;
}
