//! What must succeed: `completeness` on a key that nobody has attacked, and `key-usable` on any other.

use super::subject::Subject;
use crate::{
    sim::violation::Findings,
    statements::black_box::{
        run::record::{Ended, Ending, Phase},
        scenario::plan::Task,
        verifier::Algorithm,
    },
};

/// A program may have a store of presignatures, but must have one for each `ssid` below this.
const ASSURED_SSIDS: i128 = 64;

pub fn completeness(subject: &Subject<'_>, findings: &mut Findings) {
    for (index, ended) in owed(subject, findings, false) {
        let (
            Ended {
                event,
                party,
                ending,
                ..
            },
            phase,
        ) = (ended, &subject.record.phases[index]);
        findings.instances += 1;
        if ending.is_success() {
            continue;
        }
        let follows_an_attack = subject.record.phases[..index]
            .iter()
            .any(|earlier| earlier.is_attacked);
        let (code, wanted) = match phase.task {
            Task::Keygen | Task::Refresh => ("no-key", "key"),
            Task::Presign(_) => ("no-presignature", "presignature"),
            Task::Sign(..) if follows_an_attack => ("after-abort", "signature"),
            Task::Sign(..) if phase.overlaps => ("overlap", "signature"),
            Task::Sign(..) => ("no-signature", "signature"),
        };
        let detail = format!(
            "{party} gets no {wanted} in {} though every party to it behaves{}",
            phase.title(),
            why(ending)
        );
        subject.trip(findings, code, event, detail);
    }
}

pub fn key_usable(subject: &Subject<'_>, findings: &mut Findings) {
    for (
        index,
        Ended {
            event,
            party,
            ending,
            ..
        },
    ) in owed(subject, findings, true)
    {
        findings.instances += 1;
        if ending
            .signed()
            .map_or(ending.is_success(), |signed| signed.valid == Some(true))
        {
            continue;
        }
        let attacked = subject.record.phases[..index]
            .iter()
            .rfind(|phase| makes_a_key_under_attack(phase));
        let attacked = attacked.expect("the key is in doubt");
        let detail = format!(
            "{party} has the key after the attack on {}, but gets no valid signature among honest parties in {}{}",
            attacked.title(),
            subject.record.phases[index].title(),
            why(ending)
        );
        subject.trip(findings, attacked.task.name(), event, detail);
    }
}

fn why(ending: &Ending) -> String {
    match ending {
        Ending::Pending => ": it never finishes".into(),
        Ending::Ignored(_) => ": it ignores the request".into(),
        _ => ending
            .words()
            .map_or(String::new(), |words| format!(": {words}")),
    }
}

fn makes_a_key_under_attack(phase: &Phase) -> bool {
    phase.task.slot().is_none() && phase.is_attacked
}

/// The outputs that must be successes, with the indices of their phases.
fn owed<'a>(
    subject: &Subject<'a>,
    findings: &mut Findings,
    key_is_in_doubt: bool,
) -> Vec<(usize, Ended<'a>)> {
    let record = subject.record;
    // A crashed party gets no result, and to say so again would make two failures of one.
    if record.has_crash() {
        findings.leave_out("It did not run, since a program crashed.");
        return Vec::new();
    }
    let phases = (0..record.phases.len()).filter(|&index| {
        record.phases[..index].iter().any(makes_a_key_under_attack) == key_is_in_doubt
            && must_succeed(subject, index)
    });
    phases
        .flat_map(|index| {
            record
                .endings(&record.phases[index])
                .map(move |ended| (index, ended))
        })
        .collect()
}

fn must_succeed(subject: &Subject<'_>, index: usize) -> bool {
    let Subject { plan, record, .. } = subject;
    let (phase, earlier) = (&record.phases[index], &record.phases[..index]);
    let (committee, members) = (
        plan.parties.committee,
        phase.task.members(plan.parties.committee),
    );
    let honest = members.minus(plan.parties.corrupt);
    // A restart may lose a request that is under way, or a presignature.
    let first = earlier
        .iter()
        .position(|other| other.task.slot().is_some() && other.task.slot() == phase.task.slot())
        .unwrap_or(index);
    if record.restarts_during(first, phase) {
        return false;
    }
    // Honest parties may shun one that has cheated before.
    let is_undisturbed =
        !phase.is_attacked && (honest == members || !earlier.iter().any(|phase| phase.is_attacked));
    let all_can =
        phase.asked == honest && (index == 0 || honest.minus(record.key_holders()).is_empty());
    let Some(slot) = phase.task.slot() else {
        return is_undisturbed && all_can && !(phase.overlaps && phase.is_declined);
    };

    let is_sound = |other: usize| match &record.phases[other].task {
        _ if other == index => true,
        task if task.slot().is_none_or(|other| other.ssid != slot.ssid) => true,
        Task::Presign(other_slot) if phase.task.statement().is_some() => {
            other_slot == slot && other < index && must_succeed(subject, other)
        }
        Task::Sign(..) => other > index && phase.task.statement().is_none(),
        _ => false,
    };
    let has_its_length = phase.task.statement().is_none_or(|statement| {
        record.profile.algorithm() != Some(Algorithm::Bbs)
            || statement.scalars.scalars.len() == plan.setting.suite.attributes()
    });
    let may_decline = members.len() > committee.threshold() || slot.ssid >= ASSURED_SSIDS;
    let declines_overlaps = phase.overlaps
        && record
            .phases
            .iter()
            .any(|other| other.overlaps && other.is_declined);
    is_undisturbed
        && all_can
        && slot.is_proper(committee)
        && has_its_length
        && !(may_decline && phase.is_declined || declines_overlaps)
        && (0..record.phases.len()).all(is_sound)
}
