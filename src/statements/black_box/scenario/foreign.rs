//! A black box's files look like those of threshold BBS+, and many serve for both. This tells them apart.

use super::file::{Deed, ENGINE};
use crate::{
    input::problem::{At, Problem},
    sim::tamper::Moment,
};
use serde::Deserialize;
use serde_json::Value;

fn entries(list: &Value, at: At) -> impl Iterator<Item = (At, &Value)> {
    let entries = list.as_array().into_iter().flatten().enumerate();
    entries.map(move |(index, entry)| (at.then(index), entry))
}

fn steps(file: &Value) -> impl Iterator<Item = (At, &Value)> {
    entries(&file["steps"], At::root("steps"))
}

fn setup_actions(file: &Value) -> impl Iterator<Item = (At, &Value)> {
    entries(&file["setup"], At::root("setup"))
}

fn signing_actions(file: &Value) -> impl Iterator<Item = (At, &Value)> {
    steps(file).flat_map(|(at, step)| {
        entries(
            &step["sign"]["adversary"],
            at.then("sign").then("adversary"),
        )
    })
}

/// Whether only a black box can run the file.
pub fn needs_a_black_box(file: &Value) -> bool {
    let is_by_round =
        |action: &Value| Moment::deserialize(&action["at"]).is_ok_and(|at| at.round().is_some());
    let is_ours = |action: &Value| action["do"] == "misconfigure" || action["do"] == "mishear";
    file["engine"] == ENGINE
        || setup_actions(file).any(|(_, action)| is_by_round(action) || is_ours(action))
        || signing_actions(file).any(|(_, action)| action["do"] == "tamper" || is_ours(action))
        || steps(file).any(|(_, step)| step.get("refresh").or(step.get("presign")).is_some())
}

/// Refuses what belongs to our own protocols.
pub fn check(file: &Value) -> Result<(), Problem> {
    let is_one_of = |key: &str, usual: &[&str]| {
        file[key]
            .as_str()
            .is_none_or(|value| usual.contains(&value))
    };
    let is_unused = |value: &Value| {
        value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty)
    };
    let lacks = |at: At, what: &str, is_absent| {
        at.require(is_absent, format_args!("a black box has no {what}"))
    };
    for (key, what, is_absent) in [
        (
            "statement",
            "preprocessing of ours",
            is_one_of("statement", &["composed", "signing", "keygen"]),
        ),
        (
            "preprocessing",
            "preprocessing of ours",
            is_one_of("preprocessing", &["pcg"]),
        ),
        (
            "model",
            "`printed` model",
            is_one_of("model", &["repaired"]),
        ),
        ("engine", "engine", is_one_of("engine", &["ideal", ENGINE])),
        ("flaw", "flaws to plant", is_unused(&file["flaw"])),
        ("sessions", "further sessions", is_unused(&file["sessions"])),
        (
            "expect",
            "ideal world",
            file["expect"]["worlds"] != "differ",
        ),
    ] {
        lacks(At::root(key), what, is_absent)?;
    }
    for (at, step) in steps(file) {
        let sign = &step["sign"];
        lacks(
            at.clone(),
            "`crash` within a request",
            is_unused(&sign["crash"]),
        )?;
        lacks(at.clone(), "blind requests", is_unused(&sign["blind"]))?;
        lacks(at, "client", is_unused(&sign["client"]))?;
    }
    let withholds_a_share = signing_actions(file).find(|(_, action)| action["do"] == "withhold");
    let mut actions = setup_actions(file).chain(signing_actions(file));
    let unknown = actions
        .find(|(_, action)| action["do"].is_string() && Deed::deserialize(&action["do"]).is_err());
    match unknown.or(withholds_a_share) {
        Some((at, action)) => Err(at.problem(format_args!(
            "a black box has no action `{}` here, only `tamper`, `mishear` and `misconfigure`; any other needs our own protocol",
            action["do"].as_str().unwrap_or_default()
        ))),
        None => Ok(()),
    }
}
