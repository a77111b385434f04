//! `tbbs run --html`: one page that needs nothing else. The data goes in as JSON, and the page's
//! script puts every string in as text.

mod picture;

use super::{
    actor::Actor,
    entry::{Entry, is_complete},
    json::phases,
    line::Line,
    story::{self, Row, views},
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

/// Most strings and lines recur, in the other world if nowhere else, so they are referred to by number.
#[derive(Default)]
struct Shared {
    list: Vec<Value>,
    numbers: HashMap<String, usize>,
}

impl Shared {
    fn number(&mut self, value: Value) -> usize {
        *self.numbers.entry(value.to_string()).or_insert_with(|| {
            self.list.push(value);
            self.list.len() - 1
        })
    }

    fn text(&mut self, text: &str) -> usize {
        self.number(plain(text).into())
    }
}

pub fn page(entries: &[Entry]) -> String {
    let mut shared = Shared::default();
    let entry = |entry: &Entry| {
        json!({
            "name": plain(&entry.name),
            "file": plain(&entry.file),
            "command": plain(&entry.command),
            "verdict": entry.verdict(),
            "causes": entry.causes().iter().map(|cause| plain_lines(cause)).collect::<Vec<_>>(),
            "run": entry.report().map(|report| run(report, &mut shared)),
        })
    };
    let scenarios: Vec<Value> = entries.iter().map(entry).collect();
    // Inside a script element, only `<` can end the data early.
    let data =
        json!({ "scenarios": scenarios, "shared": shared.list, "complete": is_complete(entries) })
            .to_string()
            .replace('<', "\\u003c");
    let script = [
        include_str!("draw.js"),
        include_str!("picture.js"),
        include_str!("diagram.js"),
        include_str!("sequence.js"),
        include_str!("scenario.js"),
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

fn run(report: &Report, shared: &mut Shared) -> Value {
    let plan = &report.scenario.plan;
    let check = |(check, instances): (&Check, &usize)| {
        let violations = report
            .violations
            .iter()
            .filter(|violation| violation.check == *check);
        let details: Vec<_> = violations
            .map(|violation| plain(&violation.detail))
            .collect();
        json!({ "name": check, "instances": instances, "details": details })
    };
    let headline = report.headline().map(|violation| {
        format!(
            "{} ({})",
            plain(&violation.detail),
            name_of(&violation.check)
        )
    });
    json!({
        "description": report.scenario.file.description.as_deref().map(plain),
        "facts": report.facts(),
        "notes": notes(&[report]).iter().map(|note| plain(note)).collect::<Vec<_>>(),
        "advantage": report.sampled.as_ref().and_then(|sampled| sampled.advantage),
        "script": plan.script.as_deref().map(plain_lines),
        "honest": plan.honest(),
        "corrupt": plan.corrupt,
        "worlds": report.worlds_word(),
        "uncompared": report.ideal.as_ref().err().map(|why| format!("{why}.")),
        "headline": headline,
        "checks": report.instances.iter().map(check).collect::<Vec<_>>(),
        "sessions": report.sessions().map(|each| session(each, shared)).collect::<Vec<_>>(),
    })
}

fn session(report: &Report, shared: &mut Shared) -> Value {
    let plan = &report.scenario.plan;
    let lanes: Vec<_> = report
        .worlds()
        .map(|record| report.cast(record).lifelines())
        .collect();
    let as_real = vec![lanes[0].clone(); lanes.len()];
    let mut views = json!({ "everything": view(story::rows(report), &lanes, shared) });
    // Only an adversary that also faces a simulator keeps a record.
    if !plan.black_box {
        views["adversary"] = view(views::adversary(report), &as_real, shared);
    }
    if report.ideal.is_ok() {
        views["environment"] = view(views::compared(report), &as_real, shared);
    }
    let traffic = phases(&report.traffic()).map(|(phase, costs)| {
        let sender = |(sender, cost): (&Address, &Cost)| {
            json!([sender.to_string(), cost.bytes, cost.messages])
        };
        json!({ "phase": phase, "senders": costs.iter().map(sender).collect::<Vec<_>>() })
    });
    json!({
        "name": plain(&plan.lineage.name),
        "title": report.session_title().as_deref().map(plain),
        "pictures": report.worlds().map(|record| picture::of(plan, record.world)).collect::<Vec<_>>(),
        "views": views,
        "traffic": traffic,
    })
}

fn view(rows: Vec<Row>, lanes: &[Vec<Actor>], shared: &mut Shared) -> Value {
    let row = |row: Row| {
        let lines = row.lines.iter().zip(lanes);
        let lines = lines.map(|(line, lanes)| line.as_ref().map(|line| event(line, lanes, shared)));
        std::iter::once(json!(row.round))
            .chain(lines.map(Value::from))
            .collect::<Value>()
    };
    let labels = |lanes: &Vec<Actor>| lanes.iter().map(Actor::to_string).collect::<Vec<_>>();
    json!({ "lanes": lanes.iter().map(labels).collect::<Vec<_>>(), "rows": rows.into_iter().map(row).collect::<Vec<_>>() })
}

/// In the order in which `decode` in diagram.js reads it.
fn event(line: &Line, lanes: &[Actor], shared: &mut Shared) -> usize {
    let [from, to] = [line.from, line.to].map(|actor| {
        actor
            .members()
            .iter()
            .filter_map(|member| lanes.iter().position(|lane| lane == member))
            .collect::<Vec<_>>()
    });
    let caption = &line.caption;
    let fields: Vec<_> = caption
        .fields
        .iter()
        .map(|(name, value)| [shared.text(name), shared.text(value)])
        .collect();
    let tampering: Vec<_> = line
        .tampering
        .iter()
        .map(|note| shared.text(note))
        .collect();
    let bytes = caption
        .bytes
        .as_ref()
        .map(|bytes| shared.text(&hex::encode(bytes)));
    let [title, paper] = [&caption.title, caption.paper].map(|text| shared.text(text));
    let kind = shared.number(json!([line.stage, line.weight, line.marked]));
    shared.number(json!([
        from, to, title, paper, fields, bytes, tampering, kind
    ]))
}
