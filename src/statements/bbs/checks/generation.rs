//! The checks on key and seed generation.

use super::subject::Subject;
use crate::{
    crypto::{fixed_base::G2, shamir},
    protocols::{
        interfaces::{KeyShare, Stage},
        seedgen::{
            Backend,
            checks::{
                claims::CLAIM,
                encrypted::FOLDED_KEYS,
                zero_test::{BIND, TEST},
            },
        },
    },
    sim::{terms::World, view::SetupMessage, violation::Findings},
    statements::bbs::{coupling::Coverage, secrecy::Examination, trace::Shown},
    uc::{PartyId, Tag},
};
use std::collections::BTreeSet;

/// If nobody departs from the protocols, nobody aborts.
pub fn completeness(subject: &Subject<'_>, findings: &mut Findings) {
    let plan = subject.plan;
    let record = &subject.played.setup_log;
    let has_no_sound_key = plan.lineage.key_from.is_some() && !subject.played.has_sound_key;
    if plan.backend().is_none()
        || has_no_sound_key
        || !plan.setup.is_empty()
        || !plan.flips.is_empty()
        || !record.alterations.is_empty()
        || record.improvised
    {
        return;
    }
    findings.instances += 1;
    if let Shown {
        value: Err(abort),
        event,
    } = subject.played.trace.setup()
    {
        findings.trip(
            subject,
            "setup-aborts",
            event,
            format!("setup aborts though every party behaves: {abort}"),
        );
        return;
    }

    // Much of the argument rests on what is checked before what is sent.
    let schedule = match subject.world {
        World::Real => plan.schedule(),
        World::Ideal => plan.schedule_under(plan.simulated_backend()),
    };
    let place = |message: &SetupMessage| schedule.iter().position(|&tag| tag == message.packet.tag);
    if let Some([first, second]) = record
        .received
        .array_windows()
        .find(|[first, second]| place(first) > place(second))
    {
        let detail = format!("{} is sent before {}", first.packet.tag, second.packet.tag);
        findings.trip(subject, "order", subject.played.trace.setup().event, detail);
    }
}

pub fn key_agreement(subject: &Subject<'_>, findings: &mut Findings) {
    let keys = subject.played.trace.keys();
    let Some((first, reference)) = keys.first_key_value() else {
        return;
    };
    let public = |key: &KeyShare| [&[key.public_key], &key.public_shares[..]].concat();
    for (party, &Shown { value: key, event }) in &keys {
        findings.instances += 1;
        let degree = shamir::degree(&public(key));
        let wanted = subject.plan.session.committee.threshold() - 1;
        let (code, detail) = if public(key) != public(reference.value) {
            (
                "split",
                format!("{first} and {party} have different public keys or lists of shares"),
            )
        } else if key.public_shares.get(party.index()) != Some(&G2.times_public(&key.secret)) {
            (
                "share",
                format!("{party}'s key share does not match its public one"),
            )
        } else if degree != wanted {
            (
                "degree",
                format!(
                    "{party}'s public key shares have degree {degree}, where t − 1 is {wanted}"
                ),
            )
        } else {
            continue;
        };
        findings.trip(subject, code, event, detail);
    }
}

pub fn blame(subject: &Subject<'_>, findings: &mut Findings) {
    for (party, result) in subject.played.trace.setup_by_party() {
        let Err(abort) = result.value else { continue };
        findings.instances += 1;
        if let Some(culprit) = abort
            .culprit
            .filter(|&culprit| !subject.plan.corrupt.contains(culprit))
        {
            let detail = format!("{party} blames {culprit}, who is honest: {abort}");
            findings.trip(subject, "honest-culprit", result.event, detail);
        }
    }
}

