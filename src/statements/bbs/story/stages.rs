//! The thousands of messages of setup: a heading for each stage, and under it a line for each round.

use super::{
    cast::Cast,
    placed::{Anchor, Placed},
    wording::replaces,
};
use crate::{
    protocols::interfaces::{Body, Stage},
    report::text::bytes,
    sim::{
        story::{Actor, Caption, Line, Weight},
        terms::{World, name_of},
    },
    statements::bbs::trace::Event,
    uc::{PartyId, Tag},
};
use itertools::Itertools;

pub fn tag(event: &Event) -> Option<Tag> {
    match &event.frame().body {
        Body::Packet(packet) | Body::Call { input: packet, .. } => Some(packet.tag),
        _ => None,
    }
}

struct Message<'a> {
    index: usize,
    event: &'a Event,
    tag: Tag,
    ends: [PartyId; 2],
}

impl<'a> Message<'a> {
    fn of((index, event): (usize, &'a Event)) -> Option<Self> {
        let frame = event.frame();
        let to = match frame.body {
            Body::Call { peer, .. } => peer,
            _ => frame.to.party()?,
        };
        Some(Self {
            index,
            event,
            tag: tag(event)?,
            ends: [frame.from.party()?, to],
        })
    }
}

fn weight(messages: &[&Message<'_>]) -> String {
    match messages
        .iter()
        .map(|message| message.event.entry.bytes as u64)
        .sum()
    {
        0 => "a call".into(),
        total => bytes(total),
    }
}

fn last_event<'a>(messages: impl Iterator<Item = &'a Message<'a>>) -> usize {
    messages.map(|message| message.index).max().unwrap_or(0)
}

/// Each line comes with the index of its last event. `words` tells the messages that were tampered with.
pub fn tell(
    cast: Cast<'_>,
    events: &[Event],
    words: impl Fn(usize, &Event) -> Option<Line>,
) -> Vec<(usize, Placed)> {
    let messages: Vec<_> = events.iter().enumerate().filter_map(Message::of).collect();
    let (all, corrupt) = (cast.plan.session.committee.all(), cast.plan.corrupt);
    let key = |message: &&Message<'_>| {
        let are_corrupt = message.ends.map(|end| corrupt.contains(end));
        (message.event.entry.round, message.tag, are_corrupt)
    };
    let mut placed = Vec::new();
    let mut add = |stage: Stage, last_event, anchor, line| {
        let line = Line {
            stage: Some(stage.into_str()),
            ..line
        };
        placed.push((
            last_event,
            Placed {
                round: 0,
                step: None,
                anchor: Some(anchor),
                line,
            },
        ));
    };

    let by_stage = messages
        .iter()
        .into_group_map_by(|message| message.tag.stage() as u8);
    for (_, messages) in by_stage.into_iter().sorted_by_key(|(stage, _)| *stage) {
        let stage = messages[0].tag.stage();

        let rounds = messages
            .iter()
            .map(|message| message.event.entry.round)
            .unique()
            .count();
        let title = format!("{}: {}", name_of(&stage), weight(&messages));
        let (from, to, title) = match cast.world {
            World::Real => (Actor::Parties(all), Actor::Parties(all), title),
            World::Ideal if corrupt.is_empty() => {
                (Actor::Simulator, Actor::Simulator, format!("plays {title}"))
            }
            World::Ideal => (
                Actor::Simulator,
                Actor::Parties(corrupt),
                format!("plays {title}"),
            ),
        };
        let caption = Caption::new(title, replaces(stage)).with([("rounds", rounds.to_string())]);
        let heading = Line {
            weight: Weight::Heading,
            ..Line::new(from, to, caption)
        };
        // It comes after all that the first round's senders have been told.
        let opening = messages
            .iter()
            .filter(|message| key(message) == key(&messages[0]));
        add(
            stage,
            last_event(opening.copied()),
            Anchor::Stage(stage),
            heading,
        );

        for ((round, tag, are_corrupt), alike) in
            &messages.into_iter().sorted_by_key(key).chunk_by(key)
        {
            let anchor = Anchor::Message(tag, are_corrupt);
            let (usual, tampered): (Vec<_>, Vec<_>) =
                alike.partition(|message| message.event.frame().notes.is_empty());
            if !usual.is_empty() {
                let [from, to] = [0, 1].map(|end| {
                    cast.playing(usual.iter().map(|message| message.ends[end]).collect())
                });
                let caption = Caption::new(
                    format!("round {round}: {tag}, {}", weight(&usual)),
                    replaces(stage),
                );
                add(
                    stage,
                    last_event(usual.iter().copied()),
                    anchor.clone(),
                    Line {
                        weight: Weight::Routine,
                        ..Line::new(from, to, caption)
                    },
                );
            }
            for message in tampered {
                if let Some(line) = words(message.index, message.event) {
                    add(stage, message.index, anchor.clone(), line);
                }
            }
        }
    }
    placed
}
