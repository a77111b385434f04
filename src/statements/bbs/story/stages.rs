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
        terms::name_of,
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

/// `words` tells the messages that were tampered with.
pub fn tell(
    cast: Cast<'_>,
    events: &[Event],
    words: impl Fn(usize, &Event) -> Option<Line>,
) -> Vec<Placed> {
    let messages: Vec<_> = events.iter().enumerate().filter_map(Message::of).collect();
    let with_corrupt = |message: &Message<'_>| {
        message
            .ends
            .iter()
            .any(|&end| cast.plan.corrupt.contains(end))
    };
    let mut placed = Vec::new();
    let mut add = |stage: Stage, anchor, line| {
        placed.push(Placed {
            round: 0,
            step: None,
            anchor: Some(anchor),
            line: Line {
                stage: Some(stage.into_str()),
                ..line
            },
        });
    };

    let by_stage = messages
        .iter()
        .into_group_map_by(|message| message.tag.stage() as u8);
    for (_, messages) in by_stage.into_iter().sorted_by_key(|(stage, _)| *stage) {
        let stage = messages[0].tag.stage();
        let all = Actor::Parties(cast.plan.session.committee.all());
        let rounds = messages
            .iter()
            .map(|message| message.event.entry.round)
            .unique()
            .count();
        let caption = Caption::new(
            format!("{}: {}", name_of(&stage), weight(&messages)),
            replaces(stage),
        )
        .with([("rounds", rounds.to_string())]);
        add(
            stage,
            Anchor::Stage(stage),
            Line {
                weight: Weight::Heading,
                ..Line::new(all, all, caption)
            },
        );

        let key = |message: &&Message<'_>| {
            (
                message.event.entry.round,
                message.tag,
                with_corrupt(message),
            )
        };
        for ((round, tag, with_corrupt), alike) in
            &messages.into_iter().sorted_by_key(key).chunk_by(key)
        {
            let anchor = Anchor::Message { tag, with_corrupt };
            let (usual, tampered): (Vec<_>, Vec<_>) =
                alike.partition(|message| message.event.frame().notes.is_empty());
            if !usual.is_empty() {
                let [from, to] = [0, 1].map(|end| {
                    Actor::Parties(usual.iter().map(|message| message.ends[end]).collect())
                });
                let caption = Caption::new(
                    format!("round {round}: {tag}, {}", weight(&usual)),
                    replaces(stage),
                );
                add(
                    stage,
                    anchor.clone(),
                    Line {
                        weight: Weight::Routine,
                        ..Line::new(from, to, caption)
                    },
                );
            }
            for line in tampered
                .iter()
                .filter_map(|message| words(message.index, message.event))
            {
                add(stage, anchor.clone(), line);
            }
        }
    }
    placed
}
