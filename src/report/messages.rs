//! The table that `tbbs messages` prints.

use super::text::table;
use crate::sim::scenario::{ListedField, Sending};

pub fn text(messages: &[Sending]) -> String {
    let field = |ListedField { name, kind, count }: &ListedField| match count {
        1 => format!("{name}: {kind}"),
        _ => format!("{name}: {count} × {kind}"),
    };
    let mut rows = vec![
        ["round", "tag", "link", "bytes", "fields"]
            .map(String::from)
            .to_vec(),
    ];
    for message in messages {
        rows.push(vec![
            message
                .phase
                .map_or(String::new(), |phase| format!("{phase} "))
                + message.round.to_string().as_str(),
            message.tag.clone(),
            format!(
                "{} → {}",
                message.from,
                message.to.map_or("all".into(), |to| to.to_string())
            ),
            if message.is_call {
                "call".into()
            } else {
                message.bytes.to_string()
            },
            message
                .fields
                .iter()
                .map(field)
                .collect::<Vec<_>>()
                .join(", "),
        ]);
    }
    table(&rows, |_, _, cell| cell)
}
