//! The entries of `setup` as they are written.

use crate::{
    protocols::interfaces::Interface,
    sim::{
        file::{choice, object},
        tamper::{How, Moment, TamperFile},
        terms::name_of,
    },
};
use clap::ValueEnum;

object! {
    /// What a corrupt party does in key generation or setup.
    SetupActionFile {
        party: u64,
        #[serde(rename = "do")]
        kind: SetupKind,
        ;
        /// The honest parties that this concerns; by default the lowest-numbered one.
        to: Option<Vec<u64>>,
        /// For `chosen-key-share` and `chosen-noise`.
        #[schemars(with = "Option<i64>")]
        value: Option<i128>,
        /// For `guess`, `wrong-tree-sum` and `wrong-payload`: a term of the victim's a, from 1. For
        /// `shifted-payload`: one of its own.
        term: Option<u64>,
        /// For `guess` and `wrong-tree-sum`: a level of the tree, from 1 at the top.
        level: Option<u64>,
        /// For `guess`: 0 or 1. For `flip`: which bit, from 0.
        bit: Option<u64>,
        /// For `tamper`: the message's tag, as `tbbs messages` lists it.
        at: Option<Moment>,
        /// For `tamper`.
        how: Option<How>,
        /// For `flip`, `zero`, `random`, `add` and `negate`; by default the whole message.
        field: Option<String>,
        /// One entry of `field`, from 0; by default all. For `flip-wire`: a byte, from 0.
        index: Option<u64>,
        /// For `add`; 1 by default.
        #[schemars(with = "Option<i64>")]
        by: Option<i128>,
        /// For `replay`: the tag of an earlier message.
        from: Option<Moment>,
        /// For `carry`: the earlier session that the message is from.
        session: Option<String>,
        /// For `relabel`: another party. For `carry`: the honest party whose message it is.
        #[serde(rename = "as")]
        posing_as: Option<u64>,
        /// For `flip`, `zero`, `random`, `add` and `negate`: the party makes the change before it commits to
        /// the value, and stands by it toward all.
        early: Option<bool>,
    }
}

choice! {
    #[derive(ValueEnum)]
    SetupKind {
        /// Never takes part.
        #[default]
        Withhold,
        /// Gives setup another key share.
        WrongKeyShare,
        /// Gives setup another list of public key shares.
        WrongPublicKeys,
        /// Picks `value` as its key share.
        ChosenKeyShare,
        /// Uses one fixed value for all three seeds.
        SameSeeds,
        /// Deals a share that is not on its polynomial.
        BadShare,
        /// Deals a polynomial of degree t.
        WrongDegree,
        /// Reveals a key that cancels the honest parties' keys.
        RogueKey,
        /// Repeats an honest party's commitment and opening.
        CopiedCommitment,
        /// Commits to different polynomials toward different parties.
        SplitCommitment,
        /// Uses a proof that it made for another session.
        ReplayedProof,
        /// Uses other noise toward some parties.
        DifferentNoise,
        /// Lies about both sums of one level of one tree.
        WrongTreeSum,
        /// Lies about the leaf sum that fixes one tree's payload.
        WrongPayload,
        /// Lies about one sum, which goes unnoticed if a position's bit is `bit`.
        Guess,
        /// Uses noise with every offset 0 and every payload `value`.
        ChosenNoise,
        /// Feeds one payload of its a, less 1, to the outer product.
        ShiftedPayload,
        /// Feeds another key share, and claims the noise that makes up for it if it can foresee μ.
        CompensatedKeyShare,
        /// Flips the bit `bit` of the byte `index` of all that its MP-SPDZ machine sends `to`'s.
        #[value(skip)]
        FlipWire,
        /// Changes the message `at`.
        Tamper,
    }
}

impl SetupActionFile {
    /// The keys that a `tamper` has under every statement.
    pub fn common(&self) -> TamperFile {
        let Self {
            party,
            to,
            at,
            how,
            field,
            index,
            bit,
            by,
            from,
            posing_as,
            ..
        } = self.clone();
        TamperFile {
            party,
            kind: name_of(&self.kind),
            to,
            at,
            how,
            field,
            index,
            bit,
            by,
            from,
            posing_as,
        }
    }

    /// Each optional key, and whether the file has it.
    pub fn given(&self) -> Vec<(&'static str, bool)> {
        let own = [
            ("session", self.session.is_some()),
            ("value", self.value.is_some()),
            ("term", self.term.is_some()),
            ("level", self.level.is_some()),
            ("early", self.early.is_some()),
        ];
        [&own[..], &self.common().given()].concat()
    }
}

impl SetupKind {
    /// The functionality whose replacement this action attacks, if it is one that only a protocol's
    /// messages allow.
    pub fn tampers_with(self) -> Option<Interface> {
        use SetupKind::*;
        match self {
            BadShare | WrongDegree | RogueKey | CopiedCommitment | SplitCommitment
            | ReplayedProof => Some(Interface::KeyGen),
            DifferentNoise | WrongTreeSum | WrongPayload => Some(Interface::Setup),
            _ => None,
        }
    }

    /// Whether it has no meaning toward the paper's boxes.
    pub fn needs_a_protocol(self) -> bool {
        use SetupKind::*;
        matches!(
            self,
            ChosenNoise | ShiftedPayload | CompensatedKeyShare | Tamper
        )
    }
}