/// The key checks vouch for the corrupt parties' own keys too. Only a strategy that computes claims of its
/// own can pass them with other keys, by a right guess at what its keys should have been.
pub fn correlation(subject: &Subject<'_>, findings: &mut Findings) {
    const CLAIMS: [Tag; 4] = [BIND, TEST, CLAIM, FOLDED_KEYS];
    let played = subject.played;
    let own_claim = CLAIMS
        .iter()
        .find(|tag| played.setup_log.rewritten.contains(tag));
    for fit in &played.fits {
        let is_corrupt = subject.plan.corrupt.contains(fit.other);
        if let Some(tag) = own_claim.filter(|_| is_corrupt && !fit.shares) {
            findings.leave_out(format!(
                "{}'s keys do not fit {}'s, but the adversary has written {tag} itself, and may hold others that do.",
                fit.other, fit.honest
            ));
            continue;
        }
        findings.instances += 1;
        let (honest, other) = (fit.honest, fit.other);
        let event = played.trace.setup_by_party()[&honest].event;
        if !fit.shares {
            let detail = format!(
                "{honest} finishes, but its shares and {other}'s do not add up to the products of their vectors"
            );
            findings.trip(subject, "products", event, detail);
        } else if !fit.prf_key && !is_corrupt {
            findings.trip(
                subject,
                "prf-key",
                event,
                format!("{honest} and {other} have different PRF keys"),
            );
        }
    }
}

/// `same-setup`: the adversary's own keys fit the honest outputs in both worlds, or in neither. So the
/// simulator must have extracted what the adversary really holds.
pub fn same_fit(worlds: [&Subject<'_>; 2], findings: &mut Findings) {
    let [real, ideal] = worlds.map(|subject| &subject.played.fits);
    for fit in real {
        let Some(ideal) = ideal
            .iter()
            .find(|ideal| (ideal.honest, ideal.other) == (fit.honest, fit.other))
        else {
            continue;
        };
        findings.instances += 1;
        if fit != ideal {
            let world = if fit.shares && fit.prf_key {
                "real"
            } else {
                "ideal"
            };
            let events = worlds
                .map(|subject| Some(subject.played.trace.setup_by_party()[&fit.honest].event));
            let detail = format!(
                "Only in the {world} world, what {} holds fits {}'s output.",
                fit.other, fit.honest
            );
            findings.differ("fit", 0, events, detail);
        }
    }
}

/// A sender, a recipient, a tag and a length.
pub type Message = (PartyId, PartyId, Tag, usize);

/// Beyond the DKG and the OTs, an abort spreads at the same pace only if the real world has the hybrids too.
pub fn comparable_messages(subject: &Subject<'_>) -> BTreeSet<Message> {
    let backend = subject.plan.backend();
    let comparable = subject.played.setup_log.received.iter().filter(|message| {
        match message.packet.tag.stage() {
            Stage::Keygen => true,
            Stage::Pairing if matches!(backend, Some(Backend::Native(_))) => true,
            _ => backend == Some(Backend::Hybrid),
        }
    });
    comparable
        .map(|message| {
            (
                message.from,
                message.to,
                message.packet.tag,
                message.bytes().len(),
            )
        })
        .collect()
}

/// A party that talks on where its simulated copy has stopped has skipped a check.
pub fn same_messages(worlds: [&Subject<'_>; 2], findings: &mut Findings) {
    let [real, ideal] = worlds.map(comparable_messages);
    findings.instances += real.len().max(ideal.len());
    if !Coverage::of(worlds[0].plan).is_complete() {
        findings
            .leave_out("Only the messages of the DKG and of our OT are compared, since the engine is not `hybrid`.");
    }
    let order = worlds[0].plan.schedule();
    let earliest = real
        .symmetric_difference(&ideal)
        .min_by_key(|(_, _, tag, _)| order.iter().position(|other| other == tag));
    if let Some(message @ (from, to, tag, bytes)) = earliest {
        let world = if real.contains(message) {
            "real"
        } else {
            "ideal"
        };
        let events = worlds.map(|subject| Some(subject.played.trace.setup_by_party()[from].event));
        let detail =
            format!("Only in the {world} world, {from} sends {to} {tag} with {bytes} bytes.");
        findings.differ(&format!("only-{world}"), 0, events, detail);
    }
}

/// For `secrecy` and `binding`, which run the protocols by themselves.
pub fn report(examination: Examination, subject: &Subject<'_>, findings: &mut Findings) {
    findings.instances += examination.instances;
    (examination.gaps.into_iter()).for_each(|gap| findings.leave_out(gap));
    if let Some(leak) = examination.leak {
        findings.trip(
            subject,
            leak.code,
            subject.played.trace.setup().event,
            leak.detail,
        );
    }
}
