//! What must never happen, whatever the corrupt parties do.

use super::subject::Subject;
use crate::{
    sim::{terms::Label, violation::Findings},
    statements::black_box::{
        run::record::{Ended, Ending, Happening, Phase},
        scenario::plan::{Step, Task},
        verifier::Statement,
    },
    uc::{PartyId, PartySet},
};

pub fn no_crash(subject: &Subject<'_>, findings: &mut Findings) {
    findings.instances += subject.plan.parties.honest().len();
    for Ended {
        event,
        party,
        ending,
        ..
    } in subject.record.outputs()
    {
        if let Ending::Crash(crash) = ending {
            subject.trip(
                findings,
                &crash.site,
                event,
                format!("{party} {}", crash.what),
            );
            // A slow machine can be the cause.
            if crash.is_a_hang() {
                findings.relabel(Label::Policy);
            }
        }
    }
}

/// A refresh ends with the same key too.
pub fn key_agreement(subject: &Subject<'_>, findings: &mut Findings) {
    let algorithm = subject.record.profile.algorithm();
    let mut first = None;
    for Ended {
        event,
        party,
        phase,
        ending,
    } in subject.record.outputs()
    {
        let Ending::Key(key) = ending else { continue };
        findings.instances += 1;
        let (other, reference) = *first.get_or_insert((party, key));
        let refresh = phase.filter(|phase| phase.task == Task::Refresh);
        let (code, detail) = match refresh {
            Some(phase) if key != reference => (
                "changed",
                format!(
                    "{party} has another public key after the refresh in {}",
                    phase.title()
                ),
            ),
            None if key != reference => (
                "split",
                format!("{other} and {party} finish with different public keys"),
            ),
            _ if let Some(objection) =
                algorithm.and_then(|algorithm| algorithm.objection_to(key)) =>
            {
                (
                    "no-key",
                    format!("{party} finishes with a public key that is none: {objection}"),
                )
            }
            _ => continue,
        };
        subject.trip(findings, code, event, detail);
    }
}

pub fn blame(subject: &Subject<'_>, findings: &mut Findings) {
    for Ended {
        event,
        party,
        phase,
        ending,
    } in subject.record.outputs()
    {
        let Ending::Abort { reason, culprit } = ending else {
            continue;
        };
        findings.instances += 1;
        if let Some(culprit) =
            culprit.filter(|&culprit| !subject.plan.parties.corrupt.contains(culprit))
        {
            let reason = reason
                .as_ref()
                .map_or(String::new(), |reason| format!(": {reason}"));
            let is_signing = phase.is_some_and(|phase| phase.task.slot().is_some());
            let code = if is_signing {
                "honest-signer"
            } else {
                "honest-culprit"
            };
            subject.trip(
                findings,
                code,
                event,
                format!("{party} blames {culprit}, who is honest{reason}"),
            );
        }
    }
}

pub fn validity(subject: &Subject<'_>, findings: &mut Findings) {
    for Ended {
        event,
        party,
        phase,
        ending,
    } in subject.record.outputs()
    {
        let Some(signed) = ending.signed() else {
            continue;
        };
        findings.instances += 1;
        let (code, detail) = match (phase.map(Phase::title), signed.valid) {
            (None, _) => (
                "unsolicited",
                format!("{party} gave an output for no open request"),
            ),
            (Some(place), None) => {
                let length = signed.bytes.len();
                (
                    "malformed",
                    format!(
                        "the signature that {party} output in {place} has {length} bytes, and it or its key does not decode"
                    ),
                )
            }
            (Some(place), Some(false)) => (
                "invalid",
                format!(
                    "the signature that {party} output in {place} does not verify on its message"
                ),
            ),
            (_, Some(true)) => continue,
        };
        subject.trip(findings, code, event, detail);
    }
}

/// A valid signature needs t signers, each of whom is corrupt or has agreed to sign its message.
pub fn unforgeability(subject: &Subject<'_>, findings: &mut Findings) {
    let Subject { plan, record, .. } = subject;
    for (index, event) in record.events.iter().enumerate() {
        let (statement, signed, place) =
            match (&event.what, event.phase.map(|phase| &record.phases[phase])) {
                (
                    Happening::Ended(_, Ending::Signature(signed)),
                    Some(
                        phase @ Phase {
                            task: Task::Sign(_, statement),
                            ..
                        },
                    ),
                ) => (statement, signed, phase.title()),
                (&Happening::Verified { step }, _)
                    if let (Step::Verify { statement, .. }, Some(signed)) =
                        (&plan.steps[step], &record.verdicts[&step]) =>
                {
                    (statement, signed, format!("step {}", step + 1))
                }
                _ => continue,
            };
        findings.instances += 1;
        if signed.valid == Some(true)
            && willing(subject, statement, event.round).len() < plan.parties.committee.threshold()
        {
            let detail = format!(
                "a signature verifies in {place} on a message that no set of t signers asked for"
            );
            subject.trip(findings, "unrequested", index, detail);
        }
    }
}

/// The named signers who by `round` have had a hand in signing the statement.
fn willing(
    Subject { plan, record, .. }: &Subject<'_>,
    statement: &Statement,
    round: u64,
) -> PartySet {
    let algorithm = record.profile.algorithm().unwrap_or_default();
    let is_for_it = |phase: &&Phase| {
        phase.start <= round
            && phase
                .task
                .statement()
                .is_some_and(|asked| algorithm.is_same(asked, statement))
    };
    let signers = |phase: &Phase| -> Vec<PartyId> {
        let has_agreed = |party| {
            phase.asked.contains(party)
                && !matches!(record.ending(phase, party), Some(Ending::Ignored(_)))
        };
        let named = phase.task.members(plan.parties.committee).iter();
        named
            .filter(|&party| plan.parties.corrupt.contains(party) || has_agreed(party))
            .collect()
    };
    record
        .phases
        .iter()
        .filter(is_for_it)
        .flat_map(signers)
        .collect()
}
