//! `tbbs run --html`: one page that needs nothing else. The data goes in as JSON, and the page's
//! script puts every string in as text.

use super::{
    actor::Actor,
    entry::Entry,
    json::phases,
    line::Line,
    story,
    terminal::notes,
    text::{plain, plain_lines},
};
use crate::{
    sim::{
        run::Report,
        terms::{Check, name_of},
    },
    uc::{Address, Cost},
};
use serde_json::{Value, json};
use std::collections::HashMap;

/// Most strings recur, in the other world if nowhere else, so events refer to them by number.
#[derive(Default)]
struct Strings {
    list: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Strings {
    fn number(&mut self, text: &str) -> usize {
        *self.numbers.entry(text.into()).or_insert_with(|| {
            self.list.push(plain(text));
            self.list.len() - 1
        })
    }
}

pub fn page(entries: &[Entry]) -> String {
    let mut strings = Strings::default();
    let entry = |entry: &Entry| {
        json!({
            "name": plain(&entry.name),
            "file": plain(&entry.file),
            "command": plain(&entry.command),
            "verdict": entry.verdict(),
            "causes": entry.causes().iter().map(|cause| plain_lines(cause)).collect::<Vec<_>>(),
            "run": entry.report().map(|report| run(report, &mut strings)),
        })
    };
    let scenarios: Vec<Value> = entries.iter().map(entry).collect();
    // Inside a script element, only `<` can end the data early.
    let data = json!({ "scenarios": scenarios, "strings": strings.list })
        .to_string()
        .replace('<', "\\u003c");
    let script = [
        include_str!("draw.js"),
        include_str!("picture.js"),
        include_str!("sequence.js"),
        include_str!("page.js"),
    ]
    .concat();
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        data = data,
        script = script
    )
}

fn run(report: &Report, strings: &mut Strings) -> Value {
    let plan = &report.scenario.plan;
    let lanes: Vec<_> = report
        .worlds()
        .map(|record| report.cast(record).lifelines())
        .collect();
    let rows = story::rows(report).into_iter().map(|row| {
        let lines = row
            .lines
            .iter()
            .zip(&lanes)
            .map(|(line, lanes)| line.as_ref().map(|line| event(line, lanes, strings)));
        json!([row.round, lines.collect::<Vec<_>>()])
    });
    let check = |(check, instances): (&Check, &usize)| {
        let details = report
            .violations
            .iter()
            .filter(|violation| violation.check == *check)
            .map(|violation| &violation.detail);
        json!({ "name": check, "instances": instances, "details": details.collect::<Vec<_>>() })
    };
    let traffic = phases(&report.traffic()).map(|(phase, costs)| {
        let sender = |(sender, cost): (&Address, &Cost)| {
            json!([sender.to_string(), cost.bytes, cost.messages])
        };
        json!({ "phase": phase, "senders": costs.iter().map(sender).collect::<Vec<_>>() })
    });
    let labels = |lanes: &Vec<Actor>| lanes.iter().map(Actor::to_string).collect::<Vec<_>>();
    let headline = report
        .headline()
        .map(|violation| format!("{} ({})", violation.detail, name_of(&violation.check)));
    json!({
        "description": report.scenario.file.description.as_deref().map(plain),
        "facts": report.facts(),
        "notes": notes(&[report]),
        "parties": plan.session.committee.size(),
        "corrupt": plan.corrupt,
        "statement": plan.statement,
        "engine": if plan.black_box { "black-box".into() } else { name_of(&plan.engine) },
        "worlds": report.worlds_word(),
        "uncompared": report.ideal.as_ref().err().map(|why| format!("{why}.")),
        "headline": headline,
        "lanes": lanes.iter().map(labels).collect::<Vec<_>>(),
        "rows": rows.collect::<Vec<_>>(),
        "checks": report.instances.iter().map(check).collect::<Vec<_>>(),
        "traffic": traffic,
    })
}

/// In the order in which `decode` in sequence.js reads it.
fn event(line: &Line, lanes: &[Actor], strings: &mut Strings) -> Value {
    let [from, to] = [line.from, line.to].map(|actor| {
        actor
            .members()
            .iter()
            .filter_map(|member| lanes.iter().position(|lane| lane == member))
            .collect::<Vec<_>>()
    });
    let fields: Vec<_> = line
        .caption
        .fields
        .iter()
        .map(|(name, value)| [strings.number(name), strings.number(value)])
        .collect();
    let tampering: Vec<_> = line
        .tampering
        .iter()
        .map(|note| strings.number(note))
        .collect();
    let bytes = line
        .caption
        .bytes
        .as_ref()
        .map(|bytes| strings.number(&hex::encode(bytes)));
    let flags = [line.seen_by_adversary, line.compared, line.marked].map(u8::from);
    json!([
        from,
        to,
        strings.number(&line.caption.title),
        strings.number(line.caption.paper),
        fields,
        bytes,
        tampering,
        flags
    ])
}
