//! The names of the flaws that can be planted, by the part that they are in.

use super::words::{Engine, Layer};
use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The paper's own protocols and boxes.
    Paper,
    Keygen,
    /// What the engines `hybrid` and `native` share of seed generation.
    Seedgen,
    /// The calls to F_ROT and F_zero.
    Hybrids,
    /// The protocols in their place.
    Native,
}

impl Part {
    /// The engines that run this part, the fastest first. `None` if it does not depend on one.
    pub fn engines(self) -> Option<&'static [Engine]> {
        match self {
            Self::Paper => None,
            Self::Keygen => Some(&[Engine::Hybrid, Engine::Native, Engine::MpSpdz]),
            Self::Seedgen => Some(&[Engine::Hybrid, Engine::Native]),
            Self::Hybrids => Some(&[Engine::Hybrid]),
            Self::Native => Some(&[Engine::Native]),
        }
    }
}

macro_rules! flaws {
    ($($part:ident { $($(#[$doc:meta])* $flaw:ident,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
        #[serde(rename_all = "kebab-case")]
        pub enum Flaw {
            $($($(#[$doc])* $flaw,)*)*
        }

        impl Flaw {
            pub fn part(self) -> Part {
                match self {
                    $($(Self::$flaw)|* => Part::$part,)*
                }
            }
        }
    };
}

flaws! {
    Paper {
        /// A signer outputs the combined signature without verifying it.
        NoFinalVerification,
        /// A slot can be used any number of times.
        NoSingleUseGuard,
        /// The guard remembers (ssid, T), so another signer set reopens the slot.
        GuardKeyedOnSigners,
        /// The guard forgets its slots at a restart.
        GuardLostOnRestart,
        /// A slot is free again once its request has aborted.
        SlotFreedAfterAbort,
        /// A signer set of any size is admitted.
        NoSignerCountCheck,
        /// An ssid of N or more is taken modulo N.
        NoRangeCheck,
        /// A share's point is not checked to be in the prime-order subgroup.
        NoSubgroupCheck,
        /// A share's scalars are reduced instead of refused.
        UnreducedScalars,
        /// Bytes after a share are ignored.
        TrailingBytes,
        /// A sender's last share counts instead of its first.
        LastShareCounts,
        /// A signer waits for ever for a missing share.
        NoDeadline,
        /// Signers do not check a blind client's proof.
        NoProofCheck,
        /// F_Setup does not compare key shares with their public shares.
        NoKeyShareCheck,
        /// F_KG's polynomial has degree t − 2.
        LowDegreeKey,
        /// π_Prep subtracts shares that appendix D makes additive.
        OleSign,
        /// Lagrange coefficients use a signer's rank in T instead of its number.
        WrongLagrange,
        /// Two honest parties' OLE and PRF masks are zero.
        ZeroedMasks,
        /// Tuples are not bound to their signer set.
        NoPrfBinding,
        /// A blind client outputs the combined signature without verifying it.
        NoClientVerification,
        /// A blind client always uses the same s′.
        FixedBlinding,
        /// A blind client's proof always has the same nonces.
        FixedBlindNonces,
        /// A share counts whatever session it names.
        UnboundShare,
        /// After an abort, a retry uses the same seeds.
        SeedsKeptAfterAbort,
        /// A refill uses the same seeds, and so repeats its presignatures.
        RefillRepeatsSeeds,
    }
    Keygen {
        /// The parties do not compare the DKG's commitments.
        NoCommitmentEcho,
        /// A dealer's opening is not compared with its commitment.
        NoOpeningCheck,
        /// A dealer's polynomial may have any degree.
        NoDegreeCheck,
        /// A dealer's proof of knowledge is not checked.
        NoKeyProofCheck,
        /// A share is not checked against the dealer's polynomial.
        NoShareCheck,
        /// The parties do not compare the DKG's result.
        NoKeyConfirmation,
        /// In the DKG, a party takes its own message for one that is missing.
        KeygenIgnoresSilence,
        /// In the DKG, a party takes its own message for one that does not decode.
        KeygenIgnoresMalformed,
        /// A dealer always deals the same polynomial.
        FixedPolynomial,
        /// A dealer's proof always has the same nonce.
        FixedKeyProofNonce,
        /// A dealer's commitment always has the same nonce.
        FixedCommitmentNonce,
        /// All coefficients of a dealer's polynomial are equal.
        EqualCoefficients,
        /// A dealer's proof has the dealer's secret for its nonce.
        SecretAsNonce,
        /// A dealer's commitment is not bound to the session.
        UnboundCommitment,
        /// A dealer's proof is not bound to the session.
        UnboundProof,
    }
    Seedgen {
        /// The parties do not compare their lists of public key shares.
        NoPublicSharesCheck,
        /// The tags of the outer product's trees are not checked.
        NoDigitTreeCheck,
        /// A party goes on whether or not its peer passed the outer product's check.
        NoDigitCheck,
        /// A party's coin is not compared with its commitment.
        NoCoinOpeningCheck,
        /// The parties do not compare their confirmations.
        NoSeedConfirmation,
        /// In seed generation, a party takes its own message for one that is missing.
        SeedgenIgnoresSilence,
        /// In seed generation, a party takes its own message for one that does not decode.
        SeedgenIgnoresMalformed,
        /// A party always has the same noise.
        FixedSeeds,
        /// The outer product's random rows are always the same.
        FixedRows,
        /// The outer product has no spare row to make up for guessed digits.
        NoSpareRow,
        /// The outer product's check has no mask for the key share and the payloads.
        NoOuterMask,
        /// The outer product's trees always have the same roots.
        FixedDigitRoots,
        /// The outer product's challenge is always the same.
        FixedDigitChallenge,
        /// The weights of the spare row are always the same.
        FixedCombination,
        /// The DPFs always have the same roots.
        FixedRoots,
        /// A party always tosses the same coin.
        FixedCoin,
        /// All trees of one offset share one bit of the adder's pad.
        OneAdderPad,
        /// A party sends its key share for a random challenge.
        KeyShareInTheClear,
        /// One bit of a party's coin is its factor of a tree's sign.
        SignInTheClear,
        /// The DPFs' roots are hashed from the key that the pair shares.
        RootsFromPrfKey,
        /// A party uses the same random rows toward every peer.
        SameRowsForAllPeers,
        /// A party's part of the ring's coin is not compared with its commitment.
        NoRingOpeningCheck,
        /// A party's part of the ring's coin is always the same.
        FixedRingCoin,
    }
    Hybrids {
        /// A party goes on when F_zero says that the coins differ.
        NoCoinAgreement,
        /// A party goes on when F_zero says that the key equation fails.
        NoZeroTest,
        /// The randomness that a party gives F_ROT or MP-SPDZ is always the same.
        FixedComputationCoins,
    }
    Native {
        /// The tags of the OT extension's trees are not checked.
        NoOtTreeCheck,
        /// A party sends its digit trees whether or not its peer passed the OT check.
        NoOtCheck,
        /// The parties do not compare their claims.
        NoClaimEcho,
        /// The proofs of a claim are not checked.
        NoClaimProof,
        /// The proof for the encrypted Z is not checked.
        NoKeySumProof,
        /// A party solves its peer's puzzle without checking the proof.
        NoPuzzleProof,
        /// A party returns a puzzle's plaintext whether or not it matches the hint.
        NoHintCheck,
        /// A party accepts any solution to its puzzle.
        NoSolutionCheck,
        /// A party's half of the PRF key is always the same.
        FixedPrfHalf,
        /// The base OTs' sender always has the same secret.
        FixedBaseSender,
        /// The base OTs' receiver always has the same secrets.
        FixedBaseReceiver,
        /// The base OTs' receiver always has the same points for the keys that it does not choose.
        FixedBaseDecoys,
        /// The OT extension's Δ is always the same.
        FixedDelta,
        /// The OT extension's trees always have the same roots.
        FixedOtRoots,
        /// The random OTs' choices are always the same.
        FixedOtChoices,
        /// The OT check has no spare block to mask the choices.
        NoSpareBlock,
        /// The OT check's challenge is always the same.
        FixedOtChallenge,
        /// A party always has the same ElGamal key.
        FixedElgamalKey,
        /// A claim is always encrypted and proved with the same coins.
        FixedClaimCoins,
        /// Z is always encrypted and proved with the same coins.
        FixedKeySumCoins,
        /// A puzzle always has the same solution.
        FixedPuzzleMask,
        /// A puzzle always multiplies the error by the same value.
        FixedPuzzleBlind,
        /// A puzzle is always encrypted and proved with the same coins.
        FixedPuzzleCoins,
        /// The base OTs hash to the point g^hash, whose logarithm is known.
        PointWithKnownLog,
        /// The OT check's coefficients are the powers of one value, from the zeroth.
        PoweredChallenge,
        /// The key check's μ is known before the parties claim their noise.
        EarlyMu,
    }
}

impl Flaw {
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    pub fn description(self) -> String {
        self.to_possible_value()
            .and_then(|value| value.get_help().map(|help| format!("{help}.")))
            .unwrap_or_default()
    }

    /// The statements whose real world has the flawed part. The first shows the flaw best.
    pub fn statements(self) -> &'static [Layer] {
        use Layer::*;
        match self {
            Self::NoSingleUseGuard
            | Self::GuardKeyedOnSigners
            | Self::GuardLostOnRestart
            | Self::NoSignerCountCheck
            | Self::NoRangeCheck => &[Signing, Composed, Preprocessing],
            Self::NoKeyShareCheck | Self::OleSign | Self::WrongLagrange => {
                &[Composed, Preprocessing]
            }
            Self::SeedsKeptAfterAbort | Self::RefillRepeatsSeeds => &[Composed],
            Self::LowDegreeKey | Self::ZeroedMasks | Self::NoPrfBinding => {
                &[Preprocessing, Composed]
            }
            _ => match self.part() {
                Part::Paper => &[Signing, Composed],
                Part::Keygen => &[Keygen, Composed, Preprocessing],
                Part::Seedgen | Part::Hybrids => &[Seedgen, Composed, Preprocessing],
                Part::Native => &[Composed, Preprocessing, Seedgen],
            },
        }
    }
}
