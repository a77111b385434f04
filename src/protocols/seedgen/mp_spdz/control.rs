//! A level's right control bit, which needs no secure computation.
//!
//! With L and R the sums of the left and the right children's control bits, the left correction's low
//! bit is L ⊕ α ⊕ 1 and the right one's is R ⊕ α. Their sum has no α in it, so the parties open their
//! shares of that. Each could compute the other's from its own and the correction word, so nothing leaks.

use crate::{
    crypto::{dpf::Block, fields::message},
    protocols::{
        interfaces::Stage,
        seedgen::computation::{CorrectionWord, LevelShare},
    },
    uc::{Abort, Link, Tag},
};

pub const CONTROL_GAPS: Tag = Stage::Tree.tag("control-gaps");

message! {
    /// One party's shares of L ⊕ R ⊕ 1.
    struct Gaps {
        gaps: Vec<bool>,
    }
}

/// The whole correction words, from the left corrections that the program has opened.
pub async fn complete(
    link: Link<'_>,
    level: usize,
    shares: &[LevelShare],
    lefts: Vec<Block>,
) -> Result<Vec<CorrectionWord>, Abort> {
    let ours = Gaps {
        gaps: shares
            .iter()
            .map(|share| (share.base & 1 == 1) ^ share.right)
            .collect(),
    };
    let theirs = link.exchange(CONTROL_GAPS.nth(level), &ours).await?;
    let word = |(tree, left): (usize, Block)| CorrectionWord {
        left,
        right_control: (left & 1 == 1) ^ ours.gaps[tree] ^ theirs.gaps[tree],
    };
    Ok(lefts.into_iter().enumerate().map(word).collect())
}
