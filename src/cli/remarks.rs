//! What a command has learnt of a black box over all its runs.

use super::status::tell;
use crate::{
    input::accepted::Known,
    report::text::plain,
    runtime::program::{Outside, OutsideProgram},
};
use serde_json::{Value, json};

const IGNORES_ITS_SEED: &str = "two runs with the same seeds differ, so the program takes randomness from \
    elsewhere than its `seed`, and its findings may not reproduce";

fn warnings(outside: &Outside) -> Vec<&'static str> {
    let ignores_its_seed = outside
        .black_box
        .as_ref()
        .is_some_and(OutsideProgram::ignores_its_seed);
    Vec::from_iter(ignores_its_seed.then_some(IGNORES_ITS_SEED))
}

pub fn warn(outside: &Outside) {
    warnings(outside)
        .iter()
        .for_each(|warning| tell(&format!("warning: {warning}")));
}

/// The command's JSON, with further keys if there is a black box.
pub fn added_to(mut document: Value, outside: &Outside) -> Value {
    if outside.black_box.is_some() {
        document["warnings"] = json!(warnings(outside));
        document["accepted"] = json!(outside.accepted.accepted);
    }
    document
}

/// One line for each entry of `--accept`.
pub fn text(outside: &Outside) -> String {
    let line = |known: &Known| {
        let verdict = if known.has_occurred() {
            "Accepted"
        } else {
            "Accepted, but did not occur"
        };
        let code = known
            .code
            .as_ref()
            .map_or(String::new(), |code| format!("/{code}"));
        plain(&format!(
            "{verdict}: {}{code} ({})",
            known.check, known.reason
        )) + "\n"
    };
    outside.accepted.accepted.iter().map(line).collect()
}
