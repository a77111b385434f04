//! `tamper-evidence`: a party that finishes setup after one message was changed must have had no way
//! to tell. It needs no simulator, and so holds inside the OT and the key checks too.
//!
//! A missing message, another length, a point and a scalar can always be told. A digest can be its
//! sender's free choice, such as a seed, but then it must have an effect. Bits and blocks are left
//! out, since an OT's receiver drops half of them unread.

use super::subject::Subject;
use crate::{
    crypto::fields::Kind,
    protocols::{interfaces::Stage, seedgen::checks::claims},
    sim::{
        tamper::Tampering,
        terms::{World, name_of},
        violation::Findings,
    },
    statements::bbs::{
        adversary::{Listed, setup::Alteration},
        environment::{self, Played},
        scenario::plan::Plan,
        stack::Stack,
    },
    uc::{Abort, Place},
};
use std::collections::BTreeSet;

/// A scalar under an OT's pad counts for one choice in two, so to ignore it in this many runs is no luck.
const RUNS: u64 = 32;

pub fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let plan = subject.plan;
    let record = &subject.played.setup_log;
    let results = subject.played.trace.setup_by_party();
    let finishes = |alteration: &Alteration| results[&alteration.to].value.is_ok();
    let ([tamper], [], false) = (&plan.tampers[..], &plan.setup[..], record.improvised) else {
        if record.alterations.iter().any(finishes) {
            findings.leave_out("A party finishes after a changed message. That is not judged, since it is not a lone `tamper`, and changes can make up for each other.");
        }
        return;
    };
    let is_message = |alteration: &&Alteration| {
        record
            .received
            .iter()
            .any(|theirs| theirs.packet.tag == alteration.tag && theirs.from == alteration.to)
    };
    let altered = record
        .alterations
        .iter()
        .filter(|alteration| alteration.tag == tamper.at)
        .filter(is_message);
    for alteration in altered {
        let is_exempt = |kinds: &BTreeSet<Kind>| kinds.is_subset(&[Kind::Bit, Kind::Block].into());
        if tamper.tampering == Tampering::Twin || alteration.kinds.as_ref().is_some_and(is_exempt) {
            if finishes(alteration) {
                findings.leave_out("A party finishes after a changed message. That is not judged, since a twin's message and changed bits or blocks may rightly pass.");
            }
            continue;
        }
        findings.instances += 1;
        if finishes(alteration) && is_ignored(subject, alteration) {
            let detail = format!(
                "{} finishes setup, and takes no notice of {}'s `{}` at {}",
                alteration.to,
                tamper.party,
                name_of(&tamper.how),
                tamper.at
            );
            findings.trip(
                subject,
                &tamper.at.family().to_string(),
                results[&alteration.to].event,
                detail,
            );
            return;
        }
    }
}

/// A party that aborts over a message sends none of the later ones, which may be all that the cheat was for.
pub fn stops_at_once(subject: &Subject<'_>, findings: &mut Findings) {
    let schedule = subject.plan.schedule();
    for (&party, result) in subject.played.trace.setup_by_party() {
        let Err(Abort {
            at: Place::Message(at),
            ..
        }) = result.value
        else {
            continue;
        };
        findings.instances += 1;
        // A claim is judged only once the echo has shown that all have the same coin.
        let judged = if at == claims::CLAIM {
            claims::ECHO
        } else {
            at
        };
        let later: Vec<_> = schedule
            .iter()
            .skip_while(|&&tag| tag != judged)
            .skip(1)
            .collect();
        let mut received = subject.played.setup_log.received.iter();
        if let Some(message) =
            received.find(|message| message.from == party && later.contains(&&message.packet.tag))
        {
            let detail = format!(
                "{party} aborts over {at}, but only after it has sent {}",
                message.packet.tag
            );
            findings.trip(subject, "late-abort", result.event, detail);
        }
    }
}

fn is_ignored(subject: &Subject<'_>, alteration: &Alteration) -> bool {
    let Some(kinds) = &alteration.kinds else {
        return true;
    };
    let has = |kind| kinds.contains(&kind);
    if has(Kind::Scalar) && alteration.tag.stage() == Stage::Payloads {
        let finishes = |seed| {
            let plan = Plan {
                seed,
                tampers: subject.plan.tampers.clone(),
                ..subject.plan.behaving()
            };
            rerun(subject, &plan)
                .is_some_and(|played| played.trace.setup_by_party()[&alteration.to].value.is_ok())
        };
        (1..RUNS)
            .map(|run| subject.plan.seed.wrapping_add(run))
            .all(finishes)
    } else if has(Kind::Scalar) || has(Kind::G1) || has(Kind::G2) || has(Kind::Byte) {
        true
    } else {
        has(Kind::Digest)
            && rerun(subject, &subject.plan.behaving())
                .is_some_and(|untampered| look_alike(subject.played, &untampered))
    }
}

fn rerun(subject: &Subject<'_>, plan: &Plan) -> Option<Played> {
    environment::play(
        &Stack::new(plan, subject.stack.outside),
        World::Real,
        &mut Listed::new(plan),
    )
    .ok()
}

/// Whether the honest parties have said the same in both runs, and hold keys that fit as well.
fn look_alike(one: &Played, other: &Played) -> bool {
    let [ones, others] = [one, other].map(|played| {
        played
            .setup_log
            .received
            .iter()
            .map(|message| message.bytes())
    });
    ones.eq(others) && one.fits == other.fits
}
