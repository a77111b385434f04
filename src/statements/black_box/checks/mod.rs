//! What can be judged of a program without knowing its protocol.

mod claims;
pub mod expectations;
mod liveness;
mod randomness;
mod safety;
mod secrecy;
mod subject;

use super::{run::record::Record, scenario::plan::Plan, verifier::Algorithm};
use crate::sim::{
    terms::Check,
    violation::{Findings, Judgement},
};

use subject::Subject;

pub use claims::unnoticed;

pub const SECRECY_SAMPLES: u64 = secrecy::SAMPLES;

/// `reseeded` are runs of the same scenario with other seeds for the honest parties alone.
pub fn judge(plan: &Plan, record: &Record, reseeded: &[Record]) -> Judgement {
    let subject = Subject {
        plan,
        record,
        reseeded,
    };
    let algorithm = record.profile.algorithm();
    let signs = algorithm.is_some();
    let checks: [(Check, bool, Test); 13] = [
        (Check::NoCrash, true, safety::no_crash),
        (Check::KeyAgreement, true, safety::key_agreement),
        (Check::Blame, true, safety::blame),
        (Check::Validity, signs, safety::validity),
        (Check::Unforgeability, signs, safety::unforgeability),
        (Check::Completeness, true, liveness::completeness),
        (Check::KeyUsable, signs, liveness::key_usable),
        (Check::Freshness, true, randomness::freshness),
        (
            Check::NonceReuse,
            signs && algorithm != Some(Algorithm::Bls12381),
            randomness::nonce_reuse,
        ),
        (
            Check::Secrecy,
            subject.secrets().next().is_some(),
            secrecy::secrecy,
        ),
        (Check::Bias, claims::grinds(plan), claims::bias),
        (
            Check::Binding,
            record.profile.claims(Check::Binding),
            claims::binding,
        ),
        (
            Check::TamperEvidence,
            record.profile.claims(Check::TamperEvidence),
            claims::tamper_evidence,
        ),
    ];
    let mut judgement = Judgement::default();
    for (check, _, test) in checks.into_iter().filter(|(_, applies, _)| *applies) {
        let mut findings = Findings::new(check);
        test(&subject, &mut findings);
        judgement.add(findings);
    }
    judgement.sort();
    judgement
}

type Test = fn(&Subject<'_>, &mut Findings);
