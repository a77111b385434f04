//! The table that `tbbs messages` prints.

use super::text::table;
use crate::{
    crypto::fields::Field,
    sim::{scenario::Sending, terms::name_of},
};

pub fn text(messages: &[Sending]) -> String {
    let field = |Field {
                     name, kind, count, ..
                 }: &Field| match count {
        1 => format!("{name}: {}", name_of(kind)),
        _ => format!("{name}: {count} × {}", name_of(kind)),
    };
    let mut rows = vec![
        ["round", "tag", "link", "bytes", "fields"]
            .map(String::from)
            .to_vec(),
    ];
    for message in messages {
        rows.push(vec![
            message.round.to_string(),
            message.tag.to_string(),
            format!("{} → {}", message.from, message.to),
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
