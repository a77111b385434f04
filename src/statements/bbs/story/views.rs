//! The two narrower stories: what the adversary sees, and what the environment compares. Neither knows
//! which world it is in, so both sides are told with the real world's actors.

use super::{cast::Cast, column::Column, placed::Placed, wording};
use crate::{
    protocols::interfaces::{Body, Port},
    sim::{
        story::{Actor, Caption, Line, Row},
        terms::{Check, name_of},
    },
    statements::bbs::{expectations::WorldRecord, outcome::Outcome, trace::Event, trial::Trial},
    uc::Address,
};

/// From the adversary's own record, and from nothing else.
pub fn adversary(report: &Trial) -> Vec<Row> {
    let cast = Cast {
        tells_why: false,
        ..report.cast(&report.real)
    };
    let words = |_, event: &Event| {
        let mut line = wording::line(cast, event)?;
        let is_blind = event
            .step
            .and_then(|step| cast.plan.sign(step))
            .is_some_and(|sign| sign.blind.is_some());
        // Of a blind request it is told only the slot.
        line.caption
            .fields
            .retain(|(name, _)| !(is_blind && name == "message"));
        Some(line)
    };
    paired(report, |record| {
        let adversary_log = &record.adversary_log;
        Column::of(
            cast,
            &adversary_log.events,
            adversary_log
                .remarks
                .iter()
                .map(|remark| (remark.before[1], remark)),
            words,
        )
    })
}

/// What `same-outcomes` and `same-transcript` read.
pub fn compared(report: &Trial) -> Vec<Row> {
    let cast = report.cast(&report.real);
    let by_bytes = report.instances.contains_key(&Check::SameTranscript);
    let column = |record: &WorldRecord| {
        let marked = report
            .headline()
            .and_then(|violation| violation.events[record.world as usize]);
        let trace = &record.trace;
        let place = |(index, event): (usize, &Event)| {
            let ending = trace
                .setup_by_party()
                .iter()
                .find(|(_, result)| result.event == index);
            let mut line = match ending {
                Some((&party, result)) => {
                    let title = if result.value.is_ok() {
                        "setup succeeds"
                    } else {
                        "setup aborts"
                    };
                    let caption = Caption::new(title, "Compared: whether it succeeds");
                    let key = trace.key_bytes(party).filter(|_| by_bytes);
                    Line::new(
                        party.into(),
                        Actor::Environment,
                        caption.with(key.map(|key| ("pk", hex::encode(key)))),
                    )
                }
                None => compared_line(event, by_bytes, |port| cast.plan.is_adversarys(port))?,
            };
            line.marked = marked == Some(index);
            Some(Placed {
                round: event.round,
                step: event.step,
                anchor: None,
                line,
            })
        };
        trace
            .events()
            .iter()
            .enumerate()
            .filter_map(place)
            .collect()
    };
    paired(report, column)
}

fn compared_line(
    event: &Event,
    by_bytes: bool,
    is_adversarys: impl Fn(Port) -> bool,
) -> Option<Line> {
    let actor = |address| match address {
        Address::Party(party) => Actor::from(party),
        Address::Client => Actor::Client,
    };
    if let Some(share) = event
        .share()
        .filter(|_| by_bytes && is_adversarys(event.frame().to))
    {
        let caption =
            Caption::new("share", "Compared: its round and its bytes").of_bytes(share.bytes);
        let to = event
            .frame()
            .to
            .party()
            .map_or(Actor::CorruptClient, Actor::from);
        return Some(Line::new(share.from.into(), to, caption));
    }
    let (from, what, signature) = match (event.output, event.to_environment()?) {
        (Some(output), _) if !matches!(output.outcome, Outcome::Ignored(_) | Outcome::Pending) => (
            actor(output.who),
            name_of(&output.outcome.kind()),
            output.outcome.signature(),
        ),
        (_, Body::Validity(verdict)) => (
            Actor::Environment,
            if verdict.valid { "valid" } else { "invalid" }.into(),
            Some(verdict.signature),
        ),
        _ => return None,
    };
    let title = format!("step {}, {what}", event.step? + 1);
    let caption = match signature {
        Some(signature) if by_bytes => {
            Caption::new(title, "Compared: its round and its bytes").of_bytes(&signature.to_bytes())
        }
        Some(_) if event.output.is_some() => Caption::new(
            title,
            "Compared: its round, and which other signatures it equals",
        ),
        _ => Caption::new(title, "Compared: its kind and its round"),
    };
    Some(Line::new(from, Actor::Environment, caption))
}

/// Within a round, the order of frames means nothing. So each real line takes the first ideal one that
/// says the same, and the ideal ones that are left come after the last that was taken.
fn paired(report: &Trial, column: impl Fn(&WorldRecord) -> Vec<Placed>) -> Vec<Row> {
    let real = column(&report.real);
    let ideal = report.ideal.as_ref().map(column).unwrap_or_default();
    let says_the_same = |one: &Placed, other: &Placed| {
        let [a, b] = [&one.line, &other.line];
        let is_alike = if a.stage.is_some() {
            one.anchor == other.anchor && a.weight == b.weight
        } else {
            a.caption.title == b.caption.title
        };
        one.round == other.round && (a.from, a.to) == (b.from, b.to) && is_alike
    };
    let mut rows: Vec<Row> = real
        .iter()
        .map(|placed| Row {
            round: placed.round,
            lines: [Some(placed.line.clone()), None],
        })
        .collect();
    let mut left = Vec::new();
    let mut latest = 0;
    for placed in ideal {
        let round = real.partition_point(|other| other.round < placed.round)
            ..real.partition_point(|other| other.round <= placed.round);
        match round
            .clone()
            .find(|&index| rows[index].lines[1].is_none() && says_the_same(&real[index], &placed))
        {
            Some(index) => {
                rows[index].lines[1] = Some(placed.line);
                latest = index + 1;
            }
            None => left.push((
                latest.clamp(round.start, round.end),
                Row {
                    round: placed.round,
                    lines: [None, Some(placed.line)],
                },
            )),
        }
    }
    left.sort_by_key(|(place, row)| (*place, row.round));
    for (place, row) in left.into_iter().rev() {
        rows.insert(place, row);
    }
    rows
}
