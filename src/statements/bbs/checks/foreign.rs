//! What can be judged of a program without knowing its protocol.

use super::subject::Subject;
use crate::{
    crypto::bbs::decode_public_key,
    protocols::interfaces::{Body, GaveUp},
    sim::violation::Findings,
    statements::bbs::{
        scenario::plan::{Sign, well_formed},
        trace::{Shown, Trace},
    },
    uc::PartyId,
};
use std::collections::BTreeMap;

/// What the honest parties told the environment.
fn outputs<'a>(
    subject: &Subject<'a>,
) -> impl Iterator<Item = Shown<(PartyId, &'a Body)>> + use<'a> {
    subject
        .events()
        .iter()
        .enumerate()
        .filter_map(|(event, entry)| {
            Some(Shown {
                value: (entry.frame().from.party()?, entry.to_environment()?),
                event,
            })
        })
}

pub fn no_crash(subject: &Subject<'_>, findings: &mut Findings) {
    findings.instances += subject.plan.honest().len();
    for Shown {
        value: (party, crash),
        event,
    } in subject.played.trace.crashes()
    {
        findings.trip(
            subject,
            &crash.site,
            event,
            format!("{party} {}", crash.what.trim_end_matches('.')),
        );
    }
}

/// A program that `signs` needs a key of G2.
pub fn key_agreement(subject: &Subject<'_>, signs: bool, findings: &mut Findings) {
    let mut first = None;
    for Shown {
        value: (party, body),
        event,
    } in outputs(subject)
    {
        let Body::ForeignKey(key) = body else {
            continue;
        };
        findings.instances += 1;
        let (other, reference) = *first.get_or_insert((party, key));
        if key != reference {
            findings.trip(
                subject,
                "split",
                event,
                format!("{other} and {party} finish with different public keys"),
            );
        } else if let Some(error) = decode_public_key(key).err().filter(|_| signs) {
            findings.trip(
                subject,
                "no-key",
                event,
                format!("{party} finishes with a public key that is none: {error}"),
            );
        }
    }
}

pub fn blame(subject: &Subject<'_>, findings: &mut Findings) {
    for Shown {
        value: (party, body),
        event,
    } in outputs(subject)
    {
        let Body::GaveUp(GaveUp {
            ssid,
            reason,
            culprit,
        }) = body
        else {
            continue;
        };
        findings.instances += 1;
        if let Some(culprit) = culprit.filter(|&culprit| !subject.plan.corrupt.contains(culprit)) {
            let reason = reason
                .as_ref()
                .map_or(String::new(), |reason| format!(": {reason}"));
            let code = if ssid.is_some() {
                "honest-signer"
            } else {
                "honest-culprit"
            };
            findings.trip(
                subject,
                code,
                event,
                format!("{party} blames {culprit}, who is honest{reason}"),
            );
        }
    }
}

/// If nobody tampers, everyone gets a key, and a signature for each fresh request that all signers get.
pub fn completeness(subject: &Subject<'_>, findings: &mut Findings) {
    let plan = subject.plan;
    if plan.all_round_tampers().next().is_some() {
        return;
    }
    findings.instances += 1;
    for (party, result) in subject.played.trace.setup_by_party() {
        if let Err(abort) = result.value {
            let detail = format!("{party} gets no key though every party behaves: {abort}");
            return findings.trip(subject, "no-key", result.event, detail);
        }
    }
    let is_proper = |sign: &Sign| {
        let slot = well_formed(
            &plan.session,
            plan.model,
            &sign.request.slot,
            sign.request.message.scalars.len(),
        );
        let uses = plan
            .signs()
            .filter(|(_, other)| other.request.slot.ssid == sign.request.slot.ssid);
        slot.is_some_and(|slot| slot.signers.minus(plan.corrupt) == sign.to) && uses.count() == 1
    };
    for (step, _) in plan.signs().filter(|(_, sign)| is_proper(sign)) {
        for (who, output) in &subject.steps[step].outputs {
            findings.instances += 1;
            if output.value.signature().is_none() {
                let detail = format!(
                    "{who} gets no signature in step {} though every party behaves",
                    step + 1
                );
                findings.trip(subject, "no-signature", output.event, detail);
            }
        }
    }
}

/// `other` is the same scenario with other seeds for the honest parties alone.
pub fn freshness(subject: &Subject<'_>, other: Option<&Trace>, findings: &mut Findings) {
    let trace = &subject.played.trace;
    for (&party, result) in trace.setup_by_party() {
        let Some((ours, theirs)) = trace
            .key_bytes(party)
            .zip(other.and_then(|other| other.key_bytes(party)))
        else {
            continue;
        };
        findings.instances += 1;
        if ours == theirs {
            let detail = format!(
                "{party} gets the same public key when all honest parties have other seeds"
            );
            return findings.trip(subject, "key", result.event, detail);
        }
    }
    // Two signatures with one e give a third, on a mix of their messages.
    let mut exponents = BTreeMap::new();
    for (step, sign) in subject.plan.signs() {
        for output in subject.steps[step].outputs.values() {
            let Some(signature) = output.value.signature() else {
                continue;
            };
            findings.instances += 1;
            let again = other.and_then(|other| other.steps()[step].signature());
            let (first, message) = *exponents
                .entry(signature.e)
                .or_insert((step, &sign.request.message));
            let detail = if again.is_some_and(|again| again.e == signature.e) {
                format!(
                    "the signature of step {} has the same e when all honest parties have other seeds",
                    step + 1
                )
            } else if *message != sign.request.message {
                format!(
                    "the signatures of steps {} and {} have the same e",
                    first + 1,
                    step + 1
                )
            } else {
                continue;
            };
            findings.trip(subject, "signature", output.event, detail);
        }
    }
}
