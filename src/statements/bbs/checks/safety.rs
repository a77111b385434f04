//! What must never happen, in either world: `validity`, `unforgeability` and `single-use`.

use super::subject::Subject;
use crate::{
    crypto::{
        bbs::{Message, Signature, TupleValues},
        codec::{decode_with_curve_point, encode_all},
    },
    protocols::interfaces::{Body, ShareMessage},
    sim::{
        terms::Label,
        violation::{Findings, SIMULATOR_FAILED},
    },
    statements::bbs::{
        outcome::Outcome,
        scenario::plan::{Sign, Step},
        trace::{Event, Output, Shown},
    },
    uc::{Address, PartyId},
};
use blstrs::Scalar;
use std::collections::{BTreeMap, BTreeSet};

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
        // A slow machine can be the cause.
        if crash.is_a_hang() {
            findings.relabel(Label::Policy);
        }
    }
}

pub fn validity(subject: &Subject<'_>, findings: &mut Findings) {
    for (index, event) in subject.events().iter().enumerate() {
        let Some(Output { who, outcome, .. }) = event.output else {
            continue;
        };
        let Some(step) = event.step else {
            findings.instances += 1;
            findings.trip(
                subject,
                "unsolicited",
                index,
                format!("{who} gave an output for no open request"),
            );
            if outcome.signature().is_none() {
                findings.relabel(Label::Policy);
            }
            continue;
        };
        if let (Some(sign), Some(signature)) = (subject.plan.sign(step), outcome.signature()) {
            findings.instances += 1;
            if !subject.verifies(sign.wanted(), &signature) {
                let detail = format!(
                    "the signature that {who} output in step {} does not verify on its message",
                    step + 1
                );
                findings.trip(subject, "invalid", index, detail);
            }
        }
    }
}

/// A signature that a party output or that was put up for verification.
struct Candidate<'a> {
    message: &'a Message,
    signature: Signature,
    valid: bool,
}

fn candidate<'a>(subject: &Subject<'a>, event: &Event) -> Option<Candidate<'a>> {
    match (&subject.plan.steps[event.step?], event.to_environment()?) {
        (Step::Sign(sign), Body::Signed(output)) => {
            let message = sign.wanted();
            let signature = output.result.ok()?;
            let valid = subject.verifies(message, &signature);
            Some(Candidate {
                message,
                signature,
                valid,
            })
        }
        (Step::Verify { message, .. }, Body::Validity(verdict)) => Some(Candidate {
            message,
            signature: verdict.signature,
            valid: verdict.valid,
        }),
        _ => None,
    }
}

pub fn unforgeability(subject: &Subject<'_>, findings: &mut Findings) {
    let mut valid = BTreeMap::<&Message, BTreeSet<Vec<u8>>>::new();
    for (index, event) in subject.events().iter().enumerate() {
        if let Some(Body::Fail(_)) = event.to_environment() {
            findings.instances += 1;
            let detail =
                "the simulator fails: a signature is valid that it never registered with F_tsig";
            findings.trip(subject, SIMULATOR_FAILED, index, detail.into());
        }
        let Some(candidate) = candidate(subject, event) else {
            continue;
        };
        findings.instances += 1;
        let signatures = valid.entry(candidate.message).or_default();
        if !(candidate.valid && signatures.insert(candidate.signature.to_bytes())) {
            continue;
        }

        let step = event.step.map_or(0, |step| step + 1);
        match slots_spent_on(subject, candidate.message, index) {
            0 => {
                let detail = format!(
                    "a signature verifies in step {step} on a message that no set of t signers \
                     asked for"
                );
                findings.trip(subject, "unrequested", index, detail);
            }
            slots if slots < signatures.len() => {
                let detail = format!(
                    "step {step} shows more valid signatures on a message than slots were spent \
                     on it"
                );
                findings.trip(subject, "one-more", index, detail);
            }
            _ => {}
        }
    }
}

