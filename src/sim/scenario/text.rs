//! From a file's bytes to its values, and from a problem back to its line.

use super::{
    problem::{At, Problem, ScenarioError},
    suggestion::did_you_mean,
};
use jsonc_parser::{ast::Value as Node, common::Ranged};
use serde::de::DeserializeOwned;
use std::{collections::BTreeSet, fs::File, io::Read, path::Path};

pub const MAX_BYTES: usize = 1 << 20;

/// UTF-8 or UTF-16, with or without a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > MAX_BYTES {
        return Err("the file is larger than the limit of 1 MiB".into());
    }
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text =
            String::from_utf16(&pairs.iter().map(|&pair| unit(pair)).collect::<Vec<_>>()).ok();
        text.filter(|_| odd.is_empty())
            .ok_or_else(|| "the file looks like UTF-16 but is damaged".to_owned())
    };
    // JSON starts with an ASCII character, so a zero byte beside it gives UTF-16 away.
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            Err("the file looks like UTF-32; save it as UTF-8".into())
        }
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let line = bytes[..error.utf8_error().valid_up_to()]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count()
                + 1;
            format!("line {line} is not UTF-8; save the file as UTF-8")
        }),
    }?;
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if text.trim().is_empty() {
        Err("the file is empty".into())
    } else {
        Ok(text)
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>, ScenarioError> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| {
        ScenarioError::whole(
            &path.display().to_string(),
            format!("cannot be read: {error}"),
        )
    })
}

pub fn parse<T: DeserializeOwned>(origin: &str, text: &str) -> Result<T, ScenarioError> {
    let from_serde = |error: &serde_json::Error, prefix: &str| {
        let start: usize = text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1))
            .map(str::len)
            .sum();
        ScenarioError::at(
            origin,
            text,
            start + error.column().saturating_sub(1),
            format!("{prefix}{}", explain(error)),
        )
    };
    // Syntax first. This also bounds the nesting for the walks below.
    serde_json::from_str::<serde_json::Value>(text)
        .map_err(|error| from_serde(&error, "not valid JSON: "))?;
    if let Some(root) = tree(text) {
        check_shape(&root, &mut Vec::new())
            .map_err(|(offset, cause)| ScenarioError::at(origin, text, offset, cause))?;
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(
        |error| {
            let path = error.path().to_string();
            let named = path != "." && !error.inner().to_string().starts_with("unknown field");
            from_serde(
                error.inner(),
                &if named {
                    format!("{path}: ")
                } else {
                    String::new()
                },
            )
        },
    )
}

/// For a key that takes several shapes, once its shape is known.
pub fn parse_value<T: DeserializeOwned>(at: &At, value: &serde_json::Value) -> Result<T, Problem> {
    T::deserialize(value).map_err(|error| at.problem(explain(&error)))
}

/// serde's message in the format's own words, with a suggestion for a misspelt name.
pub fn explain(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message
        .strip_suffix(&format!(
            " at line {} column {}",
            error.line(),
            error.column()
        ))
        .unwrap_or(&message);
    for (start, noun) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        if let Some((word, expected)) = message
            .strip_prefix(start)
            .and_then(|rest| rest.rsplit_once("`, expected "))
        {
            let hint = did_you_mean(word, expected.split('`').skip(1).step_by(2));
            return format!(
                "unknown {noun} `{word}`{}",
                if hint.is_empty() {
                    format!("; expected {expected}")
                } else {
                    hint
                }
            );
        }
    }
    let words = [
        ("missing field", "missing key"),
        ("expected u64", "expected a whole number from 0 to 2^64 - 1"),
        ("a sequence", "a list"),
    ];
    words
        .into_iter()
        .fold(message.into(), |message: String, (theirs, ours)| {
            message.replace(theirs, ours)
        })
}

fn tree(text: &str) -> Option<Node<'_>> {
    jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .ok()?
        .value
}

/// What serde would let pass or explain badly: repeated keys, and the wrong kind of value.
fn check_shape<'a>(node: &'a Node<'_>, path: &mut Vec<&'a str>) -> Result<(), (usize, String)> {
    let descend = |path: &mut Vec<&'a str>, segment, child| {
        path.push(segment);
        check_shape(child, path).map(|()| path.truncate(path.len() - 1))
    };
    let refuse = |cause: &str| Err((node.start(), cause.to_owned()));
    let needs_object = matches!(
        path[..],
        [] | ["pcg" | "expect"]
            | ["setup" | "sessions", _]
            | ["sessions", _, "setup", _]
            | ["sessions", _, "expect"]
            | ["steps", _, "sign" | "tuple" | "verify"]
            | [.., "adversary", _]
            | [.., "sign", "blind"]
            | [.., "blind", "client"]
    );
    let needs_integer = matches!(
        path[..],
        ["steps", _, _, "ssid"]
            | ["steps", _, _, "signers", _]
            | [.., "adversary", _, "by"]
            | [.., "setup", _, "value"]
    );
    match node {
        _ if needs_integer => {
            let value = node
                .as_number_lit()
                .and_then(|number| number.value.parse::<i128>().ok());
            let fits =
                value.is_some_and(|value| (i64::MIN.into()..=u64::MAX.into()).contains(&value));
            if fits {
                Ok(())
            } else {
                refuse("expected a whole number that fits in 64 bits")
            }
        }
        _ if matches!(path[..], ["steps", _])
            && node
                .as_object()
                .is_none_or(|step| step.properties.len() != 1) =>
        {
            refuse(
                "a step is an object with exactly one of the keys `sign`, `verify`, `tuple`, \
                 `tick` and `restart`",
            )
        }
        Node::Object(object) => {
            let mut seen = BTreeSet::new();
            object.properties.iter().try_for_each(|property| {
                let key = property.name.as_str();
                if !seen.insert(key) {
                    return Err((property.start(), format!("repeated key `{key}`")));
                }
                descend(path, key, &property.value)
            })
        }
        _ if needs_object => refuse("expected an object, in braces"),
        Node::Array(array) => array
            .elements
            .iter()
            .try_for_each(|element| descend(path, "[]", element)),
        _ => Ok(()),
    }
}

/// Places a problem at its value, or at the nearest enclosing one that the file has.
pub fn locate(origin: &str, text: &str, Problem { at, cause }: Problem) -> ScenarioError {
    let Some(root) = tree(text) else {
        return ScenarioError::whole(origin, cause);
    };
    let mut node = &root;
    for segment in &at.0 {
        let child = match node {
            Node::Object(object) => object.get(segment).map(|property| &property.value),
            Node::Array(array) => segment
                .parse()
                .ok()
                .and_then(|index: usize| array.elements.get(index)),
            _ => None,
        };
        let Some(child) = child else { break };
        node = child;
    }
    ScenarioError::at(origin, text, node.start(), cause)
}
