//! Random values that repeat: between runs for `freshness`, and between requests for `nonce-reuse`.

use super::subject::Subject;
use crate::{
    sim::violation::Findings,
    statements::black_box::{
        run::record::{Ended, Phase, Record},
        scenario::plan::Task,
        verifier::Algorithm,
        wire::message::Message,
    },
    uc::PartyId,
};
use itertools::Itertools;
use std::collections::{BTreeMap, HashSet};

pub fn freshness(subject: &Subject<'_>, findings: &mut Findings) {
    let (record, other) = (subject.record, subject.reseeded.first());
    for Ended { event, party, .. } in record.endings(&record.phases[0]) {
        if let Some((ours, theirs)) = record
            .key(party)
            .zip(other.and_then(|other| other.key(party)))
        {
            findings.instances += 1;
            if ours == theirs {
                let detail = format!(
                    "{party} gets the same public key when all honest parties have other seeds"
                );
                return subject.trip(findings, "key", event, detail);
            }
        }
    }
    renewed_shares(subject, findings);

    let Some(algorithm) = record.profile.algorithm() else {
        return;
    };
    let name = if algorithm == Algorithm::Bbs {
        "e"
    } else {
        "nonce"
    };
    for (ended, phase, nonce) in nonces(record, algorithm) {
        findings.instances += 1;
        let again = other
            .zip(phase.step())
            .and_then(|(other, step)| other.signature(step));
        if again.and_then(|again| algorithm.nonce(&again.bytes)) == Some(nonce) {
            let detail = format!(
                "the signature of {} has the same {name} when all honest parties have other seeds",
                phase.title()
            );
            subject.trip(findings, "signature", ended.event, detail);
        }
    }
    // Two signatures with one e give a third, on a mix of their messages.
    if algorithm == Algorithm::Bbs {
        shared_nonces(subject, algorithm, name, findings);
    }
}

/// A refresh changes at least one of the secrets that a party declares in it.
fn renewed_shares(subject: &Subject<'_>, findings: &mut Findings) {
    let record = subject.record;
    let phase_of = |event: usize| record.events[event].phase;
    for (index, phase) in record
        .phases
        .iter()
        .enumerate()
        .filter(|(_, phase)| phase.task == Task::Refresh)
    {
        for Ended { event, party, .. } in record
            .endings(phase)
            .filter(|ended| ended.ending.is_success())
        {
            let own = || {
                subject
                    .secrets()
                    .filter(move |secret| secret.party == party)
            };
            let is_old = |bytes| {
                own().any(|secret| phase_of(secret.event) < Some(index) && secret.bytes == bytes)
            };
            let declared = own()
                .filter(|secret| phase_of(secret.event) == Some(index))
                .collect_vec();
            findings.instances += usize::from(!declared.is_empty());
            if !declared.is_empty() && declared.iter().all(|secret| is_old(secret.bytes)) {
                subject.trip(
                    findings,
                    "refresh",
                    event,
                    format!(
                        "the refresh in {} leaves {party}'s secrets as they were",
                        phase.title()
                    ),
                );
            }
        }
    }
}

fn nonces(
    record: &Record,
    algorithm: Algorithm,
) -> impl Iterator<Item = (Ended<'_>, &Phase, Vec<u8>)> {
    record.outputs().filter_map(move |ended| {
        Some((
            ended,
            ended.phase?,
            algorithm.nonce(&ended.ending.signed()?.bytes)?,
        ))
    })
}

fn shared_nonces(subject: &Subject<'_>, algorithm: Algorithm, name: &str, findings: &mut Findings) {
    let mut firsts = BTreeMap::new();
    for (ended, phase, nonce) in nonces(subject.record, algorithm) {
        let first = *firsts.entry(nonce).or_insert(phase);
        if first
            .task
            .statement()
            .zip(phase.task.statement())
            .is_some_and(|(one, other)| !algorithm.is_same(one, other))
        {
            let detail = format!(
                "the signatures of {} and {} have the same {name}",
                first.title(),
                phase.title()
            );
            subject.trip(findings, "signature", ended.event, detail);
        }
    }
}

