//! The kinds of value that a scenario must have where serde would be lax, or explain itself badly.

use crate::input::json::{Node, unless_object};

pub fn objection(path: &[&str], node: &Node<'_>) -> Option<&'static str> {
    match path {
        ["pcg" | "expect"] | ["setup" | "sessions", _] | ["sessions", _, "setup", _] | ["sessions", _, "expect"]
        | ["steps", _, "sign" | "tuple" | "verify" | "presign" | "refresh"] | [.., "adversary", _] | [.., "sign", "blind"] | [.., "blind", "client"] => unless_object(node),
        ["steps", _, _, "ssid"] | ["steps", _, _, "signers", _] | [.., "adversary", _, "by"] | [.., "setup", _, "value"] => {
            let value = node.as_number_lit().and_then(|number| number.value.parse::<i128>().ok());
            let fits = value.is_some_and(|value| (i64::MIN.into()..=u64::MAX.into()).contains(&value));
            (!fits).then_some("expected a whole number that fits in 64 bits")
        }
        ["steps", _] => node.as_object().is_none_or(|step| step.properties.len() != 1).then_some(
            "a step is an object with exactly one of the keys `sign`, `verify`, `tuple`, `tick` and `restart`",
        ),
        _ => None,
    }
}
