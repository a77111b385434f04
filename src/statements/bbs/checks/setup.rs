//! `same-setup`: what the adversary gets from setup has the form that it has in the real world.

use super::subject::Subject;
use crate::{
    crypto::shamir,
    protocols::interfaces::{Admitted, TupleFn},
    sim::violation::Findings,
    statements::bbs::scenario::plan::{Plan, Step},
    uc::PartySet,
};
use std::collections::BTreeSet;

pub fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let Some(corruption) = &subject.played.corruption else {
        return;
    };
    let plan = subject.plan;
    let event = subject.played.trace.setup().event;

    findings.instances += 1;
    let degree =
        shamir::degree(&[&[corruption.public_key], &corruption.public_shares[..]].concat());
    let wanted = plan.session.committee.threshold() - 1;
    if degree != wanted {
        let detail = format!(
            "the public key shares lie on a polynomial of degree {degree} through pk, where t − 1 \
             is {wanted}"
        );
        findings.trip(subject, "degree", event, detail);
    }

    // One side is what the simulator told F_Prep. The other the adversary expanded for itself, from
    // its own seeds and the keys that reached it.
    let Some(told) = &subject.played.tuple_function else {
        return;
    };
    for request in samples(plan) {
        let slot = request.slot(&plan.session);
        let signers = request.signers;
        // The relaxed F_Setup does not learn how corrupt parties share products among themselves.
        let corrupt = signers.and(plan.corrupt);
        let groups: Vec<PartySet> = match plan.backend() {
            None => corrupt.iter().map(Into::into).collect(),
            Some(_) => Vec::from_iter((!corrupt.is_empty()).then_some(corrupt)),
        };
        for group in groups {
            findings.instances += 1;
            let sum = |tuple: &TupleFn| {
                group
                    .iter()
                    .map(|party| tuple(slot, signers, party))
                    .reduce(|sum, tuple| sum + tuple)
            };
            if sum(told) != sum(&corruption.tuples) {
                let who: Vec<_> = group.iter().map(|party| party.to_string()).collect();
                let detail = format!(
                    "Tuple gives {} another tuple for slot {slot} and signers {signers} than its keys expand to",
                    who.join(" with ")
                );
                findings.trip(subject, "tuple", event, detail);
            }
        }
    }
}

/// Every slot and set that a step names, and both ends of the range with every corrupt party.
fn samples(plan: &Plan) -> BTreeSet<Admitted> {
    let committee = plan.session.committee;
    let named = (plan.steps.iter().filter_map(Step::slot))
        .filter_map(|slot| slot.parsed(committee))
        .filter(|request| request.signers.len() == committee.threshold());
    let signers = (plan.corrupt.iter().chain(plan.honest().iter()))
        .take(committee.threshold())
        .collect();
    let ends = [0, plan.session.pcg.slots() as u64 - 1].map(|ssid| Admitted { ssid, signers });
    named.chain(ends).collect()
}
