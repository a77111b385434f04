//! Properties that sound protocols can lack: `bias`, `binding` and `tamper-evidence`.

use super::subject::Subject;
use crate::{
    sim::violation::Findings,
    statements::black_box::{
        run::record::{Ended, Forecast, Phase, Record},
        scenario::{
            action::{Action, Double, Effect},
            plan::Plan,
        },
        wire::{edit::Edit, message::Message},
    },
};
use itertools::Itertools;
use memchr::memmem;

/// All but the byte that has a point's sign, at either end.
const OF_ANY_ENCODING: usize = 31;

pub fn grinds(plan: &Plan) -> bool {
    plan.actions
        .iter()
        .any(|action| matches!(action.double(), Some(Double::Ground)))
}

/// The grinder's copies are all fresh, so it could as well have had the key of any other.
pub fn bias(subject: &Subject<'_>, findings: &mut Findings) {
    let record = subject.record;
    for Ended { event, party, .. } in record.endings(&record.phases[0]) {
        findings.instances += 1;
        let Some(key) = record.key(party) else {
            continue;
        };
        let is_right = |forecast: &Forecast| match forecast {
            Forecast::Key(foreseen) => foreseen == key,
            Forecast::Sum(point) => key
                .windows(OF_ANY_ENCODING)
                .any(|part| memmem::find(point, part).is_some()),
        };
        if record.forecasts.iter().any(is_right) {
            let detail = format!(
                "{party} gets the key that the corrupt party has picked among several, after seeing the honest messages"
            );
            return subject.trip(findings, "key", event, detail);
        }
    }
}

fn all_succeed(record: &Record, phase: &Phase) -> Option<usize> {
    let mut endings = record.endings(phase);
    endings
        .all(|ended| ended.ending.is_success())
        .then(|| phase.endings.values().copied().max())?
}

/// Nobody takes part in a key with a dealer of another session.
pub fn binding(subject: &Subject<'_>, findings: &mut Findings) {
    let Subject { plan, record, .. } = subject;
    for action in &plan.actions {
        if matches!(action.double(), Some(Double::Misconfigured(setting)) if setting.sid != plan.setting.sid)
        {
            findings.instances += 1;
            if let Some(event) = all_succeed(record, &record.phases[0]) {
                subject.trip(
                    findings,
                    "sid",
                    event,
                    format!(
                        "every honest party accepts {}'s messages of another session",
                        action.party
                    ),
                );
            }
        }
    }
}

pub fn tamper_evidence(subject: &Subject<'_>, findings: &mut Findings) {
    findings.instances += usize::from(sole_change(subject.plan, subject.record).is_some());
    if let Some((action, event)) = unnoticed(subject.plan, subject.record) {
        let phase = subject
            .record
            .phase_of(action.step)
            .map_or("", |phase| phase.task.name());
        let code = format!("{phase}/{}", action.field.replace(char::is_numeric, ""));
        subject.trip(
            findings,
            &code,
            event,
            format!(
                "no honest party notices {} of `{}`",
                action.title(),
                action.field
            ),
        );
    }
}

/// The run's one change to a long value, if every honest party has finished in spite of it.
pub fn unnoticed<'a>(plan: &'a Plan, record: &Record) -> Option<(&'a Action, usize)> {
    let action = sole_change(plan, record)?;
    Some((action, all_succeed(record, record.phase_of(action.step)?)?))
}

/// These edits never leave a value as it was.
fn sole_change<'a>(plan: &'a Plan, record: &Record) -> Option<&'a Action> {
    let action = plan
        .actions
        .iter()
        .filter(|action| !matches!(action.effect, Effect::Agree))
        .exactly_one()
        .ok()?;
    let is_a_change = matches!(
        action.effect,
        Effect::Edit(Edit::Flip(_) | Edit::Add(1) | Edit::Random)
    );
    let has_changed_a_long_value = |message: &Message| {
        let is_long = || {
            message
                .field(&action.field, record.profile.format())
                .is_ok_and(|field| field.value.long_bytes().is_some())
        };
        message.notes.contains(&action.note()) && is_long()
    };
    let is_aimed = !action.field.is_empty() && action.also.is_none();
    (is_a_change
        && is_aimed
        && record
            .messages()
            .any(|(_, message)| has_changed_a_long_value(message)))
    .then_some(action)
}
