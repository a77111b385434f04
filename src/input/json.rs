//! From JSON with comments to its values, and from a problem back to its line.

use super::{
    problem::{At, Problem, ScenarioError},
    suggestion::did_you_mean,
    text::Text,
};
pub use jsonc_parser::ast::Value as Node;
use jsonc_parser::{Scanner, common::Ranged, tokens::Token};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeSet;

/// Of every format.
pub const VERSION: u64 = 1;

/// A format's objection to a value that serde would let pass or explain badly. It is given the keys that
/// lead to the value, with `[]` for an entry of a list.
pub type Shape = fn(&[&str], &Node<'_>) -> Option<&'static str>;

impl Text {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ScenarioError> {
        self.parse_shaped(|_, _| None)
    }

    pub fn parse_shaped<T: DeserializeOwned>(&self, shape: Shape) -> Result<T, ScenarioError> {
        let json = strict(&self.content);
        let at = |offset, cause| ScenarioError::at(&self.origin, &self.content, offset, cause);
        let from_serde = |error: &serde_json::Error, prefix: &str| {
            let earlier = json
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1));
            let offset = earlier.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            at(offset, format!("{prefix}{}", explain(error)))
        };

        // Syntax first. This also bounds the nesting for the walks below.
        let value: Value =
            serde_json::from_str(&json).map_err(|error| from_serde(&error, "not valid JSON: "))?;
        // Then the version, which would explain any unknown key.
        if let Some(version) = value["version"]
            .as_u64()
            .filter(|&version| version != VERSION)
        {
            return Err(self.locate(At::root("version").problem(format_args!(
                "version {version} is not known; this program reads version {VERSION}"
            ))));
        }
        if let Some(root) = tree(&json) {
            check_shape(&root, &mut Vec::new(), shape)
                .map_err(|(offset, cause)| at(offset, cause))?;
        }
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&json)).map_err(
            |error| {
                let path = error.path().to_string();
                let is_named =
                    path != "." && !error.inner().to_string().starts_with("unknown field");
                let prefix = if is_named {
                    format!("{path}: ")
                } else {
                    String::new()
                };
                let mut located = from_serde(error.inner(), &prefix);
                located.value = At(error
                    .path()
                    .iter()
                    .map(|segment| segment.to_string().trim_matches(['[', ']']).into())
                    .collect());
                located
            },
        )
    }

    /// Places a problem at its value, or at the nearest enclosing one that the file has.
    pub fn locate(&self, Problem { at, cause }: Problem) -> ScenarioError {
        let Some(root) = tree(&self.content) else {
            return ScenarioError::whole(&self.origin, cause);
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
        let mut error = ScenarioError::at(&self.origin, &self.content, node.start(), cause);
        error.value = at;
        error
    }
}

/// With spaces for comments and trailing commas, so that every value stays in its place. What does not
/// scan is left for serde to explain.
fn strict(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let mut scanner = Scanner::new(text, &Default::default());
    let mut is_after_a_value = false;
    let mut comma = None;
    while let Ok(Some(token)) = scanner.scan() {
        let place = scanner.token_start()..scanner.token_end();
        let blank = match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => Some(place),
            Token::Comma => {
                comma = std::mem::take(&mut is_after_a_value).then_some(place);
                None
            }
            _ => {
                is_after_a_value =
                    !matches!(token, Token::OpenBrace | Token::OpenBracket | Token::Colon);
                comma
                    .take()
                    .filter(|_| matches!(token, Token::CloseBrace | Token::CloseBracket))
            }
        };
        for byte in bytes[blank.unwrap_or_default()]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
        {
            *byte = b' ';
        }
    }
    String::from_utf8(bytes).expect("a token is whole characters")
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

/// No format has repeated keys, or anything but an object at the top.
fn check_shape<'a>(
    node: &'a Node<'_>,
    path: &mut Vec<&'a str>,
    shape: Shape,
) -> Result<(), (usize, String)> {
    let objection = if path.is_empty() {
        unless_object(node)
    } else {
        shape(path, node)
    };
    if let Some(cause) = objection {
        let key = path.iter().rfind(|segment| **segment != "[]");
        return Err((
            node.start(),
            key.map_or(cause.into(), |key| format!("{key}: {cause}")),
        ));
    }
    let mut descend = |segment, child| {
        path.push(segment);
        check_shape(child, path, shape).map(|()| path.truncate(path.len() - 1))
    };
    match node {
        Node::Object(object) => {
            let mut seen = BTreeSet::new();
            object.properties.iter().try_for_each(|property| {
                let key = property.name.as_str();
                if !seen.insert(key) {
                    return Err((property.start(), format!("repeated key `{key}`")));
                }
                descend(key, &property.value)
            })
        }
        Node::Array(array) => array
            .elements
            .iter()
            .try_for_each(|element| descend("[]", element)),
        _ => Ok(()),
    }
}

/// serde would take a list for an object's values in order.
pub fn unless_object(node: &Node<'_>) -> Option<&'static str> {
    node.as_object()
        .is_none()
        .then_some("expected an object, in braces")
}
