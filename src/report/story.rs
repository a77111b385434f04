//! A run as a story: both traces in words, aligned row by row. `explain`, Mermaid and HTML draw it.

use super::{
    actor::{Actor, Cast},
    line::{Caption, Line},
    wording,
};
use crate::{
    sim::{
        checks::Violation,
        run::{Report, WorldRecord},
        terms::{Statement, name_of},
        trace::Event,
    },
    uc::{Address, Body, Cost, PartyId, Primitive, Stage},
};
use std::collections::BTreeMap;

pub struct Row {
    pub round: u64,
    /// In the real and in the ideal world.
    pub lines: [Option<Line>; 2],
}

/// Equal for events that stand for the same thing in both worlds.
#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Input,
    SetupResult,
    Tuple(PartyId),
    Share {
        from: PartyId,
        seen_by_adversary: bool,
    },
    Output(Address),
}

struct Placed {
    round: u64,
    step: Option<usize>,
    anchor: Option<Anchor>,
    line: Line,
}

impl Placed {
    fn matches(&self, other: &Self) -> bool {
        self.anchor.is_some() && self.anchor == other.anchor && self.step == other.step
    }
}

impl Report {
    /// What to show first: where the worlds part, or else the first violation.
    pub(super) fn headline(&self) -> Option<&Violation> {
        let mut violations = self.violations.iter();
        violations
            .find(|violation| violation.separates_worlds())
            .or(self.violations.first())
    }

    /// The setting, as short phrases.
    pub(super) fn facts(&self) -> Vec<String> {
        let plan = &self.scenario.plan;
        let mut facts = vec![
            plan.session.committee.to_string(),
            if plan.corrupt.is_empty() {
                "nobody corrupt".into()
            } else {
                format!("corrupt {}", plan.corrupt)
            },
            if plan.black_box {
                "black boxes".into()
            } else {
                format!("statement {}", name_of(&plan.statement))
            },
            format!("scheme {}", name_of(&plan.session.suite.scheme())),
            format!("seed {}", plan.seed),
        ];
        if plan.black_box {
            return facts;
        }
        facts.insert(3, format!("model {}", name_of(&plan.model)));
        facts.extend(
            plan.flaw
                .map(|flaw| format!("planted flaw {}", name_of(&flaw))),
        );
        if plan.statement != Statement::Signing {
            facts.push(format!("engine {}", name_of(&plan.engine)));
            facts.push(match plan.session.preprocessing {
                Primitive::Pcg => plan.session.pcg.to_string(),
                Primitive::Pcf => format!(
                    "a PCF with {} slots (insecure toy parameters)",
                    plan.session.pcg.slots()
                ),
            });
        }
        facts
    }

    /// `None` if the scenario has only one.
    pub(super) fn session_title(&self) -> Option<String> {
        let lineage = &self.scenario.plan.lineage;
        let key = lineage.key_from.map_or(String::new(), |parent| {
            format!(", with the key of {}", lineage.earlier[parent])
        });
        (!self.scenario.file.sessions.is_empty()).then(|| format!("Session {}{key}", lineage.name))
    }

    pub(super) fn cast(&self, record: &WorldRecord) -> Cast<'_> {
        Cast {
            plan: &self.scenario.plan,
            world: record.world,
        }
    }
}

fn anchor(event: &Event, line: &Line) -> Option<Anchor> {
    if let Some(output) = event.output {
        return Some(Anchor::Output(output.who));
    }
    if let Some(share) = event.share() {
        return Some(Anchor::Share {
            from: share.from,
            seen_by_adversary: line.seen_by_adversary,
        });
    }
    match (&event.frame().body, line.from, line.to) {
        (Body::Tuple(_), ..) => event.frame().to.party().map(Anchor::Tuple),
        (Body::Ready(_) | Body::Abort(_), _, Actor::Environment) => Some(Anchor::SetupResult),
        (Body::Verdict(_), ..) | (_, Actor::Environment, _) => Some(Anchor::Input),
        _ => None,
    }
}

/// What lines must share to be drawn as one arrow to or from several parties.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    round: u64,
    step: Option<usize>,
    caption: Caption,
    tampering: Vec<String>,
    /// A functionality's outputs to all parties are one arrow all the same.
    seen_by_adversary: bool,
}

