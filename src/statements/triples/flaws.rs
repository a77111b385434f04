//! Broken versions of the protocol.

use crate::protocols::{
    seedgen::{DPF_PRG, SeedRules},
    triples::{TripleRules, equation::Weights},
};
use blstrs::Scalar;
use ff::Field;

#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    SharedLeafKeys,
    SecretTopBit,
    EarlyMu,
    UnfoldedLane,
    OnePad,
    SpentTripleKept,
    OpenedResidues,
}

pub const ALL: [(Flaw, &str, &str); 7] = [
    (
        Flaw::SharedLeafKeys,
        "shared-leaf-keys",
        "A tree's two lanes have the same leaves, so the last corrections of three trees give the MAC key.",
    ),
    (
        Flaw::SecretTopBit,
        "secret-top-bit",
        "The top level of every tree is secret, so a cheater can move a noise term to the next block.",
    ),
    (
        Flaw::EarlyMu,
        "early-mu-in-triples",
        "The weights μ and ν are known before the claims, so one right guess lets wrong triples pass.",
    ),
    (
        Flaw::UnfoldedLane,
        "unfolded-lane",
        "The key check leaves out the MAC lane of x·y.",
    ),
    (
        Flaw::OnePad,
        "one-pad-for-both-lanes",
        "A tree's two lanes share one OT pad, which shows the sign of their last corrections.",
    ),
    (
        Flaw::SpentTripleKept,
        "spent-triple-kept",
        "The triples that were opened for bits and inverses stay in the output.",
    ),
    (
        Flaw::OpenedResidues,
        "key-kept-after-mac-check",
        "The MAC check commits to its residues and opens them. A failed one then gives away the MAC key, which outlives the run.",
    ),
];

impl Flaw {
    pub fn rules(self) -> TripleRules {
        let mut rules = TripleRules::SAFE;
        match self {
            Self::SharedLeafKeys => rules.mac_leaves = DPF_PRG,
            Self::SecretTopBit => rules.has_public_top = |_| false,
            Self::EarlyMu => rules.weights = |coin, _| Weights::hashed(coin),
            Self::UnfoldedLane => {
                rules.weights = |_, with_claims| {
                    let Weights { mu: [x, y, _], nu } = Weights::hashed(with_claims);
                    Weights {
                        mu: [x, y, Scalar::ZERO],
                        nu,
                    }
                }
            }
            Self::SpentTripleKept => rules.dropped = |spent, slots| slots - spent..slots,
            Self::OnePad | Self::OpenedResidues => {}
        }
        rules
    }

    pub fn seed_rules(self) -> SeedRules {
        let mut rules = SeedRules::safe();
        if self == Self::OnePad {
            rules.summand_index = |ot, _| ot;
        }
        rules
    }
}