/// Two signatures share a nonce, or a signer answers two challenges under one.
pub fn nonce_reuse(subject: &Subject<'_>, findings: &mut Findings) {
    let record = subject.record;
    if let Some(algorithm) = record
        .profile
        .algorithm()
        .filter(|&algorithm| algorithm != Algorithm::Bbs)
    {
        shared_nonces(subject, algorithm, "nonce", findings);
    }
    for party in subject.plan.parties.honest().iter() {
        let parts = (0..record.phases.len())
            .filter_map(|phase| Part::of(record, phase, party))
            .collect_vec();
        for (one, other) in parts.iter().tuple_combinations() {
            findings.instances += 1;
            let is_comparable = one.rounds == other.rounds && (one.has_signed || other.has_signed);
            if is_comparable
                && one.opening.len() >= FRESH
                && !differ(&one.opening, &other.opening)
                && differ(&one.response, &other.response)
            {
                let detail = format!(
                    "{party} opens {} and {} with the same random values, and then gives two different responses",
                    one.phase.title(),
                    other.phase.title()
                );
                return subject.trip(findings, "response", other.phase.endings[&party], detail);
            }
        }
    }
}

/// Messages are compared by their runs of 8 bytes, which works in any encoding.
type Runs = HashSet<[u8; 8]>;
/// A new value of 32 bytes brings at least 25 new runs, and a new counter of 8 bytes at most 15.
const FRESH: usize = 24;

fn differ(one: &Runs, other: &Runs) -> bool {
    one.difference(other)
        .nth(FRESH - 1)
        .or(other.difference(one).nth(FRESH - 1))
        .is_some()
}

/// What one signer has sent for one request, presigning included, less what others have sent too.
struct Part<'a> {
    phase: &'a Phase,
    rounds: usize,
    has_signed: bool,
    /// Before its last round.
    opening: Runs,
    response: Runs,
}

impl<'a> Part<'a> {
    /// The messages of requests that overlap cannot be told apart.
    fn of(record: &'a Record, index: usize, party: PartyId) -> Option<Self> {
        let phase = &record.phases[index];
        let ending = record
            .ending(phase, party)
            .filter(|_| !phase.overlaps && phase.task.statement().is_some())?;
        let ssid = |phase: &Phase| phase.task.slot().map(|slot| slot.ssid);
        let presign = record.phases[..index].iter().rposition(|other| {
            matches!(other.task, Task::Presign(_)) && ssid(other) == ssid(phase) && !other.overlaps
        });
        let messages = record
            .messages()
            .filter(|(event, _)| event.phase == Some(index) || event.phase == presign);
        let (own, others): (Vec<_>, Vec<_>) =
            messages.partition(|(_, message)| message.from == party);
        let last = own
            .last()
            .filter(|(event, _)| event.phase == Some(index))?
            .0
            .round;

        let runs = |message: &Message| message.bytes.array_windows().copied().collect_vec();
        // A peer's later message may quote the signer's.
        let sent_in = |rounds: &dyn Fn(u64) -> bool| {
            let mut fresh = Runs::new();
            for (event, message) in own.iter().filter(|(event, _)| rounds(event.round)) {
                let beside = others.iter().filter(|(other, message)| {
                    other.round == event.round && message.notes.is_empty()
                });
                let common: Runs = beside.flat_map(|(_, message)| runs(message)).collect();
                fresh.extend(
                    runs(message)
                        .into_iter()
                        .filter(|run| !common.contains(run)),
                );
            }
            fresh
        };
        Some(Self {
            phase,
            rounds: own.iter().map(|(event, _)| event.round).dedup().count(),
            has_signed: ending.is_success(),
            opening: sent_in(&|round| round < last),
            response: sent_in(&|round| round == last),
        })
    }
}