/// One world's lines, in order.
#[derive(Default)]
struct Column {
    placed: Vec<Placed>,
    /// The latest line of each kind.
    latest: BTreeMap<Likeness, usize>,
}

impl Column {
    fn add(&mut self, event: &Event, line: Line) {
        let likeness = Likeness {
            round: event.round,
            step: event.step,
            caption: line.caption.clone(),
            tampering: line.tampering.clone(),
            seen_by_adversary: line.seen_by_adversary
                && !matches!(line.from, Actor::Functionality(_)),
        };
        // Each party's answer to a request keeps a line of its own.
        let earlier = self
            .latest
            .get(&likeness)
            .filter(|_| event.output.is_none());
        if earlier.is_some_and(|&index| merge(&mut self.placed[index].line, &line).is_some()) {
            return;
        }
        self.latest.insert(likeness, self.placed.len());
        self.placed.push(Placed {
            round: event.round,
            step: event.step,
            anchor: anchor(event, &line),
            line,
        });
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
    earlier.seen_by_adversary |= line.seen_by_adversary;
    Some(())
}

/// The stage that a frame of a setup protocol belongs to.
fn stage(event: &Event) -> Option<Stage> {
    match &event.frame().body {
        Body::Packet(packet) | Body::Call { input: packet, .. } => Some(packet.tag.stage),
        _ => None,
    }
}

fn place(report: &Report, record: &WorldRecord) -> Vec<Placed> {
    let cast = report.cast(record);
    let events = record.trace.events();
    let marked = report
        .headline()
        .and_then(|violation| violation.events[record.world as usize]);
    let mut column = Column::default();
    let tell = |column: &mut Column, index: usize| {
        if let Some(line) = wording::line(cast, &events[index]) {
            let marked = marked == Some(index);
            column.add(&events[index], Line { marked, ..line });
        }
    };

    // The setup protocols send thousands of messages. Where the first is, each stage gets one line,
    // followed by those of its messages that were tampered with.
    let first_message = events.iter().position(|event| stage(event).is_some());
    for (index, event) in events.iter().enumerate() {
        if Some(index) == first_message {
            let traffic = record.trace.traffic(cast.plan.session.committee.all());
            for (&current, costs) in traffic.stages.range(..Stage::Signing) {
                let cost = costs.values().copied().fold(Cost::default(), Cost::beside);
                column.add(event, wording::stage_line(cast, current, cost));
                for index in
                    (0..events.len()).filter(|&index| stage(&events[index]) == Some(current))
                {
                    tell(&mut column, index);
                }
            }
        } else if stage(event).is_none() {
            tell(&mut column, index);
        }
    }
    column.placed
}

pub fn rows(report: &Report) -> Vec<Row> {
    let real = place(report, &report.real);
    let ideal = report
        .ideal
        .as_ref()
        .map_or(Vec::new(), |record| place(report, record));

    let mut rest = [&real[..], &ideal[..]];
    let mut rows = Vec::new();
    while let Some(round) = rest
        .iter()
        .filter_map(|side| side.first())
        .map(|placed| placed.round)
        .min()
    {
        let [real, ideal] =
            rest.map(|side| &side[..side.partition_point(|placed| placed.round == round)]);

        // Up to the next event that both worlds have in this round, and then that event.
        let common = real.iter().enumerate().find_map(|(index, placed)| {
            Some([index, ideal.iter().position(|other| placed.matches(other))?])
        });
        let taken = match common {
            Some([0, 0]) => [1, 1],
            Some(before) => before,
            None => [real.len(), ideal.len()],
        };
        for index in 0..taken[0].max(taken[1]) {
            let lines = [0, 1].map(|side| {
                rest[side][..taken[side]]
                    .get(index)
                    .map(|placed| placed.line.clone())
            });
            rows.push(Row { round, lines });
        }
        rest = [0, 1].map(|side| &rest[side][taken[side]..]);
    }
    rows
}

pub fn round_title(round: u64) -> String {
    if round == 0 {
        "Setup".into()
    } else {
        format!("Round {round}")
    }
}
