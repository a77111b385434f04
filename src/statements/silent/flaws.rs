//! What can be left out of the silent protocols, and what it costs.

use crate::crypto::silent::Rules;

#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    NoTags,
    NoFolds,
    OneTreeChecked,
    NoChecks,
    EqualWeights,
    UnboundChallenge,
    MaskUsedTwice,
    UsedLeavesSummed,
    UntruncatedCode,
    RequestServesAgain,
}

impl Flaw {
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::NoTags => (
                "trees-without-tags",
                "The receiver does not check the tags, so a sender can pass with two different trees.",
            ),
            Self::NoFolds => (
                "trees-without-folds",
                "The receiver leaves out the second check, so each tree can hide another Δ.",
            ),
            Self::OneTreeChecked => (
                "one-tree-checked",
                "The receiver checks only the first tree.",
            ),
            Self::NoChecks => (
                "output-before-checks",
                "The receiver gives its output before it checks the reply.",
            ),
            Self::EqualWeights => (
                "equal-leaf-weights",
                "The second check weighs all leaves alike, so a lie that fits one position fits all.",
            ),
            Self::UnboundChallenge => (
                "challenge-without-corrections",
                "The challenge is not hashed from c and c′, so the sender can fit those to it.",
            ),
            Self::MaskUsedTwice => (
                "mask-used-twice",
                "The sender answers a second challenge under the same χ, which gives Δ away.",
            ),
            Self::UsedLeavesSummed => (
                "only-used-leaves-summed",
                "The sums leave out the unused leaves, so a receiver that punctures one of those learns Δ.",
            ),
            Self::UntruncatedCode => (
                "untruncated-code",
                "The code is quasi-cyclic and keeps its last output, so the parity of u is fixed.",
            ),
            Self::RequestServesAgain => (
                "request-serves-again",
                "The receiver judges any number of replies to one request, which gives its input away.",
            ),
        }
    }

    pub fn rules(self) -> Rules {
        let mut rules = Rules::SAFE;
        match self {
            Self::NoTags => rules.passes = |_, _, fold_fits| fold_fits,
            Self::NoFolds => rules.passes = |_, tags_fit, _| tags_fit,
            Self::OneTreeChecked => {
                rules.passes = |tree, tags_fit, fold_fits| {
                    if tree == 0 {
                        tags_fit & fold_fits
                    } else {
                        1.into()
                    }
                }
            }
            Self::NoChecks => rules.passes = |_, _, _| 1.into(),
            Self::EqualWeights => rules.weight_of = |_| 0,
            Self::UnboundChallenge => rules.binds = |field| !["values", "masks"].contains(&field),
            Self::UsedLeavesSummed => rules.summed_leaves = |shape| shape.used_leaves(0),
            _ => {}
        }
        rules
    }
}
