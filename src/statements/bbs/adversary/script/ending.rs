//! The honest parties' results, as `distinguish` sees them. docs/scripts.md is the reference.
//!
//! An ideal party gets a bare abort, so no result has a reason.

use super::view::{self, map, number, optional, output_map};
use crate::{
    sim::script::{Results, setup},
    statements::bbs::adversary::ending::Ending,
};
use rhai::{Array, Dynamic, Engine, Map};
use std::rc::Rc;

pub fn results(ending: &Ending<'_>) -> Results {
    let trace = ending.trace;
    let keys = trace.keys();
    let setup = trace.setup_by_party().iter().map(|(&party, result)| {
        let key = keys
            .get(&party)
            .filter(|_| ending.statement.is_setup_only());
        Dynamic::from(map! {
            "party": number(party),
            "outcome": if result.value.is_ok() { "ok" } else { "abort" },
            "key_share": optional(key.map(|key| key.value.secret)),
        })
    });
    let setup: Array = setup.collect();

    let steps = || trace.steps().iter().enumerate();
    let answers = steps().flat_map(|(step, result)| {
        let outputs = result.outputs.iter();
        outputs.map(move |(&who, output)| output_map((step, who, output.value)).into())
    });
    let verdicts = steps().filter_map(|(step, result)| {
        Some(map! { "step": step as i64, "valid": result.valid()? }.into())
    });
    Results(Rc::new(map! {
        "outputs": if ending.statement.is_setup_only() { setup.clone() } else { answers.collect() },
        "setup": setup,
        "setup_received": setup::received(&ending.setup),
        "verdicts": verdicts.collect::<Array>(),
        "public_key": optional(trace.public_key()),
        "requests": Array::new(),
    }))
}

pub fn register(engine: &mut Engine) {
    for name in ["setup", "setup_received", "verdicts"] {
        engine.register_get(name, move |view: &mut view::Handle| view.results.get(name));
        engine.register_get(name, move |view: &mut setup::Handle| view.results.get(name));
    }
    // The view of signing has these all along.
    for name in ["public_key", "requests"] {
        engine.register_get(name, move |view: &mut setup::Handle| view.results.get(name));
    }
}
