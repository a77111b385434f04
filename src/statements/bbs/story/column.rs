//! One world's lines in order, with like ones merged into one arrow.

use super::{
    cast::Cast,
    placed::{Anchor, Placed},
    stages,
};
use crate::{
    protocols::interfaces::Body,
    sim::story::{Actor, Caption, Line, Weight},
    statements::bbs::{environment::Remark, trace::Event},
};
use std::collections::BTreeMap;

/// What lines must share to be drawn as one arrow to or from several parties.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    round: u64,
    step: Option<usize>,
    /// The two ends, with all parties alike.
    ends: [Actor; 2],
    caption: Caption,
    tampering: Vec<String>,
    with_corrupt: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Leg {
    Usual,
    /// Between an honest party and its box. The real world has no such line.
    WithTheBox,
}

pub struct Column<'a> {
    cast: Cast<'a>,
    placed: Vec<Placed>,
    /// The latest line of each kind.
    latest: BTreeMap<Likeness, usize>,
}

impl<'a> Column<'a> {
    /// Each remark comes with the index of the event that follows it. `words` is given an event's index too.
    pub fn of<'r>(
        cast: Cast<'a>,
        events: &[Event],
        remarks: impl Iterator<Item = (usize, &'r Remark)>,
        words: impl Fn(usize, &Event) -> Option<Line>,
    ) -> Vec<Placed> {
        let mut column = Self {
            cast,
            placed: Vec::new(),
            latest: BTreeMap::new(),
        };
        let mut remarks = remarks.peekable();
        let mut setup = stages::tell(cast, events, &words).into_iter().peekable();
        for index in 0..=events.len() {
            while let Some((_, remark)) = remarks.next_if(|&(before, _)| before <= index) {
                column.remark(remark);
            }
            while let Some((_, placed)) = setup.next_if(|&(last_event, _)| last_event < index) {
                column.placed.push(placed);
            }
            let event = events
                .get(index)
                .filter(|event| stages::tag(event).is_none());
            if let Some(event) = event
                && let Some(line) = words(index, event)
            {
                column.pass_on(event, line);
            }
        }
        column.placed.sort_by_key(|placed| placed.round);
        column.placed
    }

    fn remark(&mut self, remark: &Remark) {
        // With nobody corrupt, the adversary is just a part of the environment.
        let corrupt = self.cast.plan.corrupt;
        let speaker = if corrupt.is_empty() {
            Actor::Environment
        } else {
            Actor::Parties(corrupt)
        };
        let caption = Caption::new(&remark.text, "The adversary's own reasoning");
        self.placed.push(Placed {
            round: remark.round,
            step: None,
            anchor: Some(Anchor::Remark(remark.text.clone())),
            line: Line {
                weight: Weight::Remark,
                ..Line::new(speaker, speaker, caption)
            },
        });
    }

    /// In the ideal world, an honest party hands its input to the box, and gets its output from there.
    fn pass_on(&mut self, event: &Event, line: Line) {
        let is_output =
            line.to == Actor::Environment && !matches!(event.frame().body, Body::Unanswered(_));
        let caption = Caption {
            fields: Vec::new(),
            bytes: None,
            ..line.caption.clone()
        };
        if let Some(trusted) = self.cast.box_behind(line.from).filter(|_| is_output) {
            self.add(
                event,
                Line::new(trusted, line.from, caption),
                Leg::WithTheBox,
            );
            self.add(event, line, Leg::Usual);
        } else if let Some(trusted) = self
            .cast
            .box_behind(line.to)
            .filter(|_| line.from == Actor::Environment)
        {
            let onward = Line::new(line.to, trusted, caption);
            self.add(event, line, Leg::Usual);
            self.add(event, onward, Leg::WithTheBox);
        } else {
            self.add(event, line, Leg::Usual);
        }
    }

    fn add(&mut self, event: &Event, line: Line, leg: Leg) {
        // A functionality's outputs to all parties are one arrow all the same.
        let with_corrupt = [line.from, line.to]
            .into_iter()
            .any(|end| self.cast.is_corrupt(end))
            && ![line.from, line.to]
                .iter()
                .any(|end| matches!(end, Actor::Environment))
            && !matches!(line.from, Actor::Functionality(_));
        let likeness = Likeness {
            round: event.round,
            step: event.step,
            ends: [line.from, line.to].map(|end| match end {
                Actor::Parties(_) => Actor::Parties(Default::default()),
                other => other,
            }),
            caption: line.caption.clone(),
            tampering: line.tampering.clone(),
            with_corrupt,
        };
        // Each party's answer to a request keeps a line of its own.
        let earlier = self
            .latest
            .get(&likeness)
            .filter(|_| event.output.is_none() || leg == Leg::WithTheBox);
        if earlier.is_some_and(|&index| merge(&mut self.placed[index].line, &line).is_some()) {
            return;
        }
        self.latest.insert(likeness, self.placed.len());
        self.placed.push(Placed {
            round: event.round,
            step: event.step,
            anchor: anchor(event, &line, with_corrupt).filter(|_| leg == Leg::Usual),
            line,
        });
    }
}

fn anchor(event: &Event, line: &Line, with_corrupt: bool) -> Option<Anchor> {
    if let Some(output) = event.output {
        return Some(Anchor::Output(output.who));
    }
    if let Some(share) = event.share() {
        return Some(Anchor::Share {
            from: share.from,
            with_corrupt,
        });
    }
    match (&event.frame().body, line.from, line.to) {
        (Body::Tuple(_), ..) => event.frame().to.party().map(Anchor::Tuple),
        (
            Body::Ready(_) | Body::Key(_) | Body::Keys(_) | Body::Correlation(_) | Body::Abort(_),
            _,
            Actor::Environment,
        ) => Some(Anchor::SetupResult),
        (Body::Validity(_), ..) | (_, Actor::Environment, _) => Some(Anchor::Input),
        _ => None,
    }
}

fn merge(earlier: &mut Line, line: &Line) -> Option<()> {
    match (earlier.from == line.from, earlier.to == line.to) {
        (true, false) => earlier.to = earlier.to.with(line.to)?,
        (false, true) => earlier.from = earlier.from.with(line.from)?,
        // A share that is sent twice is shown twice.
        (true, true) if line.caption.bytes.is_none() || line.from == line.to => {}
        _ => return None,
    }
    earlier.marked |= line.marked;
    Some(())
}
