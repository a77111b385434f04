//! The reasons for which a party gives up key generation or setup.

use crate::uc::Grounds;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What made a party abort key generation or setup.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    /// A message or an input did not come.
    Silence,
    /// A message does not decode.
    Malformed,
    /// Two parties hold different values that every party was to get alike.
    Disagreement,
    /// An opening is not what was committed to.
    BadOpening,
    /// A dealer's polynomial does not have t coefficients.
    WrongDegree,
    /// A proof of knowledge does not hold.
    BadProof,
    /// A share is not on the dealer's polynomial.
    BadShare,
    /// A punctured tree's leaves do not match the hash of their tags.
    BadTree,
    /// The chooser of the OTs did not use the same choices throughout.
    OtCheck,
    /// The sender in the outer product did not use the same vector throughout.
    DigitCheck,
    /// A pair's keys are not what its key shares and noise give.
    KeyCheck,
    /// MP-SPDZ's MAC check failed.
    MacCheck,
    /// Another of MP-SPDZ's checks failed: of OTs, triples or commitments.
    #[value(skip)]
    MpcCheck,
    /// MP-SPDZ opened values that no correct computation gives.
    BadOutput,
    /// F_Setup's inputs do not match the public key shares.
    KeyShares,
    /// F_Setup got a wrong guess at a noise position.
    WrongGuess,
    /// The session whose key this one keeps has given the party none.
    #[value(skip)]
    NoKey,
    /// A black box aborted, for a reason of its own.
    #[value(skip)]
    Unspecified,
    /// A black box did not answer in time.
    #[value(skip)]
    Timeout,
    /// A program crashed.
    #[value(skip)]
    Crash,
    /// A black box gave neither a key nor an abort.
    #[value(skip)]
    NoResult,
}

impl From<Cause> for Grounds {
    fn from(cause: Cause) -> Self {
        let words = match cause {
            Cause::Silence => return Self::SILENCE,
            Cause::Malformed => return Self::MALFORMED,
            Cause::Disagreement => return Self::DISAGREEMENT,
            Cause::BadOpening => "revealed something other than it committed to",
            Cause::WrongDegree => "dealt a polynomial of the wrong degree",
            Cause::BadProof => "gave a proof that does not hold for it in this session",
            Cause::BadShare => "sent a share that is not on its polynomial",
            Cause::BadTree => "sent a tree whose leaves do not match their tags",
            Cause::OtCheck => "failed the consistency check of the OT extension",
            Cause::DigitCheck => "failed the consistency check of the outer product",
            Cause::KeyCheck => {
                "failed the key check: its key share, noise, tree sums or payloads are inconsistent"
            }
            Cause::MacCheck => "failed MP-SPDZ's MAC check",
            Cause::MpcCheck => "failed one of MP-SPDZ's checks of OTs, triples or commitments",
            Cause::BadOutput => "a pair's program opened values that cannot be right",
            Cause::KeyShares => "the key shares do not match the lists of public key shares",
            Cause::WrongGuess => "guessed a noise position wrongly",
            Cause::Unspecified => "failed a check of the program's own",
            Cause::NoKey => "the earlier session has left no key to keep",
            Cause::Timeout => "the program did not answer in time",
            Cause::Crash => "the program crashed",
            Cause::NoResult => "the program gave neither a key nor an abort",
        };
        Self {
            code: cause.into(),
            words,
        }
    }
}

impl PartialEq<Cause> for Grounds {
    fn eq(&self, cause: &Cause) -> bool {
        *self == Self::from(*cause)
    }
}
