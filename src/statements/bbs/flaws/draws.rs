//! For every random draw, a flaw that fixes it.

use crate::{
    crypto::replay::repeating,
    protocols::draws::{Draw, Draws, Stream},
    statements::bbs::terms::Flaw,
    uc::Tape,
};
use clap::ValueEnum;
use std::rc::Rc;

/// A new draw does not compile until it has its flaw.
pub fn fixing(draw: Draw) -> Flaw {
    match draw {
        Draw::Computation => Flaw::FixedComputationCoins,
        Draw::PrfHalf => Flaw::FixedPrfHalf,
        Draw::BaseSender => Flaw::FixedBaseSender,
        Draw::BaseReceiver => Flaw::FixedBaseReceiver,
        Draw::BaseDecoys => Flaw::FixedBaseDecoys,
        Draw::OtDigits => Flaw::FixedDelta,
        Draw::OtRoots => Flaw::FixedOtRoots,
        Draw::OtChoices => Flaw::FixedOtChoices,
        Draw::SpareBlock => Flaw::NoSpareBlock,
        Draw::OtChallenge => Flaw::FixedOtChallenge,
        Draw::Rows => Flaw::FixedRows,
        Draw::SpareRow => Flaw::NoSpareRow,
        Draw::Mask => Flaw::NoOuterMask,
        Draw::DigitRoots => Flaw::FixedDigitRoots,
        Draw::DigitChallenge => Flaw::FixedDigitChallenge,
        Draw::Combination => Flaw::FixedCombination,
        Draw::Roots => Flaw::FixedRoots,
        Draw::Coin => Flaw::FixedCoin,
        Draw::RingCoin => Flaw::FixedRingCoin,
        Draw::ElGamalKey => Flaw::FixedElgamalKey,
        Draw::ClaimCoins => Flaw::FixedClaimCoins,
        Draw::KeySumCoins => Flaw::FixedKeySumCoins,
        Draw::PuzzleMask => Flaw::FixedPuzzleMask,
        Draw::PuzzleBlind => Flaw::FixedPuzzleBlind,
        Draw::PuzzleCoins => Flaw::FixedPuzzleCoins,
        Draw::Seeds => Flaw::FixedSeeds,
        Draw::Polynomial => Flaw::FixedPolynomial,
        Draw::KeyProofNonce => Flaw::FixedKeyProofNonce,
        Draw::CommitmentNonce => Flaw::FixedCommitmentNonce,
        Draw::Blinding => Flaw::FixedBlinding,
        Draw::BlindNonces => Flaw::FixedBlindNonces,
    }
}

pub fn plant(flaw: Flaw, draws: &mut Draws) {
    let Some(&fixed) = Draw::value_variants()
        .iter()
        .find(|&&draw| fixing(draw) == flaw)
    else {
        return;
    };
    match fixed {
        // These three only mask something, so zero takes the defence out altogether.
        Draw::SpareBlock | Draw::SpareRow | Draw::Mask => {
            replace(draws, fixed, |_| Box::new(repeating(vec![0])))
        }
        _ => {
            draws.pick = Rc::new(move |draw, tape| {
                if draw == fixed {
                    Tape::from_seed(0)
                } else {
                    tape
                }
            })
        }
    }
}

/// Has the draw `replaced` come from `stream`, which is given the tape that it should come from.
pub fn replace(draws: &mut Draws, replaced: Draw, stream: impl Fn(&Tape) -> Stream + 'static) {
    let open = draws.open.clone();
    draws.open = Rc::new(move |draw, tape| {
        if draw == replaced {
            stream(tape)
        } else {
            open(draw, tape)
        }
    });
}
