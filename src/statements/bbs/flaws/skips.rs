//! For every check that a party makes in key and seed generation, a flaw that skips it.

use crate::{
    protocols::{
        dkg,
        interfaces::{
            Cause::{self, *},
            Stage,
        },
        party::Rules,
        seedgen::{
            checks::{self, claims, coin, encrypted, zero_test},
            native::{outer, softspoken},
        },
    },
    statements::bbs::terms::Flaw::{self, *},
    uc::{Abort, Conduct, Place, Tag},
};

/// Where a check is made.
#[derive(Clone, Copy)]
enum Site {
    At(Tag),
    AllOfKeygen,
    AllOfSeedgen,
}

#[derive(Clone, Copy)]
pub struct Skip(pub Flaw, Cause, Site);

pub const SKIPS: [Skip; 26] = [
    Skip(NoCommitmentEcho, Disagreement, Site::At(dkg::ECHO)),
    Skip(NoOpeningCheck, BadOpening, Site::At(dkg::REVEAL)),
    Skip(NoDegreeCheck, WrongDegree, Site::At(dkg::REVEAL)),
    Skip(NoKeyProofCheck, BadProof, Site::At(dkg::REVEAL)),
    Skip(NoShareCheck, BadShare, Site::At(dkg::REVEAL)),
    Skip(NoKeyConfirmation, Disagreement, Site::At(dkg::CONFIRM)),
    Skip(KeygenIgnoresSilence, Silence, Site::AllOfKeygen),
    Skip(KeygenIgnoresMalformed, Malformed, Site::AllOfKeygen),
    Skip(
        NoPublicSharesCheck,
        Disagreement,
        Site::At(checks::PUBLIC_SHARES),
    ),
    Skip(NoOtTreeCheck, BadTree, Site::At(softspoken::COLUMNS)),
    Skip(NoOtCheck, OtCheck, Site::At(softspoken::RESPONSE)),
    Skip(NoDigitTreeCheck, BadTree, Site::At(outer::OFFERS)),
    Skip(NoDigitCheck, DigitCheck, Site::At(outer::RESPONSE)),
    Skip(NoCoinOpeningCheck, BadOpening, Site::At(coin::REVEAL)),
    Skip(NoClaimEcho, Disagreement, Site::At(claims::ECHO)),
    Skip(NoClaimProof, BadProof, Site::At(claims::CLAIM)),
    Skip(NoKeySumProof, BadProof, Site::At(encrypted::FOLDED_KEYS)),
    Skip(NoPuzzleProof, BadProof, Site::At(encrypted::PUZZLE)),
    Skip(NoHintCheck, KeyCheck, Site::At(encrypted::PUZZLE)),
    Skip(NoSolutionCheck, KeyCheck, Site::At(encrypted::SOLUTION)),
    Skip(NoCoinAgreement, Disagreement, Site::At(zero_test::BIND)),
    Skip(NoZeroTest, KeyCheck, Site::At(zero_test::TEST)),
    Skip(NoSeedConfirmation, Disagreement, Site::At(checks::CONFIRM)),
    Skip(NoRingOpeningCheck, BadOpening, Site::At(checks::CONFIRM)),
    Skip(SeedgenIgnoresSilence, Silence, Site::AllOfSeedgen),
    Skip(SeedgenIgnoresMalformed, Malformed, Site::AllOfSeedgen),
];

impl Skip {
    pub fn covers(&self, abort: &Abort) -> bool {
        let (Self(_, cause, site), Place::Message(tag)) = (*self, abort.at) else {
            return false;
        };
        let is_here = match site {
            Site::At(at) => tag == at,
            Site::AllOfKeygen => tag.stage() == Stage::Keygen,
            Site::AllOfSeedgen => tag.stage() != Stage::Keygen,
        };
        is_here && abort.cause == cause
    }
}

pub fn plant(flaw: Flaw, rules: &mut Rules) {
    if let Some(skip) = SKIPS.into_iter().find(|skip| skip.0 == flaw) {
        rules.conduct = Conduct::overlooking(move |abort| skip.covers(abort));
    }
}