/// Each slot and signer set that asked for the message before `event` accounts for one signature on it.
fn slots_spent_on(subject: &Subject<'_>, message: &Message, event: usize) -> usize {
    let covers = |sign: &Sign| match &sign.blind {
        None => sign.request.message == *message,
        Some(blind) => (sign
            .request
            .message
            .scalars
            .iter()
            .zip(&message.scalars)
            .enumerate())
        .all(|(at, (asked, signed))| asked == signed || blind.hidden.contains(&at)),
    };
    let in_time = |step: usize| {
        subject.steps[step]
            .start
            .is_some_and(|start| start.event < event)
    };
    let slots: BTreeSet<_> = (subject.plan.signs())
        .filter(|(_, sign)| covers(sign))
        .filter_map(|(step, sign)| subject.agreed(step, sign, in_time))
        .collect();
    slots.len()
}

/// A value that an honest party computed from a slot and let out.
struct Release {
    party: PartyId,
    ssid: i128,
    value: Vec<u8>,
    /// Its share of the presignature's e.
    e: Scalar,
    step: usize,
}

/// `latest` is the latest request's step, for a share that does not come in answer to it.
fn release(subject: &Subject<'_>, event: &Event, latest: usize) -> Option<Release> {
    let step = event.step.unwrap_or(latest);
    if let Some(sent) = event
        .share()
        .filter(|share| !subject.plan.corrupt.contains(share.from))
    {
        // Whatever else a signer says, such as an acknowledgement, is no value of a slot.
        let strictly = |bytes: &[u8]| ShareMessage::decode(&subject.plan.session, bytes);
        let (message, _) =
            decode_with_curve_point(sent.bytes, ShareMessage::HEADER, strictly).ok()?;
        return Some(Release {
            party: sent.from,
            ssid: message.ssid.into(),
            value: sent.bytes[ShareMessage::HEADER..].to_vec(),
            e: message.share.e,
            step,
        });
    }
    let slot = subject.plan.steps[event.step?].slot()?;
    let Output {
        who: Address::Party(party),
        outcome,
        ..
    } = event.output?
    else {
        return None;
    };
    let (value, e) = match outcome {
        Outcome::Tuple(TupleValues {
            a,
            e,
            s,
            delta,
            alpha,
        }) => (encode_all(&[a, e, s, delta, alpha]), e),
        // A sole signer sends nothing, and its signature is what it releases.
        Outcome::Signature(signature) if slot.signers.len() == 1 => {
            (signature.to_bytes(), signature.e)
        }
        _ => return None,
    };
    Some(Release {
        party,
        ssid: slot.ssid,
        value,
        e,
        step,
    })
}

pub fn single_use(subject: &Subject<'_>, findings: &mut Findings) {
    let slots = subject.plan.session.pcg.slots() as i128;
    let mut released = BTreeMap::<_, Release>::new();
    let mut slots_by_e = BTreeMap::new();
    let mut latest = 0;
    for (index, event) in subject.events().iter().enumerate() {
        latest = event.input().and(event.step).unwrap_or(latest);
        let Some(release) = release(subject, event, latest) else {
            continue;
        };
        findings.instances += 1;
        let slot = release.ssid.rem_euclid(slots);
        let first_slot = *slots_by_e.entry((release.party, release.e)).or_insert(slot);
        if first_slot != slot {
            let detail = format!(
                "{} uses one presignature in slots {first_slot} and {slot}",
                release.party
            );
            findings.trip(subject, "two-slots", index, detail);
        }
        match released.get(&(release.party, slot)) {
            None => drop(released.insert((release.party, slot), release)),
            Some(first) if first.value != release.value => {
                let detail = format!(
                    "{} released two different values for slot {slot}, in steps {} and {}",
                    release.party,
                    first.step + 1,
                    release.step + 1
                );
                findings.trip(subject, "two-values", index, detail);
            }
            Some(_) => {}
        }
    }
}
