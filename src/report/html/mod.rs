//! `tbbs run --html`: one page that needs nothing else. The data goes in as JSON, and the page's
//! script puts every string in as text.

use super::{
    entry::{Entry, is_complete},
    terminal::notes,
    text::{plain, plain_lines},
};
use crate::{
    sim::{
        account::{Phase, Report, SessionTraffic},
        story::{Actor, Chapter, Definition, Line, Row, View},
        terms::{Check, name_of},
    },
    uc::{Address, Cost, PartySet},
};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use strum::EnumMessage;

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
    let checks = entries
        .iter()
        .filter_map(Entry::report)
        .flat_map(|report| report.conclusion().instances.keys());
    let meanings: BTreeMap<_, _> = checks
        .map(|check| (check, check.get_documentation()))
        .collect();
    // Inside a script element, only `<` can end the data early.
    let data = json!({ "scenarios": scenarios, "meanings": meanings, "shared": shared.list, "complete": is_complete(entries) })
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
    let (setting, conclusion) = (report.0.setting(), report.conclusion());
    let check = |(check, instances): (&Check, &usize)| {
        let violations = conclusion
            .violations
            .iter()
            .filter(|violation| violation.check == *check);
        let details: Vec<_> = violations
            .map(|violation| plain(&violation.detail))
            .collect();
        json!({ "name": check, "instances": instances, "details": details })
    };
    let sessions = report
        .0
        .chapters()
        .into_iter()
        .zip(report.0.traffic_by_session());
    let headline = conclusion.headline().map(|violation| {
        format!(
            "{} ({})",
            plain(&violation.detail),
            name_of(&violation.check)
        )
    });
    json!({
        "description": setting.description.map(plain),
        "facts": setting.facts.iter().map(|fact| plain(fact)).collect::<Vec<_>>(),
        "definitions": report.0.definitions().iter().map(|Definition { name, text }| json!([plain(name), shared.number(plain_lines(text).into())])).collect::<Vec<_>>(),
        "notes": notes(&[report]).iter().map(|note| plain(note)).collect::<Vec<_>>(),
        "advantage": conclusion.sampled.as_ref().and_then(|sampled| sampled.advantage),
        "script": setting.script.map(plain_lines),

        "worlds": conclusion.worlds_word(),
        "uncompared": conclusion.no_ideal_world.as_ref().map(|lack| format!("{}.", lack.why)),
        "headline": headline,
        "checks": conclusion.instances.iter().map(check).collect::<Vec<_>>(),
        "sessions": sessions.map(|(chapter, traffic)| session(chapter, setting.corrupt, &traffic, shared)).collect::<Vec<_>>(),
    })
}

fn session(
    chapter: Chapter,
    corrupt: PartySet,
    traffic: &SessionTraffic,
    shared: &mut Shared,
) -> Value {
    let lanes = &chapter.lifelines;
    let as_real = vec![lanes[0].clone(); lanes.len()];
    let mut views = json!({ "everything": view(chapter.everything, lanes, corrupt, shared) });
    for (name, narrower) in [
        ("adversary", chapter.adversary),
        ("environment", chapter.compared),
    ] {
        if let Some(View { rows, legend }) = narrower {
            views[name] = view(rows, &as_real, corrupt, shared);
            views[name]["legend"] = legend.into();
        }
    }
    let phase = |Phase { name, senders }: &Phase| {
        let sender = |(sender, cost): (&Address, &Cost)| {
            json!([sender.to_string(), cost.bytes, cost.messages])
        };
        json!({ "phase": name, "senders": senders.iter().map(sender).collect::<Vec<_>>() })
    };
    json!({
        "name": plain(&chapter.name),
        "title": chapter.title.as_deref().map(plain),
        "pictures": chapter.pictures,
        "views": views,
        "traffic": traffic.phases.iter().map(phase).collect::<Vec<_>>(),
    })
}

fn view(rows: Vec<Row>, lanes: &[Vec<Actor>], corrupt: PartySet, shared: &mut Shared) -> Value {
    let row = |row: Row| {
        let lines = row.lines.iter().zip(lanes);
        let lines = lines.map(|(line, lanes)| line.as_ref().map(|line| event(line, lanes, shared)));
        std::iter::once(json!(row.round))
            .chain(lines.map(Value::from))
            .collect::<Value>()
    };
    let label = |actor: &Actor| json!([plain(&actor.to_string()), actor.role(corrupt)]);
    let labels = |lanes: &Vec<Actor>| lanes.iter().map(label).collect::<Vec<_>>();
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
