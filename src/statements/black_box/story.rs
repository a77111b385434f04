//! A run in words, for `explain` and the page.

use super::{
    run::record::{Ending, Event, Happening, Origin},
    scenario::plan::Task,
    trial::Trial,
    wire::message::Recipient,
};
use crate::{
    report::text::bytes,
    sim::story::{Actor, Caption, Chapter, Line, Picture, Row, abridged},
};

const OWN: &str = "The program's own protocol";

pub fn chapter(trial: &Trial) -> Chapter {
    let headline = trial.conclusion.headline();
    let row = |(index, event)| {
        let line = Line {
            marked: headline.is_some_and(|violation| violation.events[0] == Some(index)),
            ..line(trial, event)
        };
        Row {
            round: trial.record.reported_round(index),
            lines: [Some(line), None],
        }
    };
    let parties = trial.plan.parties.committee.all().iter().map(Actor::from);
    Chapter {
        name: "main".into(),
        title: None,
        headline: headline.map(|violation| violation.detail.clone()),
        lifelines: vec![[Actor::Environment].into_iter().chain(parties).collect()],
        pictures: vec![Picture {
            protocols: vec![trial.program.clone()],
            ..Picture::default()
        }],
        everything: trial.record.events.iter().enumerate().map(row).collect(),
        adversary: None,
        compared: None,
        in_words: &["message", "cause"],
    }
}

fn line(Trial { plan, record, .. }: &Trial, event: &Event) -> Line {
    let phase = event.phase.map(|phase| &record.phases[phase]);
    match &event.what {
        Happening::Asked(parties) => {
            let phase = phase.expect("it begins one");
            let mut title = phase.task.name().to_string();
            title.extend(
                phase
                    .task
                    .slot()
                    .map(|slot| format!(", ssid {}, signers {:?}", slot.ssid, slot.signers)),
            );
            title.extend(
                (phase.origin == Origin::Probe).then_some(", to see whether the key is usable"),
            );
            let message = phase.task.statement().map(|statement| {
                (
                    "message",
                    String::from_utf8(statement.bytes.clone())
                        .unwrap_or_else(|_| hex::encode(&statement.bytes)),
                )
            });
            Line::new(
                Actor::Environment,
                Actor::Parties(*parties),
                Caption::new(title, OWN).with(message),
            )
        }
        Happening::Sent(message) => {
            let to = match message.to {
                Recipient::All => Actor::Parties(plan.parties.committee.all().minus(message.from)),
                Recipient::One(to) => to.into(),
            };
            let round = phase
                .filter(|phase| phase.task != Task::Keygen)
                .map_or("round", |phase| phase.task.name());
            let title = format!(
                "{round} {}, {}: {}",
                record.round_in_phase(event),
                message.title(),
                bytes(message.bytes.len() as u64)
            );
            let original = message
                .original
                .as_deref()
                .map(|bytes| ("originally", abridged(bytes)));
            Line {
                tampering: message.notes.clone(),
                ..Line::new(
                    message.from.into(),
                    to,
                    Caption::new(title, OWN)
                        .of_bytes(&message.bytes)
                        .with(original),
                )
            }
        }
        Happening::Remark(party, words) => {
            let (title, note) = words.split_once(": ").unwrap_or(("notes", words));
            Line {
                tampering: vec![note.into()],
                ..Line::new((*party).into(), (*party).into(), Caption::new(title, OWN))
            }
        }
        Happening::Ended(party, ending) => {
            let cause = ending.words().map(|words| ("cause", words.to_string()));
            Line::new(
                (*party).into(),
                Actor::Environment,
                caption(ending).with(cause),
            )
        }
        Happening::Restarted(party) => Line::new(
            Actor::Environment,
            (*party).into(),
            Caption::new("restart", OWN),
        ),
        Happening::Secret { party, name, .. } => Line::new(
            (*party).into(),
            (*party).into(),
            Caption::new(format!("declares `{name}` secret"), OWN),
        ),
        Happening::Verified { step } => {
            let verdict = record.verdicts[step]
                .as_ref()
                .map_or("nothing to verify", |signed| {
                    if signed.valid == Some(true) {
                        "valid"
                    } else {
                        "invalid"
                    }
                });
            Line::new(
                Actor::Environment,
                Actor::Environment,
                Caption::new(format!("verify: {verdict}"), OWN),
            )
        }
    }
}

fn caption(ending: &Ending) -> Caption {
    let titled = |title: &str| Caption::new(title, OWN);
    match ending {
        Ending::Key(key) => titled("public key").with([("key", hex::encode(key))]),
        Ending::Presignature => titled("presignature"),
        Ending::Signature(signed) => titled("signature").of_bytes(&signed.bytes),
        Ending::Ignored(refusal) => titled("ignored").with([("cause", refusal.to_string())]),
        Ending::Abort {
            culprit: Some(culprit),
            ..
        } => titled(&format!("abort, blaming {culprit}")),
        Ending::Abort { .. } => titled("abort"),
        Ending::Crash(crash) => titled(if crash.is_a_hang() {
            "hangs"
        } else {
            "crashes"
        }),
        Ending::Pending => titled("has no result"),
    }
}
